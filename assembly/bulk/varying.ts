// Many fits that differ in one column: the response, or the last predictor. The other columns are
// packed and multiplied out once, and each varying column only against them, two at a time.

import { Block } from "../block";
import { allocate, allocateZeros, get, mark, release, set } from "../memory";
import { CELL, chooseShifts, createMoments, Moments } from "../moments";
import { addPlainSums, multiplyPanel, packPanel, packRoots } from "../plain-sums";
import { gather, flagRows, isComplete, selectRows } from "../screening";
import { createSolver, Method, Solver } from "../solver";
import { allocatePanel, PANEL_ROWS, STRIDE } from "../tiles";
import { createBuffer, createView, fitBlock, solvePlainSums } from "./refit";
import { record, recordNone, Results, Status, writeRecord } from "./results";


@unmanaged
export class Varying {
  /** A whole fit's columns. The one at `place` is replaced for each fit. */
  block: Block;
  place: i32;
  /** Holds the moments of the fixed columns, and their factor once `isFactored`. */
  shared: Solver;
  isFactored: bool;
  /** For the fits that the shared moments cannot serve. */
  general: Solver;
  /** The fixed columns, one repeated if their number is odd, then two varying ones. */
  wide: Block;
  /** For each pair of varying columns in hand, moments of `wide` with only their last rows. */
  pairs: usize;
  /** Takes the sums that come of packing the fixed columns. */
  unused: Moments;
  /** For each run of rows, a panel of the fixed columns and then the roots of the weights. */
  panels: usize;
  pair: usize;
}


@inline
function panelOf(varying: Varying, start: i32): usize {
  return varying.panels + <usize>((start / PANEL_ROWS) * (varying.wide.width - 1)) * STRIDE;
}

/** Where a fit's column j, which is fixed or the constant, stands among the wide columns. */
@inline
function wideIndex(varying: Varying, j: i32): i32 {
  return j == varying.block.width ? varying.wide.width : j - <i32>(j > varying.place);
}

/** For `pairs` pairs at once, over blocks of up to `rows` rows that are each in turn in `block`. */
export function createVarying(
  block: Block,
  rows: i32,
  place: i32,
  intercept: bool,
  pairs: i32,
): Varying {
  const varying = changetype<Varying>(allocateZeros(offsetof<Varying>()));
  const width = block.width;
  const fixed = width & ~1;
  varying.block = block;
  block.isHashed = false;
  varying.place = place;
  varying.shared = createSolver(width, intercept, Method.Cholesky);
  varying.general = createSolver(width, intercept, Method.Cholesky);
  varying.wide = createView(fixed + 2);
  varying.wide.weights = block.weights;
  varying.unused = createMoments(fixed, intercept);
  varying.pairs = allocate(<usize>pairs * sizeof<usize>());
  for (let p = 0; p < pairs; p++)
    set<Moments>(varying.pairs, p, createMoments(fixed + 2, intercept, fixed));
  // The last panel is followed by the spare columns that tiles read.
  const columns = <u64>((rows + PANEL_ROWS - 1) / PANEL_ROWS) * <u64>(fixed + 1) + 4;
  varying.panels = allocate(<usize>min<u64>(columns * STRIDE, u32.MAX_VALUE));
  varying.pair = allocatePanel(2);
  return varying;
}

/** Sums and packs the block, which must have a row, and any finite values in its column at `place`. */
export function addFixed(varying: Varying): void {
  const block = varying.block,
    wide = varying.wide,
    moments = varying.shared.moments;
  const fixed = wide.width - 2;
  if (!moments.hasShifts) chooseShifts(moments, block);
  addPlainSums(moments, block);
  for (let j = 0; j < fixed; j++) {
    const source = min(j + <i32>(j >= varying.place), block.width - 1);
    set<usize>(wide.columns, j, block.column(source));
    set<f64>(varying.unused.shifts, j, moments.shift(source));
  }
  wide.rows = block.rows;
  wide.width = fixed;
  for (let start = 0, panel = varying.panels; start < block.rows; start += PANEL_ROWS) {
    const rows = min(PANEL_ROWS, block.rows - start);
    const roots = panel + <usize>fixed * STRIDE;
    packRoots(roots, block, start, rows, 1);
    packPanel(varying.unused, wide, panel, 0, start, rows, roots);
    panel = roots + STRIDE;
  }
  wide.width = fixed + 2;
}

