// Arithmetic on two doubles at once, and the error-free transformations that extended precision
// is built from (Dekker 1971; Knuth, TAOCP volume 2, 4.2.2).
//
// Hot loops over lanes are written as do-while. In a loop that might run zero times, V8 may
// move work on constants from before the loop into its body.

/** The unit roundoff of a double, 2^-53. */
export const ROUNDOFF: f64 = 1.1102230246251565e-16;


@inline
export function both(x: f64): v128 {
  return f64x2.splat(x);
}


@inline
export function first(a: v128): f64 {
  return f64x2.extract_lane(a, 0);
}


@inline
export function second(a: v128): f64 {
  return f64x2.extract_lane(a, 1);
}


@inline
export function firsts(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 0, 2);
}


@inline
export function seconds(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 1, 3);
}


@inline
export function add(a: v128, b: v128): v128 {
  return f64x2.add(a, b);
}


@inline
export function sub(a: v128, b: v128): v128 {
  return f64x2.sub(a, b);
}


@inline
export function mul(a: v128, b: v128): v128 {
  return f64x2.mul(a, b);
}

/** sum + a b, rounded twice, so that every machine gives the same bits. */
@inline
export function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}


@inline
export function total(a: v128): f64 {
  return first(a) + second(a);
}

/** Rows i and i + 1 of a column of n, with `filler` in place of a row past the end. */
@inline
export function pairOr(column: usize, i: i32, n: i32, filler: f64): v128 {
  const pair = v128.load(column + ((<usize>i) << 3));
  return i + 1 < n ? pair : f64x2.replace_lane(pair, 1, filler);
}

/** Exactly a + b - sum, where sum is a + b rounded. */
@inline
export function sumError(a: v128, b: v128, sum: v128): v128 {
  const fromB = sub(sum, a);
  return add(sub(a, sub(sum, fromB)), sub(b, fromB));
}

/** `a` rounded to 26 bits. Unlike Veltkamp's multiplication, this does not overflow. */
@inline
function leadingHalf(a: v128): v128 {
  return v128.and(i64x2.add(a, i64x2.splat(1 << 26)), i64x2.splat(-(1 << 27)));
}

/** Exactly a b - product, where product is a b rounded. */
@inline
export function productError(a: v128, b: v128, product: v128): v128 {
  const a1 = leadingHalf(a);
  const b1 = leadingHalf(b);
  const a2 = sub(a, a1);
  const b2 = sub(b, b1);
  return addProduct(addProduct(addProduct(sub(mul(a1, b1), product), a1, b2), a2, b1), a2, b2);
}

/** The largest power of two that does not exceed |x|; zero for zero and subnormals. */
@inline
export function binade(x: f64): f64 {
  return reinterpret<f64>(reinterpret<u64>(x) & 0x7ff0000000000000);
}
