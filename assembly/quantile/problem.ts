// Between a design's blocks and the rows that the descent works on.

import { Block } from "../block";
import { both, mul } from "../lanes";
import { allocate, get, mark, release, set } from "../memory";
import { Extended, minus } from "../precision";
import { evaluateFit } from "../residuals";
import { PerColumn, Solution } from "../solution";
import { STRIDE } from "../tiles";
import {
  createWhitener,
  multiplyRows,
  scaledWeight,
  squaredLengths,
  WHITE_ROWS,
  whiten,
  Whitener,
} from "../whitening";
import { allocateVector, createRows, Rows, slopeAt } from "./rows";
import { setPair, weightedSelect } from "./select";

/** What rounding can leave of a tie, as a share of its response and of a typical residual. */
const ROUNDING: f64 = 1e-14;
const NEGLIGIBLE: f64 = 1e-12;


@unmanaged
export class Problem {
  whitener: Whitener;
  rows: Rows;
  /** For each row, 1 over the length that its z had; 0 for a row of zeros. */
  shrinks: usize;
  /** In the user's units, as are the responses. */
  weights: usize;
  responses: usize;
}

/** For `count` rows, of which `solution` is the least-squares fit. */
export function createProblem(solution: Solution, count: i32, rank: i32): Problem {
  const problem = changetype<Problem>(allocate(offsetof<Problem>()));
  problem.whitener = createWhitener(solution);
  problem.rows = createRows(count, rank);
  problem.shrinks = allocateVector(count);
  problem.weights = allocateVector(count);
  problem.responses = allocateVector(count);
  return problem;
}

export function rowsOfProblem(problem: Problem): Rows {
  return problem.rows;
}

export function addToProblem(problem: Problem, block: Block): void {
  const whitener = problem.whitener,
    rows = problem.rows;
  const rootScale = whitener.solution.at(PerColumn.Scale, 0);
  const responses = block.column(whitener.response - 1);
  memory.copy(problem.responses + <usize>rows.count * 8, responses, <usize>block.rows * 8);
  for (let start = 0; start < block.rows;) {
    const done = rows.count;
    const count = min(WHITE_ROWS - (done % WHITE_ROWS), block.rows - start);
    const shrinks = problem.shrinks + <usize>done * 8;
    whiten(whitener, block, start, count, whitener.response);
    squaredLengths(shrinks, whitener, count);
    for (let i = 0; i < count; i++) {
      const length = sqrt(get<f64>(shrinks, i));
      set<f64>(shrinks, i, length > 0 ? 1 / length : 0);
      set<f64>(rows.costs, done + i, length * scaledWeight(block, start + i, rootScale));
      set<f64>(problem.weights, done + i, scaledWeight(block, start + i, 1));
    }
    let column = rows.at(done);
    for (let j = 0; j < whitener.response; j++) {
      if (get<f64>(whitener.multipliers, j) == 0) continue;
      multiplyRows(column, whitener.column(j), shrinks, count);
      column += STRIDE;
    }
    rows.count += count;
    start += count;
  }
}

/** out = the block's residuals or else fitted values, with zero for those no larger than `noise`. */
export function evaluateSettled(
  out: usize,
  fit: Solution,
  block: Block,
  residuals: bool,
  noise: f64,
): void {
  evaluateFit(out, fit, fit.size - 1, block, residuals, false);
  for (let i = 0, n = block.rows; i < n; i++)
    if (abs(get<f64>(out, i)) <= noise) set<f64>(out, i, 0);
}

/** Takes one fit's coefficients from another's, in its relation alone. */
export function subtractFit(from: Solution, fit: Solution): void {
  const response = from.size - 1;
  const units = from.at(PerColumn.Scale, response) / fit.at(PerColumn.Scale, response);
  const relation = from.relation(response);
  for (let j = 0; j < response; j++) {
    const ratio = j == 0 ? 1 : fit.at(PerColumn.Scale, j) / from.at(PerColumn.Scale, j);
    const part = mul(mul(get<Extended>(fit.relation(response), j), both(ratio)), both(units));
    set<Extended>(relation, j, minus<Extended>(get<Extended>(relation, j), part));
  }
}

/**
 * A power of two near the geometric mean, which no outlier sways, of the values that are more than
 * the rounding of their responses. It is 0 if none is.
 */
function typicalSize(problem: Problem, values: usize): f64 {
  let exponents: u64 = 0,
    present: u64 = 0;
  for (let i = 0, n = problem.rows.count, responses = problem.responses; i < n; i++) {
    const size = abs(get<f64>(values, i));
    const counts = <u64>(size > ROUNDING * abs(get<f64>(responses, i)));
    exponents += counts * (reinterpret<u64>(size) >> 52);
    present += counts;
  }
  return present ? reinterpret<f64>(max<u64>(exponents / present, 1) << 52) : 0;
}

export function typicalResponse(problem: Problem): f64 {
  return typicalSize(problem, problem.responses);
}

/**
 * Makes some residuals the response, and returns the unit that they are then in. Decimals that lie
 * on one plane do so only to rounding, and count as ties where that costs the rest no digits.
 */
export function startFrom(problem: Problem, residuals: usize): f64 {
  const values = problem.rows.values,
    responses = problem.responses,
    shrinks = problem.shrinks;
  const typical = typicalSize(problem, residuals);
  const unit = typical || typicalResponse(problem) || 1;
  const inverse = 1 / unit;
  for (let i = 0, n = problem.rows.count; i < n; i++) {
    const residual = get<f64>(residuals, i);
    const isTie =
      abs(residual) <= NEGLIGIBLE * typical &&
      abs(residual) <= ROUNDING * abs(get<f64>(responses, i));
    set<f64>(values, i, isTie ? 0 : residual * inverse * get<f64>(shrinks, i));
  }
  return unit;
}

/** Σ weight ρ(value - origin). */
export function lossOf(problem: Problem, values: usize, origin: f64, tau: f64): f64 {
  let sum: f64 = 0;
  for (let i = 0, n = problem.rows.count, weights = problem.weights; i < n; i++) {
    const residual = get<f64>(values, i) - origin;
    sum += get<f64>(weights, i) * residual * slopeAt(residual, tau);
  }
  return sum;
}

/** The least loss with no predictor: about the response's own quantile, or else about zero. */
export function baselineLoss(problem: Problem, tau: f64, intercept: bool): f64 {
  if (!intercept) return lossOf(problem, problem.responses, 0, tau);
  const position = mark();
  const count = problem.rows.count;
  const pairs = allocateVector(2 * count);
  let total: f64 = 0;
  for (let i = 0; i < count; i++) {
    setPair(pairs, i, get<f64>(problem.responses, i), get<f64>(problem.weights, i));
    total += get<f64>(problem.weights, i);
  }
  const quantile = weightedSelect(pairs, count, tau * total);
  release(position);
  return lossOf(problem, problem.responses, quantile, tau);
}
