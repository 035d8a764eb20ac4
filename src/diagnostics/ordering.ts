// The fitted rows, sorted by a column or gathered into groups, in time linear in their number.

import { describe } from "../describe";
import { numberKeys } from "../engine/number-keys";
import { valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { extraColumn } from "../formula/extra";
import { type Simple, valuesFor } from "../formula/values";
import { checkComplete, describeOption, plainLabel } from "../inference/keys";
import type { Residuals } from "./residuals";

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;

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

/** A stable counting sort of `items`, where `keys[i]` is below `count` and belongs to `items[i]`. */
function distribute(items: Int32Array, keys: Int32Array, count: number) {
  const starts = new Int32Array(count + 1);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 1]++;
  for (let key = 0; key < count; key++) starts[key + 1] += starts[key];
  const next = starts.slice();
  const sorted = new Int32Array(items.length);
  for (let i = 0; i < keys.length; i++) sorted[next[keys[i]]++] = items[i];
  return { sorted, starts };
}

/** The keys move with their rows, since looking each up afresh would miss the cache. */
interface Keyed {
  readonly rows: Int32Array;
  readonly keys: Int32Array;
}

/** Doubles sort as unsigned integers once the sign, and all of a negative one, is flipped. */
function readKeys({ rows, keys }: Keyed, words: Int32Array, word: number): void {
  for (let i = 0; i < keys.length; i++) {
    const at = 2 * rows[i];
    keys[i] = words[at + word] ^ ((words[at + 1] >> 31) | (word << 31));
  }
}

/** One stable pass of a radix sort. It returns false, and moves nothing, if the digit never varies. */
function sortByDigit({ rows, keys }: Keyed, to: Keyed, shift: number): boolean {
  const next = new Int32Array(DIGITS + 1);
  for (let i = 0; i < keys.length; i++) next[((keys[i] >>> shift) & (DIGITS - 1)) + 1]++;
  if (next.includes(keys.length)) return false;
  for (let digit = 0; digit < DIGITS; digit++) next[digit + 1] += next[digit];
  for (let i = 0; i < keys.length; i++) {
    const place = next[(keys[i] >>> shift) & (DIGITS - 1)]++;
    to.rows[place] = rows[i];
    to.keys[place] = keys[i];
  }
  return true;
}

/** The rows in ascending order of `values`, with ties in the order given: a radix sort. */
export function sortRows(rows: Int32Array, values: Float64Array): Int32Array {
  let ordered = 1;
  while (ordered < rows.length && values[rows[ordered - 1]] <= values[rows[ordered]]) ordered++;
  if (ordered >= rows.length) return rows;
  // Adding zero turns -0 into 0. WebAssembly's hosts are little-endian, so the sign is in word 1.
  const copy = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) copy[i] = values[i] + 0;
  const words = new Int32Array(copy.buffer);
  const room = () => ({ rows: new Int32Array(rows.length), keys: new Int32Array(rows.length) });
  let [from, to] = [room(), room()];
  from.rows.set(rows);
  for (const word of [0, 1]) {
    readKeys(from, words, word);
    for (let shift = 0; shift < 32; shift += DIGIT_BITS)
      if (sortByDigit(from, to, shift)) [from, to] = [to, from];
  }
  return from.rows;
}

/** The rows with equal `values` together, each group in the order given and from its `starts`. */
export function groupRows(rows: Int32Array, values: Float64Array) {
  const gathered = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++) gathered[i] = values[rows[i]];
  const { ids, keys } = numberKeys(gathered);
  return { ...distribute(rows, ids, keys.length), keys };
}
