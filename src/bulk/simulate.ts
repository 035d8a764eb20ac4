import { createArrays, type FitArrays } from "../engine/bulk/results";
import { checkSampleSize } from "../engine/bulk/sampler";
import { type Process, simulateFits, simulateSample } from "../engine/bulk/simulation";
import { quoteName } from "../formula/deparse";
import { formatCount, formatCounted } from "../report/numbers";
import { type BulkVcov, errorKindOf } from "./jobs";
import {
  type AbortOptions,
  checkReplication,
  checkJobKeys,
  type Job,
  REPLICATION_OPTIONS,
  type ReplicationOptions,
  readReplications,
  runJob,
  runJobAsync,
} from "./replications";
import { RESPONSE, readModel, type SimulationModel, WEIGHTS } from "./simulate-model";
import { ReplicationTable } from "./summaries";

/** The options of `simulate`. */
export interface SimulateOptions extends ReplicationOptions {
  /** How many rows each sample has. It may be left out if a regressor's values are given. */
  readonly size?: number | undefined;
  /** `"classical"` unless set. */
  readonly vcov?: BulkVcov | undefined;
}

/** The fitted terms, with their true values. */
function termsOf({ fitsIntercept, intercept, variables }: Process) {
  const slopes = variables
    .filter(({ isFitted }) => isFitted)
    .map(({ name, coefficient }) => ({ term: quoteName(name), value: coefficient }));
  return fitsIntercept ? [{ term: "(Intercept)", value: intercept }, ...slopes] : slopes;
}

/**
 * The fits of a simulation. `population` holds the stated coefficients of the fitted terms.
 *
 * @example
 * const fits = simulate({ coefficients: { x: 2 } }, { size: 50, seed: 1 });
 * ols(fits.formula, fits.data(0)); // the first fit, with its rows
 */
export class SimulationTable extends ReplicationTable {
  /** What was fitted, such as `"y ~ x"`. */
  readonly formula: string;

  readonly #process: Process;

  /** @internal */
  constructor(process: Process, arrays: FitArrays, seed: number) {
    const truth = termsOf(process);
    const terms = truth.map(({ term }) => term);
    const right = process.fitsIntercept ? terms.slice(1) : ["0", ...terms];
    const formula = `${RESPONSE} ~ ${right.join(" + ") || "1"}`;
    super(terms, arrays, {
      seed,
      population: Float64Array.from(truth, ({ value }) => value),
      title: () =>
        `${formula} in ${formatCounted(arrays.nObs.length, "simulated sample")} of ${formatCount(process.size)}${process.isWeighted ? ", weighted by the true variances" : ""}`,
    });
    this.formula = formula;
    this.#process = process;
  }

  /**
   * Replication i's table, drawn again: `y`, every regressor as it was observed, omitted ones too,
   * and `.weight` if the fit is weighted. `ols(table.formula, table.data(i))` gives that fit.
   */
  data(i: number): Record<string, Float64Array> {
    const process = this.#process;
    const sample = simulateSample(process, this.seed, checkReplication(i, this.length));
    const table = Object.fromEntries([
      [RESPONSE, sample.response],
      ...process.variables.map(({ name }, j) => [name, sample.variables[j]] as const),
    ]);
    if (process.isWeighted)
      table[WEIGHTS] = sample.weights ?? new Float64Array(process.size).fill(1);
    return table;
  }

  /** @internal */
  override jsonFields(): Record<string, unknown> {
    return { formula: this.formula, ...super.jsonFields() };
  }
}

export function prepare(model: SimulationModel, options: SimulateOptions): Job<SimulationTable> {
  checkJobKeys(options, ["size", "vcov", ...REPLICATION_OPTIONS], "simulate");
  const process = readModel(model, options.size);
  const { replications, seed } = readReplications(options);
  const terms = termsOf(process).length;
  const errors = errorKindOf(options.vcov);
  const shape = { intercept: process.fitsIntercept, terms, fullRank: terms, errors };
  // A regressor that is measured with error is held twice.
  const mismeasured = process.variables.filter(({ measurementError }) => measurementError > 0);
  checkSampleSize(process.size, 1 + process.variables.length + mismeasured.length);
  const arrays = createArrays(replications, terms);
  return {
    total: replications,
    run: (from, pauses) => simulateFits(process, seed, shape, arrays, from, pauses),
    task: () => ({ kind: "simulate", process, seed, shape }),
    arrays,
    finish: () => new SimulationTable(process, arrays, seed),
  };
}

/**
 * A Monte Carlo experiment: draws many samples from a model whose coefficients are known and fits
 * each, to show the estimates' bias and spread and whether their intervals hold. With one seed,
 * models that differ only in `omit`, `measurementError` or `weighted` have the same `y`.
 *
 * Greene, Econometric Analysis, chapters 4 and 15.
 *
 * @example
 * const fits = simulate(
 *   {
 *     coefficients: { schooling: 1, ability: 2 },
 *     correlations: { schooling: { ability: 0.5 } },
 *     omit: ["ability"],
 *   },
 *   { size: 100, replications: 5000, seed: 1 },
 * );
 * fits.summarize()[1].bias; // about 2 × 0.5
 */
export function simulate(model: SimulationModel, options: SimulateOptions = {}): SimulationTable {
  return runJob(prepare(model, options), options);
}

/**
 * `simulate` in slices that leave the event loop free. The results have the same bits.
 *
 * @example
 * await simulateAsync({ coefficients: { x: 2 } }, { size: 50, signal: AbortSignal.timeout(5000) });
 */
export function simulateAsync(
  model: SimulationModel,
  options: SimulateOptions & AbortOptions = {},
): Promise<SimulationTable> {
  return runJobAsync<SimulateOptions, SimulationTable>(options, (rest) => prepare(model, rest));
}
