// The formats that declare their columns' types, so that nothing is inferred or parsed.

import { type Cells, readColumn } from "../../data/column";
import { FastolsError } from "../../errors";
import type { Chunk, Selection } from "../chunks";
import { Header } from "../header";
import { placeIn, quote } from "../messages";
import type { Settings } from "../options";
import type { Column } from "../values/cells";
import type { Kind } from "../values/kinds";
import { isoText } from "../values/mixed";
import { missingCodes } from "../values/numbers";
import { cellText } from "./cell-text";

export interface TypedTable {
  /** A nested or binary column has no kind. */
  fields: { name: string; kind: Kind | undefined }[];
  /** The wanted columns of each row group or record batch. Dates are epoch milliseconds. */
  batches(wanted: readonly Wanted[]): AsyncIterable<Batch>;
}

export interface Wanted {
  position: number;
  /** Whether only doubles are needed, so that 64-bit integers may be rounded. */
  asNumbers: boolean;
}

export interface Batch {
  length: number;
  cells: Cells[];
}

/** Bounds what a chunk costs beyond its batch, however long that is. */
const CHUNK_ROWS = 65_536;
/** pandas saves its row labels under such a name. They are left out, as R's are. */
const PANDAS_INDEX = /^__index_level_\d+__$/;

export async function* typedChunks(
  { fields, batches }: TypedTable,
  settings: Settings,
  select: (header: readonly string[]) => Selection,
): AsyncGenerator<Chunk> {
  const header = fields.map(({ name }) => (PANDAS_INDEX.test(name) ? "" : name.normalize()));
  const finder = new Header({ header, headerLine: 0, rivals: [] }, settings);
  const selection = select(finder.names);
  const { levels, keepRows } = selection;
  const { chosen, mixed } = finder.choose(selection);
  const kinds = new Map<string, Kind | undefined>();
  for (const each of selection.datesAsNumbers ? chosen : [])
    if (fields[each.position].kind === "date" && mixed.delete(each.name)) each.asLabels = false;
  const wanted = chosen.map(({ name, position, asLabels }) => {
    const { kind } = fields[position];
    if (!kind) throw nestedError(name, settings);
    // Declared text needs no settling, which would make one number of the codes 1.1 and 1.10.
    if (kind === "text" && !levels?.has(name)) mixed.delete(name);
    return { position, asNumbers: !asLabels && (kind === "number" || kind === "date") };
  });
  const echoed = fields.flatMap(({ kind }, position) => (keepRows && kind ? position : []));
  wanted.push(...echoed.map((position) => ({ position, asNumbers: false })));
  const shared = {
    header,
    place: placeIn(settings),
    mixed,
    levels,
    assumptions: { ".": "." } as const,
  };

  let before = 0;
  for await (const { length, cells } of orOneEmpty(batches(wanted))) {
    for (let start = 0; start < Math.max(length, 1); start += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, length - start);
      const valuesAt = (c: number) =>
        Array.from({ length: count }, (_, i) => cells[c].at(start + i));
      const textsAt = (c: number) =>
        textsOf(valuesAt(c), fields[wanted[c].position].kind, settings);
      const columns = new Map<string, Column>();
      for (const [c, { name, position, asLabels }] of chosen.entries()) {
        const { kind } = fields[position];
        let column: Column;
        if (wanted[c].asNumbers) column = numbersOf(cells[c], start, count, settings);
        else if (kind === "boolean" && !asLabels) column = valuesAt(c) as (boolean | null)[];
        else column = withoutMissing(textsAt(c), settings);
        columns.set(name, column);
        if (!asLabels && !kinds.get(name) && hasValue(column)) kinds.set(name, kind);
      }
      const lines = new Array<number>(count);
      for (let i = 0; i < count; i++) lines[i] = before + start + i + 1;
      const texts = new Map(echoed.map((position, e) => [position, textsAt(chosen.length + e)]));
      const rows = keepRows
        ? lines.map((_, i) => header.map((_, j) => texts.get(j)?.[i] ?? ""))
        : [];
      yield { ...shared, columns, kinds, rows, lines };
    }
    before += length;
  }
}

/** A table with no rows still has its columns. */
async function* orOneEmpty(batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  let isEmpty = true;
  for await (const batch of batches) {
    isEmpty &&= batch.length === 0;
    if (batch.length > 0) yield batch;
  }
  if (isEmpty) yield { length: 0, cells: [] };
}

function hasValue(column: Column): boolean {
  return column.some((value: unknown) => value !== null && !Number.isNaN(value));
}

function numbersOf(cells: Cells, start: number, count: number, settings: Settings): Float64Array {
  if (count === 0) return new Float64Array(0);
  let values = cells.typed?.subarray(start, start + count);
  if (!(values instanceof Float64Array)) {
    values = new Float64Array(count);
    readColumn("", cells, false).read(start, count, values, 0);
  }
  const codes = missingCodes(settings);
  return codes.length === 0 ? values : values.map((value) => (codes.includes(value) ? NaN : value));
}

function textsOf(values: unknown[], kind: Kind | undefined, settings: Settings): (string | null)[] {
  return values.map((value) => {
    if (value === null || value === undefined || Number.isNaN(value)) return null;
    return kind === "date" ? isoText(value as number) : cellText(value, settings);
  });
}

function withoutMissing(texts: (string | null)[], { missing }: Settings): (string | null)[] {
  return missing
    ? texts.map((text) => (text !== null && missing.includes(text) ? null : text))
    : texts;
}

function nestedError(name: string, { fileName }: Settings): FastolsError {
  return new FastolsError(
    "BAD_FILE",
    `Column ${quote(name)} of ${fileName} has a nested or binary type. Name the columns to use, and leave it out.`,
  );
}
