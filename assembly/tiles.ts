// The one hot loop: cross-products of two panels, a few columns at a time.
//
// A panel holds up to PANEL_ROWS rows by columns, STRIDE bytes apart, padded with zero rows to a
// multiple of 4. The stride is a constant so that a tile needs only two address registers. Each
// lane of an accumulator sums every other row.

import { add, addProduct, both, firsts, ROUNDOFF, seconds } from "./lanes";
import { allocate } from "./memory";
import { CELL, deposit, Moments } from "./moments";

export const PANEL_ROWS = 512;

/** One cache line more than the rows need, so that columns fall into different cache sets. */
export const STRIDE: usize = <usize>PANEL_ROWS * 8 + 64;

/** Tiles read whole groups of 4 columns, and what they find past the last is never used. */
export function allocatePanel(columns: i32): usize {
  return allocate(<usize>((columns + 3) & ~3) * STRIDE);
}


@inline
export function paddedBytes(rows: i32): usize {
  return (<usize>((rows + 3) & ~3)) << 3;
}

/** The relative error of a lane's sum over a panel when its roundings all lean one way. */
@inline
export function driftRate(rows: i32): f64 {
  return <f64>rows * (ROUNDOFF / 8);
}

/** Adds the lane totals of two accumulators to a cell. */
@inline
export function flush(cell: usize, left: v128, right: v128, drift: f64): void {
  deposit(cell, add(firsts(left, right), seconds(left, right)), drift);
}

/**
 * 2 columns at a against 4 at b, into the rows that start at out0 and out1. Four steps are written
 * out to spread the loop's bookkeeping. The exits on odd counts are never taken: without a branch
 * V8 moves all the loads to the top, where they queue and outnumber the registers.
 */
function fullTile(a: usize, b: usize, bytes: usize, out0: usize, out1: usize, drift: f64): void {
  let s00 = both(0),
    s01 = s00,
    s02 = s00,
    s03 = s00,
    s10 = s00,
    s11 = s00,
    s12 = s00,
    s13 = s00;
  let left = bytes;
  do {
    let a0 = v128.load(a);
    let a1 = v128.load(a, STRIDE);
    let x = v128.load(b);
    s00 = addProduct(s00, a0, x);
    s10 = addProduct(s10, a1, x);
    x = v128.load(b, STRIDE);
    s01 = addProduct(s01, a0, x);
    s11 = addProduct(s11, a1, x);
    if (left == 2) break;
    x = v128.load(b, 2 * STRIDE);
    s02 = addProduct(s02, a0, x);
    s12 = addProduct(s12, a1, x);
    x = v128.load(b, 3 * STRIDE);
    s03 = addProduct(s03, a0, x);
    s13 = addProduct(s13, a1, x);
    if (left == 16) break;
    a0 = v128.load(a, 16);
    a1 = v128.load(a, STRIDE + 16);
    x = v128.load(b, 16);
    s00 = addProduct(s00, a0, x);
    s10 = addProduct(s10, a1, x);
    x = v128.load(b, STRIDE + 16);
    s01 = addProduct(s01, a0, x);
    s11 = addProduct(s11, a1, x);
    if (left == 18) break;
    x = v128.load(b, 2 * STRIDE + 16);
    s02 = addProduct(s02, a0, x);
    s12 = addProduct(s12, a1, x);
    x = v128.load(b, 3 * STRIDE + 16);
    s03 = addProduct(s03, a0, x);
    s13 = addProduct(s13, a1, x);
    if (left == 32) break;
    a0 = v128.load(a, 32);
    a1 = v128.load(a, STRIDE + 32);
    x = v128.load(b, 32);
    s00 = addProduct(s00, a0, x);
    s10 = addProduct(s10, a1, x);
    x = v128.load(b, STRIDE + 32);
    s01 = addProduct(s01, a0, x);
    s11 = addProduct(s11, a1, x);
    if (left == 34) break;
    x = v128.load(b, 2 * STRIDE + 32);
    s02 = addProduct(s02, a0, x);
    s12 = addProduct(s12, a1, x);
    x = v128.load(b, 3 * STRIDE + 32);
    s03 = addProduct(s03, a0, x);
    s13 = addProduct(s13, a1, x);
    if (left == 48) break;
    a0 = v128.load(a, 48);
    a1 = v128.load(a, STRIDE + 48);
    x = v128.load(b, 48);
    s00 = addProduct(s00, a0, x);
    s10 = addProduct(s10, a1, x);
    x = v128.load(b, STRIDE + 48);
    s01 = addProduct(s01, a0, x);
    s11 = addProduct(s11, a1, x);
    if (left == 50) break;
    x = v128.load(b, 2 * STRIDE + 48);
    s02 = addProduct(s02, a0, x);
    s12 = addProduct(s12, a1, x);
    x = v128.load(b, 3 * STRIDE + 48);
    s03 = addProduct(s03, a0, x);
    s13 = addProduct(s13, a1, x);
    a += 64;
    b += 64;
  } while ((left -= 64));
  flush(out0, s00, s01, drift);
  flush(out0 + CELL, s02, s03, drift);
  flush(out1, s10, s11, drift);
  flush(out1 + CELL, s12, s13, drift);
}

