// The first look at a block's rows: which of them enter the fit.

import { add, binade, both, first, mul, pairOr, second, sub, total } from "./lanes";
import { allocateZeros, get, set } from "./memory";

/** What `selectRows` has counted, as doubles. */
export enum Tally {
  Missing,
  OutsideSubset,
  ZeroWeight,
  /** The sum of the logarithms of the kept rows' weights. */
  LogWeights,
  Count,
}

export function createTally(): usize {
  return allocateZeros((<usize>Tally.Count) << 3);
}


@inline
function count(tally: usize, which: Tally, amount: f64): void {
  set<f64>(tally, which, get<f64>(tally, which) + amount);
}

/** True only if every value of the column is finite, which their sum reveals. */
export function isComplete(column: usize, n: i32): bool {
  for (let i = n; i & 7; i++) set<f64>(column, i, 0);
  let s0 = both(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  for (const end = column + ((<usize>n) << 3); column < end; column += 64) {
    s0 = add(s0, v128.load(column));
    s1 = add(s1, v128.load(column, 16));
    s2 = add(s2, v128.load(column, 32));
    s3 = add(s3, v128.load(column, 48));
  }
  return isFinite(total(add(add(s0, s1), add(s2, s3))));
}

/**
 * flags += 0 on the rows where the column is finite, Infinity where it is faulty, and NaN where
 * it is missing. So a row's flag is NaN if anything in it is missing. Returns false only if no flag
 * was changed. The flags need room up to a multiple of 8 rows.
 */
export function flagRows(flags: usize, column: usize, n: i32): bool {
  const infinity = both(Infinity);
  let isFlagged = false;
  let at: usize = 0;
  do {
    const x = column + at;
    const sum = add(add(v128.load(x), v128.load(x, 16)), add(v128.load(x, 32), v128.load(x, 48)));
    if (!v128.any_true(sub(sum, sum))) continue;
    isFlagged = true;
    for (let pair = at; pair < at + 64; pair += 16) {
      const size = f64x2.abs(v128.load(column + pair));
      const flag = v128.andnot(size, f64x2.lt(size, infinity));
      v128.store(flags + pair, add(v128.load(flags + pair), flag));
    }
  } while ((at += 64) < (<usize>n) << 3);
  return isFlagged;
}

/**
 * Lists in `kept`, as i32, the rows that are in the subset, complete and of nonzero weight, and
 * clears the flags for the next block. `tally`, `subset` and `weights` may be 0. Returns how many rows
 * there are, or ~i if row i would be kept but is faulty or has a negative weight.
 */
export function selectRows(
  tally: usize,
  kept: usize,
  flags: usize,
  subset: usize,
  weights: usize,
  n: i32,
): i32 {
  const zeros = both(0),
    infinity = both(Infinity);
  let rows = 0,
    outside = 0,
    weightless = 0,
    i = 0;
  // Two rows at a time, with a bit for each in every mask.
  do {
    const at = (<usize>i) << 3;
    let flag = v128.load(flags + at);
    let mask = i + 1 < n ? 3 : 1;
    if (subset) {
      const chosen = v128.load(subset + at);
      const isOutside = mask & i64x2.bitmask(f64x2.eq(chosen, zeros));
      outside += popcnt(isOutside);
      mask ^= isOutside;
      flag = add(flag, f64x2.abs(chosen));
    }
    mask &= i64x2.bitmask(f64x2.eq(flag, flag));
    let isFaulty = f64x2.eq(flag, infinity);
    if (weights) {
      const weight = v128.load(weights + at);
      const isZero = mask & i64x2.bitmask(f64x2.eq(weight, zeros));
      weightless += popcnt(isZero);
      mask ^= isZero;
      isFaulty = v128.or(isFaulty, f64x2.lt(weight, zeros));
    }
    const faults = mask & i64x2.bitmask(isFaulty);
    if (faults) return ~(i + ctz(faults));
    store<u64>(kept + ((<usize>rows) << 2), (<u64>(i + (~mask & 1))) | ((<u64>(i + 1)) << 32));
    rows += popcnt(mask);
  } while ((i += 2) < n);
  memory.fill(flags, 0, (<usize>n + 8) << 3);
  if (!tally) return rows;
  count(tally, Tally.Missing, n - rows - outside - weightless);
  count(tally, Tally.OutsideSubset, outside);
  count(tally, Tally.ZeroWeight, weightless);
  return rows;
}

/** Whether no value of the column is zero or negative. */
export function isPositive(column: usize, n: i32): bool {
  // `pmin` passes over a NaN in its second operand.
  let even = both(1),
    odd = even;
  let i = 0;
  for (; i + 4 <= n; i += 4) {
    even = f64x2.pmin(even, v128.load(column + ((<usize>i) << 3)));
    odd = f64x2.pmin(odd, v128.load(column + ((<usize>i) << 3), 16));
  }
  for (; i < n; i += 2) even = f64x2.pmin(even, pairOr(column, i, n, 1));
  return min(min(first(even), second(even)), min(first(odd), second(odd))) > 0;
}

/** Rows a and b of a column, given as byte offsets. */
@inline
function pick(column: usize, a: usize, b: usize): v128 {
  return v128.load64_lane(column + b, v128.load64_zero(column + a), 1);
}

/** `gather` for two columns at once, which share the work on the row numbers. */
export function gatherTwo(
  out: usize,
  column: usize,
  otherOut: usize,
  other: usize,
  rows: usize,
  n: i32,
): void {
  const bytes = (<usize>(n & ~1)) << 3;
  for (let at: usize = 0; at < bytes; at += 16, rows += 8) {
    const a = load<usize>(rows) << 3,
      b = load<usize>(rows, 4) << 3;
    const left = pick(column, a, b),
      right = pick(other, a, b);
    v128.store(out + at, left);
    v128.store(otherOut + at, right);
  }
  if (!(n & 1)) return;
  store<f64>(out + bytes, get<f64>(column, load<i32>(rows)));
  store<f64>(otherOut + bytes, get<f64>(other, load<i32>(rows)));
}

/** out[i] = column[rows[i]] for i < n. `out` may be the column itself if the rows ascend. */
export function gather(out: usize, column: usize, rows: usize, n: i32): void {
  const end = rows + ((<usize>n) << 2);
  for (; rows + 8 <= end; rows += 8, out += 16)
    v128.store(out, pick(column, load<usize>(rows) << 3, load<usize>(rows, 4) << 3));
  if (rows < end) store<f64>(out, get<f64>(column, load<i32>(rows)));
}

/** Counts Σ log w with few logarithms, by multiplying the weights and setting exponents aside. */
export function countLogWeights(tally: usize, weights: usize, n: i32): void {
  const fraction = i64x2.splat(0x000fffffffffffff),
    ones = both(1),
    smallest = both(f64.MIN_NORMAL_VALUE);
  const low = both(1e-150),
    high = both(1e150);
  // The fractions are below 2, so a product of this many cannot overflow.
  for (let start = 0; start < n; start += 1000) {
    const end = min(start + 1000, n);
    let products = ones,
      exponents = both(0);
    let i = start,
      factors = 1;
    do {
      // Eight weights of ordinary size make one pair of factors.
      const at = weights + ((<usize>i) << 3);
      const left = mul(v128.load(at), v128.load(at, 16)),
        right = mul(v128.load(at, 32), v128.load(at, 48));
      const isOrdinary = v128.and(
        f64x2.gt(f64x2.pmin(left, right), low),
        f64x2.lt(f64x2.pmax(left, right), high),
      );
      let pair = mul(left, right);
      if (i + 8 <= end && i64x2.all_true(isOrdinary)) i += 6;
      else {
        pair = pairOr(weights, i, n, 1);
        const isSubnormal = f64x2.lt(pair, smallest);
        pair = mul(pair, v128.bitselect(both(4503599627370496.0), ones, isSubnormal));
        exponents = i64x2.sub(exponents, v128.and(isSubnormal, i64x2.splat(52)));
      }
      exponents = i64x2.add(exponents, i64x2.shr_u(pair, 52));
      products = mul(products, v128.or(v128.and(pair, fraction), ones));
      factors += 2;
    } while ((i += 2) < end);
    const product = first(products) * second(products);
    const exponent =
      i64x2.extract_lane(exponents, 0) +
      i64x2.extract_lane(exponents, 1) +
      (reinterpret<i64>(product) >> 52) -
      1023 * factors;
    count(tally, Tally.LogWeights, Math.log(product / binade(product)) + <f64>exponent * Math.LN2);
  }
}
