// Decides how much work a fit needs. The caller feeds every block and then calls `endPass`, again
// and again until it answers false. A fit starts in plain precision and bounds its own errors.
// If the factor is sound but the coefficients or residuals are in doubt, it refines them from
// double-double residuals, at O(k) a row. If the factor or the rank is in doubt, it starts over
// in extended precision.

import { Block } from "./block";
import { hashBlock } from "./checksum";
import {
  backSolve,
  createFactor,
  Factor,
  factorise,
  forwardSolve,
  sharpenConstants,
  subtractFromRelation,
} from "./cholesky";
import {
  boundErrors,
  boundRefinedErrors,
  Bounds,
  createBounds,
  ERROR_TOLERANCE,
  EXTENDED_ACCURACY,
  keepsPromise,
} from "./error-bounds";
import { centredProduct, describeFit, writeEstimates } from "./estimates";
import { addExtendedSums } from "./extended-sums";
import { spellOut } from "./factors";
import { addReflections, foldTriangle } from "./householder";
import { ROUNDOFF } from "./lanes";
import { addCodedSums } from "./level-sums";
import { allocate, allocateZeros, get, set, triangleRow } from "./memory";
import {
  chooseShifts,
  createMoments,
  improveShifts,
  Moments,
  peak,
  rescale,
  scaleNeeded,
} from "./moments";
import { addPlainSums, tryPlainSums } from "./plain-sums";
import { exactly, Extended, isExtended, minus, narrow, rounded, times } from "./precision";
import { addResidualSums } from "./residuals";
import { createSolution, Figure, PerColumn, Solution } from "./solution";
import { PANEL_ROWS } from "./tiles";

/** Each plain method is followed by its extended form. */
export enum Method {
  Cholesky,
  ExtendedCholesky,
  QR,
  ExtendedQR,
}

const MAX_REFINEMENTS = 4;
export const MAX_RESHIFTS = 2;

/** Unscaled sums of squares are trusted in this range, where the bounds cannot overflow. */
export const SMALLEST_SQUARES: f64 = 1e-60;
export const LARGEST_SQUARES: f64 = 1e60;


@unmanaged
export class Solver {
  method: Method;
  /** How many refinements have begun; 0 while the moments are being summed. */
  refinements: i32;
  reshifts: i32;
  moments: Moments;
  factor: Factor;
  bounds: Bounds;
  solution: Solution;
  /** Householder's R, for the QR methods. */
  triangle: usize;
  residualSums: usize;
}

/** A solver for blocks of `width` columns, the last of which is the response. */
export function createSolver(width: i32, intercept: bool, method: Method): Solver {
  const solver = changetype<Solver>(allocate(offsetof<Solver>()));
  const size = width + 1;
  solver.method = method;
  solver.refinements = 0;
  solver.reshifts = 0;
  solver.moments = createMoments(width, intercept);
  solver.factor = createFactor(size);
  solver.bounds = createBounds(size);
  solver.solution = createSolution(size);
  solver.triangle = method >= Method.QR ? allocateZeros(triangleRow<Extended>(0, size)) : 0;
  solver.residualSums = allocate(<usize>size * sizeof<Extended>());
  return solver;
}

export function solutionOf(solver: Solver): Solution {
  return solver.solution;
}

function foldReflections(solver: Solver): void {
  if (solver.method == Method.QR) foldTriangle<f64>(solver.triangle, solver.moments);
  else if (solver.method == Method.ExtendedQR)
    foldTriangle<Extended>(solver.triangle, solver.moments);
}

/** After a pass over a sample, in extended precision: whether plain sums could never serve. */
export function isIllConditioned(solver: Solver): bool {
  solve<Extended>(solver);
  return solver.bounds.inflation > 1e7;
}


@inline
function sumsPlainly(solver: Solver): bool {
  return solver.method == Method.Cholesky && solver.refinements == 0;
}

/** Whether `tryFeed` may be called. On wide rows a search costs less than the means to undo. */
export function takesUnsearched(solver: Solver): bool {
  return sumsPlainly(solver) && solver.moments.hasShifts && solver.moments.width <= 128;
}

/** Feeds a block that may hold missing values, or does nothing and returns false if it does. */
export function tryFeed(solver: Solver, block: Block): bool {
  return tryPlainSums(solver.moments, block);
}

/** Writes the columns of each coded factor that sums by level cannot serve, and says if any is left. */
function keepsCoded(solver: Solver, block: Block): bool {
  // Two factors' weighted products are rounded once a row, too often for extended precision.
  const takesOne = solver.method == Method.ExtendedCholesky && block.weights != 0;
  let isAnyCoded = false;
  for (let factor = block.factors; factor; factor = factor.next) {
    if (!factor.isCoded) continue;
    // `improveShifts` moves the shift of a level that has nearly all the weight.
    const isShifted = peak(solver.moments.shifts + ((<usize>factor.first) << 3), factor.count) > 0;
    if (isShifted || (takesOne && isAnyCoded)) spellOut(block, factor);
    else isAnyCoded = true;
  }
  return isAnyCoded;
}

