import { FastolsError } from "../../errors";
import type { Blocks } from "../blocks";
import type { Factorisation } from "../factorisation";
import { dataChanged } from "../revisit";
import {
  copyIn,
  copyOut,
  heapWords,
  type Kernels,
  keepCopy,
  kernels,
  withWorkspace,
} from "../runtime";
import type { Schedule } from "../schedule";
import { loadAll } from "./fits";
import { type FitArrays, type FitShape, inGiB, ResultRun } from "./results";

/** About this many rows are drawn between one report and the next. */
const ROWS_PER_RUN = 2 ** 18;

/** The whole of the workspace. */
const MAX_SAMPLE_BYTES = 2 ** 31;

/** Refuses at once a sample whose rows could not be held. */
export function checkSampleSize(size: number, terms: number): void {
  const bytes = size * (terms + 2) * 8;
  if (bytes <= MAX_SAMPLE_BYTES) return;
  throw new FastolsError(
    "TOO_LARGE",
    `A sample of ${size} rows of ${terms} terms would need ${inGiB(bytes)}, and the limit is ${inGiB(MAX_SAMPLE_BYTES)}. Draw smaller samples.`,
  );
}

/** How samples are drawn. Each array has a value for each selected row, in order. */
export interface Draws {
  readonly scheme: keyof Kernels["Scheme"];
  readonly seed: number;
  /** Rows in a sample; by default as many as are selected. */
  readonly size?: number | undefined;
  /** For moving blocks. */
  readonly blockLength?: number | undefined;
  /** For the schemes that keep the rows, whose response is base + noise drawn from this noise. */
  readonly base?: Float64Array | undefined;
  readonly noise?: Float64Array | undefined;
  /** The equally likely multipliers of the wild scheme. */
  readonly multipliers?: readonly number[] | undefined;
  /** Each row's cluster, numbered from 0, and how many there are. */
  readonly clusters?: { readonly ids: Int32Array; readonly count: number } | undefined;
}

/** The rows that samples are drawn from, in the workspace and fitted. It lives within one job. */
export class Population {
  readonly rows: number;
  /** Of the rows, so that a later job can tell whether it has the same ones. */
  readonly checksum: number = 0;
  private readonly blocks: Blocks;
  private readonly solver: number;

  constructor(
    private readonly plan: Schedule,
    intercept: boolean,
  ) {
    const wasm = kernels();
    this.blocks = loadAll(plan);
    this.rows = this.blocks.rows;
    this.solver = wasm.createSolver(plan.columns.length, intercept, wasm.Method.Cholesky);
    if (this.rows === 0) return;
    wasm.fitBlock(this.solver, this.blocks.block, 0);
    this.checksum = wasm.takeChecksum(this.blocks.block);
  }

  /** Its coefficients, errors, sigma and rank are filled in, but not all that a single fit has. */
  factorisation(): Factorisation {
    const wasm = kernels();
    return keepCopy(
      wasm.solutionOf(this.solver),
      wasm.solutionBytes(this.plan.columns.length + 1) / 8,
    );
  }

  /**
   * Fills the arrays from fit `from` on, until they are full or `pauses` says so, and returns how many
   * are done. Their first fit is replication `skipped`.
   */
  resample(
    draws: Draws,
    shape: FitShape,
    arrays: FitArrays,
    from: number,
    pauses: (done: number) => boolean,
    skipped = 0,
  ): number {
    const wasm = kernels();
    const sampler = this.sampler(draws);
    return fillRuns(arrays, shape, draws.size ?? this.rows, from, pauses, (results, first, count) =>
      wasm.resample(results, sampler, skipped + first, count),
    );
  }

  /** The table's rows in one replication, and its response if the scheme draws one. */
  replication(
    draws: Draws,
    index: number,
  ): { rows: Int32Array; response: Float64Array | undefined } {
    const wasm = kernels();
    const sampler = this.sampler(draws);
    const size = wasm.draw(sampler, index);
    const drawn = wasm.drawnBy(sampler);
    const response = draws.noise && copyOut(drawn, size);
    const words = heapWords();
    return {
      rows: new Int32Array(size).map((_, i) =>
        this.blocks.tableRow(response ? i : words[(drawn >> 2) + i]),
      ),
      response,
    };
  }

  private sampler(draws: Draws): number {
    const wasm = kernels();
    const { base, noise, multipliers = [], clusters } = draws;
    const unit = draws.blockLength ?? multipliers.length;
    const sampler = wasm.createSampler(
      wasm.Scheme[draws.scheme],
      draws.seed,
      this.blocks.block,
      this.solver,
      draws.size ?? this.rows,
      unit,
    );
    if (base && noise) wasm.setNoise(sampler, copyIn(base), copyIn(noise), copyIn(multipliers));
    if (clusters) wasm.setClusters(sampler, copyIn(clusters.ids), clusters.count);
    return sampler;
  }
}

/** Has `record` fit runs of replications of about `size` rows each, and copies them out. */
export function fillRuns(
  arrays: FitArrays,
  shape: FitShape,
  size: number,
  from: number,
  pauses: (done: number) => boolean,
  record: (results: number, first: number, count: number) => void,
): number {
  const run = new ResultRun(arrays, shape);
  const length = Math.min(run.capacity, Math.ceil(ROWS_PER_RUN / size));
  let done = from;
  while (done < arrays.nObs.length) {
    const count = Math.min(length, arrays.nObs.length - done);
    record(run.address, done, count);
    run.drain(done, count);
    done += count;
    if (pauses(done)) break;
  }
  return done;
}

/** Runs a job on a schedule's rows, which must match `checksum` if an earlier job gave one. */
export function withPopulation<Result>(
  plan: Schedule,
  intercept: boolean,
  checksum: number | undefined,
  job: (population: Population) => Result,
): Result {
  return withWorkspace(() => {
    if (checksum === undefined) return job(new Population(plan, intercept));
    const population = reload(plan, intercept);
    if (population?.checksum !== checksum) throw dataChanged();
    return job(population);
  });
}

/** Rows that loaded once and now cannot must have changed. */
function reload(plan: Schedule, intercept: boolean): Population | undefined {
  try {
    return new Population(plan, intercept);
  } catch (error) {
    if (error instanceof FastolsError && error.code !== "TOO_LARGE") return undefined;
    throw error;
  }
}
