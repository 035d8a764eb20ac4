// One reading of some files, as tables of several thousand rows.

import { FastolsError } from "../../errors";
import type { Chunk } from "../chunks";
import { type FileTable, join } from "../collect";
import { quote } from "../messages";
import type { Settings } from "../options";
import { gaps } from "../values/cells";
import type { Reading } from "../values/mixed";
import { isSameReading, MixedColumn } from "./mixed-column";

/** Enough that binding the formula and merging the sums cost little beside the rows. */
const BATCH_ROWS = 8192;

/** Rows that can be read: whole files, or a piece of one. */
export interface Input {
  readonly settings: Settings;
  /** Starts a reading. */
  chunks(): AsyncIterable<Chunk>;
  /** Whether `chunks` may be called more than once. */
  readonly isRepeatable: boolean;
  /** Whether a file has been written to since the input was made. */
  hasChanged?(): boolean;
  /** How each column of words and numbers is read. A pass adds what it finds. */
  readonly readings: Map<string, Reading>;
}

/** A chunk less its text, which would outweigh its columns. */
type Piece = Omit<Chunk, "rows">;

/** Puts the file and line in place of each row of a batch that a message names. */
function located(error: unknown, pieces: readonly Piece[]): unknown {
  if (!(error instanceof FastolsError)) return error;
  const message = error.message.replace(/row \d+ \(index (\d+)\)/g, (text, index) => {
    let row = Number(index);
    for (const { lines, place } of pieces) {
      if (row < lines.length) return `${place} ${lines[row]}`;
      row -= lines.length;
    }
    return text;
  });
  return new FastolsError(error.code, message);
}

async function* batchesOf(
  input: Input,
  wanted: (fields: number) => number,
): AsyncGenerator<Piece[]> {
  let pieces: Piece[] = [];
  let rows = 0;
  for await (const { rows: _, ...piece } of input.chunks()) {
    pieces.push(piece);
    rows += piece.lines.length;
    if (rows < BATCH_ROWS || rows < wanted(piece.columns.size + 1)) continue;
    yield pieces;
    pieces = [];
    rows = 0;
  }
  if (pieces.length > 0) yield pieces;
}

function tableOf(pieces: Piece[], input: Input, mixed: Map<string, MixedColumn>): FileTable {
  const table: FileTable = Object.create(null);
  const last = pieces[pieces.length - 1];
  for (const name of last.columns.keys()) {
    table[name] = join(pieces.map(({ columns, lines }) => columns.get(name) ?? gaps(lines.length)));
    if (!last.mixed.has(name)) continue;
    const place = { name, settings: input.settings };
    const column =
      mixed.get(name) ?? new MixedColumn(place, input.readings.get(name), last.datesAsNumbers);
    mixed.set(name, column);
    const lines = pieces.flatMap(({ lines }) => lines);
    table[name] = column.read(table[name] as (string | null)[], lines, last.assumptions);
  }
  return table;
}

/** The rows already summed were summed for a model without such a column. */
function refuseLatecomers(names: ReadonlySet<string>, pieces: readonly Piece[]): void {
  for (const { columns, lines, place } of pieces) {
    const late = [...columns.keys()].find((name) => !names.has(name));
    if (late === undefined) continue;
    throw new FastolsError(
      "BAD_FILE",
      `${place} ${lines[0]} or soon after: the field ${quote(late)} first comes here, too late for a streamed fit to take it in. Write the formula with no dot, or give the first row that field, as null.`,
    );
  }
}

/**
 * Gives every row to `add`, with a value that `start` makes, and returns that value. A table is good
 * only until `add` returns, and `wanted` may ask for longer ones. If a column turns out not to be
 * what its first rows suggested, it all begins again.
 */
export async function pass<Sums>(
  input: Input,
  start: () => Sums,
  add: (sums: Sums, table: FileTable, rowCount: number) => void,
  wanted?: (sums: Sums, fields: number) => number,
): Promise<Sums> {
  const sums = start();
  const mixed = new Map<string, MixedColumn>();
  let failure: unknown;
  let names: ReadonlySet<string> | undefined;
  for await (const pieces of batchesOf(input, (fields) => wanted?.(sums, fields) ?? 0)) {
    const table = tableOf(pieces, input, mixed);
    names ??= new Set(Object.keys(table));
    refuseLatecomers(names, pieces);
    if (failure !== undefined) continue;
    try {
      add(
        sums,
        table,
        pieces.reduce((rows, { lines }) => rows + lines.length, 0),
      );
    } catch (error) {
      failure = located(error, pieces);
      // Otherwise the fault may lie with a guess, which only the rest of the rows can show.
      if ([...mixed.keys()].every((name) => input.readings.has(name))) throw failure;
    }
    // V8 would let tens of megabytes of these pile up before it freed any.
    for (const column of Object.values(table))
      if (column instanceof Float64Array) (column.buffer as ArrayBuffer).transfer(0);
  }
  let misread: string | undefined;
  for (const [name, { used, found }] of mixed) {
    if (found === undefined || input.readings.has(name)) continue;
    input.readings.set(name, found);
    if (!isSameReading(used, found)) misread = name;
  }
  if (misread === undefined) {
    if (failure !== undefined) throw failure;
    return sums;
  }
  if (input.isRepeatable) return pass(input, start, add, wanted);
  const { fileName, spell, text = [] } = input.settings;
  throw new FastolsError(
    "AMBIGUOUS_COLUMN",
    `Column ${quote(misread)} of ${fileName} holds other kinds of value than its first rows showed, and a stream cannot be read again. Read it as text with ${spell("text", [...text, misread])}.`,
  );
}
