import type { ErrorCode, FastolsError } from "../../errors";
import type { ColumnHabits } from "../habits";
import { lineError, quote, skipLine } from "../messages";
import type { Settings } from "../options";
import type { Kind } from "./kinds";

/** The values of one column. Missing is NaN among numbers and null elsewhere. */
export type Column = Float64Array | (string | null)[] | (boolean | null)[];

/** Rows of a column whose kind is not yet known. */
export function gaps(length: number): Float64Array {
  return new Float64Array(length).fill(Number.NaN);
}

/** Converts one column's cells, a chunk at a time. `lines` has each cell's line in the file. */
export interface CellReader {
  /** The kind that was inferred, once a value has shown it. */
  readonly kind?: Kind;
  /** What else the cells so far have shown, which other files must agree with. */
  readonly habits?: ColumnHabits;
  read(cells: readonly string[], lines: readonly number[]): Column;
  /** Raises what can be known only once the whole column has been seen. */
  finish?(): void;
}

/** The column that a reader works on. */
export interface Place {
  name: string;
  settings: Settings;
}

/** "None", "-" and "?" are not here: they are also real labels, and "-" is an accountant's zero. */
export const MISSING_MARKERS: ReadonlySet<string> = new Set(
  "NA N/A n/a na n.a. N.A. #N/A #NA <NA> NaN nan NAN NULL null \\N .".split(" "),
);

/** A number typed on an East Asian keyboard. */
const FULL_WIDTH_NUMBER = /^[＋－]?[０-９][０-９．，]*$/;

export function withPlainSpaces(text: string): string {
  return text.replace(/[\u00A0\u2007\u202F]/g, " ");
}

/** A cell without the padding round it, and with its accents and digits in one Unicode form. */
export function clean(cell: string): string {
  // Fixed-width exports pad with NULs.
  const text = (cell.endsWith("\0") ? cell.replaceAll("\0", "") : cell).trim();
  if (FULL_WIDTH_NUMBER.test(text)) return text.normalize("NFKC");
  // The parser leaves the quotes on a field that has a space before them.
  const isQuoted = cell[0] === " " && text.length > 1 && text[0] === '"' && text.endsWith('"');
  return (isQuoted ? text.slice(1, -1).replaceAll('""', '"').trim() : text).normalize();
}

export function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

export function isBlankRow(row: readonly string[]): boolean {
  return row.every(isBlank);
}

export function isMissing(text: string, { missing }: Settings): boolean {
  if (text === "" || MISSING_MARKERS.has(text)) return true;
  return (
    missing !== undefined && (missing.includes(text) || missing.includes(withPlainSpaces(text)))
  );
}

/** Whether the user has said what "NA" means. */
export function settlesNA({ missing = [], notMissing = [] }: Settings): boolean {
  return missing.includes("NA") || notMissing.includes("NA");
}

/** An error about one cell. `rest` continues a sentence that starts with the value. */
export function cellError(
  { name, settings }: Place,
  line: number,
  text: string,
  rest: string,
  code: ErrorCode = "AMBIGUOUS_COLUMN",
): FastolsError {
  return lineError(settings, line, `${quote(text)} in column ${quote(name)} ${rest}`, code);
}

/** The error for a value unlike the rest of its column. */
export function strayError(place: Place, line: number, text: string, expected: string) {
  const { spell, missing = [] } = place.settings;
  const markMissing = spell("missing", [...missing, text]);
  const advice =
    `Correct it, mark it as missing with ${markMissing}, leave the row out with ` +
    `${skipLine(place.settings, line)}, or ${readAsText(place)}.`;
  return cellError(place, line, text, `is not ${expected}. ${advice}`, "BAD_FILE");
}

export function readAsText({ name, settings }: Place): string {
  return `read the column as text with ${settings.spell("text", [...(settings.text ?? []), name])}`;
}
