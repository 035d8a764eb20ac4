import { type Fit, rowsOf } from "../fit/fit";
import { BootstrapTable } from "./bootstrap-table";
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
import { type SchemeOptions, schemeOf } from "./schemes";

/** The options of `bootstrap`. */
export interface BootstrapOptions extends SchemeOptions, ReplicationOptions {}

const OPTIONS = ["method", "cluster", "blockLength", "multipliers", ...REPLICATION_OPTIONS];

export function prepare(fit: Fit, options: BootstrapOptions): Job<BootstrapTable> {
  const state = rowsOf(fit, "bootstrap");
  checkJobKeys(options, OPTIONS, "bootstrap");
  const { replications, seed } = readReplications(options);
  const scheme = schemeOf(state, options);
  const model = shaped(state.design, scheme.errors);
  const resampling = new Resampling(model, { ...scheme.draws, seed }, replications);
  return resampling.job(() => new BootstrapTable(fit, scheme, resampling, seed));
}

/**
 * Refits a model on samples made from its own rows, to measure how uncertain its coefficients are.
 * The methods draw rows (`"pairs"`), whole clusters, moving blocks of rows or residuals, or they
 * multiply each row's or cluster's residuals by a random number (`"wild"`, `"wild-cluster"`).
 *
 * Davison and Hinkley (1997), Bootstrap Methods and their Application, chapters 5, 6 and 8.
 *
 * @example
 * const draws = bootstrap(ols("mpg ~ wt", cars), { replications: 9999, seed: 1 });
 * draws.bootstrapErrors; // one for each term
 * draws.intervals({ type: "bca" });
 */
export function bootstrap(fit: Fit, options: BootstrapOptions = {}): BootstrapTable {
  return runJob(prepare(fit, options), options);
}

/**
 * `bootstrap` in slices that leave the event loop free. The results have the same bits.
 *
 * @example
 * await bootstrapAsync(fit, { replications: 100_000, signal: AbortSignal.timeout(5000) });
 */
export function bootstrapAsync(
  fit: Fit,
  options: BootstrapOptions & AbortOptions = {},
): Promise<BootstrapTable> {
  return runJobAsync<BootstrapOptions, BootstrapTable>(options, (rest) => prepare(fit, rest));
}
