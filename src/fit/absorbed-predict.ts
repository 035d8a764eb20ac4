// A prediction with absorbed effects: that of what they leave of the row, plus their part of the
// response. The two are uncorrelated under the classical covariance, so their variances add.

import { describeRow } from "../describe";
import { levelNode } from "../engine/absorber";
import { constant, lookup, type Node, step, times } from "../engine/graph";
import { schedule } from "../engine/schedule";
import { arrayNode, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import { extraColumn } from "../formula/extra";
import { unseenLevel } from "../formula/levels";
import { labelAt, valuesFor } from "../formula/values";
import { widened } from "../formula/widen";
import { reachOfOne } from "../inference/absorbed";
import { tCritical } from "../inference/distributions";
import { plainLabel } from "../inference/keys";
import { type Prediction, predictRows } from "../inference/predict";
import { UNCONNECTED, within } from "../solve/absorb";
import { fittedRows } from "../solve/rows";
import type { AbsorbedDetails, AbsorbedRows } from "./absorbed-fit";
import { detailsOf } from "./estimator";
import type { Predictor } from "./predict";
import type { FitState, StateWithRows } from "./state";

const ERRORS = ["meanError", "forecastError", "lower", "upper"] as const;

const ZERO: Node = { kind: "constant", value: 0 };

function sum(nodes: readonly Node[]): Node {
  return nodes.reduce((a, b) => step("Add", a, b), ZERO);
}

function levelsIn(design: Design, { effects, levels }: AbsorbedDetails): Node[] {
  return effects.map(({ name }, f) => {
    if (plainLabel(name) !== name) {
      const message = "An effect was given as an array, so new rows cannot name its levels.";
      throw new FastolsError("NOT_APPLICABLE", `${message} Give absorb a column's name.`);
    }
    const { value } = extraColumn(design, "absorb", name);
    // No code is negative, and an infinity is never a level.
    const keys = Float64Array.from(valuesFor(value, levels[f]), (key, l) =>
      Number.isNaN(key) ? -Number.MAX_VALUE / (l + 1) : key,
    );
    const [given, found] = [value.node, levelNode(value.node, keys)].map((node) =>
      valuesOf(design.frame.rowCount, node),
    );
    const row = found.findIndex((level, i) => Number.isNaN(level) && !Number.isNaN(given[i]));
    if (row < 0) return arrayNode(found);
    throw unseenLevel(labelAt(value, given[row]), `${name}, in ${describeRow(row)}`, levels[f]);
  });
}

/** The plan for new rows, and a column that is 1 where the fit cannot say. */
function newRows(design: Design, details: AbsorbedDetails, levels: readonly Node[]) {
  const { between, dependencies, cancelling } = details;
  const columns = [...design.predictors, ZERO].map((node, j) => within(node, between[j], levels));
  const offset = step("Subtract", design.offset ?? ZERO, columns.pop() as Node);
  const misses = (node: Node, slack: number) => step("Less", constant(slack), step("Abs", node));
  const breaches = dependencies.map(({ multiples, slack }) =>
    misses(sum(Array.from(multiples, (multiple, j) => times(columns[j], multiple))), slack),
  );
  if (cancelling)
    breaches.push(misses(sum(cancelling.map((table, f) => lookup(levels[f], table))), UNCONNECTED));
  for (const { multiples } of dependencies) columns[multiples.length - 1] = ZERO;
  const plan = schedule(widened(design.frame, levels), [...columns, offset]);
  return { plan, breaches: valuesOf(design.frame.rowCount, sum(breaches)) };
}

/** The effects' own share of each row's variance over s², or an error that says why there is none. */
function reachFor(state: FitState, levels: readonly Node[], rowCount: number): Node {
  const { weights } = detailsOf<AbsorbedDetails>(state);
  const { reach } = state.estimator as Partial<AbsorbedRows>;
  if (state.covariance.meat) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      'A robust covariance gives absorbed effects no variance, so a prediction has no interval. Use withVcov("classical").',
    );
  }
  if (reach) return reach(levels, rowCount);
  if (levels.length === 1) return reachOfOne(weights[0], levels[0]);
  throw new FastolsError(
    "NO_DATA",
    "With several absorbed effects, intervals need the rows of the data, and a restored fit has none.",
  );
}

export const predictAbsorbed: Predictor = (state, design, settings) => {
  const details = detailsOf<AbsorbedDetails>(state);
  const own = state.estimator as unknown as AbsorbedRows;
  const levels = design ? levelsIn(design, details) : own.levels;
  const { plan, breaches } = design ? newRows(design, details, levels) : { plan: undefined };
  const fitted = state as StateWithRows;
  const rows =
    plan ?? fittedRows(fitted, [step("Subtract", own.observed, fitted.design.response as Node)]);
  const result = predictRows(state, rows, { ...settings, hasOffset: true });
  breaches?.forEach((count, i) => {
    if (!(count > 0)) return;
    result.fit[i] = NaN;
    result.inestimable[i] = result.extrapolated[i] = true;
  });

  const count = result.fit.length;
  const partial = { ...result };
  const { sigma } = state.solution.figures;
  const errors = (): Pick<Prediction, (typeof ERRORS)[number]> => {
    let reach = constant(NaN);
    try {
      reach = reachFor(state, levels, count);
    } catch (error) {
      if (settings.wantsInterval || !(error instanceof FastolsError)) throw error;
    }
    const fit = arrayNode(partial.fit);
    const [meanError, forecastError] = [partial.meanError, partial.forecastError].map((part) => {
      const ratio = times(arrayNode(part), sigma === 0 ? 0 : 1 / sigma);
      const variance = sum([step("Multiply", ratio, ratio), reach, times(fit, 0)]);
      return valuesOf(count, times(step("Sqrt", variance), sigma));
    });
    const critical = tCritical(settings.level, state.covariance.df);
    const error = arrayNode(settings.ofNewCase ? forecastError : meanError);
    const [lower, upper] = [-critical, critical].map((factor) =>
      valuesOf(count, step("Add", fit, times(error, factor))),
    );
    return { meanError, forecastError, lower, upper };
  };
  if (levels.length === 1 || settings.wantsInterval) return Object.assign(result, errors());
  // With several effects the errors cost far more than the fit did, so they wait to be read.
  let found: ReturnType<typeof errors> | undefined;
  for (const name of ERRORS) {
    Object.defineProperty(result, name, {
      get() {
        found ??= errors();
        return found[name];
      },
    });
  }
  return result;
};
