// Reading a column of new rows as a fit's levels, whatever those rows alone would suggest.

import { type Literal, labelOf } from "../../formula/values";
import { type Column, clean, MISSING_MARKERS, type Place, withPlainSpaces } from "./cells";
import { isDate } from "./dates";
import { settleMixed } from "./mixed";
import type { Assumptions } from "./numbers";

/** A level such as "NA" is not missing, unless the user says that it is. */
export function keepingLevels({ name, settings }: Place, levels: readonly string[]): Place {
  const { missing = [], notMissing = [] } = settings;
  const kept = levels.filter((level) => MISSING_MARKERS.has(level) && !missing.includes(level));
  return { name, settings: { ...settings, notMissing: [...notMissing, ...kept] } };
}

/**
 * A value that is spelled as a level is that level. The others are spelled as a fit would have
 * spelled them, so that 2.0 finds the level 2 and a date finds its ISO form, but 1 is not 01.
 */
export function settleLevels(
  labels: readonly (string | null)[],
  levels: readonly string[],
  lines: readonly number[],
  place: Place,
  assumptions: Assumptions,
): Column {
  // A fit made in memory may have levels with padding, which the reader removes.
  const known = new Map(levels.map((level) => [withPlainSpaces(clean(level)), level]));
  for (const level of levels) known.set(clean(level), level);
  for (const level of levels) known.set(level, level);
  const find = (label: string) => known.get(label) ?? known.get(withPlainSpaces(label));
  const others = labels.map((label) =>
    label === null || find(label) !== undefined ? null : label,
  );
  const values = settleMixed(others, lines, place, assumptions);
  const levelOf = (value: Literal) => {
    // Outside the command line, a fit names a date's level by its epoch milliseconds.
    const isIso = typeof value === "string" && !known.has(value) && isDate(value);
    return (isIso && known.get(String(Date.parse(value)))) || labelOf(value);
  };
  return labels.map((label, i) =>
    label === null ? null : (find(label) ?? levelOf(values[i] ?? label)),
  );
}
