// X'WX to about 100 bits with the plain tiles, by error-free slicing (Ozaki, Ogita, Oishi and
// Rump 2012). Each column of a panel is cut into a + b + c, where a and b lie on grids so coarse
// that a'a and a'b + b'a are summed with no rounding at all. The rest,
//
//   b'b + h'c + c'h   with h = a + b + c/2,
//
// is 2^-46 of the whole, so plain precision is enough for it.

import { Block } from "./block";
import {
  add,
  addProduct,
  binade,
  both,
  mul,
  pairOr,
  productError,
  sub,
  sumError,
  total,
} from "./lanes";
import { allocate, mark, release } from "./memory";
import { Moments } from "./moments";
import { packRoots } from "./plain-sums";
import { addCrossProducts, allocatePanel, driftRate, paddedBytes, STRIDE } from "./tiles";

export const SLICE_ROWS = 256;

/**
 * Adding 1.5 × 2^52 × grid and taking it away again rounds to the grid. The first grid is 2^-26 of
 * a power of two above the column's norm, so by Cauchy-Schwarz a'a fits in 53 bits. What is left
 * has a norm of at most 8 such steps over SLICE_ROWS rows, which allows a second grid 2^-23 finer.
 */
export const FIRST_ROUNDER: f64 = 1.5 * <f64>(1 << 26);
const SECOND_ROUNDER: f64 = 1.5 * <f64>(1 << 3);

/**
 * high + low = (x - shift) scale roots for rows [start, start + rows) of column j, which may be
 * the constant. Both are padded as a panel's columns are. Returns the sum of squares.
 */
export function packExactly(
  high: usize,
  low: usize,
  moments: Moments,
  block: Block,
  j: i32,
  start: i32,
  rows: i32,
  roots: usize,
): f64 {
  const isConstant = j == block.width;
  const x = isConstant ? roots : block.column(j) + ((<usize>start) << 3);
  const weighted = block.weights != 0 && !isConstant;
  const shift = moments.shift(j);
  const scale = both(isConstant ? 1 : moments.scale(j));
  const origin = mul(both(-shift), scale);
  let squares = both(0);
  let at: usize = 0;
  let i = 0;
  do {
    const value = mul(pairOr(x, i, rows, shift), scale);
    let leading = add(value, origin);
    let trailing = sumError(value, origin, leading);
    if (weighted) {
      const factor = v128.load(roots + at);
      const product = mul(leading, factor);
      trailing = addProduct(productError(leading, factor, product), trailing, factor);
      leading = product;
    }
    v128.store(high + at, leading);
    v128.store(low + at, trailing);
    squares = addProduct(squares, leading, leading);
    at += 16;
  } while ((i += 2) < rows);
  if (at < paddedBytes(rows)) {
    v128.store(high + at, both(0));
    v128.store(low + at, both(0));
  }
  return total(squares);
}

/** Cuts one column, which arrives as h + c, into the four panels. */
function slice(a: usize, b: usize, c: usize, h: usize, bytes: usize, squares: f64): void {
  const bound = 2 * binade(1.001 * sqrt(squares));
  const coarse = both(bound * FIRST_ROUNDER);
  const fine = both(bound * SECOND_ROUNDER);
  const half = both(-0.5);
  let at: usize = 0;
  do {
    const value = v128.load(h + at);
    const leading = sub(add(value, coarse), coarse);
    const left = sub(value, leading);
    const middle = sub(add(left, fine), fine);
    const trailing = add(sub(left, middle), v128.load(c + at));
    v128.store(a + at, leading);
    v128.store(b + at, middle);
    v128.store(c + at, trailing);
    v128.store(h + at, addProduct(value, trailing, half));
    at += 16;
  } while (at < bytes);
}

/** Adds a block's rows to moments whose scales already suit it. */
export function addExtendedSums(moments: Moments, block: Block): void {
  const position = mark();
  const columns = block.width + 1;
  const a = allocatePanel(columns),
    b = allocatePanel(columns),
    c = allocatePanel(columns),
    h = allocatePanel(columns);
  const roots = allocate(STRIDE);
  // A column of ones lies wholly in the first slice.
  const inexact = block.weights ? columns : block.width;
  for (let start = 0; start < block.rows; start += SLICE_ROWS) {
    const rows = min(SLICE_ROWS, block.rows - start);
    packRoots(roots, block, start, rows, moments.scale(block.width));
    for (let j = 0; j < columns; j++) {
      const at = <usize>j * STRIDE;
      const squares = packExactly(h + at, c + at, moments, block, j, start, rows, roots);
      slice(a + at, b + at, c + at, h + at, paddedBytes(rows), squares);
    }
    addCrossProducts(moments, a, a, columns, rows, 0);
    addCrossProducts(moments, a, b, columns, rows, 0);
    addCrossProducts(moments, b, a, inexact, rows, 0);
    addCrossProducts(moments, b, b, inexact, rows, 0);
    addCrossProducts(moments, h, c, columns, rows, driftRate(rows));
    addCrossProducts(moments, c, h, inexact, rows, driftRate(rows));
  }
  moments.rows += block.rows + block.repeats;
  release(position);
}