/** Adds a block to the current pass, and to its checksum. QR takes no coded factor. */
export function feed(solver: Solver, block: Block): void {
  const moments = solver.moments;
  if (block.rows == 0) return;
  if (!moments.hasShifts) chooseShifts(moments, block);
  if (sumsPlainly(solver) && !block.factors) return addPlainSums(moments, block);
  hashBlock(block, block.width);
  const isCoded = keepsCoded(solver, block);
  if (sumsPlainly(solver)) {
    if (isCoded) return addCodedSums(moments, block, false);
    const wasHashed = block.isHashed;
    block.isHashed = false;
    addPlainSums(moments, block);
    block.isHashed = wasHashed;
    return;
  }
  if (solver.refinements > 0) return addResidualSums(solver.residualSums, solver.solution, block);
  let isFolded = moments.rows == 0;
  for (let j = 0; j <= block.width; j++) {
    const scale = j < block.width && block.isCoded(j) ? 0 : scaleNeeded(moments, block, j);
    if (scale == 0) continue;
    if (!isFolded) foldReflections(solver);
    isFolded = true;
    rescale(moments, j, scale);
  }
  if (isCoded) addCodedSums(moments, block, true);
  else if (solver.method == Method.ExtendedCholesky) addExtendedSums(moments, block);
  else if (solver.method == Method.QR) addReflections<f64>(solver.triangle, moments, block);
  else addReflections<Extended>(solver.triangle, moments, block);
}

/** The error of an entry of the moments, apart from its drift, as a share of the two norms. */
function accuracyOf(solver: Solver): f64 {
  if (solver.method == Method.Cholesky) return 2 * ROUNDOFF;
  // Each panel's arrival rounds the low part of a double-double total once.
  return EXTENDED_ACCURACY * (1 + solver.moments.rows / <f64>(1 << 17));
}

/** Whether plain sums stayed in range, and kept the response's spread if it was not shifted. */
export function isInRange(moments: Moments): bool {
  for (let j = 0; j <= moments.width; j++) {
    const squares = moments.high(j, j);
    if (squares != 0 && !(squares > SMALLEST_SQUARES && squares < LARGEST_SQUARES)) return false;
  }
  const y = moments.width - 1;
  return moments.centred || centredProduct<f64>(moments, y, y) >= 1e-4 * moments.high(y, y);
}

/** Factors the moments and bounds the errors. Returns false if only more precision will help. */
function solve<T>(solver: Solver): bool {
  const moments = solver.moments;
  const bounds = solver.bounds;
  const isFinal = (solver.method & 1) == 1;
  foldReflections(solver);
  if (solver.method == Method.Cholesky && !isInRange(moments)) return false;
  if (!factorise<T>(moments, solver.factor, solver.solution, accuracyOf(solver), isFinal, false))
    return false;
  if (!isExtended<T>()) sharpenConstants(solver.factor, solver.solution);
  boundErrors(bounds, moments, solver.factor, solver.solution, accuracyOf(solver));
  if (solver.method == Method.QR) {
    // Reflections disturb the columns, not their products, so errors grow with the condition
    // number and not its square. The coefficients are always refined.
    bounds.contraction = ROUNDOFF * (16 + sqrt(moments.rows / PANEL_ROWS)) * sqrt(bounds.inflation);
    bounds.residualSquares = Infinity;
    set<f64>(bounds.coefficients, 0, Infinity);
  }
  return isFinal || bounds.contraction <= ERROR_TOLERANCE;
}

/** Corrects the coefficients by the solution of G step = X'Wr. */
export function refine<T>(solver: Solver): void {
  const solution = solver.solution;
  const factor = solver.factor;
  const sums = solver.residualSums;
  const response = solution.size - 1;
  const shifts = solution.vector(PerColumn.Shift);
  const squares = narrow<T>(get<Extended>(sums, response));
  for (let j = 0; j < response; j++) {
    const shift = times<Extended>(exactly<Extended>(get<f64>(shifts, j)), load<Extended>(sums));
    set<T>(factor.work, j, narrow<T>(minus<Extended>(get<Extended>(sums, j), shift)));
  }
  const explained = forwardSolve<T>(factor, factor.work, sums, response);
  backSolve<T>(factor, sums, response);
  subtractFromRelation<T>(solution.relation(response), sums, shifts, response);
  solution.setFigure(Figure.ResidualSquares, rounded<T>(minus<T>(squares, explained)));
  boundRefinedErrors(solver.bounds, solution, sqrt(rounded<T>(explained)));
}

function advance<T>(solver: Solver): bool {
  const moments = solver.moments;
  const solution = solver.solution;
  if (solver.refinements > 0) refine<T>(solver);
  else if (!solve<T>(solver)) {
    solver.method |= 1;
    improveShifts(moments);
    moments.clear();
    return true;
  } else if (solver.reshifts < MAX_RESHIFTS && dependsOnShifts(solver) && improveShifts(moments)) {
    solver.reshifts++;
    moments.clear();
    return true;
  }
  const isAccurate = solver.bounds.isSettled || keepsPromise(solver.bounds, solution);
  if (!isAccurate && solver.refinements < MAX_REFINEMENTS) {
    solver.refinements++;
    memory.fill(solver.residualSums, 0, <usize>solution.size * sizeof<Extended>());
    return true;
  }
  writeEstimates<T>(solver.factor, solver.bounds, solution);
  describeFit<T>(moments, solver.factor, solution, accuracyOf(solver));
  solution.setFigure(Figure.Method, solver.method);
  solution.setFigure(Figure.Refinements, solver.refinements);
  solution.setFigure(
    Figure.Assured,
    isAccurate && solver.bounds.contraction <= 2 * ERROR_TOLERANCE ? 1 : 0,
  );
  return false;
}

/** Whether an extended factor is doubtful enough that better shifts could change the answer. */
function dependsOnShifts(solver: Solver): bool {
  const columns = solver.moments.width - <i32>!solver.moments.centred;
  const isDoubtful = solver.solution.figure(Figure.Rank) < columns || solver.bounds.inflation > 1e8;
  return (solver.method & 1) == 1 && isDoubtful;
}

/** Ends a pass over at least one row, and says whether the rows are needed again. */
export function endPass(solver: Solver): bool {
  return solver.method == Method.Cholesky ? advance<f64>(solver) : advance<Extended>(solver);
}
