// Between a design's blocks and the rows that the descent works on.

import { Block } from "../block";
import { both, mul } from "../lanes";
import { allocateZeros, get, mark, release, set } from "../memory";
import { Extended, minus } from "../precision";
import { evaluateFit } from "../residuals";
import { PerColumn, Solution } from "../solution";
import { STRIDE } from "../tiles";
import {
  createWhitener,
  multiplyRows,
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
  typicalResponse: f64;
}

/** For `count` rows, of which `solution` is the least-squares fit. */
export function createProblem(solution: Solution, count: i32, rank: i32): Problem {
  const problem = changetype<Problem>(allocateZeros(offsetof<Problem>()));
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

/** Adds a block's rows, and their least-squares residuals to those at `residuals`. */
export function addToProblem(problem: Problem, block: Block, residuals: usize): void {
  const whitener = problem.whitener,
    rows = problem.rows;
  const rootScale = both(whitener.solution.at(PerColumn.Scale, 0));
  const unscale = both(1 / whitener.solution.at(PerColumn.Scale, whitener.response));
  const responses = block.column(whitener.response - 1);
  memory.copy(problem.responses + <usize>rows.count * 8, responses, <usize>block.rows * 8);
  for (let start = 0; start < block.rows;) {
    const done = rows.count;
    const count = min(WHITE_ROWS - (done % WHITE_ROWS), block.rows - start);
    const shrinks = problem.shrinks + <usize>done * 8;
    whiten(whitener, block, start, count, whitener.response + 1);
    squaredLengths(shrinks, whitener, count);
    const before = <usize>done * 8;
    for (let at: usize = 0; at < <usize>count * 8; at += 16) {
      const length = f64x2.sqrt(v128.load(shrinks + at));
      const weight = block.weights ? v128.load(block.weights + <usize>start * 8 + at) : both(1);
      v128.store(shrinks + at, v128.and(f64x2.div(both(1), length), f64x2.gt(length, both(0))));
      v128.store(rows.costs + before + at, mul(length, mul(mul(weight, rootScale), rootScale)));
      v128.store(problem.weights + before + at, weight);
      v128.store(
        residuals + before + at,
        mul(v128.load(whitener.column(whitener.response) + at), unscale),
      );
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

/** Whether a value is no more than the rounding of its row's response, or for 0 of a typical one. */
@inline
function isRounding(value: f64, response: f64, typical: f64): bool {
  return abs(value) <= ROUNDING * (response == 0 ? typical : abs(response));
}

/**
 * A power of two near the geometric mean, which no outlier sways, of the values that are more than
 * rounding. It is 0 if none is.
 */
function typicalSize(problem: Problem, values: usize): f64 {
  const responses = problem.responses,
    typical = problem.typicalResponse;
  let exponents: u64 = 0,
    present: u64 = 0;
  for (let i = 0, n = problem.rows.count; i < n; i++) {
    if (isRounding(get<f64>(values, i), get<f64>(responses, i), typical)) continue;
    exponents += (get<u64>(values, i) >> 52) & 0x7ff;
    present++;
  }
  return present ? reinterpret<f64>(max<u64>(exponents / present, 1) << 52) : 0;
}

/** Follows the last block, and returns the size of a typical response. */
export function closeProblem(problem: Problem): f64 {
  return (problem.typicalResponse = typicalSize(problem, problem.responses));
}

/**
 * Makes some residuals the response, and returns the unit that they are then in. Decimals that lie
 * on one plane do so only to rounding, and count as ties where that costs the rest no digits.
 */
export function startFrom(problem: Problem, residuals: usize): f64 {
  const values = problem.rows.values,
    shrinks = problem.shrinks;
  const typical = typicalSize(problem, residuals);
  const unit = typical || problem.typicalResponse || 1;
  const inverse = 1 / unit,
    negligible = NEGLIGIBLE * typical;
  for (let i = 0, n = problem.rows.count; i < n; i++) {
    const residual = get<f64>(residuals, i);
    const isTie =
      abs(residual) <= negligible &&
      isRounding(residual, get<f64>(problem.responses, i), problem.typicalResponse);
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
