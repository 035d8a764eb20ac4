import Papa from "papaparse";
import { nameKey } from "../node/header";

/** What a spreadsheet would run as a formula. A number with a sign, in any notation, is safe. */
const FORMULA = /^(?![-+][\d.,]+(e[-+]?\d+)?$)\s*[=+\-@＝＋－＠]|^[\t\r]/i;

/** Spreadsheets in some locales split at these too, and would run what follows. */
function hasSeparator(cell: unknown): boolean {
  return typeof cell === "string" && /[;\t]/.test(cell);
}

export type CsvCell = string | number | boolean | null;

/** Text that needs neither quotes nor an apostrophe, as most does. */
const PLAIN = /^(?:-[\d.]+|\w[\w.:()-]*|)$/;

/** papaparse takes far longer over a number than writing it does, so it gets only awkward text. */
function spell(cell: CsvCell): string {
  if (typeof cell === "number") return Number.isNaN(cell) ? "" : String(cell);
  if (typeof cell === "boolean") return cell ? "TRUE" : "FALSE";
  if (cell === null || PLAIN.test(cell)) return cell ?? "";
  return Papa.unparse([[cell]], { quotes: hasSeparator, escapeFormulae: FORMULA });
}

/**
 * Some fields of a line. NaN is an empty field, and text that a spreadsheet would run gets an
 * apostrophe before it.
 */
export function csvFields(cells: readonly CsvCell[]): string {
  // JSON spells numbers alike, and several times quicker.
  if (cells.every(Number.isFinite)) return JSON.stringify(cells).slice(1, -1);
  return cells.map(spell).join(",");
}

/** Rows as CSV, each ending in a newline. */
export function csvLines(rows: readonly (readonly CsvCell[])[]): string {
  return rows.map((row) => `${csvFields(row)}\n`).join("");
}

/** The results keep their names, so an input column that has one of them is renamed. */
export function inputHeadings(header: readonly string[], results: readonly string[]): string[] {
  const reserved = new Set(results.map(nameKey));
  const taken = new Set(header.map(nameKey));
  return header.map((name) => {
    if (!reserved.has(nameKey(name))) return name;
    let renamed = `input_${name}`;
    while (taken.has(nameKey(renamed))) renamed = `input_${renamed}`;
    return renamed;
  });
}
