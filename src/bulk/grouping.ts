// Sorting a table's rows into groups, without moving any of them.

import { isColumn } from "../data/cells";
import { Permutation } from "../data/reordered";
import type { Columns } from "../data/table";
import { describeRow } from "../describe";
import { findRuns } from "../engine/bulk/runs";
import { FastolsError } from "../errors";
import { bindKey } from "../formula/design";
import { type ColumnOption, optionSide } from "../formula/extra";
import { type Grouping, Scope } from "../formula/scope";
import type { Simple } from "../formula/values";
import { badOption } from "../options";

/** One column, or several. A string for each row is taken as keys, unless all name different columns. */
export type By = ColumnOption | readonly string[];

export type KeyValue = string | number | boolean;

/** A group's value, or with several columns its values. */
export type GroupKey = KeyValue | KeyValue[];

export interface Groups extends Grouping {
  /** The columns' names. */
  readonly names: readonly string[];
  /** Ascending. */
  readonly keys: GroupKey[];
  /** Where in `keys` each of the groups of `ends` is, unless they are in that order already. */
  readonly places: Int32Array | undefined;
}

const MOST_KEYS = 16;

function keyOptions(by: unknown, table: Columns): readonly unknown[] {
  if (typeof by !== "string" && !(isColumn(by) && by.length > 0))
    throw badOption("by", "a column's name, an array of names, or an array of keys", by);
  if (!Array.isArray(by) || by.length > MOST_KEYS || !by.every((each) => typeof each === "string"))
    return [by];
  const areNames = by.every((name, i) => by.indexOf(name) === i && table.find(name) !== undefined);
  return areNames || by.length !== table.rowCount() ? by : [by];
}

function keyValue(key: Simple, value: number): KeyValue {
  return key.kind === "text" ? key.labels[value] : key.kind === "boolean" ? value !== 0 : value;
}

/** Ascending, by the first key that differs. */
export function compareKeys(a: GroupKey, b: GroupKey): number {
  if (!Array.isArray(a) || !Array.isArray(b)) return a === b ? 0 : a < b ? -1 : 1;
  const at = a.findIndex((value, j) => value !== b[j]);
  return at < 0 ? 0 : compareKeys(a[at], b[at]);
}

/** A counting sort of the runs by group. `slots` numbers the groups anew, with `count` for no key. */
function arrange(runs: Int32Array, rowCount: number, slots: Int32Array, count: number): Grouping {
  const next = new Int32Array(count + 2);
  const last = runs.length - 2;
  for (let at = 0; at <= last; at += 2)
    next[slots[runs[at + 1]] + 1] += (at < last ? runs[at + 2] : rowCount) - runs[at];
  for (let slot = 1; slot <= count; slot++) next[slot] += next[slot - 1];
  const ends = next.slice(1, count + 1);
  if (runs.length === 2 * count && next[count + 1] === 0)
    return { rowCount, ends, permutation: undefined };
  const places = new Int32Array(rowCount);
  for (let at = 0, row = 0; at <= last; at += 2) {
    const slot = slots[runs[at + 1]];
    for (const end = at < last ? runs[at + 2] : rowCount; row < end; row++)
      places[row] = next[slot]++;
  }
  return { rowCount, ends, permutation: new Permutation(places) };
}

function ascending(keys: GroupKey[]): Pick<Groups, "keys" | "places"> {
  if (keys.every((key, i) => i === 0 || compareKeys(keys[i - 1], key) <= 0))
    return { keys, places: undefined };
  const sorted = keys.map((_, slot) => slot).sort((a, b) => compareKeys(keys[a], keys[b]));
  const places = new Int32Array(sorted.length);
  for (let place = 0; place < sorted.length; place++) places[sorted[place]] = place;
  return { keys: sorted.map((slot) => keys[slot]), places };
}

/** Rows with a missing key are in no group, and come last. */
export function groupRows(columns: Columns, by: unknown): Groups {
  let table = columns;
  const sides = keyOptions(by, columns).map((option) => {
    const bound = optionSide("by", option, table);
    table = bound.table;
    return bound.side;
  });
  const scope = new Scope(table);
  const bound = sides.map((side) => bindKey(scope, side));
  const { runs, values } = findRuns(
    scope.rowCount,
    bound.map(({ node }) => node),
  );
  values.forEach((each, j) => {
    if (!each.includes(Infinity) && !each.includes(-Infinity)) return;
    const at = runs.findIndex((g, i) => i % 2 === 1 && Math.abs(each[g]) === Infinity);
    throw new FastolsError(
      "NOT_FINITE",
      `The group key ${sides[j].label} has no finite value in ${describeRow(runs[at - 1])}. Correct it, or make it missing.`,
    );
  });
  const present: number[] = [];
  const hasGaps = values.some((each) => each.includes(NaN));
  for (let g = 0; g < values[0].length; g++)
    if (!hasGaps || !values.some((each) => Number.isNaN(each[g]))) present.push(g);
  const slots = new Int32Array(values[0].length).fill(present.length);
  for (let slot = 0; slot < present.length; slot++) slots[present[slot]] = slot;
  const keys = present.map((g): GroupKey =>
    bound.length > 1
      ? bound.map((key, j) => keyValue(key, values[j][g]))
      : keyValue(bound[0], values[0][g]),
  );
  return {
    ...arrange(runs, scope.rowCount, slots, present.length),
    names: sides.map(({ expression, label }) =>
      expression.kind === "name" ? expression.name : label,
    ),
    ...ascending(keys),
  };
}
