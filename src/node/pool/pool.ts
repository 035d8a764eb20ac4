import { type BootstrapOptions, prepare as prepareBootstrap } from "../../bulk/bootstrap";
import type { BootstrapTable } from "../../bulk/bootstrap-table";
import { type OlsByOptions, prepareBy } from "../../bulk/by";
import type { FitTable } from "../../bulk/fit-table";
import type { GroupKey } from "../../bulk/grouping";
import type { ProgressOptions } from "../../bulk/jobs";
import { type AbortOptions, takeSignal } from "../../bulk/replications";
import type { ResampledTable } from "../../bulk/resampling";
import { type OlsRollingOptions, prepareRolling, type RollingTable } from "../../bulk/rolling";
import { prepare as prepareSampling, type SamplingOptions } from "../../bulk/sampling";
import {
  prepare as prepareSimulation,
  type SimulateOptions,
  type SimulationTable,
} from "../../bulk/simulate";
import type { SimulationModel } from "../../bulk/simulate-model";
import { type OlsManyOptions, type OlsScanOptions, prepareEach } from "../../bulk/varying";
import type { Table } from "../../data/table";
import type { Fit } from "../../fit/fit";
import { type OlsData, type OlsOptions, prepareOls } from "../../fit/ols";
import { checkKeys } from "../../options";
import { type FitFileOptions, fitFileWith, type GroupedFitFileOptions } from "../fit-file";
import type { Source } from "../options";
import { runBulkOn } from "./bulk";
import { Call } from "./call";
import { fitFileOn } from "./files";
import { replicateOn } from "./replications";
import { solveOn } from "./single";
import { Workers } from "./workers";

/** The options of `createPool`. */
export interface PoolOptions {
  /** The most workers that run at once; unless set, one for each processor. With 1, none starts. */
  readonly threads?: number | undefined;
}

type PoolOlsOptions = OlsOptions & ProgressOptions & AbortOptions;

/**
 * The core's functions, run on worker threads where that is quicker. Each also takes `signal`.
 * Leave the columns unchanged until the promise settles.
 *
 * @example
 * const pool = createPool({ threads: 4 });
 * const fit = await pool.fitFile("mpg ~ wt", "mtcars.csv");
 * await pool.close();
 */
export class Pool {
  readonly #workers: Workers;

  /** @internal */
  constructor(threads: number | undefined) {
    this.#workers = new Workers(threads);
  }

  get threads(): number {
    return this.#workers.threads;
  }

  /** It uses workers only for columns in `SharedArrayBuffer`s. `onProgress` counts rows. */
  ols(formula: string, data: Table, options?: PoolOlsOptions): Promise<Fit>;
  ols(data: OlsData, options?: PoolOlsOptions): Promise<Fit>;
  ols(first: string | OlsData, second?: Table | PoolOlsOptions, third?: PoolOlsOptions) {
    const hasThird = typeof first === "string" || third !== undefined;
    const all = (hasThird ? third : second) as PoolOlsOptions | undefined;
    return this.#call(all, async (call, { onProgress, ...options }) => {
      const job = hasThird ? prepareOls(first, second, options) : prepareOls(first, options);
      if ("fit" in job) return job.fit;
      return job.finish(await solveOn(call, job.design, job.method, { onProgress }));
    });
  }

  olsBy(
    formula: string,
    data: Table,
    options: OlsByOptions & AbortOptions,
  ): Promise<FitTable<GroupKey>> {
    return this.#call(options, (call, rest) => runBulkOn(call, prepareBy(formula, data, rest)));
  }

  olsMany(
    formula: string,
    data: Table,
    options: OlsManyOptions & AbortOptions,
  ): Promise<FitTable<string>> {
    return this.#call(options, (call, rest) =>
      runBulkOn(call, prepareEach(formula, data, rest, "responses")),
    );
  }

  olsScan(
    formula: string,
    data: Table,
    options: OlsScanOptions & AbortOptions,
  ): Promise<FitTable<string>> {
    return this.#call(options, (call, rest) =>
      runBulkOn(call, prepareEach(formula, data, rest, "candidates")),
    );
  }

  olsRolling(
    formula: string,
    data: Table,
    options: OlsRollingOptions & AbortOptions,
  ): Promise<RollingTable> {
    return this.#call(options, (call, rest) =>
      runBulkOn(call, prepareRolling(formula, data, rest)),
    );
  }

  samplingDistribution(
    formula: string,
    data: Table,
    options: SamplingOptions & AbortOptions,
  ): Promise<ResampledTable> {
    return this.#call(options, (call, rest) =>
      replicateOn(call, prepareSampling(formula, data, rest), rest),
    );
  }

  bootstrap(fit: Fit, options?: BootstrapOptions & AbortOptions): Promise<BootstrapTable> {
    return this.#call(options, (call, rest) =>
      replicateOn(call, prepareBootstrap(fit, rest), rest),
    );
  }

  simulate(
    model: SimulationModel,
    options?: SimulateOptions & AbortOptions,
  ): Promise<SimulationTable> {
    return this.#call(options, (call, rest) =>
      replicateOn(call, prepareSimulation(model, rest), rest),
    );
  }

  /** Workers share the pass that sums the rows. Any other pass is made on this thread. */
  fitFile(
    formula: string,
    source: Source | readonly Source[],
    options: GroupedFitFileOptions,
  ): Promise<FitTable<GroupKey>>;
  fitFile(
    formula: string,
    source: Source | readonly Source[],
    options?: FitFileOptions,
  ): Promise<Fit>;
  fitFile(formula: string, source: Source | readonly Source[], options: FitFileOptions = {}) {
    return this.#call(options, (call) =>
      fitFileWith((...job) => fitFileOn(call, ...job), formula, source, options),
    );
  }

  /** Stops the workers at once. Calls under way, and later ones, reject with `POOL_CLOSED`. */
  close(): Promise<void> {
    return this.#workers.close();
  }

  /** `close`, for `await using`. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  async #call<Options extends object, Result>(
    all: (Options & AbortOptions) | undefined,
    job: (call: Call, options: Options) => Promise<Result>,
  ): Promise<Result> {
    const { signal, options } = takeSignal(all ?? ({} as Options));
    const call = new Call(this.#workers, signal);
    call.check();
    return job(call, options);
  }
}

/**
 * Makes a pool of worker threads. They start when a job is large enough to gain from them, and do
 * not keep the process alive. A result has the same bits for any number of threads.
 *
 * @example
 * const pool = createPool();
 * const draws = await pool.bootstrap(fit, { replications: 100_000, seed: 1 });
 */
export function createPool(options: PoolOptions = {}): Pool {
  checkKeys(options, ["threads"]);
  return new Pool(options.threads);
}
