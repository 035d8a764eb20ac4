import { SCORE_ROUNDING } from "../src/thresholds";
import { isBlind } from "./forecast";
import { allocate, get, mark, release, set } from "./memory";
import { dot } from "./precision";
import { Figure, PerColumn, Solution } from "./solution";

/** The share of the terms that a variance was summed from that is rounding. */
const SUM_ROUNDING: f64 = 1e-12;

/**
 * A whitened robust variance, or NaN if it has no digit left or is negative, as two-way clusters can
 * make it. `terms` is what it would be if the meat were diagonal. In a perfect fit it is truly 0.
 */
export function settleVariance(variance: f64, terms: f64, classical: f64): f64 {
  return variance > max(SUM_ROUNDING * terms, SCORE_ROUNDING * classical) || classical == 0
    ? variance
    : NaN;
}

/**
 * Replaces the solution's standard errors by those of the covariance W'MW, where W is the inverse
 * Cholesky factor and M is `factor` times the meat. One that leans on a blind row is NaN.
 */
export function robustErrors(
  solution: Solution,
  meat: usize,
  factor: f64,
  blind: usize,
  blindCount: i32,
): void {
  const position = mark();
  const columns = solution.size - 1;
  const w = allocate((<usize>columns) << 3),
    multipliers = allocate((<usize>columns) << 3);
  const classical =
    solution.figure(Figure.ResidualSquares) /
    (solution.figure(Figure.Rows) - solution.figure(Figure.Rank));
  for (let j = 0; j < columns; j++) {
    const remainder = solution.at(PerColumn.Remainder, j);
    set<f64>(multipliers, j, remainder == 0 ? 0 : 1 / sqrt(remainder));
  }
  for (let j = 0; j < columns; j++) {
    if (get<f64>(multipliers, j) == 0) continue;
    // Column j of W, at unit length. It is zero above the diagonal.
    const length = sqrt(solution.at(PerColumn.Variance, j));
    const count = columns - j;
    for (let l = j; l < columns; l++)
      set<f64>(
        w,
        l - j,
        (get<f64>(solution.relation(l), 2 * j) * get<f64>(multipliers, l)) / length,
      );
    let variance: f64 = 0,
      along: f64 = 0;
    for (let l = j; l < columns; l++)
      variance += get<f64>(w, l - j) * dot<f64>(w, meat + ((<usize>(l * columns + j)) << 3), count);
    for (let b = 0; b < blindCount; b++) {
      const share = dot<f64>(w, blind + ((<usize>(b * columns + j)) << 3), count);
      along += share * share;
    }
    let terms: f64 = 0;
    for (let l = j; l < columns; l++)
      terms += get<f64>(w, l - j) * get<f64>(w, l - j) * abs(get<f64>(meat, l * columns + l));
    variance = settleVariance(variance, terms, classical);
    const unit =
      (j == 0 ? 1 : solution.at(PerColumn.Scale, j)) / solution.at(PerColumn.Scale, columns);
    set<f64>(
      solution.vector(PerColumn.StandardError),
      j,
      isBlind(along, 1) ? NaN : length * sqrt(variance * factor) * unit,
    );
  }
  release(position);
}