/** Adds to pair p its products, in this block, with itself, the constant and the fixed columns. */
export function addPair(varying: Varying, p: i32, left: usize, right: usize): void {
  const wide = varying.wide,
    sums = get<Moments>(varying.pairs, p);
  const fixed = wide.width - 2;
  set<usize>(wide.columns, fixed, left);
  set<usize>(wide.columns, fixed + 1, right);
  if (sums.rows == 0 && sums.centred) chooseShifts(sums, wide, fixed);
  sums.rows += wide.rows;
  const packed = varying.pair - <usize>fixed * STRIDE;
  for (let start = 0; start < wide.rows; start += PANEL_ROWS) {
    const panel = panelOf(varying, start);
    const rows = min(PANEL_ROWS, wide.rows - start);
    packPanel(sums, wide, packed, fixed, start, rows, panel + <usize>fixed * STRIDE);
    multiplyPanel(sums, panel, packed, fixed, rows);
  }
}

/** Solves with the sums of the i-th column in hand among the shared ones, if that keeps the promise. */
function solveShared(varying: Varying, i: i32): bool {
  const moments = varying.shared.moments,
    sums = get<Moments>(varying.pairs, i >> 1);
  const v = varying.wide.width - 2 + (i & 1);
  const place = varying.place;
  set<f64>(moments.shifts, place, sums.shift(v));
  for (let j = 0; j <= moments.width; j++) {
    const from = sums.address(v, j == place ? v : wideIndex(varying, j)),
      to = moments.address(place, j);
    for (let part: usize = 0; part < CELL; part += 16)
      store<f64>(to + part, load<f64>(from + part));
  }
  const isSolved = solvePlainSums(varying.shared, <i32>moments.rows, varying.isFactored);
  if (isSolved && place == moments.width - 1) varying.isFactored = true;
  return isSolved;
}

/** Records the i-th column in hand as the first fit, with classical errors, if its sums are enough. */
export function recordSummed(results: Results, varying: Varying, i: i32): bool {
  const isSolved = solveShared(varying, i);
  if (isSolved) writeRecord(results, 0, varying.shared, null);
  return isSolved;
}

/** Fits the rows where the varying column is not missing. Returns ~row for an infinite value. */
function fitWithGaps(results: Results, i: i32, varying: Varying): i32 {
  const position = mark();
  const block = varying.block;
  const n = block.rows;
  const flags = allocateZeros((<usize>n + 8) << 3),
    kept = allocate((<usize>n + 1) << 2);
  flagRows(flags, block.column(varying.place), n);
  const rows = selectRows(0, kept, flags, 0, 0, n);
  if (rows == 0) recordNone(results, i, Status.Empty, 0);
  else if (rows > 0) {
    const buffer = createBuffer(block.width, rows, block.weights != 0);
    for (let j = 0; j < block.width; j++) gather(buffer.column(j), block.column(j), kept, rows);
    if (block.weights) gather(buffer.weights, block.weights, kept, rows);
    buffer.rows = rows;
    fitBlock(varying.general, buffer, 0);
    record(results, i, varying.general, buffer);
  }
  release(position);
  return rows;
}

/**
 * When one block has all the rows: records fits i and, if `count` is 2, i + 1, whose varying columns
 * are `left` and `right`. Returns -1, or twice the row of an infinite value, plus one if it is in the second column.
 */
export function fitVarying(
  results: Results,
  i: i32,
  varying: Varying,
  left: usize,
  right: usize,
  count: i32,
): i32 {
  const block = varying.block;
  get<Moments>(varying.pairs, 0).clear(varying.wide.width - 2);
  addPair(varying, 0, left, count > 1 ? right : left);
  for (let side = 0; side < count; side++) {
    const column = side ? right : left;
    set<usize>(block.columns, varying.place, column);
    if (solveShared(varying, side)) record(results, i + side, varying.shared, block);
    else if (isComplete(column, block.rows)) {
      fitBlock(varying.general, block, 0);
      record(results, i + side, varying.general, block);
    } else {
      const rows = fitWithGaps(results, i + side, varying);
      if (rows < 0) return 2 * ~rows + side;
    }
  }
  return -1;
}
