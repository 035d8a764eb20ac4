// The formats whose columns have no declared type. Their cells are all judged as CSV's are.

import type { Chunk, Selection } from "../chunks";
import { type Layout, readLayout } from "../csv/layout";
import { type Records, readRecords } from "../csv/records";
import { dataRows } from "../csv/rows";
import type { ColumnHabits } from "../habits";
import { Header, nameKey } from "../header";
import { lineError, placeIn, quote } from "../messages";
import type { Settings } from "../options";
import { readText } from "../text";
import type { CellReader, Column } from "../values/cells";
import { InferringReader } from "../values/column";
import type { Kind } from "../values/kinds";
import { LabelReader } from "../values/labels";
import { keepingLevels } from "../values/levels";
import { type Assumptions, assumptionsFor } from "../values/numbers";

/** Rows, with the header as it stands by their end. It is the same array until it grows. */
type HeadedRecords = Records & { header?: string[] };

/** Rows still to be checked against the header, or chunks of rows that name their own fields. */
export type TextTable = { layout: Omit<Layout, "head"> } & (
  { records: AsyncIterable<Records> | Iterable<Records> } | { chunks: AsyncIterable<HeadedRecords> }
);

export async function openCsv(
  bytes: AsyncIterable<Uint8Array>,
  settings: Settings,
): Promise<TextTable> {
  const pieces = readText(bytes, settings);
  const layout = await readLayout(pieces, settings);
  const { head, delimiter, headerLine } = layout;
  return { layout, records: readRecords(head, pieces, delimiter, headerLine, settings) };
}

/** `Header.choose` for a header that may grow. A field that is yet to come is placed after it. */
function chooseSoFar(layout: TextTable["layout"], selection: Selection, settings: Settings) {
  const found = new Header(layout, settings);
  const { latecomers = [] } = selection;
  const late = latecomers === "all" ? found.names : latecomers.filter((name) => found.has(name));
  const taken = new Set(
    selection.names.flatMap((name) => (found.has(name) ? found.find(name) : [])),
  );
  const names = [...selection.names, ...late.filter((name) => !taken.has(found.find(name)))];
  const awaited = [...names, ...(settings.text ?? [])].filter((name) => !found.has(name));
  const header = [...layout.header, ...new Set(awaited.map(nameKey))];
  return new Header({ ...layout, header }, settings).choose({ ...selection, names });
}

export async function* textChunks(
  table: TextTable,
  settings: Settings,
  select: (header: readonly string[]) => Selection,
): AsyncGenerator<Chunk> {
  let { layout } = table;
  const first = new Header(layout, settings);
  const selection = select(first.names);
  const { levels, datesAsNumbers } = selection;
  const mayGrow = "chunks" in table;
  let { chosen, mixed } = mayGrow
    ? chooseSoFar(layout, selection, settings)
    : first.choose(selection);
  const chunks: AsyncIterable<HeadedRecords> = mayGrow
    ? table.chunks
    : dataRows(table.records, layout, settings);
  const place = placeIn(settings);
  const readers = new Map<string, CellReader>();
  let assumptions: Assumptions | undefined;
  for await (const { rows, lines, header = layout.header } of chunks) {
    if (header !== layout.header) {
      const before = new Header(layout, settings);
      layout = { ...layout, header };
      ({ chosen, mixed } = chooseSoFar(layout, selection, settings));
      const moved = chosen.find(
        ({ name, position }) =>
          readers.has(name) && before.has(name) && before.find(name) !== position,
      );
      if (moved) throw respelled(moved.name, lines[0], settings);
    }
    assumptions ??= assumptionsFor(rows, layout.delimiter);
    for (const { name, asLabels } of chosen) {
      if (readers.has(name)) continue;
      // A fit's levels, or the user, may tell apart labels that differ only in their spaces.
      const own =
        mixed.has(name) && !levels?.has(name) ? settings : { ...settings, spellings: undefined };
      const reader = asLabels
        ? new LabelReader(keepingLevels({ name, settings: own }, levels?.get(name) ?? []), false)
        : new InferringReader({ name, settings }, assumptions);
      readers.set(name, reader);
    }
    const positions = new Map(chosen.map(({ name, position }) => [name, position]));
    const columns = new Map<string, Column>();
    const kinds = new Map<string, Kind | undefined>();
    const habits = new Map<string, ColumnHabits | undefined>();
    for (const [name, reader] of readers) {
      const position = positions.get(name) as number;
      const cells =
        position < header.length ? rows.map((row) => row[position]) : rows.map(() => "");
      columns.set(name, reader.read(cells, lines));
      kinds.set(name, reader.kind);
      habits.set(name, reader.habits);
    }
    yield {
      columns,
      kinds,
      habits,
      header,
      rows,
      lines,
      place,
      mixed,
      levels,
      datesAsNumbers,
      assumptions,
    };
  }
  // Only now is it certain that a field never comes.
  if (mayGrow) new Header(layout, settings).choose(selection);
  for (const reader of readers.values()) reader.finish?.();
}

/** The rows so far were read from a field that only resembled this one. */
function respelled(name: string, line: number, settings: Settings) {
  const message = `the field ${quote(name)} first comes here or soon after, and earlier rows have it in another letter case. Spell it one way throughout.`;
  return lineError(settings, line, message, "AMBIGUOUS_COLUMN");
}
