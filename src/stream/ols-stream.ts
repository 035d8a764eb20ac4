import type { FitTable } from "../bulk/fit-table";
import type { GroupKey } from "../bulk/grouping";
import type { AbortOptions } from "../bulk/replications";
import { columnsOf } from "../data/table";
import { describeRow } from "../describe";
import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { badOption, checkKeys } from "../options";
import {
  Accumulator,
  type AccumulatorOptions,
  type GroupedAccumulatorOptions,
  specificationOf,
} from "./accumulator";
import { Batcher } from "./batcher";
import { drain, type RowSource } from "./source";
import { rowsWorthSumming } from "./state";

/** The options of `olsStream`. */
export interface StreamOptions extends AbortOptions {
  /** Called after each chunk, or batch of rows, with how many rows have been read. */
  readonly onProgress?: ((rows: number) => void) | undefined;
}

/** How long a source that never waits may keep timers, and so an abort, from running. */
const SLICE_MS = 50;

/** Makes an error about a chunk count its rows from the start of the stream. */
function inStream(error: unknown, before: number): unknown {
  if (!(error instanceof FastolsError)) return error;
  const message = error.message.replace(/\brow \d+ \(index (\d+)\)/g, (_, index) =>
    describeRow(before + Number(index)),
  );
  return new FastolsError(error.code, message);
}

/**
 * Fits rows as they come, in one pass and in memory that does not grow with them. The source may
 * give row objects, tables, or a mix. It is closed if the fit fails or is aborted.
 *
 * @param source An iterable, an async iterable, a Node stream in object mode or a web stream.
 * @example
 * const fit = await olsStream("price ~ area + region", cursor);
 */
export function olsStream(
  formula: string,
  source: RowSource,
  options: GroupedAccumulatorOptions & StreamOptions,
): Promise<FitTable<GroupKey>>;
export function olsStream(
  formula: string,
  source: RowSource,
  options?: AccumulatorOptions & StreamOptions,
): Promise<Fit>;
export async function olsStream(
  formula: string,
  source: RowSource,
  options: Partial<GroupedAccumulatorOptions> & StreamOptions = {},
): Promise<Fit | FitTable<GroupKey>> {
  checkKeys(options, ["weights", "subset", "by", "vcov", "signal", "onProgress"]);
  const { signal, onProgress, ...rest } = options;
  if (signal !== undefined && typeof signal?.throwIfAborted !== "function")
    throw badOption("signal", "an AbortSignal", signal);
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw badOption("onProgress", "a function", onProgress);
  const specification = specificationOf(formula, rest);
  const accumulator = new Accumulator<Fit | FitTable<GroupKey>>(specification);
  let read = 0;
  let pauseAt = performance.now() + SLICE_MS;
  const add = (table: object) => {
    try {
      accumulator.add(table);
    } catch (error) {
      throw inStream(error, read);
    }
    read += columnsOf(table).rowCount();
    onProgress?.(read);
  };
  const wanted = (fields: number) => rowsWorthSumming(accumulator.contents.state, fields);
  const batcher = new Batcher(specification, add, wanted);
  await drain(source, signal, (item) => {
    if (!batcher.take(item, read) || performance.now() < pauseAt) return undefined;
    pauseAt = performance.now() + SLICE_MS;
    return signal && new Promise((resume) => setTimeout(resume));
  });
  batcher.flush();
  return accumulator.fit();
}
