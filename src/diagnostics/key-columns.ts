// The columns that a test's options name, to sort or group the fitted rows by.

import { describe } from "../describe";
import { valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { extraColumn } from "../formula/extra";
import { type Simple, valuesFor } from "../formula/values";
import { checkComplete, describeOption, plainLabel } from "../inference/keys";
import type { Residuals } from "./residuals";

/** A column beside the model. `values` has an entry for each row of the table. */
export interface KeyColumn {
  readonly label: string;
  readonly value: Simple;
  readonly values: Float64Array;
}

/** The indices of the fitted rows, ascending. */
export function fittedIndices({ scaled, n }: Residuals): Int32Array {
  const rows = new Int32Array(n);
  for (let row = 0, at = 0; at < n; row++) if (!Number.isNaN(scaled[row])) rows[at++] = row;
  return rows;
}

/** The column that an option names, which must have a value in each fitted row. */
export function keyColumn(residuals: Residuals, name: string, option: unknown): KeyColumn {
  const { state, rowCount, scaled } = residuals;
  const { label, value } = extraColumn(state.design, name, option);
  const values = valuesOf(rowCount, value.node);
  checkComplete(name, label, values, scaled);
  return { label: plainLabel(label), value, values };
}

/** Text serves as an order only if its spelling is that order, as in "2024-03" or "2024Q1". */
export function checkSpellsOrder(name: string, label: string, labels: readonly string[]): void {
  const shapeOf = (text: string) => text.replace(/\d/g, "0");
  const shape = shapeOf(labels[0]);
  const odd = labels.find((text) => !shape.startsWith("0000") || shapeOf(text) !== shape);
  if (odd !== undefined) {
    throw new FastolsError(
      "BAD_DATA",
      `${describeOption(name, label)} is text, such as ${describe(odd)}, whose order is not clear. Use numbers, dates, or text of one pattern that starts with the year.`,
    );
  }
}

/** A column to sort by. */
export function orderColumn(residuals: Residuals, name: string, option: unknown): KeyColumn {
  const column = keyColumn(residuals, name, option);
  const { label, value, values } = column;
  if (value.kind !== "text") return column;
  const codes = new Set(values.filter((_, row) => !Number.isNaN(residuals.scaled[row])));
  const labels = Array.from(codes, (code) => value.labels[code]).sort();
  checkSpellsOrder(name, label, labels);
  const ranks = valuesFor({ ...value, labels }, value.labels);
  return { ...column, values: values.map((code) => ranks[code]) };
}
