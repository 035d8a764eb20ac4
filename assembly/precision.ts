// Numbers and vectors in either precision, so that each algorithm above is written once.
// T is f64 for plain precision or Extended for double-double.

import {
  add,
  addProduct,
  both,
  first,
  firsts,
  mul,
  productError,
  second,
  seconds,
  sub,
  sumError,
  total,
} from "./lanes";
import { get, set } from "./memory";

/** The unevaluated sum of a high part, in the first lane, and a low part: about 32 digits. */
export type Extended = v128;


@inline
export function isExtended<T>(): bool {
  return sizeof<T>() == 16;
}

/** high + low, from the first lanes, with the low part made smaller than the high one's last bit. */
@inline
export function join(high: v128, low: v128): Extended {
  const sum = add(high, low);
  return firsts(sum, sumError(high, low, sum));
}


@inline
export function exactly<T>(x: f64): T {
  if (isExtended<T>()) return <T>f64x2.replace_lane(both(0), 0, x);
  else return <T>x;
}


@inline
export function rounded<T>(x: T): f64 {
  if (isExtended<T>()) return first(<v128>x);
  else return <f64>x;
}


@inline
export function widen<T>(x: T): Extended {
  if (isExtended<T>()) return <v128>x;
  else return exactly<Extended>(<f64>x);
}


@inline
export function narrow<T>(x: Extended): T {
  if (isExtended<T>()) return <T>x;
  else return <T>first(x);
}


@inline
export function negated<T>(x: T): T {
  if (isExtended<T>()) return <T>f64x2.neg(<v128>x);
  else return <T>-(<f64>x);
}

function extendedSum(a: Extended, b: Extended): Extended {
  const sum = add(a, b);
  return join(sum, add(sumError(a, b, sum), seconds(sum, sum)));
}

function extendedProduct(a: Extended, b: Extended): Extended {
  const product = mul(a, b);
  const cross = first(a) * second(b) + second(a) * first(b);
  return join(product, add(productError(a, b, product), both(cross)));
}


@inline
export function plus<T>(a: T, b: T): T {
  if (isExtended<T>()) return <T>extendedSum(<v128>a, <v128>b);
  else return <T>(<f64>a + <f64>b);
}


@inline
export function minus<T>(a: T, b: T): T {
  if (isExtended<T>()) return plus<T>(a, negated<T>(b));
  else return <T>(<f64>a - <f64>b);
}


@inline
export function times<T>(a: T, b: T): T {
  if (isExtended<T>()) return <T>extendedProduct(<v128>a, <v128>b);
  else return <T>(<f64>a * <f64>b);
}

/** a / b. In extended precision, one Newton step corrects the plain quotient. */
@inline
export function over<T>(a: T, b: T): T {
  const estimate = exactly<T>(rounded<T>(a) / rounded<T>(b));
  if (!isExtended<T>()) return estimate;
  const left = rounded<T>(minus<T>(a, times<T>(estimate, b)));
  return plus<T>(estimate, exactly<T>(left / rounded<T>(b)));
}

/** The square root of a positive number, corrected as `over` is. */
export function root<T>(a: T): T {
  const estimate = exactly<T>(sqrt<f64>(rounded<T>(a)));
  if (!isExtended<T>()) return estimate;
  const left = rounded<T>(minus<T>(a, times<T>(estimate, estimate)));
  return plus<T>(estimate, exactly<T>(left / (2 * rounded<T>(estimate))));
}

/** The sum of two lanes, each held as high + low. */
@inline
export function joinLanes(high: v128, low: v128): Extended {
  return extendedSum(join(high, low), join(seconds(high, high), seconds(low, low)));
}

/** What rounding drops from the product of two pairs, each held as high + low. */
@inline
export function productTail(a: v128, aLow: v128, b: v128, bLow: v128, product: v128): v128 {
  return add(productError(a, b, product), addProduct(mul(a, bLow), aLow, b));
}

