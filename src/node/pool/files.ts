// The main pass over some files, made in pieces whose sums are merged in order.

import { FastolsError } from "../../errors";
import { Accumulator } from "../../stream/accumulator";
import type { Specification, State } from "../../stream/state";
import { addHabits, checkHabits, type Habits } from "../habits";
import type { ReadOptions, Settings } from "../options";
import { type AnyAccumulator, accumulateInput, selectionFor } from "../passes/accumulate";
import { type FileModel, fitInPasses } from "../passes/fit";
import { isSameReading } from "../passes/mixed-column";
import type { Input } from "../passes/pass";
import { firstSpelling, type Spellings } from "../values/spaces";
import type { Call } from "./call";
import { addLabels, type Labels, NeedsOneReading, reviewLabels } from "./file-checks";
import { cutFiles, type FileCuts, type FilePiece } from "./file-cuts";
import { type FileSums, type FileTask, sumFilePiece } from "./file-piece";
import { Lanes } from "./lanes";

function plainOptions({ fileName: _, habits: __, ...settings }: Settings): ReadOptions {
  return Object.fromEntries(
    Object.entries(settings).filter(([, value]) => typeof value !== "function"),
  );
}

/** Adds what a piece found of each column, which must be what the earlier pieces found. */
function agree<Finding>(
  known: Map<string, Finding>,
  found: ReadonlyMap<string, Finding | undefined>,
  isSame: (a: Finding, b: Finding) => boolean,
): void {
  for (const [name, finding] of found) {
    if (finding === undefined) continue;
    if (!isSame(known.get(name) ?? finding, finding)) throw new NeedsOneReading();
    known.set(name, finding);
  }
}

/** The sums of each piece, in order. A piece that needs one reading may have none. */
async function* sumEach(
  call: Call,
  pieces: readonly FilePiece[],
  task: Omit<FileTask, "piece">,
): AsyncGenerator<[FilePiece, FileSums | undefined]> {
  const { workers } = call;
  const read = (piece: FilePiece) => sumFilePiece({ ...task, piece });
  const send = (piece: FilePiece) => workers.run("file", { ...task, piece });
  // Other pieces are made only of files that are large enough.
  const milliseconds = pieces.reduce(
    (sum, { batches }) => sum + (batches?.milliseconds ?? Infinity),
    0,
  );
  if (!call.gains(milliseconds)) return yield* call.here(pieces, read);
  const runners = Array.from({ length: workers.readers }, () => send);
  // This thread has loaded and warmed the text reader on the head, which a worker must do anew.
  if (call.isIdle && pieces.every(({ head }) => head)) runners[0] = read;
  const lanes = new Lanes(runners);
  try {
    yield* call.away(pieces, (piece) => lanes.run(piece), 2 * runners.length);
  } finally {
    lanes.stop();
  }
}

async function sumPieces(
  call: Call,
  { pieces, selection, bytes: totalBytes }: FileCuts,
  specification: Specification,
  input: Input,
  constants: State["constants"] | undefined,
): Promise<AnyAccumulator> {
  const { settings } = input;
  const options = plainOptions(settings);
  const task = { specification, constants, selection, options, readings: input.readings };
  const sums: AnyAccumulator = new Accumulator(specification, constants && { constants });
  const readings: Input["readings"] = new Map();
  const habits: Habits = [];
  const spellings: Spellings = new Map();
  const warnings = new Set<string>();
  const labels = new Map<string, Labels>();
  let bytes = 0;
  for await (const [{ path, from, to }, part] of sumEach(call, pieces, task)) {
    if (part === undefined) throw new NeedsOneReading();
    agree(readings, part.readings, isSameReading);
    for (const [key, text] of part.spellings)
      if (firstSpelling(spellings, key, text) !== text) throw new NeedsOneReading();
    checkHabits(habits, part.habits, settings.spell);
    addHabits(habits, part.habits);
    sums.merge(new Accumulator(specification, part.state));
    const own = labels.get(path) ?? new Map();
    labels.set(path, own);
    for (const [name, cells] of part.labels) addLabels(own, name, cells);
    for (const warning of part.warnings) warnings.add(warning);
    bytes += to - from;
    settings.onProgress?.({ bytes, totalBytes });
  }
  for (const own of labels.values()) reviewLabels(own, selection.asText, settings);
  for (const warning of warnings) settings.onWarning?.(warning);
  if (settings.habits) addHabits(settings.habits, habits);
  for (const [name, reading] of readings) input.readings.set(name, reading);
  return sums;
}

/** Whether an error is one that a single reading will explain better, or not meet. */
function isDoubt(error: unknown): boolean {
  if (error instanceof FastolsError) return !["WORKER_FAILED", "POOL_CLOSED"].includes(error.code);
  return error instanceof NeedsOneReading;
}

/** The cuts, if there are any. A file that cannot be read has none, and its reading says why. */
export function cutsFor(
  sources: readonly unknown[],
  settings: Settings,
  specification: Specification,
): Promise<FileCuts | undefined> {
  const quiet = { ...settings, onProgress: () => {} };
  return cutFiles(sources, quiet, selectionFor(specification)).catch((error) => {
    if (isDoubt(error) || "code" in error) return undefined;
    throw error;
  });
}

/** `accumulateInput`, for an input that has these cuts. */
export function accumulatorOn(call: Call, cuts: FileCuts | undefined): typeof accumulateInput {
  return async (specification, input, constants) => {
    try {
      if (cuts) return await sumPieces(call, cuts, specification, input, constants);
    } catch (error) {
      if (!isDoubt(error)) throw error;
    }
    return accumulateInput(specification, input, constants);
  };
}

/** `fitInPasses`, with its main pass shared out if the input's `sources` can be cut. */
export async function fitFileOn(
  call: Call,
  model: FileModel,
  input: Input,
  sources: readonly unknown[],
): ReturnType<typeof fitInPasses> {
  const cuts = await cutsFor(sources, input.settings, model.specification);
  async function* chunks() {
    for await (const chunk of input.chunks()) {
      call.check();
      yield chunk;
    }
  }
  return fitInPasses(model, { ...input, chunks }, accumulatorOn(call, cuts));
}
