// A workbook as read-excel-file must be given it. That library would read #DIV/0! and #REF! as empty
// cells, whose rows would be dropped unseen. It also copies all its rows after each piece of XML, and
// shortens the pieces as that slows, so a sheet of a million rows overflows its stack.

import { constants } from "node:buffer";
import { unzipSync, zipSync } from "fflate";

/** An eighth of the rows that a sheet can have. */
export const SLICE_ROWS = 2 ** 17;
const MOST_SLICES = 8;

const ERROR_CELL = /(<(?:\w+:)?c\b[^>]*) t="e"/g;
const ROW_NUMBER = /<(?:\w+:)?row\b[^>]*? r="(\d+)"/g;
const ADDRESS = /(<(?:\w+:)?(?:row|c)\b[^>]*? r="[A-Z]*)(\d+)/g;
const END_OF_ROWS = /<\/(?:\w+:)?sheetData>/;
const EMPTY_SHEET = "<worksheet><sheetData></sheetData></worksheet>";

/** Where the rows of each slice start. */
function startsOf(xml: string): number[] {
  const starts: number[] = [];
  for (const { index, 1: row } of xml.matchAll(ROW_NUMBER))
    while (starts.length < MOST_SLICES && Number(row) > starts.length * SLICE_ROWS)
      starts.push(index);
  return starts;
}

/** The sheet with only the rows of slice i, numbered from 1. */
function sliceOf(xml: string, starts: readonly number[], i: number): string {
  const end = xml.search(END_OF_ROWS);
  // Rows with no numbers cannot be cut.
  if (starts.length === 0 || end < 0) return i === 0 ? xml : EMPTY_SHEET;
  const rows = xml.slice(starts[i] ?? end, starts[i + 1] ?? end);
  const moved = rows.replace(ADDRESS, (_, tag, row) => `${tag}${row - i * SLICE_ROWS}`);
  return xml.slice(0, starts[0]) + moved + xml.slice(end);
}

/** Workbooks with errors as text, in which each sheet has its next `SLICE_ROWS` rows. */
export function* slicesOf(workbook: Buffer): Generator<Buffer> {
  const parts = unzipSync(workbook, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  const sheets = Object.entries(parts).flatMap(([name, part]) => {
    if (!name.includes("worksheets/") || name.endsWith(".rels")) return [];
    // Such a sheet cannot be read, but the others can.
    if (part.length > constants.MAX_STRING_LENGTH) return [];
    const xml = Buffer.from(part.buffer, part.byteOffset, part.length).toString();
    return { name, xml, starts: startsOf(xml) };
  });
  const count = Math.max(1, ...sheets.map(({ starts }) => starts.length));
  if (count === 1 && !sheets.some(({ xml }) => xml.includes(' t="e"'))) return yield workbook;
  for (let i = 0; i < count; i++) {
    for (const { name, xml, starts } of sheets)
      parts[name] = Buffer.from(sliceOf(xml, starts, i).replace(ERROR_CELL, '$1 t="str"'));
    yield Buffer.from(zipSync(parts, { level: 0 }));
  }
}
