// A modest input is fitted in memory, which gives residual quartiles and allows any formula. A large
// one is streamed. Which it is shows only while reading, so that standard input is served too.

import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { ols } from "../fit/ols";
import type { Chunk } from "../node/chunks";
import { collect } from "../node/collect";
import { inputOf, selectionFor } from "../node/passes/accumulate";
import { fileModelOf, fitInPasses } from "../node/passes/fit";
import { Call } from "../node/pool/call";
import { estimatedRows } from "../node/pool/file-cuts";
import { accumulatorOn, cutsFor } from "../node/pool/files";
import { Workers } from "../node/pool/workers";
import { formatCount } from "../report/numbers";
import { withInput, type Files } from "./input";
import type { ModelFlags } from "./model";

const MOST_ROWS_IN_MEMORY = 100_000;

/** The words by which an error shows that only the streaming is at fault. */
const CANNOT_STREAM =
  /a stream can(?:not)? be read|needs the earlier rows|too late for a streamed|to place its knots/;

/** Gives the chunks already read, letting go of each, and then the rest. */
async function* resume(head: Chunk[], rest: AsyncIterator<Chunk>): AsyncGenerator<Chunk> {
  try {
    while (head.length > 0) yield head.shift() as Chunk;
    for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
  } finally {
    await rest.return?.();
  }
}

function withWayOut(error: unknown): unknown {
  if (!(error instanceof FastolsError && CANNOT_STREAM.test(error.message))) return error;
  const advice = `The input has over ${formatCount(MOST_ROWS_IN_MEMORY)} rows, so it is streamed. Add --in-memory to load it whole.`;
  return new FastolsError(error.code, `${error.message}\n${advice}`);
}

export function fitAnySize(
  file: Files,
  formula: string,
  flags: ModelFlags,
  threads?: number,
): Promise<Fit> {
  const { weights, subset, method, vcov, cluster, ...inputFlags } = flags;
  const options = { weights, subset, method, vcov: cluster ? { cluster } : vcov };
  return withInput(file, inputFlags, async (source, settings) => {
    const model = fileModelOf(formula, options);
    const input = inputOf([source].flat(), settings, selectionFor(model.specification));
    const cuts = await cutsFor([source].flat(), settings, model.specification);
    // Twice the limit allows for first rows that are shorter than the rest.
    const isLarge = cuts !== undefined && estimatedRows(cuts) > 2 * MOST_ROWS_IN_MEMORY;
    const reading = input.chunks()[Symbol.asyncIterator]();
    const head: Chunk[] = [];
    for (let rows = 0; !isLarge && rows <= MOST_ROWS_IN_MEMORY;) {
      const { done, value } = await reading.next();
      if (done) return ols(formula, await collect(resume(head, reading), settings), options);
      head.push({ ...value, rows: [] });
      rows += value.lines.length;
    }
    const begun = [resume(head, reading)];
    try {
      const chunks = () => begun.pop() ?? input.chunks();
      const accumulate = accumulatorOn(new Call(new Workers(threads), undefined), cuts);
      return (await fitInPasses(model, { ...input, chunks }, accumulate)) as Fit;
    } catch (error) {
      throw withWayOut(error);
    } finally {
      await reading.return?.();
    }
  });
}