/** Σ a[i] b[i] over i < n. */
export function dot<T>(a: usize, b: usize, n: i32): T {
  let sum = exactly<T>(0);
  const bulk = isExtended<T>() ? n & ~1 : n & ~7;
  if (bulk) {
    const bytes = <usize>bulk * sizeof<T>();
    sum = isExtended<T>() ? narrow<T>(extendedDot(a, b, bytes)) : exactly<T>(plainDot(a, b, bytes));
  }
  for (let i = bulk; i < n; i++) sum = plus<T>(sum, times<T>(get<T>(a, i), get<T>(b, i)));
  return sum;
}

function plainDot(a: usize, b: usize, bytes: usize): f64 {
  let s0 = both(0),
    s1 = s0,
    s2 = s0,
    s3 = s0;
  for (const end = a + bytes; a < end; a += 64, b += 64) {
    s0 = addProduct(s0, v128.load(a), v128.load(b));
    s1 = addProduct(s1, v128.load(a, 16), v128.load(b, 16));
    s2 = addProduct(s2, v128.load(a, 32), v128.load(b, 32));
    s3 = addProduct(s3, v128.load(a, 48), v128.load(b, 48));
  }
  return total(add(add(s0, s1), add(s2, s3)));
}

function extendedDot(a: usize, b: usize, bytes: usize): Extended {
  let high = both(0),
    low = high;
  const end = a + bytes;
  do {
    const a0 = v128.load(a),
      a1 = v128.load(a, 16),
      b0 = v128.load(b),
      b1 = v128.load(b, 16);
    const x = firsts(a0, a1),
      y = firsts(b0, b1);
    const product = mul(x, y);
    const sum = add(high, product);
    const tail = productTail(x, seconds(a0, a1), y, seconds(b0, b1), product);
    low = add(low, add(tail, sumError(high, product, sum)));
    high = sum;
    a += 32;
    b += 32;
  } while (a < end);
  return joinLanes(high, low);
}

/** Below this length a plain loop in place beats a call. */
export const SHORT = 8;

/** `dot`, for the short vectors of small factorisations. */
@inline
export function shortDot<T>(a: usize, b: usize, n: i32): T {
  let sum = exactly<T>(0);
  if (isExtended<T>() || n >= SHORT) sum = dot<T>(a, b, n);
  else for (let i = 0; i < n; i++) sum = plus<T>(sum, times<T>(get<T>(a, i), get<T>(b, i)));
  return sum;
}

/** `subtractMultiple`, likewise. */
@inline
export function subtractShort<T>(y: usize, factor: T, x: usize, n: i32): void {
  if (isExtended<T>() || n >= SHORT) subtractMultiple<T>(y, factor, x, n);
  else
    for (let i = 0; i < n; i++)
      set<T>(y, i, minus<T>(get<T>(y, i), times<T>(factor, get<T>(x, i))));
}

/** y[i] -= factor x[i] for i < n. */
export function subtractMultiple<T>(y: usize, factor: T, x: usize, n: i32): void {
  const bulk = isExtended<T>() ? n & ~1 : n & ~3;
  for (let i = bulk; i < n; i++)
    set<T>(y, i, minus<T>(get<T>(y, i), times<T>(factor, get<T>(x, i))));
  const f = both(-rounded<T>(factor));
  const fLow = both(-second(widen<T>(factor)));
  if (bulk == 0) return;
  const end = x + <usize>bulk * sizeof<T>();
  do {
    const x0 = v128.load(x),
      x1 = v128.load(x, 16),
      y0 = v128.load(y),
      y1 = v128.load(y, 16);
    if (isExtended<T>()) {
      const high = firsts(x0, x1),
        old = firsts(y0, y1);
      const product = mul(high, f);
      const sum = add(old, product);
      const tail = productTail(high, seconds(x0, x1), f, fLow, product);
      const low = add(add(tail, seconds(y0, y1)), sumError(old, product, sum));
      const result = add(sum, low);
      const resultLow = sub(low, sub(result, sum));
      v128.store(y, firsts(result, resultLow));
      v128.store(y, seconds(result, resultLow), 16);
    } else {
      v128.store(y, addProduct(y0, f, x0));
      v128.store(y, addProduct(y1, f, x1), 16);
    }
    x += 32;
    y += 32;
  } while (x < end);
}
