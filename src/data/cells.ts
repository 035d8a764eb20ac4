import { describe, describeRow } from "../describe";
import { FastolsError } from "../errors";
import type { Cells } from "./column";
import { type Copier, copierFor, put } from "./copiers";

export function isColumn(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** `instanceof` alone would miss a date from another realm, such as a frame or a test sandbox. */
export function isDate(value: unknown): value is Date {
  return (
    value instanceof Date ||
    (typeof value === "object" && Object.prototype.toString.call(value) === "[object Date]")
  );
}

/** The cells of an array or a typed array. */
export class ArrayCells implements Cells {
  readonly length: number;
  readonly typed: Float64Array | undefined;
  /**
   * V8 keeps an array of nothing but numbers unboxed, until it is read at a place in the source
   * that has also read other arrays. So those are read elsewhere.
   */
  private readonly isUnboxed: boolean;

  constructor(private readonly values: ArrayLike<unknown>) {
    this.length = values.length;
    // Every typed array of numbers can be copied into a Float64Array as one of its own kind can.
    const isTyped = ArrayBuffer.isView(values) && typeof values[0] === "number";
    this.typed = isTyped ? (values as Float64Array) : undefined;
    // Arrays of every kind pass here, and `values[0]` would box them.
    this.isUnboxed =
      Array.isArray(values) && typeof Reflect.get(values, 0) === "number" && !values.includes(null);
  }

  get origin(): unknown {
    return this.values;
  }

  at(row: number): unknown {
    if (this.isUnboxed) return this.values[row];
    return this.values[row];
  }

  copyNumbers(start: number, end: number, target: Float64Array, offset: number): number {
    const { values } = this;
    let row = start;
    if (this.isUnboxed) {
      while (
        row + 3 < end &&
        put(target, row + offset, values[row], values[row + 1], values[row + 2], values[row + 3])
      )
        row += 4;
    } else {
      for (; row < end; row++) {
        const value = values[row];
        if (typeof value !== "number") break;
        target[row + offset] = value;
      }
    }
    return row;
  }
}

export type Row = Readonly<Record<string | number, unknown>> | null | undefined;

/** Whether a row has a field, not counting those that every object inherits. */
export function hasField(row: Row, key: string): boolean {
  if (typeof row !== "object" || row === null) return false;
  return key in Object.prototype ? Object.hasOwn(row, key) : key in row;
}

/** One field of an array of row objects, or one position in an array of rows. */
export class FieldCells implements Cells {
  readonly length: number;
  readonly typed = undefined;
  readonly isByRow = true;
  private readonly isInherited: boolean;
  private readonly key: string | number;
  /** Undefined once a row has proved to be null. */
  private copy: Copier | undefined;

  constructor(
    private readonly rows: ArrayLike<Row>,
    key: string | number,
  ) {
    this.length = rows.length;
    this.isInherited = key in Object.prototype;
    // A name cut from a formula is slower to look up than the copy that V8 keeps of it as a key.
    this.key = typeof key === "string" && rows.length > 500 ? Object.keys({ [key]: 0 })[0] : key;
    this.copy = copierFor(key, rows.length);
  }

  get origin(): unknown {
    return this.rows;
  }

  at(row: number): unknown {
    const record = this.rows[row];
    if (typeof record !== "object" && record !== undefined) {
      throw new FastolsError(
        "BAD_DATA",
        `The data has ${describe(record)} as ${describeRow(row)}. Each row must be an object, such as { x, y }.`,
      );
    }
    return this.isInherited && !hasField(record, String(this.key)) ? undefined : record?.[this.key];
  }

  copyNumbers(start: number, end: number, target: Float64Array, offset: number): number {
    const rows = this.rows as ArrayLike<NonNullable<Row>>;
    try {
      return this.copy?.(rows, this.key, start, end - 3, target, offset) ?? start;
    } catch (error) {
      // Testing each row for null would triple the time. A getter's own error recurs in `at`.
      if (!(error instanceof TypeError)) throw error;
      this.copy = undefined;
      return start;
    }
  }
}
