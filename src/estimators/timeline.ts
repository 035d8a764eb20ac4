// The fitted rows as one or more series, with how many periods lie between neighbours.

import { groupRows, sortRows } from "../data/sort-rows";
import type { Columns } from "../data/table";
import { describeRow } from "../describe";
import { GAP } from "../diagnostics/serial-order";
import { FastolsError } from "../errors";
import { type ColumnOption, keyIn } from "../formula/extra";
import { labelAt } from "../formula/values";

/** A span may miss a whole number of periods by this much, as months and years do. */
const SLACK = 0.15;

/** The mean of a few months is out by up to this share, which a long span multiplies. */
const DRIFT = 0.01;

export interface TimeOptions {
  /** Numbers or dates, a whole number of periods apart. Unless it is set, each row is a period. */
  readonly time?: ColumnOption | undefined;
  /** Each of this column's groups is a series of its own, and all share one rho. */
  readonly by?: ColumnOption | undefined;
}

export interface Timeline {
  /** For each row of the table: the fitted row before it in its series, or -1. */
  readonly previous: Int32Array;
  /** How many periods back that is: Infinity at the start of a series, and in a dropped row. */
  readonly distance: Float64Array;
  /** The last row of each series. */
  readonly ends: { group: string; row: number; time: number }[];
  /** One period, in the units of time. */
  readonly period: number;
  readonly gaps: number;
  /** Whether it is one series, in the order of the table. */
  readonly isPlain: boolean;
}

/** How many periods a span of time is, or NaN if that is not a whole number. */
export function periodsIn(span: number, period: number): number {
  const count = Math.round(span / period);
  return Math.abs(span / period - count) <= SLACK + DRIFT * count ? count : NaN;
}

export function timesIn(...request: Parameters<typeof keyIn>): Float64Array {
  const { key, values } = keyIn(...request);
  if (key.kind !== "text") return values;
  throw new FastolsError(
    "BAD_DATA",
    "The option time is text, which does not say how far apart the rows are. Use numbers or dates.",
  );
}

/** Each row's place among all those of its group, from 1. */
export function placesIn(groups: Float64Array): Float64Array {
  const counts = new Map<number, number>();
  return groups.map((group) => {
    const place = (counts.get(group) ?? 0) + 1;
    counts.set(group, place);
    return place;
  });
}

/** The mean of the shortest steps. */
function periodOf(spans: Float64Array): number {
  const shortest = spans.reduce((least, span) => Math.min(least, span), Infinity);
  const single = spans.filter((span) => span < GAP * shortest);
  return single.reduce((sum, span) => sum + span, 0) / single.length;
}

/** `fitted` is NaN in the rows that were dropped. */
export function timelineOf(table: Columns, fitted: Float64Array, options: TimeOptions): Timeline {
  const rowCount = fitted.length;
  const by = options.by === undefined ? undefined : keyIn(table, "by", options.by);
  const groups = by?.values ?? new Float64Array(rowCount);
  const hasTime = options.time !== undefined;
  const times = hasTime ? timesIn(table, "time", options.time) : placesIn(groups);
  const kept = new Int32Array(rowCount).map((_, i) => i).filter((i) => !Number.isNaN(fitted[i]));
  const { sorted, starts, keys } = groupRows(sortRows(kept, times), groups);
  const previous = new Int32Array(rowCount).fill(-1);
  const spans = new Float64Array(rowCount).fill(Infinity);
  const ends = Array.from(keys, (value, g) => {
    for (let at = starts[g] + 1; at < starts[g + 1]; at++) {
      const [row, before] = [sorted[at], sorted[at - 1]];
      previous[row] = before;
      spans[row] = times[row] - times[before];
      if (spans[row] > 0) continue;
      throw new FastolsError(
        "BAD_DATA",
        `The option time is the same in ${describeRow(before)} and ${describeRow(row)}. ${by ? "Each group may have one row for each time." : "For a panel, pass by as well."}`,
      );
    }
    const row = sorted[starts[g + 1] - 1];
    return { group: by ? labelAt(by.key, value) : "", row, time: times[row] };
  });
  const period = hasTime ? periodOf(spans) : 1;
  let [gaps, neighbours] = [0, 0];
  const distance = spans.map((span, row) => {
    if (span === Infinity) return span;
    const count = periodsIn(span, period);
    if (count === 1) neighbours++;
    else gaps++;
    if (count >= 1) return count;
    throw new FastolsError(
      "BAD_DATA",
      `The times must be whole periods apart, but those of ${describeRow(previous[row])} and ${describeRow(row)} differ by ${span} and a period seems to be ${period}. Number the periods, and pass that as time.`,
    );
  });
  if (neighbours === 0) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      "No two fitted rows of a series are one period apart, so rho cannot be estimated. Check time and by.",
    );
  }
  const isPlain = keys.length === 1 && sorted.every((row, at) => row === kept[at]);
  return { previous, distance, ends, period, gaps, isPlain };
}
