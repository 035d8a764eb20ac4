// From a design whose last keys are effects, to the fit that absorbs them.

import { isColumn } from "../data/cells";
import { perColumn } from "../engine/factorisation";
import type { Design, Key } from "../formula/design";
import type { ColumnOption } from "../formula/extra";
import { labelAt, type Simple } from "../formula/values";
import { clusterParameters, reachOf } from "../inference/absorbed";
import { goodnessOf } from "../inference/goodness";
import { plainLabel } from "../inference/keys";
import { estimateCovariance, type VcovChoice } from "../inference/robust";
import { badOption } from "../options";
import { formatCounted, formatRSquared } from "../report/numbers";
import { type Absorbed, absorb } from "../solve/absorb";
import type { MethodChoice } from "../solve/solution";
import { accuracyWarnings } from "../solve/warnings";
import { ABSORB, type AbsorbedDetails, type AbsorbedFit, type AbsorbedRows } from "./absorbed-fit";
import type { Estimator, Fitness } from "./estimator";
import { newState, type Request } from "./state";

/** Columns whose levels each have an intercept of their own. */
export type AbsorbOption = ColumnOption | readonly ColumnOption[];

const MOST_EFFECTS = 16;

/**
 * An array is a list of effects if it holds columns, or a few names. Text with an entry for each row
 * is a column only if it repeats, since a level for each row would leave nothing to estimate.
 */
export function readAbsorb(value: unknown, rowCount: () => number): readonly unknown[] {
  if (!Array.isArray(value)) return [value];
  const isList =
    value.some(isColumn) ||
    (value.length <= MOST_EFFECTS &&
      value.every((entry) => typeof entry === "string") &&
      (value.length !== rowCount() || new Set(value).size === value.length));
  if (!isList) return [value];
  if (value.length > 0 && value.length <= MOST_EFFECTS) return value;
  throw badOption("absorb", `from 1 to ${MOST_EFFECTS} columns or their names`, value);
}

function warningsFor({ solution, dependencies, converged }: Absorbed): string[] {
  const aliases = dependencies.map(({ multiples }) => {
    const cause = multiples.subarray(0, -1).some((multiple) => multiple !== 0)
      ? "is a combination of earlier terms and the absorbed effects"
      : "does not vary once the effects are absorbed";
    return `${solution.names[multiples.length - 1]} ${cause}, so its coefficient cannot be estimated.`;
  });
  const unsolved =
    "The absorbed effects did not converge, so the estimates may be wrong. Their levels are linked by too few rows, or the weights differ too widely.";
  return [...aliases, ...accuracyWarnings(solution), ...(converged ? [] : [unsolved])];
}

/** The measures of the regression with indicators, whose R² is of the whole response. */
function fitnessOf({ solution }: Absorbed): Partial<Fitness> {
  const own = goodnessOf(solution);
  const { figures, tally, factorisation } = solution;
  const { rows } = tally;
  const ratio = (own.rootMse * perColumn(factorisation, "Scale")[0]) / (figures.responseSd || NaN);
  const unexplained = (ratio * rows) ** 2 / figures.totalWeight / (rows - 1);
  return {
    ...own,
    sigma: solution.figures.sigma,
    rSquared: 1 - unexplained,
    adjustedRSquared: 1 - (unexplained * (rows - 1)) / own.dfResidual,
  };
}

export function fitAbsorbed(
  request: Request,
  source: Design,
  count: number,
  method: MethodChoice,
  vcov: VcovChoice,
): AbsorbedFit {
  const [clusters, keys] = [source.keys.slice(0, -count), source.keys.slice(-count)];
  const absorbed = absorb(
    source,
    keys.map(({ node }) => node),
    method,
  );
  const { design, solution, order, levels, weights, between, dependencies, cancelling } = absorbed;
  const reach = reachOf(absorbed);
  const solved = {
    design,
    solution,
    reach: () => reach(levels, design.frame.rowCount),
    clusterParameters: (chosen: readonly Key[]) => clusterParameters(absorbed, chosen),
  };
  let labels: string[][] | undefined;
  const details: AbsorbedDetails = {
    effects: order.map((position) => ({
      name: keys[position].label,
      position,
      isText: keys[position].value?.kind !== "number",
    })),
    get levels() {
      labels ??= order.map((position, f) =>
        Array.from(absorbed.keys[f], (key) => labelAt(keys[position].value as Simple, key)),
      );
      return labels;
    },
    weights,
    between,
    dependencies,
    cancelling,
    withinRSquared: goodnessOf(solution).rSquared,
  };
  const names = keys.map(({ label }) => plainLabel(label));
  const counts = names.map(
    (name, i) => `${name} (${formatCounted(weights[order.indexOf(i)].length, "level")})`,
  );
  const estimator: Estimator & AbsorbedRows = {
    ...ABSORB,
    title: "least squares with absorbed effects",
    fitness: fitnessOf(absorbed),
    warnings: warningsFor(absorbed),
    covariance: estimateCovariance,
    details: () => details,
    remarks: () => ({
      facts: [
        { label: "Absorbed", text: counts.join(", ") },
        { label: "Within R²", text: formatRSquared(details.withinRSquared) },
      ],
      notes: [
        "R² counts what the effects explain, and F tests the terms alone.",
        ...(cancelling ? ["The effects overlap, so not every two levels can be compared."] : []),
      ],
      absorbed: names.map((name) => `effects of ${name}`),
    }),
    levels,
    reach,
    predictors: source.predictors,
    // The first required value is the response before any offset is taken from it.
    observed: source.frame.required[0],
  };
  const covariance = estimateCovariance(solved, vcov, clusters);
  const state = { ...newState(request, design, solution, covariance), ...solved, estimator };
  return ABSORB.wrap(state) as AbsorbedFit;
}
