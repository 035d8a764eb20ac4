// X'WX in plain precision. Columns are packed into a panel two at a time: shifted, weighted,
// hashed and multiplied with each other in one loop. Tiles then multiply the different pairs.

import { Block } from "./block";
import { endHash, hashColumns, hashRows } from "./checksum";
import { add, addProduct, both, firsts, mul, seconds, sub } from "./lanes";
import { allocate, get, mark, release } from "./memory";
import { CELL, Moments, peak } from "./moments";
import { dot } from "./precision";
import {
  addCrossProducts,
  allocatePanel,
  driftRate,
  flush,
  paddedBytes,
  PANEL_ROWS,
  STRIDE,
} from "./tiles";

/** out = sqrt(weights) scale, or ones without weights, padded with zeros as a panel's column is. */
export function packRoots(out: usize, block: Block, start: i32, rows: i32, scale: f64): void {
  const weights = block.weights + ((<usize>start) << 3);
  const bytes = (<usize>rows) << 3,
    by = both(scale);
  let at: usize = 0;
  if (block.weights)
    do v128.store(out + at, mul(f64x2.sqrt(v128.load(weights + at)), by));
    while ((at += 16) < bytes);
  else
    do v128.store(out + at, both(1));
    while ((at += 16) < bytes);
  padColumn(out, rows);
}


@inline
export function padColumn(column: usize, rows: i32): void {
  for (let at = (<usize>rows) << 3; at < paddedBytes(rows); at += 8) store<f64>(column + at, 0);
}

/**
 * Packs (x - shift) roots for columns j and j + 1, from row `start`, into the panel at `out`, and
 * adds their products with each other and with the constant. A last, odd column is paired with
 * itself, and leaves its square to the tiles. If `picked`, the rows are those that `picks` lists,
 * and the two columns are interleaved.
 */
@inline
export function pack(
  weighted: bool,
  hashed: bool,
  out: usize,
  moments: Moments,
  block: Block,
  j: i32,
  start: i32,
  rows: i32,
  roots: usize,
  picked: bool = false,
  picks: usize = 0,
): void {
  const next = min(j + 1, block.width - 1);
  const left = block.column(j) + ((<usize>start) << 3),
    right = block.column(next) + ((<usize>start) << 3);
  const leftShift = v128.load64_splat(moments.shifts + ((<usize>j) << 3));
  const rightShift = v128.load64_splat(moments.shifts + ((<usize>next) << 3));
  let sx = both(0),
    sy = sx,
    sxx = sx,
    sxy = sx,
    syy = sx,
    running = sx,
    sums = sx;
  const bytes = (<usize>(rows & ~1)) << 3;
  let at: usize = 0;
  if (bytes) {
    do {
      const a = v128.load(picked ? left + (load<usize>(picks + (at >> 1)) << 4) : left + at),
        b = v128.load(picked ? left + (load<usize>(picks + (at >> 1), 4) << 4) : right + at);
      let x = picked ? firsts(a, b) : a,
        y = picked ? seconds(a, b) : b;
      if (hashed) {
        running = hashRows(running, x, y);
        sums = i64x2.add(sums, running);
      }
      x = sub(x, leftShift);
      y = sub(y, rightShift);
      const root = weighted ? v128.load(roots + at) : x;
      if (weighted) {
        x = mul(x, root);
        y = mul(y, root);
      }
      v128.store(out + at, x);
      v128.store(out + at, y, STRIDE);
      sx = weighted ? addProduct(sx, x, root) : add(sx, x);
      sy = weighted ? addProduct(sy, y, root) : add(sy, y);
      sxx = addProduct(sxx, x, x);
      sxy = addProduct(sxy, x, y);
      syy = addProduct(syy, y, y);
    } while ((at += 16) < bytes);
  }
  if (hashed) endHash(block, running, sums, left, right, rows);
  if (rows & 1) {
    const root = f64x2(weighted ? get<f64>(roots, rows - 1) : 1, 0);
    const last = picked ? get<usize>(picks, rows - 1) << 4 : bytes;
    const x = mul(sub(v128.load64_splat(left + last), leftShift), root);
    const y = mul(sub(v128.load64_splat(right + last), rightShift), root);
    v128.store(out + bytes, x);
    v128.store(out + bytes, y, STRIDE);
    sx = addProduct(sx, x, root);
    sy = addProduct(sy, y, root);
    sxx = addProduct(sxx, x, x);
    sxy = addProduct(sxy, x, y);
    syy = addProduct(syy, y, y);
  }
  padColumn(out, rows);
  padColumn(out + STRIDE, rows);
  const drift = driftRate(rows);
  const cell = <usize>(j >> 1) * CELL;
  flush(moments.row(block.width) + cell, sx, next > j ? sy : both(0), drift);
  if (next == j) return;
  flush(moments.row(j) + cell, sxx, both(0), drift);
  flush(moments.row(next) + cell, sxy, syy, drift);
}

