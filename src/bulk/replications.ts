// Running numbered replications, at once or in slices that leave the event loop free.

import { describe } from "../describe";
import type { FitArrays } from "../engine/bulk/results";
import type { ReplicationTask } from "../engine/bulk/tasks";
import { FastolsError } from "../errors";
import { badOption, checkKeys } from "../options";
import { countOf, type ProgressOptions, reporter } from "./jobs";

/** The options that every resampling and simulation takes. */
export interface ReplicationOptions extends ProgressOptions {
  /** 1,000 unless set. */
  readonly replications?: number | undefined;
  /** A whole number. It and a replication's number alone decide that replication's draws. */
  readonly seed?: number | undefined;
}

/** The option that stops an async job. */
export interface AbortOptions {
  /** Aborting it rejects the promise with its reason. */
  readonly signal?: AbortSignal | undefined;
}

export const REPLICATION_OPTIONS = ["replications", "seed", "onProgress"];

const DEFAULT_REPLICATIONS = 1000;

/** A slice lasts this long, or longer if loading its rows takes a good part of that. */
const SLICE_MS = 25;

export interface Job<Result> {
  readonly total: number;
  /** Fits replications from `from` on, until all are done or `pauses` says so. Returns how many are done. */
  run(from: number, pauses: (done: number) => boolean): number;
  /** For other threads: what to fit, once there has been a run, and where the results go. */
  task(): ReplicationTask;
  readonly arrays: FitArrays;
  finish(): Result;
}

/** The count and the seed, which is drawn if there is none. */
export function readReplications({
  replications = DEFAULT_REPLICATIONS,
  seed,
}: ReplicationOptions): { replications: number; seed: number } {
  if (seed !== undefined && !Number.isSafeInteger(seed))
    throw badOption("seed", "a whole number", seed);
  return {
    replications: countOf("replications", replications),
    seed: seed ?? Math.floor(Math.random() * 2 ** 32),
  };
}

/** `checkKeys` for a function that has an async form, named `caller` with "Async" after it. */
export function checkJobKeys(options: unknown, known: readonly string[], caller: string): void {
  if (typeof options === "object" && options !== null && "signal" in options) {
    throw new FastolsError(
      "BAD_OPTION",
      `There is no option "signal" in ${caller}(), which cannot be interrupted. Use ${caller}Async().`,
    );
  }
  checkKeys(options, known);
}

export function checkReplication(index: unknown, total: number): number {
  if (typeof index === "number" && Number.isInteger(index) && index >= 0 && index < total)
    return index;
  throw new FastolsError(
    "BAD_OPTION",
    `Replications are numbered from 0 to ${total - 1}, and ${describe(index)} is not one.`,
  );
}

export function runJob<Result>(job: Job<Result>, options: ProgressOptions): Result {
  const report = reporter(options, job.total);
  job.run(0, (done) => {
    report(done);
    return false;
  });
  return job.finish();
}

/** Parts the signal from the options, whose keys are checked later. It throws if already aborted. */
export function takeSignal<Options extends object>(
  all: Options & AbortOptions,
): { signal: AbortSignal | undefined; options: Options } {
  checkKeys(all, Object.keys(all ?? {}));
  const { signal, ...options } = all;
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw badOption("signal", "an AbortSignal", signal);
  signal?.throwIfAborted();
  return { signal, options: options as Options };
}

/** `prepare` gets the options without the signal. The result has the same bits as `runJob`'s. */
export async function runJobAsync<Options extends ProgressOptions, Result>(
  all: Options & AbortOptions,
  prepare: (options: Options) => Job<Result>,
): Promise<Result> {
  const { signal, options } = takeSignal<Options>(all);
  const job = prepare(options);
  const report = reporter(options, job.total);
  for (let done = 0; done < job.total;) {
    const start = performance.now();
    let deadline: number | undefined;
    done = job.run(done, (count) => {
      report(count);
      const now = performance.now();
      deadline ??= start + Math.max(SLICE_MS, 4 * (now - start));
      return now >= deadline || signal?.aborted === true;
    });
    if (done < job.total) await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
  }
  return job.finish();
}
