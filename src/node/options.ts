import { badOption, checkKeys } from "../options";
import type { Habits } from "./habits";
import type { Spellings } from "./values/spaces";

/** The path of a file, or its bytes as they arrive (such as `process.stdin`). */
export type OneSource = string | URL | AsyncIterable<Uint8Array>;
/** One file, or several whose rows follow one another in one table. */
export type Source = OneSource | readonly OneSource[];

export const FILE_FORMATS = ["csv", "tsv", "json", "jsonl", "parquet", "arrow", "xlsx"] as const;
/** The kinds of file that can be read. */
export type FileFormat = (typeof FILE_FORMATS)[number];

/** How much of the source has been read. A gzipped file counts as its size on disk. */
export interface Progress {
  bytes: number;
  /** Undefined if a source is a stream. */
  totalBytes: number | undefined;
}

export type DecimalMark = "." | ",";
export type DateOrder = "dmy" | "mdy" | "ymd";

/** How to read a file. None is needed unless the file is ambiguous, and then the error names it. */
export interface ReadOptions {
  /** By default it comes from the extension, or else the first bytes. Feather is `"arrow"`. */
  format?: FileFormat;
  /** The sheet of a workbook, by name or counted from 1. The default is the first. */
  sheet?: string | number;
  /** The columns to read, in any letter case. Values in the others are not checked. */
  columns?: readonly string[];
  /** Columns to read as text, whatever they hold. */
  text?: readonly string[];
  /** The character between fields. By default it is found among comma, semicolon, tab and `|`. */
  delimiter?: string;
  /** The decimal mark. The other of the two is then read as a thousands separator. */
  decimal?: DecimalMark;
  /** The order of day, month and year in dates such as 01/02/2024. */
  dates?: DateOrder;
  /** Units and currency signs to drop from beside numbers, such as `"$"` or `"kg"`. */
  units?: readonly string[];
  /** Values that mean missing, besides an empty field, `NA`, `n/a` and the like. */
  missing?: readonly string[];
  /** Values such as `"NA"` that are real labels in text columns. */
  notMissing?: readonly string[];
  /** The line that holds the column names, counted from 1. */
  headerLine?: number;
  /** Lines below the header to leave out, counted from 1 at the top of the file. */
  skipLines?: readonly number[];
  /** Read a last row labelled "Total" as data. */
  keepTotal?: boolean;
  /** Any label that `TextDecoder` knows. The default is `"utf-8"`. */
  encoding?: string;
  /** Told of things worth a look that do not stop the reading, such as a skipped title. */
  onWarning?: (message: string) => void;
  /** Told after each read from the source. */
  onProgress?: (progress: Progress) => void;
}

/** Writes an option with its value as the user would type it, for use in a message. */
export type Spell = (name: keyof ReadOptions, value: unknown) => string;

/** Checked options, and what messages need to know about the caller. */
export interface Settings extends ReadOptions {
  fileName: string;
  spell: Spell;
  /** What messages call a place in the file. The default is "line". */
  rowWord?: "line" | "row";
  /** If given, each finished file's habits are added to it. */
  habits?: Habits;
  /** Shared by the files of one reading. Without it, labels keep the spaces that they have. */
  spellings?: Spellings | undefined;
  /** If given, only these row groups of a Parquet file, or record batches of an Arrow file, are read. */
  batches?: { readonly first: number; readonly end: number } | undefined;
}

type Rule = readonly [expected: string, test: (value: unknown) => boolean];

const isString = (value: unknown) => typeof value === "string";
const isLine = (value: unknown) => Number.isInteger(value) && (value as number) >= 1;
const listOf = (test: Rule[1]) => (value: unknown) => Array.isArray(value) && value.every(test);
const STRINGS: Rule = ["an array of strings", listOf(isString)];

const RULES: Record<keyof ReadOptions, Rule> = {
  format: [
    `one of ${FILE_FORMATS.join(", ")}`,
    (value) => FILE_FORMATS.includes(value as FileFormat),
  ],
  sheet: ["a name, or a position counted from 1", (value) => isString(value) || isLine(value)],
  columns: STRINGS,
  text: STRINGS,
  delimiter: [
    "one character other than a quote or a line end",
    (value) => isString(value) && /^[^"\r\n\uFEFF]$/.test(value),
  ],
  decimal: ['"." or ","', (value) => value === "." || value === ","],
  dates: ['"dmy", "mdy" or "ymd"', (value) => isString(value) && /^(dmy|mdy|ymd)$/.test(value)],
  units: STRINGS,
  missing: STRINGS,
  notMissing: STRINGS,
  headerLine: ["a line number, counted from 1", isLine],
  skipLines: ["an array of line numbers, counted from 1", listOf(isLine)],
  keepTotal: ["true or false", (value) => typeof value === "boolean"],
  encoding: ['the name of an encoding, such as "windows-1252" or "utf-16le"', isEncoding],
  onProgress: ["a function", (value) => typeof value === "function"],
  onWarning: ["a function", (value) => typeof value === "function"],
};

export const READ_OPTIONS = Object.keys(RULES);

function isEncoding(value: unknown): boolean {
  try {
    return isString(value) && Boolean(new TextDecoder(value));
  } catch {
    return false;
  }
}

export const spellAsProperty: Spell = (name, value) => `{ ${name}: ${JSON.stringify(value)} }`;

export function isPath(source: Source): source is string | URL {
  return typeof source === "string" || source instanceof URL;
}

export function sourcesIn(source: Source): readonly OneSource[] {
  return Array.isArray(source) ? source : [source as OneSource];
}

export function nameOf(source: OneSource): string {
  return isPath(source) ? String(source) : "input";
}

/** `unwanted` options are refused as unknown. */
export function checkReadOptions(options: ReadOptions, unwanted: readonly string[] = []): void {
  checkKeys(
    options,
    READ_OPTIONS.filter((name) => !unwanted.includes(name)),
  );
  for (const [name, value] of Object.entries(options)) {
    const [expected, test] = RULES[name as keyof ReadOptions];
    if (value !== undefined && !test(value)) throw badOption(name, expected, value);
  }
}
