// A modest input is fitted in memory, which gives residual quartiles and allows any formula. A large
// one is streamed. Which it is shows only while reading, so that standard input is served too.

import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { ols } from "../fit/ols";
import type { Chunk } from "../node/chunks";
import { collect, type FileTable } from "../node/collect";
import { inputOf, selectionFor } from "../node/passes/accumulate";
import { type FileModel, fileModelOf, fitInPasses } from "../node/passes/fit";
import { Call } from "../node/pool/call";
import { estimatedRows } from "../node/pool/file-cuts";
import { accumulatorOn, cutsFor } from "../node/pool/files";
import { Workers } from "../node/pool/workers";
import { formatCount } from "../report/numbers";
import { type Files, type InputFlags, withInput } from "./input";
import type { ModelFlags } from "./model";

const MOST_ROWS_IN_MEMORY = 100_000;

/** The words by which an error shows that only the streaming is at fault. */
const CANNOT_STREAM =
  /a stream can(?:not)? be read|needs the earlier rows|needs all the rows|too late for a streamed|to place its knots|where every level has one|The sums of/;

/** Gives the chunks already read, letting go of each, and then the rest. */
async function* resume(head: Chunk[], rest: AsyncIterator<Chunk>): AsyncGenerator<Chunk> {
  try {
    while (head.length > 0) yield head.shift() as Chunk;
    for (let next = await rest.next(); !next.done; next = await rest.next()) yield next.value;
  } finally {
    await rest.return?.();
  }
}

export function cannotStream(error: unknown): error is FastolsError {
  return error instanceof FastolsError && CANNOT_STREAM.test(error.message);
}

/** An input whose first rows have been read, and the two ways to go on. */
export interface Begun {
  /** The first chunks, until either way is taken. There may be none if the input is plainly large. */
  readonly head: readonly Chunk[];
  readonly isSmall: boolean;
  /** Whether it can still be loaded after streaming has been tried. */
  readonly isRepeatable: boolean;
  load(onChunk?: (chunk: Chunk) => void): Promise<FileTable>;
  stream(): ReturnType<typeof fitInPasses>;
}

export function withBegunInput<Result>(
  file: Files,
  flags: InputFlags,
  model: FileModel,
  threads: number | undefined,
  job: (input: Begun) => Promise<Result>,
): Promise<Result> {
  const { specification } = model;
  return withInput(file, flags, async (sources, settings) => {
    const input = inputOf(sources, settings, selectionFor(specification));
    const cuts = await cutsFor(sources, settings, specification);
    // Twice the limit allows for first rows that are shorter than the rest. Groups need a look.
    const isLarge =
      cuts !== undefined && !specification.by && estimatedRows(cuts) > 2 * MOST_ROWS_IN_MEMORY;
    const reading = input.chunks()[Symbol.asyncIterator]();
    const head: Chunk[] = [];
    let isSmall = false;
    for (let rows = 0; !isLarge && rows <= MOST_ROWS_IN_MEMORY;) {
      const { done, value } = await reading.next();
      isSmall = done === true;
      if (done) break;
      head.push({ ...value, rows: [] });
      rows += value.lines.length;
    }
    const begun = [resume(head, reading)];
    const chunks = () => begun.pop() ?? input.chunks();
    const accumulate = accumulatorOn(new Call(new Workers(threads), undefined, true), cuts);
    try {
      return await job({
        head,
        isSmall,
        isRepeatable: input.isRepeatable,
        load: (onChunk) => collect(chunks(), settings, onChunk),
        stream: () => fitInPasses(model, { ...input, chunks }, accumulate),
      });
    } finally {
      await reading.return?.();
    }
  });
}

export function fitAnySize(
  file: Files,
  formula: string,
  flags: ModelFlags,
  threads?: number,
): Promise<Fit> {
  const { weights, subset, method, vcov, cluster, ...inputFlags } = flags;
  const options = { weights, subset, method, vcov: cluster ? { cluster } : vcov };
  const model = fileModelOf(formula, options);
  return withBegunInput(file, inputFlags, model, threads, async ({ isSmall, load, stream }) => {
    if (isSmall) return ols(formula, await load(), options);
    try {
      return (await stream()) as Fit;
    } catch (error) {
      if (!cannotStream(error)) throw error;
      const advice = `The input has over ${formatCount(MOST_ROWS_IN_MEMORY)} rows, so it is streamed. Add --in-memory to load it whole.`;
      throw new FastolsError(error.code, `${error.message}\n${advice}`);
    }
  });
}
