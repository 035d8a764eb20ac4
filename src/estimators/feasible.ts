import { columnsOf, type Table } from "../data/table";
import { describeRow } from "../describe";
import { constant, step } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { arrayNode, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import type { Estimator, Fitness } from "../fit/estimator";
import { Fit } from "../fit/fit";
import { bindRequest, type RowOptions } from "../fit/request";
import { newState } from "../fit/state";
import { buildDesign } from "../formula/design";
import { type ColumnOption, keyIn } from "../formula/extra";
import { modelOf } from "../formula/model";
import type { Scope } from "../formula/scope";
import { goodnessOf } from "../inference/goodness";
import { estimateCovariance, readVcov, type Vcov } from "../inference/robust";
import { badOption, checkKeys } from "../options";
import { formatCounted, formatNumber } from "../report/numbers";
import { fittedRows, type Solved } from "../solve/rows";
import { type Solution, solve } from "../solve/solution";
import { warningsOf } from "../solve/warnings";
import { FEASIBLE, type FeasibleDetails, type FeasibleFit } from "./feasible-fit";
import { type IterationOptions, progressFact, progressWarnings, readIteration } from "./iteration";
import { checkImperfect, reweighted, roundingOf } from "./reweighted";
import { byFormula, byGroup, type Variances } from "./variance-models";

/** The options of `feasibleWls`. Give one of `by` and `variance`. */
export interface FeasibleOptions extends RowOptions, IterationOptions {
  /** Each of this column's groups has a variance of its own. */
  readonly by?: ColumnOption | undefined;
  /** Or the logarithm of the variance is linear in these terms, such as `"~ x + log(z)"`. */
  readonly variance?: string | undefined;
  /** The covariance behind errors, tests and intervals; `"classical"` unless set. */
  readonly vcov?: Vcov | undefined;
}

const OPTIONS = ["by", "variance", "iterate", "maxIterations", "weights", "subset", "vcov"];

/** The largest relative change in a variance. */
const SETTLED = 1e-9;

/** The solver does not promise residuals to a smaller share of their usual size. */
const NEGLIGIBLE = 1e-10;

/** Variances and their inverses are doubles if the residuals are within this factor of 1. */
const WIDEST = 1e130;

function varianceFrame(variance: unknown, scope: Scope) {
  const wanted = 'a formula with nothing before the "~" and no dot, such as "~ x + z"';
  if (typeof variance !== "string" || !variance.trim().startsWith("~"))
    throw badOption("variance", wanted, variance);
  const model = modelOf(variance, () => {
    throw badOption("variance", wanted, variance);
  });
  return buildDesign(model, scope, {}).frame;
}

function weightedBy({ design }: Solved, { values }: Variances, zero: number): Solved {
  const row = values.findIndex((variance) => variance <= zero * zero || variance === Infinity);
  if (row >= 0) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `The estimated variance of ${describeRow(row)} ${values[row] === Infinity ? "overflows" : "falls to zero"}. Use a simpler variance model, or do not iterate.`,
    );
  }
  // A dropped row gets 1, so that it is still dropped for its own reason.
  const variances = arrayNode(values);
  const inverse = step("Divide", constant(1), variances);
  const factors = step("IfElse", step("IsMissing", variances), constant(1), inverse);
  return reweighted(design, arrayNode(valuesOf(values.length, factors)));
}

function fitnessOf(solution: Solution, parameters: number, isMaximum: boolean): Partial<Fitness> {
  const { logLikelihood, aic, bic, ...rest } = goodnessOf(solution);
  const fitness = { ...rest, sigma: solution.figures.sigma };
  if (!isMaximum) return fitness;
  // Least squares has counted one variance already.
  const more = parameters - 1;
  const n = solution.tally.rows;
  return { ...fitness, logLikelihood, aic: aic + 2 * more, bic: bic + Math.log(n) * more };
}

