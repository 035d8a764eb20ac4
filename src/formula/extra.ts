// Columns beside the model, such as cluster keys, groups and times.

import { isColumn } from "../data/cells";
import { WithColumn } from "../data/matrix";
import type { ColumnData, Columns } from "../data/table";
import { describe } from "../describe";
import { valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { badOption } from "../options";
import { bindKey, type Design, type Side } from "./design";
import { sideOf } from "./model";
import { type Learned, Scope } from "./scope";
import type { Simple } from "./values";

/** A column's name, an expression such as `"floor(age / 10)"`, or the values themselves. */
export type ColumnOption = string | ColumnData;

/** Three or more names would otherwise be read as a very short column of text. */
function checkIsNotNames(values: ArrayLike<unknown>, table: Columns): void {
  if (!Array.isArray(values) || values.length === table.rowCount()) return;
  if (values.every((each) => typeof each === "string" && table.find(each) !== undefined))
    throw badOption("cluster", "one or two columns", values);
}

/** An option that stands for a column, and the table that has that column. */
export function optionSide(
  name: string,
  value: unknown,
  table: Columns,
): { side: Side; table: Columns } {
  if (isColumn(value)) {
    if (name === "cluster") checkIsNotNames(value, table);
    let label = `.${name}`;
    for (let count = 2; table.find(label) !== undefined; count++) label = `.${name}${count}`;
    return optionSide(name, label, new WithColumn(table, label, value));
  }
  if (typeof value !== "string") throw badOption(name, "a column's name or an array", value);
  return { side: sideOf(value, (text) => table.find(text) !== undefined), table };
}

/** A column of the fitted table that the model may not have used. */
export function extraColumn(
  { frame }: Design,
  name: string,
  option: unknown,
): { label: string; value: Simple; scope: Scope } {
  const { side, table } = optionSide(name, option, frame.scope.table);
  const scope = new Scope(table);
  const value = bindKey(scope, side);
  // A new column cannot be matched to the fitted rows if the old ones were replaced meanwhile.
  if (frame.scope.wasReplaced()) {
    throw new FastolsError(
      "DATA_CHANGED",
      `The table's columns have been replaced since the fit, so ${name} cannot be matched to its rows. Fit again.`,
    );
  }
  if (scope.rowCount !== frame.rowCount) {
    throw new FastolsError(
      "BAD_DATA",
      `The option ${name} (${describe(side.label)}) has ${scope.rowCount} values, but the data had ${frame.rowCount} rows.`,
    );
  }
  return { label: side.label, value, scope };
}

/** An option's column, with its value on each row. `learned` is absent for the fit's own table. */
export function keyIn(
  columns: Columns,
  name: string,
  option: unknown,
  learned?: Learned,
): { key: Simple; values: Float64Array } {
  const { side, table } = optionSide(name, option, columns);
  const scope = new Scope(table, learned);
  const key = bindKey(scope, side);
  return { key, values: valuesOf(scope.rowCount, key.node) };
}
