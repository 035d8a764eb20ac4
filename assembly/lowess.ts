// The arithmetic of Cleveland's robust locally weighted regression, on columns sorted by x.

import { add, addProduct, both, first, mul, second, sub } from "./lanes";
import { allocate, get, mark, release, set } from "./memory";
import { medianMagnitude } from "./selection";

/**
 * On one side of a point the tricube weight is a polynomial of degree 9, so a run of rows enters a
 * line's sums through its moments alone. Each moment is a pair: Σ w uᵏ and Σ w y uᵏ, for k up to
 * 11, where u goes from 0 to 1 along the run.
 */
const RUN: i32 = 256;
const POWERS: i32 = 12;
const RUN_BYTES: usize = POWERS * 16;

export function runMomentsBytes(n: i32): usize {
  return <usize>(n / RUN) * RUN_BYTES;
}


@inline
function weighted(y: usize, w: usize, i: i32): v128 {
  return mul(f64x2.replace_lane(both(1), 1, get<f64>(y, i)), both(get<f64>(w, i)));
}

/** The moments of each whole run of the n rows. */
export function sumRuns(moments: usize, x: usize, y: usize, w: usize, n: i32): void {
  memory.fill(moments, 0, runMomentsBytes(n));
  for (let start = 0; start + RUN <= n; start += RUN, moments += RUN_BYTES) {
    const origin = get<f64>(x, start);
    const width = get<f64>(x, start + RUN - 1) - origin;
    for (let i = start; i < start + RUN; i++) {
      const u = both(width > 0 ? (get<f64>(x, i) - origin) / width : 0);
      let term = weighted(y, w, i);
      for (let k = 0; k < POWERS; k++, term = mul(term, u))
        set<v128>(moments, k, add(get<v128>(moments, k), term));
    }
  }
}

/** A run's moments of d = origin + width u, by the binomial theorem. */
function shiftMoments(out: usize, moments: usize, origin: f64, width: f64): void {
  let power: f64 = 1;
  for (let k = 0; k < POWERS; k++, power *= width)
    set<v128>(out, k, mul(get<v128>(moments, k), both(power)));
  for (let pass = 1; pass < POWERS; pass++) {
    for (let k = POWERS - 1; k >= pass; k--)
      set<v128>(out, k, addProduct(get<v128>(out, k), get<v128>(out, k - 1), both(origin)));
  }
}

/** Σ w dʲ (1 - side d³)³ from the moments of d, where `side` is the sign of d, or 0 for no taper. */
@inline
function tapered(moments: usize, j: i32, side: f64): v128 {
  const odd = addProduct(get<v128>(moments, j + 9), get<v128>(moments, j + 3), both(3));
  const even = addProduct(get<v128>(moments, j), get<v128>(moments, j + 6), both(3 * side * side));
  return sub(even, mul(odd, both(side)));
}

/**
 * The value at `at` of the line through rows [from, to), whose weights are w (1 - |d|³)³, where d
 * is the distance from `at` over `reach`. It is their mean if x spreads less than `leastSpread`,
 * and NaN if no row has weight.
 */
export function localLine(
  x: usize,
  y: usize,
  w: usize,
  moments: usize,
  from: i32,
  to: i32,
  at: f64,
  reach: f64,
  leastSpread: f64,
): f64 {
  const position = mark();
  const shifted = allocate(RUN_BYTES);
  const unit = reach > 0 ? reach : 1,
    near = 0.001 * reach,
    far = 0.999 * reach;
  let level = both(0),
    linear = level,
    square = level;
  for (let i = from; i < to; i++) {
    const offset = get<f64>(x, i) - at;
    if (abs(offset) > far) continue;
    if (i % RUN == 0 && i + RUN <= to) {
      const end = get<f64>(x, i + RUN - 1) - at;
      const side: f64 = offset > near ? 1 : end < -near ? -1 : 0;
      if (side == 0 ? offset >= -near && end <= near : end <= far) {
        const own = moments + <usize>(i / RUN) * RUN_BYTES;
        shiftMoments(shifted, own, offset / unit, (end - offset) / unit);
        level = add(level, tapered(shifted, 0, side));
        linear = add(linear, tapered(shifted, 1, side));
        square = add(square, tapered(shifted, 2, side));
        i += RUN - 1;
        continue;
      }
    }
    const d = offset / unit;
    const rest = abs(offset) > near ? 1 - abs(d * d * d) : 1;
    const term = mul(weighted(y, w, i), both(rest * rest * rest));
    level = add(level, term);
    linear = addProduct(linear, term, both(d));
    square = addProduct(square, term, both(d * d));
  }
  release(position);
  const weight = first(level);
  const meanD = first(linear) / weight,
    meanY = second(level) / weight;
  const variance = first(square) / weight - meanD * meanD;
  if (!(Math.sqrt(variance) * reach > leastSpread)) return meanY;
  return meanY - (meanD * (second(linear) / weight - meanD * meanY)) / variance;
}

/** The broken line through `count` ascending points, at n values. It is NaN beyond its ends. */
export function interpolate(out: usize, x: usize, n: i32, xs: usize, ys: usize, count: i32): void {
  for (let i = 0; i < n; i++) {
    const at = get<f64>(x, i);
    let j = 0;
    for (let span = count; span > 1; span -= span >> 1)
      j += select(span >> 1, 0, get<f64>(xs, j + (span >> 1)) <= at);
    const left = get<f64>(xs, j);
    let value = get<f64>(ys, j);
    if (at > left && j < count - 1)
      value += ((at - left) / (get<f64>(xs, j + 1) - left)) * (get<f64>(ys, j + 1) - value);
    else if (at != left) value = NaN;
    set<f64>(out, i, value);
  }
}

/**
 * w = (1 - u²)², where u is a residual over six times the median of their sizes. Returns false,
 * with w spoilt, if that median is too near zero to scale by.
 */
export function robustnessWeights(w: usize, y: usize, fitted: usize, n: i32): bool {
  let missed: f64 = 0,
    size: f64 = 0;
  for (let i = 0; i < n; i++) {
    const distance = abs(get<f64>(y, i) - get<f64>(fitted, i));
    set<f64>(w, i, distance);
    missed += distance;
    size += abs(get<f64>(y, i));
  }
  const limit = 6 * medianMagnitude(w, n, w, 0, Infinity);
  if (limit < (1e-7 * missed) / n || missed <= 1e-14 * size) return false;
  for (let i = 0; i < n; i++) {
    const u = abs(get<f64>(y, i) - get<f64>(fitted, i)) / limit;
    set<f64>(w, i, u <= 0.001 ? 1 : u <= 0.999 ? (1 - u * u) * (1 - u * u) : 0);
  }
  return true;
}
