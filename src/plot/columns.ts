// The user's columns as positions along an axis, or as groups.

import { DAY } from "../data/arrow-values";
import { isDate } from "../data/cells";
import { numberKeys } from "../engine/number-keys";
import { present, valuesOf } from "../engine/series";
import type { Scope } from "../formula/scope";
import { labelAt, type Simple } from "../formula/values";
import { type Axis, rangeOf } from "./draw/axis";
import type { Key } from "./draw/figure";
import { colourOf, indices, scrambled } from "./draw/marks";
import { COLOURS, SYMBOLS } from "./draw/style";

/** A column on the rows that are drawn, with NaN in the others. */
export interface Column {
  readonly label: string;
  readonly value: Simple;
  readonly values: Float64Array;
  readonly isDate: boolean;
}

export interface Categories {
  readonly label: string;
  /** In the order of a factor's levels. */
  readonly names: string[];
  /** What stands for each in the column. */
  readonly codes: number[];
  readonly counts: number[];
  /** Each row's place among them, or NaN. */
  readonly places: Float64Array;
}

/** Files give dates as plain numbers, which at midnight show themselves. */
export function areDays(values: Float64Array): boolean {
  const [least, most] = rangeOf(values);
  const isDay = (value: number) => value % DAY === 0 || Number.isNaN(value);
  return least < most && Math.max(-least, most) < 1e13 && values.every(isDay);
}

/** As a time, a number in the range of recent epoch milliseconds is a date. */
export function areInstants(values: Float64Array): boolean {
  const [least, most] = rangeOf(values);
  return (least > 1e11 && most < 1e13) || areDays(values);
}

export function dateText(time: number): string {
  return new Date(time).toISOString().replace("T00:00:00.000Z", "");
}

/** `mask` is NaN in the rows that are not drawn. */
export function columnOf(scope: Scope, label: string, value: Simple, mask: Float64Array): Column {
  const values = valuesOf(mask.length, value.node);
  for (let row = 0; row < values.length; row++)
    if (!Number.isFinite(values[row]) || Number.isNaN(mask[row])) values[row] = NaN;
  const [input] = value.node.kind === "source" ? scope.inputsOf(value.node) : [];
  const first = values.findIndex((each) => !Number.isNaN(each));
  const holdsDates = input !== undefined && first >= 0 && isDate(input.column.cells.at(first));
  return { label, value, values, isDate: holdsDates || areDays(values) };
}

export function axisOf({ label, values, isDate }: Column): Axis {
  const isWhole = values.every((value) => Number.isInteger(value) || Number.isNaN(value));
  return { label, range: rangeOf(values), isTime: isDate, isWhole };
}

/** `order` is that of the factor's levels, if the model has them. */
export function categoriesOf(column: Column, order?: readonly string[]): Categories {
  const { label, value, values } = column;
  const { ids, keys } = numberKeys(present(values));
  const texts = Array.from(keys, (key) => (column.isDate ? dateText(key) : labelAt(value, key)));
  const given = order && new Map(order.map((level, i) => [level, i]));
  const sortKeys = texts.map((text, g) =>
    given ? (given.get(labelAt(value, keys[g])) ?? 0) : value.kind === "text" ? text : keys[g],
  );
  const sorted = indices(keys.length).sort((a, b) => (sortKeys[a] < sortKeys[b] ? -1 : 1));
  const ranks = new Int32Array(keys.length);
  for (const [rank, g] of sorted.entries()) ranks[g] = rank;
  const counts = sorted.map(() => 0);
  const places = new Float64Array(values.length).fill(NaN);
  for (let row = 0, at = 0; row < values.length; row++) {
    if (Number.isNaN(values[row])) continue;
    places[row] = ranks[ids[at++]];
    counts[places[row]]++;
  }
  const [names, codes] = [sorted.map((g) => texts[g]), sorted.map((g) => keys[g])];
  return { label, names, codes, counts, places };
}

/** Places spread a little to each side, so that the points of a category do not hide each other. */
export function jittered(places: Float64Array): Float64Array {
  return places.map((place, row) => place + 0.5 * (scrambled(row) - 0.5));
}

/** The `most` categories of highest score keep their order, and all other rows share a last place. */
export function pooled({ names, places }: Categories, scores: readonly number[], most: number) {
  const kept = indices(names.length)
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, most)
    .sort((a, b) => a - b);
  const newPlaces = new Int32Array(names.length).fill(kept.length);
  for (const [place, g] of kept.entries()) newPlaces[g] = place;
  return { kept, ids: places.map((g) => (Number.isNaN(g) ? kept.length : newPlaces[g])) };
}

export interface Colouring {
  readonly ids: Float64Array;
  readonly count: number;
  readonly keys: Key[];
}

/** The largest groups have a colour each. The others, and rows with no group, are grey. */
export function colouringOf(groups: Categories, rows: number): Colouring {
  const { label, names, counts } = groups;
  const { kept, ids } = pooled(groups, counts, COLOURS.length);
  const keys = kept.map((g, i): Key => ({
    text: `${label} = ${names[g]}`,
    colour: colourOf(i),
    shape: SYMBOLS[i],
  }));
  if (kept.reduce((sum, g) => sum + counts[g], 0) === rows)
    return { ids, count: keys.length, keys };
  const text = kept.length < names.length ? "Others" : `${label} is missing`;
  const grey = COLOURS.length;
  return {
    ids: ids.map((id) => (id === kept.length ? grey : id)),
    count: grey + 1,
    keys: [...keys, { text, colour: colourOf(grey), shape: "circle" }],
  };
}