function packPlain(
  out: usize,
  moments: Moments,
  block: Block,
  j: i32,
  start: i32,
  rows: i32,
): void {
  if (block.isHashed) pack(false, true, out, moments, block, j, start, rows, 0);
  else pack(false, false, out, moments, block, j, start, rows, 0);
}

function packWeighted(
  out: usize,
  moments: Moments,
  block: Block,
  j: i32,
  start: i32,
  rows: i32,
  roots: usize,
): void {
  if (block.isHashed) pack(true, true, out, moments, block, j, start, rows, roots);
  else pack(true, false, out, moments, block, j, start, rows, roots);
}

/** Packs the columns from `from` on, which is even, for one panel's rows. */
@inline
export function packPanel(
  moments: Moments,
  block: Block,
  packed: usize,
  from: i32,
  start: i32,
  rows: i32,
  roots: usize,
): void {
  const width = block.width;
  for (let j = from; j < width; j += 2) {
    const out = packed + <usize>j * STRIDE;
    if (block.weights) packWeighted(out, moments, block, j, start, rows, roots);
    else packPlain(out, moments, block, j, start, rows);
  }
}

/** Adds the products that `pack` leaves out. */
@inline
export function multiplyPanel(
  moments: Moments,
  panel: usize,
  packed: usize,
  from: i32,
  rows: i32,
): void {
  const width = moments.width;
  if (width != 2)
    addCrossProducts(moments, packed, panel, width, rows, driftRate(rows), true, from);
  // A sum of squares of zero must mean a column of zeros, not one that underflowed.
  for (let j = from; j < width; j++) {
    if (moments.high(j, j) == 0 && peak(packed + <usize>j * STRIDE, rows) > 0)
      moments.addTo(j, j, f64.MIN_NORMAL_VALUE, 0);
  }
}

/** Adds a block's rows to unscaled moments. The solver notices squares that left the range. */
export function addPlainSums(moments: Moments, block: Block): void {
  const position = mark();
  const width = block.width;
  const panel = allocatePanel(width);
  const roots = allocate(STRIDE);
  if (!block.weights) moments.addTo(width, width, block.rows, 0);
  for (let start = 0; start < block.rows; start += PANEL_ROWS) {
    const rows = min(PANEL_ROWS, block.rows - start);
    if (block.weights) {
      const weights = block.weights + ((<usize>start) << 3);
      if (block.isHashed) hashColumns(block, weights, weights, rows);
      packRoots(roots, block, start, rows, 1);
      moments.addTo(width, width, dot<f64>(roots, roots, rows), driftRate(rows));
    }
    packPanel(moments, block, panel, 0, start, rows, roots);
    multiplyPanel(moments, panel, panel, 0, rows);
  }
  moments.rows += block.rows + block.repeats;
  release(position);
}

/**
 * Adds a block that has not been searched for missing values, which its sums reveal at no cost.
 * If they do, everything is put back as it was and the result is false.
 */
export function tryPlainSums(moments: Moments, block: Block): bool {
  const position = mark();
  const width = block.width;
  const bytes = moments.row(width + 1) - moments.cells;
  const before = allocate(bytes);
  const checksum = block.checksum;
  memory.copy(before, moments.cells, bytes);
  addPlainSums(moments, block);
  let sum: f64 = 0;
  for (let j = 0; j < width; j++) sum += moments.high(width, j);
  if (!isFinite(sum)) {
    memory.copy(moments.cells, before, bytes);
    moments.rows -= block.rows;
    block.checksum = checksum;
  }
  release(position);
  return isFinite(sum);
}
