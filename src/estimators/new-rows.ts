// The groups of rows that are to be predicted.

import type { Columns } from "../data/table";
import { FastolsError } from "../errors";
import type { FitState } from "../fit/state";
import { keyIn } from "../formula/extra";
import { unseenLevel } from "../formula/levels";
import { labelAt } from "../formula/values";

/** Each new row's place among the fit's `groups`, or NaN. `outcome` ends the message for another. */
export function groupsIn(
  { learned }: FitState,
  table: Columns,
  by: string | null,
  groups: readonly string[],
  outcome: string,
): Float64Array {
  if (by === null) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      "The option by was an array, so the groups of new rows are unknown. Fit with a column's name.",
    );
  }
  const { key, values } = keyIn(table, "by", by, learned);
  const places = new Map(groups.map((group, place) => [group, place]));
  return values.map((value) => {
    if (Number.isNaN(value)) return NaN;
    const group = labelAt(key, value);
    const place = places.get(group);
    if (place !== undefined) return place;
    throw unseenLevel(group, by, groups, outcome);
  });
}
