import { readSheet, SheetNotFoundError } from "read-excel-file/node";
import { isDate } from "../../data/cells";
import { FastolsError } from "../../errors";
import { readAll } from "../bytes";
import { findTable, SAMPLE_LINES } from "../csv/layout";
import { cutOff, damaged, quote } from "../messages";
import type { Settings } from "../options";
import { cellText } from "./cell-text";
import type { TextTable } from "./text-table";
import { SLICE_ROWS, slicesOf } from "./xlsx-slices";

/** The record that ends a zip archive, and the furthest from the end that it can start. */
const END_OF_ZIP = "PK\x05\x06";
const END_OF_ZIP_REACH = 22 + 65_535;

export async function openXlsx(
  pieces: AsyncIterable<Uint8Array>,
  settings: Settings,
): Promise<TextTable> {
  const bytes = await readAll(pieces);
  if (!bytes.subarray(-END_OF_ZIP_REACH).includes(END_OF_ZIP))
    throw cutOff(settings, bytes.length, "the index of its workbook");
  const first = settings.headerLine ?? 1;
  const rows = (await readRows(bytes, settings.sheet ?? 1, settings))
    .slice(first - 1)
    .map((row) => row.map((cell) => cellText(isDate(cell) ? mended(cell) : cell, settings)));
  const lines = rows.map((_, i) => first + i);
  const top = { rows: rows.slice(0, SAMPLE_LINES), lines };
  const lookElsewhere =
    settings.sheet === undefined
      ? ` Only the first sheet was read: choose another as in ${settings.spell("sheet", 2)}.`
      : undefined;
  const layout = { ...findTable(top, settings), delimiter: "\t", lookElsewhere };
  const body = layout.headerLine - first;
  return { layout, records: [{ rows: rows.slice(body), lines: lines.slice(body) }] };
}

/** The library rounds a fraction of a day down, which makes 12:30 into 12:29:59.999. */
function mended(date: Date): Date {
  return date.getUTCMilliseconds() === 999 ? new Date(date.getTime() + 1) : date;
}

/** The sheet's rows from its first to its last with a value, all of one width. */
async function readSlices(workbook: Buffer, sheet: string | number): Promise<unknown[][]> {
  const rows: unknown[][] = [];
  let [first, width] = [0, 0];
  for (const slice of slicesOf(workbook)) {
    for (const row of await readSheet(slice, sheet)) {
      while (rows.length < first) rows.push([]);
      rows.push(row);
      width = Math.max(width, row.length);
    }
    first += SLICE_ROWS;
  }
  for (const row of rows) while (row.length < width) row.push(null);
  return rows;
}

async function readRows(
  bytes: Buffer,
  sheet: string | number,
  settings: Settings,
): Promise<unknown[][]> {
  try {
    return await readSlices(bytes, sheet);
  } catch (error) {
    if (!(error instanceof SheetNotFoundError)) throw damaged(settings, "its xlsx workbook", error);
    // On the command line a position is text too, and a sheet named 2024 comes first.
    if (typeof sheet === "string" && /^[1-9]\d*$/.test(sheet))
      return readRows(bytes, Number(sheet), settings);
    const { sheets } = error as unknown as { sheets: string[] };
    throw new FastolsError(
      "BAD_FILE",
      `${settings.fileName} has no sheet ${quote(String(sheet))}. It has ${sheets.map(quote).join(", ")}.`,
    );
  }
}
