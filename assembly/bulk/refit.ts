// One solver, used again and again on rows that are all in the workspace.

import { Block, createBlock } from "../block";
import { factorise } from "../cholesky";
import { boundErrors, ERROR_TOLERANCE, isClearlyAccurate, keepsPromise } from "../error-bounds";
import { describeFit, writeEstimates } from "../estimates";
import { ROUNDOFF } from "../lanes";
import { allocate, get, set } from "../memory";
import { isExtended } from "../precision";
import { Figure } from "../solution";
import { endPass, feed, isInRange, Method, Solver } from "../solver";
import { driftRate, PANEL_ROWS } from "../tiles";

/**
 * Solves from the moments alone if that keeps the accuracy promise, and says whether it did.
 * `accuracy` is that of an entry apart from its drift, and `drift` the most that that can add.
 * Extended moments must have been scaled into range.
 */
export function solveMoments<T>(
  solver: Solver,
  accuracy: f64,
  drift: f64,
  responseOnly: bool = false,
): bool {
  const moments = solver.moments,
    factor = solver.factor,
    bounds = solver.bounds,
    solution = solver.solution;
  if (
    !(isExtended<T>() || isInRange(moments)) ||
    !factorise<T>(moments, factor, solution, accuracy, isExtended<T>(), responseOnly)
  )
    return false;
  if (!isClearlyAccurate(bounds, factor, solution, accuracy + drift)) {
    boundErrors(bounds, moments, factor, solution, accuracy);
    if (!(bounds.contraction <= ERROR_TOLERANCE && keepsPromise(bounds, solution))) return false;
  }
  writeEstimates<T>(factor, bounds, solution);
  if (isExtended<T>()) describeFit<T>(moments, factor, solution, accuracy);
  else solution.setFigure(Figure.Condition, 1);
  solution.setFigure(Figure.Method, isExtended<T>() ? Method.ExtendedCholesky : Method.Cholesky);
  solution.setFigure(Figure.Refinements, 0);
  solution.setFigure(Figure.Assured, 1);
  return true;
}

/** `solveMoments` for what `addPlainSums` left. */
@inline
export function solvePlainSums(solver: Solver, rows: i32, responseOnly: bool): bool {
  return solveMoments<f64>(solver, 2 * ROUNDOFF, driftRate(min(rows, PANEL_ROWS)), responseOnly);
}

/** The most that an entry of plain sums over `rows` rows can be off, as a share of its two norms. */
@inline
export function plainAccuracy(rows: i32): f64 {
  return 2 * ROUNDOFF + driftRate(min(rows, PANEL_ROWS));
}

/** Readies a solver for another fit. `shifts` are those to start from, or 0 to take the block's. */
export function restartFit(solver: Solver, shifts: usize): void {
  const moments = solver.moments;
  solver.method = Method.Cholesky;
  solver.refinements = 0;
  solver.reshifts = 0;
  moments.clear();
  moments.hasShifts = shifts != 0 || !moments.centred;
  for (let j = 0; shifts && j < moments.width; j++)
    set<f64>(moments.shifts, j, get<f64>(shifts, j));
}

export function sumBlock(solver: Solver, block: Block, shifts: usize): void {
  restartFit(solver, shifts);
  feed(solver, block);
}

/** Ends the fit that `sumBlock` began, with as many more passes as it needs. */
export function solveBlock(solver: Solver, block: Block): void {
  if (!solvePlainSums(solver, block.rows, false)) while (endPass(solver)) feed(solver, block);
}

/** Fits a block of at least one row. */
export function fitBlock(solver: Solver, block: Block, shifts: usize): void {
  sumBlock(solver, block, shifts);
  solveBlock(solver, block);
}

/** A block with a list of column addresses of its own, to be pointed at any rows. */
export function createView(width: i32): Block {
  const view = createBlock(width, allocate(<usize>width * sizeof<usize>()), 0);
  view.isHashed = false;
  return view;
}

/** A view whose columns, and weights if it has them, are new and have room for `rows` rows. */
export function createBuffer(width: i32, rows: i32, isWeighted: bool): Block {
  const buffer = createView(width);
  const bytes = <usize>min<u64>(<u64>rows * 8 + 128, u32.MAX_VALUE);
  for (let j = 0; j < width; j++) set<usize>(buffer.columns, j, allocate(bytes));
  if (isWeighted) buffer.weights = allocate(bytes);
  return buffer;
}

/** Points a view at rows [from, to) of a block. */
export function viewRows(view: Block, block: Block, from: i32, to: i32): void {
  const at = (<usize>from) << 3;
  for (let j = 0; j < view.width; j++) set<usize>(view.columns, j, block.column(j) + at);
  view.weights = block.weights ? block.weights + at : 0;
  view.rows = to - from;
}
