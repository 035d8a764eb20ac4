// The median of many magnitudes, by selection (Hoare 1961, "Algorithm 65: Find").

import { both } from "./lanes";
import { get, set } from "./memory";

const NARROW: f64 = 1.1;

/** Reorders n values so that the one at `rank` has none larger before it and none smaller after. */
function select(values: usize, n: i32, rank: i32): void {
  let from = 0,
    to = n - 1;
  // Pivots in no pattern, so that no order of the rows is slow.
  let state: u32 = 1;
  while (from < to) {
    state = state * 1664525 + 1013904223;
    const pivot = get<f64>(values, from + <i32>((<u64>state * (to - from + 1)) >> 32));
    let i = from,
      j = to;
    while (i <= j) {
      while (get<f64>(values, i) < pivot) i++;
      while (get<f64>(values, j) > pivot) j--;
      if (i > j) break;
      const held = get<f64>(values, i);
      set<f64>(values, i++, get<f64>(values, j));
      set<f64>(values, j--, held);
    }
    if (j < rank) from = i;
    if (rank < i) to = j;
  }
}

/**
 * The median magnitude of n values, or NaN if it is not in [low, high]. Only those in that range
 * are copied to `spare`, so a narrow range is quick. It needs room for n, and may be `values`.
 */
export function medianMagnitude(values: usize, n: i32, spare: usize, low: f64, high: f64): f64 {
  const least = both(low),
    most = both(high);
  // Passing over a run saves time only if most runs have no value in the range.
  const isNarrow = high < low * NARROW;
  let counts = i64x2.splat(0);
  let below = 0,
    within = 0;
  for (let start = 0; start < n; start += 4, values += 32) {
    if (isNarrow && start + 4 <= n) {
      const a = f64x2.abs(v128.load(values)),
        b = f64x2.abs(v128.load(values, 16));
      const aBelow = f64x2.lt(a, least),
        bBelow = f64x2.lt(b, least);
      const aWithin = v128.xor(f64x2.le(a, most), aBelow),
        bWithin = v128.xor(f64x2.le(b, most), bBelow);
      if (!v128.any_true(v128.or(aWithin, bWithin))) {
        counts = i64x2.sub(counts, i64x2.add(aBelow, bBelow));
        continue;
      }
    }
    for (let i = 0, count = min(4, n - start); i < count; i++) {
      const size = abs(get<f64>(values, i));
      const isBelow = <i32>(size < low);
      set<f64>(spare, within, size);
      below += isBelow;
      within += <i32>(size <= high) - isBelow;
    }
  }
  below += <i32>(i64x2.extract_lane(counts, 0) + i64x2.extract_lane(counts, 1));
  const lower = ((n - 1) >> 1) - below,
    upper = (n >> 1) - below;
  if (lower < 0 || upper >= within) return NaN;
  select(spare, within, upper);
  const middle = get<f64>(spare, upper);
  if (lower == upper) return middle;
  let before: f64 = 0;
  for (let i = 0; i < upper; i++) if (get<f64>(spare, i) > before) before = get<f64>(spare, i);
  return before + (middle - before) / 2;
}
