import { constant, step } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { present } from "../engine/series";
import { FastolsError } from "../errors";
import { type Fit, rowsOf } from "../fit/fit";
import { coefficientsOf } from "../fit/report";
import { termIndex } from "../fit/term-index";
import type { Design } from "../formula/design";
import { standardErrorsOf } from "../inference/covariance";
import type { TestResult } from "../inference/linear";
import { badOption } from "../options";
import { fittedRows } from "../solve/rows";
import { solve } from "../solve/solution";
import { shaped } from "./jobs";
import {
  type AbortOptions,
  checkJobKeys,
  type Job,
  REPLICATION_OPTIONS,
  type ReplicationOptions,
  readReplications,
  runJob,
  runJobAsync,
} from "./replications";
import { Resampling } from "./resampling";
import { type ClusterOptions, clustersOf, type Multipliers, multipliersOf } from "./schemes";

/** The options of `wildClusterTest`. */
export interface WildClusterOptions extends ClusterOptions, ReplicationOptions {
  /** The coefficient under the hypothesis; 0 unless set. */
  readonly value?: number | undefined;
}

/** `statistic` is the clustered t, and `df` the clusters less one. The p-value does not use `df`. */
export interface WildClusterResult extends TestResult {
  seed: number;
  replications: number;
  multipliers: Multipliers;
}

/** A sample whose clusters all have one multiplier repeats the statistic, but for rounding. */
const TIE = 1e-9;

/** The residuals when term j is held at `value`. */
function restrictedResiduals(full: Design, j: number, value: number): Float64Array {
  const { model, predictors, response = constant(0) } = full;
  const held = j - Number(model.intercept);
  const part = held < 0 ? constant(value) : step("Multiply", constant(value), predictors[held]);
  const design: Design = {
    ...full,
    model: { ...model, intercept: model.intercept && held >= 0 },
    names: full.names.toSpliced(j, 1),
    predictors: predictors.filter((_, l) => l !== held),
    response: step("Subtract", response, part),
  };
  return present(evaluateFit(fittedRows({ design, solution: solve(design, "auto") }), "residuals"));
}

function prepare(fit: Fit, term: string, options: WildClusterOptions): Job<WildClusterResult> {
  const state = rowsOf(fit, "wildClusterTest");
  checkJobKeys(
    options,
    ["value", "cluster", "multipliers", ...REPLICATION_OPTIONS],
    "wildClusterTest",
  );
  const { solution } = state;
  const { names } = solution;
  const j = termIndex(names, term);
  const { value = 0 } = options;
  if (!Number.isFinite(value)) throw badOption("value", "a finite number", value);
  const { replications, seed } = readReplications(options);
  const clusters = clustersOf(state, options.cluster);
  const { covariance } = clusters;
  const multipliers = multipliersOf(options.multipliers, clusters);
  const estimates = coefficientsOf(solution);
  const statistic = (estimates[j] - value) / standardErrorsOf({ solution, covariance })[j];
  if (!Number.isFinite(statistic)) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `${names[j]} cannot be tested, since it ${Number.isNaN(estimates[j]) ? "is aliased" : "has no clustered standard error above zero"}.`,
    );
  }

  // An aliased column could stand in for the one that is held.
  const predictors = state.design.predictors.map((node, l) =>
    Number.isNaN(estimates[l + Number(solution.intercept)]) ? constant(0) : node,
  );
  const design = { ...state.design, predictors };
  const noise = restrictedResiduals(design, j, value);
  // The restricted fitted values would only add `value` to each estimate, and rounding to its t.
  const base = new Float64Array(noise.length);
  const model = shaped({ ...design, response: constant(0) }, "Clustered");
  const sizesOfT = (values: number[], count: number) => {
    const resampling = new Resampling(
      model,
      { scheme: "Wild", seed, base, noise, multipliers: values, clusters },
      count,
    );
    return resampling.job(() => {
      const { coefficients, standardErrors, nObs } = resampling.arrays;
      return nObs.map((_, i) =>
        Math.abs(coefficients[i * names.length + j] / standardErrors[i * names.length + j]),
      );
    });
  };
  // Found as the others are, so that it ties with them however ill-conditioned the fit is.
  const [observed] = runJob(sizesOfT([1], 1), {});
  const sizes = sizesOfT(multipliers.values, replications);
  const finish = () => {
    const asLarge = sizes.finish().filter((size) => !(size < observed * (1 - TIE))).length;
    return {
      name: `Wild cluster bootstrap test of ${names[j]} = ${value}`,
      statistic,
      df: [covariance.df],
      pValue: (asLarge + 1) / (replications + 1),
      seed,
      replications,
      multipliers: multipliers.name,
    };
  };
  return { ...sizes, finish };
}

/**
 * Tests that a coefficient has a value, against either side, where there are too few clusters to
 * trust the clustered t test. It fits the model under the hypothesis, multiplies each cluster's
 * residuals by a random number, and sees how often t is then as large. The data counts as one of
 * the samples, and ties count against rejecting.
 *
 * Cameron, Gelbach and Miller (2008), Review of Economics and Statistics 90.
 *
 * @example
 * wildClusterTest(ols("inv ~ value + capital", firms), "capital", { cluster: "firm" }).pValue;
 */
export function wildClusterTest(
  fit: Fit,
  term: string,
  options: WildClusterOptions = {},
): WildClusterResult {
  return runJob(prepare(fit, term, options), options);
}

/**
 * `wildClusterTest` in slices that leave the event loop free. The result has the same bits.
 *
 * @example
 * await wildClusterTestAsync(fit, "capital", { cluster: "firm", signal: AbortSignal.timeout(5000) });
 */
export function wildClusterTestAsync(
  fit: Fit,
  term: string,
  options: WildClusterOptions & AbortOptions = {},
): Promise<WildClusterResult> {
  return runJobAsync<WildClusterOptions, WildClusterResult>(options, (rest) =>
    prepare(fit, term, rest),
  );
}