function estimatorOf(
  solution: Solution,
  variances: Variances,
  details: FeasibleDetails,
  { iterate = false, variance }: FeasibleOptions,
): Estimator {
  const { by, groups } = details;
  const source = groups
    ? `by ${by ?? "group"} (${formatCounted(groups.length, "group")})`
    : `log-linear, ${variance?.trim()}`;
  const known = variances.values.filter((value) => value > 0);
  const extremes = [Math.min, Math.max].map((pick) => known.reduce((a, b) => pick(a, b)));
  const hasScale = groups !== null || variances.model?.solution.intercept === true;
  return {
    ...FEASIBLE,
    title: "feasible weighted least squares",
    fitness: fitnessOf(solution, variances.parameters, iterate && details.converged && hasScale),
    warnings: [
      ...warningsOf(solution),
      ...(variances.warnings ?? []),
      ...progressWarnings(details),
    ],
    covariance: estimateCovariance,
    details: () => details,
    remarks: () => ({
      facts: [
        { label: "Variance", text: source },
        { label: "Largest / least", text: formatNumber(extremes[1] / extremes[0]) },
        iterate ? progressFact(details) : { label: "Steps", text: "two" },
      ],
      notes: ["Each row is weighted by the inverse of its estimated variance, taken as known."],
    }),
  };
}

/**
 * Weighted least squares for errors whose variances differ and are unknown. It estimates them from
 * the residuals of a plain fit, by group or from a formula, and fits again with their inverses as
 * weights. With `iterate` it goes on to the normal maximum likelihood.
 *
 * Reference: Greene, Econometric Analysis, chapter 9; Harvey (1976), Econometrica 44.
 *
 * @example
 * feasibleWls("gas ~ income + price", panel, { by: "country" }).groups;
 * feasibleWls("spending ~ income", homes, { variance: "~ log(income)" }).weights();
 */
export function feasibleWls(formula: string, data: Table, options: FeasibleOptions): FeasibleFit {
  checkKeys(options ?? {}, OPTIONS);
  const { by, variance } = options ?? {};
  if ((by === undefined) === (variance === undefined)) {
    throw new FastolsError(
      "BAD_OPTION",
      'feasibleWls() needs either by, a column of groups, or variance, a formula such as "~ x", and not both.',
    );
  }
  const { iterate, limit } = readIteration(options);
  const vcov = readVcov(options.vcov);
  const clusters = vcov.kind === "cluster" ? vcov.keys : [];
  const columns = columnsOf(data);
  const { request, design } = bindRequest(formula, columns, options, {
    keys: clusters,
    ...(by === undefined
      ? { alongside: (scope) => varianceFrame(variance, scope) }
      : { moreKeys: [["by", by]], reserved: new Set([by]) }),
  });
  const plain = { design, solution: solve(design, "auto") };
  checkImperfect(plain.solution, "variances");
  const { rootMse } = goodnessOf(plain.solution);
  if (!(rootMse < WIDEST && rootMse > 1 / WIDEST)) {
    throw new FastolsError(
      "NOT_FINITE",
      "The variances are beyond the range of a double. Rescale the response or the weights.",
    );
  }
  const zero = Math.max(roundingOf(plain.solution), NEGLIGIBLE * rootMse);
  const residualsOf = ({ factorisation }: Solution) =>
    evaluateFit({ ...fittedRows(plain), factorisation }, "weighted");
  const first = residualsOf(plain.solution);
  const estimate =
    variance === undefined
      ? byGroup(keyIn(columns, "by", by).key, first, zero)
      : byFormula(variance, design, first, zero);
  let variances = estimate(first);
  let solved = weightedBy(plain, variances, zero);
  let [iterations, converged] = [1, !iterate];
  for (; !converged && iterations < limit; iterations++) {
    const earlier = variances;
    variances = estimate(residualsOf(solved.solution), earlier);
    solved = weightedBy(plain, variances, zero);
    const ratio = step("Divide", arrayNode(variances.values), arrayNode(earlier.values));
    converged = totals(first.length, step("Subtract", ratio, constant(1))).peak <= SETTLED;
  }
  const details: FeasibleDetails = {
    iterations,
    converged,
    by: typeof by === "string" ? by : null,
    groups: variances.groups ?? null,
    model: variances.model ? new Fit(variances.model) : null,
  };
  const covariance = estimateCovariance(solved, vcov, design.keys.slice(0, clusters.length));
  return FEASIBLE.wrap({
    ...newState(request, solved.design, solved.solution, covariance),
    estimator: estimatorOf(solved.solution, variances, details, options),
  }) as FeasibleFit;
}