/** 1 column at a against 4 at b, with two sets of sums as in `halfTile`. */
function narrowTile(a: usize, b: usize, bytes: usize, out: usize, drift: f64): void {
  let s0 = both(0),
    s1 = s0,
    s2 = s0,
    s3 = s0,
    t0 = s0,
    t1 = s0,
    t2 = s0,
    t3 = s0;
  const end = a + bytes;
  do {
    let x = v128.load(a);
    s0 = addProduct(s0, x, v128.load(b));
    s1 = addProduct(s1, x, v128.load(b, STRIDE));
    s2 = addProduct(s2, x, v128.load(b, 2 * STRIDE));
    s3 = addProduct(s3, x, v128.load(b, 3 * STRIDE));
    if (bytes == 16) break;
    x = v128.load(a, 16);
    t0 = addProduct(t0, x, v128.load(b, 16));
    t1 = addProduct(t1, x, v128.load(b, STRIDE + 16));
    t2 = addProduct(t2, x, v128.load(b, 2 * STRIDE + 16));
    t3 = addProduct(t3, x, v128.load(b, 3 * STRIDE + 16));
    b += 32;
  } while ((a += 32) < end);
  flush(out, add(s0, t0), add(s1, t1), drift);
  flush(out + CELL, add(s2, t2), add(s3, t3), drift);
}

/** 2 columns at a against 2 at b. Two sets of sums keep the adders busy. */
function halfTile(a: usize, b: usize, bytes: usize, out0: usize, out1: usize, drift: f64): void {
  let s00 = both(0),
    s01 = s00,
    s10 = s00,
    s11 = s00,
    t00 = s00,
    t01 = s00,
    t10 = s00,
    t11 = s00;
  const end = a + bytes;
  do {
    let a0 = v128.load(a),
      a1 = v128.load(a, STRIDE),
      b0 = v128.load(b),
      b1 = v128.load(b, STRIDE);
    s00 = addProduct(s00, a0, b0);
    s01 = addProduct(s01, a0, b1);
    s10 = addProduct(s10, a1, b0);
    s11 = addProduct(s11, a1, b1);
    // Never true. As in `fullTile`, it holds the next loads back.
    if (bytes == 16) break;
    a0 = v128.load(a, 16);
    a1 = v128.load(a, STRIDE + 16);
    b0 = v128.load(b, 16);
    b1 = v128.load(b, STRIDE + 16);
    t00 = addProduct(t00, a0, b0);
    t01 = addProduct(t01, a0, b1);
    t10 = addProduct(t10, a1, b0);
    t11 = addProduct(t11, a1, b1);
    b += 32;
  } while ((a += 32) < end);
  flush(out0, add(s00, t00), add(s01, t01), drift);
  flush(out1, add(s10, t10), add(s11, t11), drift);
}

/**
 * Adds the lower triangle of A'B to the moments, for the first `columns` of panels A and B.
 * `skipsPairs` leaves out the 2 x 2 blocks on the diagonal, and `from`, which is even, the rows above it.
 */
export function addCrossProducts(
  moments: Moments,
  a: usize,
  b: usize,
  columns: i32,
  rows: i32,
  drift: f64,
  skipsPairs: bool = false,
  from: i32 = 0,
): void {
  const bytes = paddedBytes(rows);
  // Four columns of B stay in the nearest cache while the columns of A pass by.
  for (let j = 0; j < columns; j += 4) {
    const group = b + <usize>j * STRIDE;
    const left = <usize>(j >> 1) * CELL;
    for (let i = max(j, from); i < columns; i += 2) {
      const pair = a + <usize>i * STRIDE;
      const out = moments.row(i) + left;
      const wanted = i - j + (skipsPairs ? 0 : 2);
      if (i + 1 == columns) narrowTile(pair, group, bytes, out, drift);
      else if (wanted > 2) fullTile(pair, group, bytes, out, moments.row(i + 1) + left, drift);
      else if (wanted > 0) halfTile(pair, group, bytes, out, moments.row(i + 1) + left, drift);
    }
  }
}
