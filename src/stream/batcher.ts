// Gathers a stream's single rows into tables, and lets its tables through in their turn.

import { hasField, isColumn, isDate } from "../data/cells";
import { describe, describeRow } from "../describe";
import { FastolsError } from "../errors";
import { columnsUsed } from "../fit/columns";
import type { Specification } from "./state";

/** Enough that binding the formula anew for each batch costs little. */
const BATCH_ROWS = 4096;

/** What holding a row object costs beside its fields, in values. */
const ROW_VALUES = 8;

type Fields = Record<string, unknown>;

export class Batcher {
  private rows: (Fields | null | undefined)[] = [];
  private names: readonly string[] | undefined;

  constructor(
    private readonly specification: Specification,
    private readonly add: (table: object) => void,
    private readonly wanted: (fields: number) => number,
  ) {}

  /** Says whether a table was added. `added` is how many rows the earlier ones had. */
  take(item: unknown, added: number): boolean {
    if (item === null || item === undefined) this.rows.push(item);
    else if (typeof item !== "object" || ArrayBuffer.isView(item)) {
      throw new FastolsError(
        "BAD_DATA",
        `The stream has ${typeof item === "object" ? "bytes" : describe(item)} as ${describeRow(added + this.rows.length)}, and must give row objects or tables. Parse it first, or use fitFile from fastols/node.`,
      );
    } else if (this.isTable(item as Fields)) {
      this.flush();
      this.add(item);
      return true;
    } else this.rows.push(this.copy(item as Fields));
    const { length } = this.rows;
    if (
      length % BATCH_ROWS > 0 ||
      length < this.wanted(Object.keys(item ?? {}).length + ROW_VALUES)
    )
      return false;
    this.flush();
    return true;
  }

  flush(): void {
    const { rows } = this;
    this.rows = [];
    if (rows.length > 0) this.add(rows);
  }

  private namesUsed(item: Fields): readonly string[] {
    const { formula, weights, subset, by = [] } = this.specification;
    this.names ??= columnsUsed(formula, { weights, subset, keys: by }, Object.keys(item)).names;
    return this.names;
  }

  /** Only the model's own fields tell, since a row may hold an array that the model does not use. */
  private isTable(item: Fields): boolean {
    // The second test finds Arrow's tables and record batches.
    if (Array.isArray(item) || typeof item.getChild === "function") return true;
    for (const name of this.namesUsed(item)) if (hasField(item, name)) return isColumn(item[name]);
    return Object.values(item).some(isColumn);
  }

  /** A producer may fill one object again and again. */
  private copy(row: Fields): Fields {
    const copy = { ...row };
    for (const name of this.namesUsed(row)) {
      const value = row[name];
      if (isDate(value)) copy[name] = new Date(value.getTime());
      // Spreading misses a class's getters.
      else if (copy[name] === undefined && hasField(row, name)) copy[name] = value;
    }
    return copy;
  }
}
