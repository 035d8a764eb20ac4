// A table of many fits as CSV or JSON. Both come in pieces, as the whole may be too long for a string.

import { Option } from "commander";
import type { FitTable } from "../bulk/fit-table";
import { statusCounts } from "../bulk/fit-table-text";
import { withInterval } from "../fit/report";
import { levelOf } from "../options";
import { formatCount, formatCounted } from "../report/numbers";
import { type CsvCell, csvFields, csvLines, inputHeadings } from "./csv";
import { plainArrays, print, warn, writeAtomically } from "./output";
import { type OnProgress, withProgress } from "./progress";

export interface OutputFlags {
  json?: boolean | undefined;
  level?: number | undefined;
  output?: string | undefined;
}

/** What a command adds to its fits. */
export interface Extras {
  /** The heading of a first column of the CSV that numbers the fits. */
  readonly index?: string;
  /** Columns of the input that say which fit a row is of. */
  readonly labels?: readonly (readonly [string, (fit: number) => CsvCell])[];
  /** The CSV's last columns, with a value for each fit. */
  readonly columns?: Readonly<Record<string, Float64Array>>;
  /** The JSON's first fields. */
  fields(): Record<string, unknown>;
}

const PIECE_VALUES = 2000;
const PIECE_CHARACTERS = 2 ** 16;

const OF_TERM = ["term", "estimate", "standardError", "tValue", "pValue", "lower", "upper"];
const OF_FIT = ["nObs", "sigma", "rSquared", "status"];

export function outputOption(description: string): Option {
  return new Option("-o, --output <file>", description);
}

export function isJsonName(output = ""): boolean {
  return /\.json$/i.test(output);
}

export function isSvgName(output = ""): boolean {
  return /\.svg$/i.test(output);
}

/** Writes to the file, whole or not at all, or else to standard output. */
export async function deliver(output: string | undefined, pieces: Iterable<string>): Promise<void> {
  if (output !== undefined) return writeAtomically(output, pieces);
  for (const piece of pieces) await print(piece);
}

function* csvPieces(fits: FitTable, extras: Extras, level: number, onProgress?: OnProgress) {
  const { labels = [], columns = {} } = extras;
  const index = extras.index === undefined ? [] : [extras.index];
  const results = [...OF_TERM, ...OF_FIT, ...Object.keys(columns)];
  const names = labels.map(([name]) => name);
  const last = Object.values(columns);
  const terms = fits.terms.map((term) => csvFields([term]));
  let text = csvLines([[...index, ...inputHeadings(names, [...index, ...results]), ...results]]);
  const { coefficients, standardErrors, dfTest, nObs, sigma, rSquared, status } = fits;
  for (let i = 0, at = 0; i < fits.length; i++) {
    const keys = [...index.map(() => i), ...labels.map(([, cellOf]) => cellOf(i))];
    const before = keys.length > 0 ? `${csvFields(keys)},` : "";
    let after = `${csvFields([nObs[i], sigma[i], rSquared[i]])},${status[i]}`;
    if (last.length > 0) after += `,${csvFields(last.map((values) => values[i]))}`;
    for (const term of terms) {
      const row = withInterval(term, coefficients[at], standardErrors[at++], dfTest[i], level);
      const { estimate, standardError, tValue, pValue, lower, upper } = row;
      text += `${before}${term},${csvFields([estimate, standardError, tValue, pValue, lower, upper])},${after}\n`;
    }
    if (text.length < PIECE_CHARACTERS) continue;
    yield text;
    text = "";
    onProgress?.(i + 1, fits.length);
  }
  yield text;
}

function* jsonPieces(fits: FitTable, { fields }: Extras, onProgress?: OnProgress) {
  const own = fields();
  // The command's own fields come first, and prevail.
  const entries = Object.entries({ ...own, ...fits.jsonFields(), ...own });
  for (const [index, [name, value]] of entries.entries()) {
    yield `${index === 0 ? "{" : ","}\n  ${JSON.stringify(name)}: `;
    if (!Array.isArray(value) && !(value instanceof Float64Array)) {
      yield JSON.stringify(value, plainArrays);
      continue;
    }
    yield "[";
    for (let at = 0; at < value.length; at += PIECE_VALUES) {
      const piece = JSON.stringify([...value.slice(at, at + PIECE_VALUES)]).slice(1, -1);
      yield at === 0 ? piece : `,${piece}`;
      onProgress?.(index + at / value.length, entries.length);
    }
    yield "]";
  }
  yield "\n}\n";
}

/** As JSON if that is asked for or the file is so named, and otherwise as CSV. */
export function writeFits(fits: FitTable, extras: Extras, flags: OutputFlags): Promise<void> {
  const { output, json = isJsonName(output) } = flags;
  const write = (onProgress?: OnProgress) =>
    deliver(
      output,
      json
        ? jsonPieces(fits, extras, onProgress)
        : csvPieces(fits, extras, levelOf(flags.level), onProgress),
    );
  // A bar would be drawn over the rows if they too reached the terminal.
  return output === undefined ? write() : withProgress("Writing", write);
}

/** A few such fits are easy to miss among many rows. */
export function warnOfStatuses({ status }: FitTable): void {
  const counts = statusCounts(status);
  if (counts.size === 1 && counts.has("waiting"))
    warn("no window has enough rows. Use a shorter --window, or set --min-rows.");
  const troubles = [...counts].filter(([name]) => name !== "ok" && name !== "waiting");
  if (troubles.length === 0) return;
  const list = troubles.map(([name, count]) => `${formatCount(count)} ${name}`).join(", ");
  warn(`among ${formatCounted(status.length, "fit")}: ${list}. See their status.`);
}
