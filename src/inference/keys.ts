// Columns that sort the fitted rows into clusters, groups or times.

import { describeRow } from "../describe";
import { FastolsError } from "../errors";
import type { Design, Key } from "../formula/design";
import { extraColumn } from "../formula/extra";

/** A column that was given as an array has only the option's name, so that stands for it. */
export function plainLabel(label: string): string {
  return /^\.(absorb|by|cluster|group|time|orderBy)\d*$/.exec(label)?.[1] ?? label;
}

export function keyOf(design: Design, name: string, option: unknown): Key {
  const { label, value } = extraColumn(design, name, option);
  return { label, node: value.node };
}

/** The option `name` as a message calls it. */
export function describeOption(name: string, label: string): string {
  return `The option ${name}${plainLabel(label) === name ? "" : ` (${label})`}`;
}

export function missingKey(name: string, label: string, row: number): FastolsError {
  const fault = `${describeOption(name, label)} has no usable value in ${describeRow(row)}, which was fitted.`;
  return name === "cluster"
    ? new FastolsError(
        "BAD_CLUSTERS",
        `${fault} Pass vcov to ols, so that rows with no cluster are dropped first.`,
      )
    : new FastolsError(
        "BAD_DATA",
        `${fault} Fill it in, or leave the row out of the fit with a subset.`,
      );
}

/** Refuses a key that lacks a finite value in a row where `fitted` is not NaN. */
export function checkComplete(
  name: string,
  label: string,
  values: Float64Array,
  fitted: Float64Array,
): void {
  for (let row = 0; row < values.length; row++)
    if (!Number.isFinite(values[row]) && !Number.isNaN(fitted[row]))
      throw missingKey(name, label, row);
}
