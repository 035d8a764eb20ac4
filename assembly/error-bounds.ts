// How wrong a solution could be, given the rounding in the moments G that it came from. To first
// order an error E in G moves the coefficients by G⁻¹ E u, where u is the response's relation,
// the residual sum of squares by u'E u, and the variances by a share ‖L⁻¹ E L⁻ᵀ‖. Entry (i, j) of
// E is taken to be its drift plus `accuracy` of the two norms, and errors of different entries to
// add in squares.

import { Factor, momentIndex, weigh } from "./cholesky";
import { allocate, get, set } from "./memory";
import { Moments } from "./moments";
import { Figure, PerColumn, Solution } from "./solution";

/** Half of what the accuracy promise allows, on coefficients and on standard errors. */
const COEFFICIENT_TOLERANCE: f64 = 0.5e-11;
export const ERROR_TOLERANCE: f64 = 0.5e-10;

/** A sigma below this share of the response's size is rounding: half the promise's figure. */
const PERFECT_SIGMA: f64 = 0.5e-15;

/** The relative error of a double-double sum of products, 2^-100. */
export const EXTENDED_ACCURACY: f64 = 7.888609052210118e-31;

/** That of one double-double residual, relative to the sizes of its terms. */
const RESIDUAL_ACCURACY: f64 = EXTENDED_ACCURACY / 16;


@unmanaged
export class Bounds {
  /** The relative error of the variances, and what a refinement multiplies errors by. */
  contraction: f64;
  /** The sum of the variance inflation factors of the shifted columns. */
  inflation: f64;
  residualSquares: f64;
  /** Whether another refinement could add nothing but noise. */
  isSettled: bool;
  coefficients: usize;
  work: usize;
}

export function createBounds(size: i32): Bounds {
  const bounds = changetype<Bounds>(allocate(offsetof<Bounds>()));
  bounds.coefficients = allocate((<usize>size) << 4);
  bounds.work = bounds.coefficients + ((<usize>size) << 3);
  return bounds;
}

/** Entry i of relation j among the shifted columns. */
@inline
function shiftedEntry(factor: Factor, relation: usize, j: i32, i: i32): f64 {
  return i == 0 ? get<f64>(factor.constants, j) : get<f64>(relation, 2 * i);
}

/**
 * Whether a solution straight from `factorise` keeps the promise even if every entry of E is
 * `accuracy` of its two norms. It costs O(k) and spares most small fits the finer bounds.
 */
export function isClearlyAccurate(
  bounds: Bounds,
  factor: Factor,
  solution: Solution,
  accuracy: f64,
): bool {
  const response = solution.size - 1;
  const norms = solution.vector(PerColumn.ShiftedNorm),
    variances = solution.vector(PerColumn.Variance);
  const fitted = solution.relation(response);
  const weight = solution.figure(Figure.TotalWeight);
  const constant = get<f64>(factor.constants, response);
  let inflation = factor.constantVariance * weight;
  let size = constant * constant * weight;
  for (let i = 1; i <= response; i++) {
    const squares = get<f64>(norms, i) * get<f64>(norms, i);
    inflation += get<f64>(variances, i) * squares;
    size += get<f64>(fitted, 2 * i) * get<f64>(fitted, 2 * i) * squares;
  }
  const squares = solution.figure(Figure.ResidualSquares);
  const df = solution.figure(Figure.Rows) - solution.figure(Figure.Rank);
  bounds.contraction = accuracy * inflation;
  bounds.inflation = inflation;
  bounds.residualSquares = 0;
  return clearlyKeepsPromise(accuracy, inflation, size, squares, df);
}

/** The test itself. `size` sums the squared terms of the response's relation, and `squares` is what they leave. */
@inline
export function clearlyKeepsPromise(
  accuracy: f64,
  inflation: f64,
  size: f64,
  squares: f64,
  df: f64,
): bool {
  const share = accuracy * (1 / COEFFICIENT_TOLERANCE);
  return (
    df > 0 &&
    accuracy * inflation <= ERROR_TOLERANCE &&
    2 * accuracy * size < ERROR_TOLERANCE * squares &&
    share * share * size * inflation * df < squares
  );
}

