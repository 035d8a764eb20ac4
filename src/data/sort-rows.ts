// Rows sorted by a column or gathered into groups, in time linear in their number.

import { numberKeys } from "../engine/number-keys";

const DIGIT_BITS = 11;
const DIGITS = 2 ** DIGIT_BITS;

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
