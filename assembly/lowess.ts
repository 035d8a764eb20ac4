// The arithmetic of Cleveland's robust locally weighted regression, on columns sorted by x.

import { add, addProduct, both, mul, pairOr, sub, total } from "./lanes";
import { get, set } from "./memory";

/**
 * The value at `at` of the line through n rows whose weights are w (1 - |d|³)³, where d is the
 * distance from `at` over `reach`. It is their mean if x spreads less than `leastSpread`, and NaN
 * if no row has weight. Each column has a spare row.
 */
export function localLine(
  x: usize,
  y: usize,
  w: usize,
  n: i32,
  at: f64,
  reach: f64,
  leastSpread: f64,
): f64 {
  const centre = both(at),
    scale = both(reach > 0 ? 1 / reach : 0),
    near = both(0.001 * reach),
    far = both(0.999 * reach),
    one = both(1);
  let sumW = both(0),
    sumD = sumW,
    sumDD = sumW,
    sumY = sumW,
    sumDY = sumW;
  let i = 0;
  do {
    const offset = sub(v128.load(x + ((<usize>i) << 3)), centre);
    const distance = f64x2.abs(offset);
    const isInside = f64x2.le(distance, far);
    const d = v128.and(mul(offset, scale), isInside);
    const rest = sub(one, v128.and(mul(mul(d, d), f64x2.abs(d)), f64x2.gt(distance, near)));
    const weight = mul(mul(rest, rest), mul(rest, v128.and(pairOr(w, i, n, 0), isInside)));
    const moment = mul(weight, d);
    const value = v128.load(y + ((<usize>i) << 3));
    sumW = add(sumW, weight);
    sumD = add(sumD, moment);
    sumDD = addProduct(sumDD, moment, d);
    sumY = addProduct(sumY, weight, value);
    sumDY = addProduct(sumDY, moment, value);
    i += 2;
  } while (i < n);
  const weight = total(sumW);
  const meanD = total(sumD) / weight,
    meanY = total(sumY) / weight;
  const variance = total(sumDD) / weight - meanD * meanD;
  if (!(Math.sqrt(variance) * reach > leastSpread)) return meanY;
  return meanY - (meanD * (total(sumDY) / weight - meanD * meanY)) / variance;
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

/** The value of rank k among n, which are reordered: Hoare's FIND with scattered pivots. */
function valueOfRank(values: usize, n: i32, k: i32): f64 {
  let seed: u32 = 1;
  for (let from = 0, to = n - 1; from < to;) {
    seed = seed * 1664525 + 1013904223;
    const pivot = get<f64>(values, from + <i32>((seed >> 4) % <u32>(to - from + 1)));
    let i = from,
      j = to;
    while (i <= j) {
      while (get<f64>(values, i) < pivot) i++;
      while (get<f64>(values, j) > pivot) j--;
      if (i > j) break;
      const value = get<f64>(values, i);
      set<f64>(values, i++, get<f64>(values, j));
      set<f64>(values, j--, value);
    }
    if (j < k) from = i;
    if (k < i) to = j;
  }
  return get<f64>(values, k);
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
  const limit = 3 * (valueOfRank(w, n, n >> 1) + valueOfRank(w, n, (n - 1) >> 1));
  if (limit < (1e-7 * missed) / n || missed <= 1e-14 * size) return false;
  for (let i = 0; i < n; i++) {
    const u = abs(get<f64>(y, i) - get<f64>(fitted, i)) / limit;
    set<f64>(w, i, u <= 0.001 ? 1 : u <= 0.999 ? (1 - u * u) * (1 - u * u) : 0);
  }
  return true;
}
