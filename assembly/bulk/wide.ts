// Runs of numbers held to about 200 bits, each as the unevaluated sum of four doubles. A run is four
// planes of doubles, `stride` bytes apart, with the leading limbs in the first. Its functions work on
// two numbers at a time, so a run of odd length needs one double to spare, which they leave as it is.

import { add, both, mul, pairOr, productError, sumError } from "../lanes";
import { get } from "../memory";
import { exactly, Extended, plus } from "../precision";

export const LIMBS = 4;

/** The error of such a sum as a share of its terms, 2^-200. */
export const WIDE_ACCURACY: f64 = 6.223015277861142e-61;

/** Adds to a pair of limbs, and returns what their rounding drops. */
@inline
function carry(limbs: usize, value: v128): v128 {
  const old = v128.load(limbs);
  const sum = add(old, value);
  v128.store(limbs, sum);
  return sumError(old, value, sum);
}


@inline
function addPair(run: usize, stride: usize, value: v128): void {
  const left = carry(run + 2 * stride, carry(run + stride, carry(run, value)));
  v128.store(run + 3 * stride, add(v128.load(run + 3 * stride), left));
}

/** run[i] += x[i] for i < n. */
export function addValues(run: usize, stride: usize, x: usize, n: i32): void {
  for (let i = 0; i < n; i += 2) addPair(run + ((<usize>i) << 3), stride, pairOr(x, i, n, 0));
}

/** run[i] += factor x[i] for i < n. */
export function addMultiples(run: usize, stride: usize, factor: f64, x: usize, n: i32): void {
  if (factor == 0) return;
  const by = both(factor);
  for (let i = 0; i < n; i += 2) {
    const value = pairOr(x, i, n, 0);
    const product = mul(value, by);
    addPair(run + ((<usize>i) << 3), stride, product);
    addPair(run + ((<usize>i) << 3), stride, productError(value, by, product));
  }
}

/** Makes each limb about the rounded sum of itself and those after it. `n` must be even. */
export function normalise(run: usize, stride: usize, n: i32): void {
  for (let top = 0; top < LIMBS - 1; top++) {
    for (let limb = LIMBS - 1; limb > top; limb--) {
      const lower = run + <usize>limb * stride;
      for (let at = lower, end = lower + ((<usize>n) << 3); at < end; at += 16)
        v128.store(at, carry(at - stride, v128.load(at)));
    }
  }
}

/** Number i of a run, to double-double precision however much its limbs cancel. */
export function narrowed(run: usize, stride: usize, i: i32): Extended {
  let sum = exactly<Extended>(get<f64>(run, i));
  for (let limb: usize = 1; limb < <usize>LIMBS; limb++)
    sum = plus<Extended>(sum, exactly<Extended>(get<f64>(run + limb * stride, i)));
  return sum;
}

/** How many of a run's first `planes` planes there are up to the last that is not all zeros. */
export function planesUsed(run: usize, stride: usize, planes: i32, n: i32): i32 {
  for (; planes > 0; planes--) {
    const plane = run + <usize>(planes - 1) * stride;
    for (let i = 0; i < n; i++) if (get<f64>(plane, i) != 0) return planes;
  }
  return 0;
}

/** The stride of a run of n numbers, with its double to spare. */
@inline
export function strideFor(n: i32): usize {
  return (<usize>((n + 1) & ~1)) << 3;
}