/** Bounds the errors of a solution straight from `factorise`. */
export function boundErrors(
  bounds: Bounds,
  moments: Moments,
  factor: Factor,
  solution: Solution,
  accuracy: f64,
): void {
  const response = moments.width;
  const variances = solution.vector(PerColumn.Variance);
  const constantVariance = factor.constantVariance;
  const fitted = solution.relation(response);
  let contraction: f64 = 0,
    inflation: f64 = 0,
    residualSquares: f64 = 0;
  for (let i = 0; i <= response; i++) {
    const m = momentIndex(moments, i);
    const norm = solution.at(PerColumn.ShiftedNorm, i);
    let moved: f64 = 0,
      spread: f64 = 0;
    for (let l = 0; l <= response; l++) {
      const error =
        accuracy * norm * solution.at(PerColumn.ShiftedNorm, l) +
        moments.drift(m, momentIndex(moments, l));
      const term = error * shiftedEntry(factor, fitted, response, l);
      moved += term * term;
      spread += error * error * (l == 0 ? constantVariance : get<f64>(variances, l));
    }
    const variance = i == 0 ? constantVariance : get<f64>(variances, i);
    const u = shiftedEntry(factor, fitted, response, i);
    contraction += spread * variance;
    inflation += variance * norm * norm;
    residualSquares += moved * u * u;
    set<f64>(bounds.work, i, moved);
    set<f64>(bounds.coefficients, i, 0);
  }
  bounds.contraction = sqrt(contraction);
  bounds.inflation = inflation;
  bounds.isSettled = false;
  bounds.residualSquares = 2 * sqrt(residualSquares);

  // G⁻¹ is U' D⁻¹ U, with the relations as the rows of U.
  for (let j = 0; j < response; j++) {
    const remainder = solution.at(PerColumn.Remainder, j);
    if (remainder == 0) continue;
    const relation = solution.relation(j);
    let reach: f64 = 0;
    for (let i = 0; i <= j; i++) {
      const u = shiftedEntry(factor, relation, j, i);
      reach += u * u * get<f64>(bounds.work, i);
    }
    reach /= remainder * remainder;
    for (let i = 0; i <= j; i++) {
      const u = get<f64>(relation, 2 * i);
      set<f64>(bounds.coefficients, i, get<f64>(bounds.coefficients, i) + u * u * reach);
    }
  }
  for (let j = 0; j < response; j++)
    set<f64>(bounds.coefficients, j, sqrt(get<f64>(bounds.coefficients, j)));
}

/** Bounds the errors left after a refinement that moved the fitted values by `step` in norm. */
export function boundRefinedErrors(bounds: Bounds, solution: Solution, step: f64): void {
  const response = solution.size - 1;
  const noise =
    RESIDUAL_ACCURACY *
    weigh(solution.relation(response), solution.vector(PerColumn.Norm), 0, response);
  const left = bounds.contraction * step + noise;
  bounds.isSettled = step <= noise;
  bounds.residualSquares = (left + noise) * (step + noise);
  for (let j = 0; j < response; j++) {
    set<f64>(bounds.coefficients, j, left * sqrt(solution.at(PerColumn.Variance, j)));
  }
}

/** Whether the coefficients and the residual sum of squares are as good as promised. */
export function keepsPromise(bounds: Bounds, solution: Solution): bool {
  const response = solution.size - 1;
  const rows = solution.figure(Figure.Rows);
  const df = rows - solution.figure(Figure.Rank);
  const squares = df > 0 ? max(solution.figure(Figure.ResidualSquares), 0) : 0;
  const floor = (PERFECT_SIGMA * solution.at(PerColumn.Norm, response)) / sqrt(rows);
  const isPerfect = df == 0 || squares + bounds.residualSquares <= df * floor * floor;
  if (!isPerfect && !(bounds.residualSquares <= ERROR_TOLERANCE * squares)) return false;
  const allowedSigma = isPerfect ? floor : COEFFICIENT_TOLERANCE * sqrt(squares / df);
  const fitted = solution.relation(response);
  for (let j = 0; j < response; j++) {
    const error = get<f64>(bounds.coefficients, j);
    if (error <= COEFFICIENT_TOLERANCE * abs(get<f64>(fitted, 2 * j))) continue;
    if (!(error <= allowedSigma * sqrt(solution.at(PerColumn.Variance, j)))) return false;
  }
  return true;
}
