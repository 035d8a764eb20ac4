import { describe, describeRow } from "../describe";
import type { Source } from "../engine/graph";
import { FastolsError } from "../errors";
import { isDate } from "./cells";

/** One column of a user's table, read in place. */
export interface Cells {
  readonly length: number;
  /** The typed array that holds the cells, if there is one. */
  readonly typed: Float64Array | undefined;
  /** The array that the cells are in, or whose rows they are in. */
  readonly origin: unknown;
  /** Which row of the user's table each cell is from, if they have been reordered. */
  readonly order?: Int32Array;
  /** Whether the cells lie among those of other columns, in an object or array for each row. */
  readonly isByRow?: boolean;
  at(row: number): unknown;
  /**
   * Copies rows from `start` up to `end` to `target[row + offset]`, and returns the row at which
   * it stopped. That is no later than the first cell that is neither a number nor missing.
   */
  copyNumbers(start: number, end: number, target: Float64Array, offset: number): number;
}

/** Reads as numbers: booleans as 0 and 1, and text as indices into `labels`. */
export interface Column extends Source {
  readonly name: string;
  readonly kind: "number" | "boolean" | "text";
  readonly cells: Cells;
  /** A text column's distinct values, in order of first appearance. */
  readonly labels: readonly string[];
  /** How many rows hold each label. */
  readonly counts: readonly number[];
}

const NONE: readonly never[] = [];

function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

function unusable(
  { name, cells }: Column,
  row: number,
  value: unknown,
  advice: string,
): FastolsError {
  return new FastolsError(
    "BAD_DATA",
    `Column ${describe(name)} has ${describe(value)} in ${describeRow(cells.order?.[row] ?? row)}${advice}`,
  );
}

const WHAT_CELLS_HOLD = ". A cell must be a number, string, boolean, date, BigInt or null.";

class NumericColumn implements Column {
  readonly labels = NONE;
  readonly counts = NONE;
  readonly isByRow: boolean;

  constructor(
    readonly name: string,
    readonly kind: "number" | "boolean",
    readonly cells: Cells,
  ) {
    this.isByRow = cells.isByRow === true;
  }

  read(start: number, count: number, target: Float64Array, offset: number): void {
    const { cells } = this;
    const end = start + count;
    if (cells.typed !== undefined && end <= cells.typed.length) {
      target.set(
        count === cells.typed.length ? cells.typed : cells.typed.subarray(start, end),
        offset,
      );
      return;
    }
    for (let row = start; row < end; row++) {
      if (this.kind === "number") row = cells.copyNumbers(row, end, target, offset - start);
      if (row < end) target[offset + row - start] = this.convert(cells.at(row), row);
    }
  }

  private convert(value: unknown, row: number): number {
    if (isMissing(value)) return NaN;
    const type = typeof value === "bigint" || isDate(value) ? "number" : typeof value;
    if (type === this.kind) return Number(value);
    if (type !== "number" && type !== "boolean" && type !== "string") {
      throw unusable(this, row, value, WHAT_CELLS_HOLD);
    }
    throw unusable(
      this,
      row,
      value,
      `, among ${this.kind}s. Correct it, use null if it is missing, or wrap the column in factor() if it holds categories.`,
    );
  }
}

/** Among this few labels, two rows in turn often match by chance. */
const FEW_LABELS = 16;

type Codes = Int8Array | Int16Array | Int32Array;

/** Text is read once, into codes of the narrowest type that holds them. -1 means missing. */
class TextColumn implements Column {
  readonly kind = "text";
  readonly labels: string[] = [];
  readonly counts: number[] = [];
  private readonly codes: Codes;
  private hasGaps = false;

  constructor(
    readonly name: string,
    readonly cells: Cells,
  ) {
    const known = new Map<string, number>();
    const { labels, counts } = this;
    let previous: unknown;
    let code = -1;
    let isRun = false;
    let codes: Codes = new Int8Array(cells.length);
    for (let row = 0; row < codes.length; row++) {
      const value = cells.at(row);
      if (typeof value !== "string" && isMissing(value)) {
        codes[row] = -1;
        this.hasGaps = true;
        continue;
      }
      // Within a run of one key, comparing is cheaper than looking up. Elsewhere it is wasted.
      if (!(isRun && value === previous)) {
        const label = typeof value === "string" ? value : this.labelOf(value, row);
        let found = known.get(label);
        if (found === undefined) {
          found = labels.push(label) - 1;
          counts.push(0);
          known.set(label, found);
          if (found === 2 ** 7) codes = new Int16Array(codes);
          if (found === 2 ** 15) codes = new Int32Array(codes);
        }
        isRun = labels.length > FEW_LABELS && found === code;
        code = found;
        previous = value;
      }
      codes[row] = code;
      counts[code]++;
    }
    this.codes = codes;
  }

  read(start: number, count: number, target: Float64Array, offset: number): void {
    target.set(this.codes.subarray(start, start + count), offset);
    if (!this.hasGaps) return;
    for (let at = offset; at < offset + count; at++) if (target[at] < 0) target[at] = NaN;
  }

  private labelOf(value: unknown, row: number): string {
    if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
    if (typeof value === "number" || typeof value === "bigint") return String(value);
    throw unusable(
      this,
      row,
      value,
      isDate(value) ? ", among strings. Make them all dates, or all strings." : WHAT_CELLS_HOLD,
    );
  }
}

/**
 * A column of the kind that its first value has. With `mayMix`, as inside factor(), every value is
 * looked at, and a column that mixes strings or booleans with numbers is text.
 */
export function readColumn(name: string, cells: Cells, mayMix: boolean): Column {
  let type: string | undefined;
  for (let row = 0; row < cells.length && cells.typed === undefined; row++) {
    const value = cells.at(row);
    if (isMissing(value)) continue;
    const found = typeof value === "string" || typeof value === "boolean" ? typeof value : "number";
    type ??= found;
    if (found === "string" || found !== type) return new TextColumn(name, cells);
    if (!mayMix) break;
  }
  return new NumericColumn(name, type === "boolean" ? "boolean" : "number", cells);
}
