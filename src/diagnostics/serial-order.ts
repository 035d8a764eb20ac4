// The residuals as one or more series in time.

import { groupRows, sortRows } from "../data/sort-rows";
import { describeRow } from "../describe";
import { type Node, source } from "../engine/graph";
import { FastolsError } from "../errors";
import type { ColumnOption } from "../formula/extra";
import { describeOption } from "../inference/keys";
import { fittedIndices, type KeyColumn, keyColumn, orderColumn } from "./key-columns";
import { notApplicable, type Residuals } from "./residuals";

/** A step this many times the shortest is a gap. Months and years of unequal length stay below it. */
export const GAP = 1.5;

/** The options that put residuals in time order. */
export interface SeriesOptions {
  /** The column to sort the rows by. Unless it is set they keep the table's order. */
  readonly time?: ColumnOption | undefined;
  /** Each group is a series of its own, and no lag reaches from one into another. */
  readonly group?: ColumnOption | undefined;
}

export interface Series {
  readonly residuals: Residuals;
  /** The fitted rows, group by group and in order of time. */
  readonly rows: Int32Array;
  /** For each of those, how many rows of its group come before it. */
  readonly depth: Int32Array;
  /** How many rows each group has. */
  readonly lengths: Int32Array;
  readonly longest: number;
  /** How many neighbours in `rows` are further apart than the rest, in time or else in the table. */
  readonly gaps: number;
}

function tieError(time: KeyColumn, rows: Int32Array, at: number, isGrouped: boolean): Error {
  const advice = isGrouped
    ? "which are in one group. Each group may have one row for each time."
    : "so their order is not clear. For a panel, pass group as well.";
  return new FastolsError(
    "BAD_DATA",
    `${describeOption("time", time.label)} is the same in ${describeRow(rows[at - 1])} and ${describeRow(rows[at])}, ${advice}`,
  );
}

export function seriesOf(residuals: Residuals, options: SeriesOptions = {}): Series {
  const { n } = residuals;
  const time =
    options.time === undefined ? undefined : orderColumn(residuals, "time", options.time);
  let rows = fittedIndices(residuals);
  let starts = Int32Array.of(0, n);
  if (time) rows = sortRows(rows, time.values);
  const isGrouped = options.group !== undefined;
  if (isGrouped)
    ({ sorted: rows, starts } = groupRows(
      rows,
      keyColumn(residuals, "group", options.group).values,
    ));
  const lengths = starts.subarray(1).map((end, g) => end - starts[g]);
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  if (longest < 2) throw notApplicable(residuals, "needs a group with more than one row.");
  const depth = new Int32Array(n);
  for (let g = 0; g < lengths.length; g++)
    for (let i = 1; i < lengths[g]; i++) depth[starts[g] + i] = i;

  const times = time?.values;
  const stepTo = (at: number) =>
    times ? times[rows[at]] - times[rows[at - 1]] : rows[at] - rows[at - 1];
  let shortest = Infinity;
  for (let at = 1; at < n; at++) {
    if (depth[at] === 0) continue;
    shortest = Math.min(shortest, stepTo(at));
    if (time && shortest === 0) throw tieError(time, rows, at, isGrouped);
  }
  let gaps = 0;
  for (let at = 1; at < n; at++) if (depth[at] > 0 && stepTo(at) > GAP * shortest) gaps++;
  return { residuals, rows, depth, lengths, longest, gaps };
}

/** How many rows have another `lag` steps before them. */
export function pairsAt({ lengths }: Series, lag: number): number {
  return lengths.reduce((sum, length) => sum + Math.max(length - lag, 0), 0);
}

/**
 * For each lag from 0 to `lags`, the scaled residuals less `origin` from that many steps earlier, as
 * a column of the table. It is 0 before the start of a series, and in rows that were not fitted.
 */
export function laggedColumns(
  { residuals, rows, depth }: Series,
  lags: number,
  origin = 0,
): Node[] {
  const { scaled, rowCount, n } = residuals;
  const values = new Float64Array(n);
  const places = new Int32Array(rowCount);
  const depths = new Int32Array(rowCount).fill(-1);
  for (let at = 0; at < n; at++) {
    values[at] = scaled[rows[at]] - origin;
    places[rows[at]] = at;
    depths[rows[at]] = depth[at];
  }
  return Array.from({ length: lags + 1 }, (_, lag) =>
    source({
      read(start, count, target, offset) {
        for (let i = 0; i < count; i++)
          target[offset + i] = depths[start + i] >= lag ? values[places[start + i] - lag] : 0;
      },
    }),
  );
}
