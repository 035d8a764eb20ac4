// Linear functions of the coefficients, and Wald tests of them. All the work is in whitened
// coordinates, so a badly scaled or nearly collinear design costs no digits.

import { applyRelations, perColumn } from "../engine/factorisation";
import { SCORE_ROUNDING } from "../thresholds";
import { cholesky, dot, normalise } from "./dense";
import { fUpperTail } from "./distributions";
import { type Estimates, timesMeat, type Whitened } from "./covariance";
import type { Solution } from "../solve/solution";

/** The result of any test. `df` has two entries for F, one for t and chi-square, else none. */
export interface TestResult {
  name: string;
  statistic: number;
  df: number[];
  pValue: number;
}

export interface Combination extends Whitened {
  /** With aliased coefficients taken as zero. */
  readonly estimate: number;
  /** Whether it would be the same whichever of some dependent columns had been dropped. */
  readonly estimable: boolean;
}

/** A restriction with less than this share of its own is a combination of the earlier ones. */
const REDUNDANT = 1e-13;

/** A variance that the earlier restrictions explain all but this share of is zero. */
const SINGULAR = 1e-11;

/** So is one below this share of the meat's largest variance. */
const MEAT_ROUNDING = 1e-14;

/** Σ weights[j] coefficient[j] for each list of weights, which are in the order of the terms. */
export function combinations(
  { factorisation, figures, first }: Solution,
  weights: readonly ArrayLike<number>[],
): Combination[] {
  const width = figures.size - 1;
  const scales = perColumn(factorisation, "Scale");
  const remainders = perColumn(factorisation, "Remainder");
  const vectors = weights.map((row) =>
    scales.map((scale, j) =>
      j < first || j === width ? 0 : row[j - first] * (j === 0 ? 1 : scale),
    ),
  );
  const slack = applyRelations(factorisation, vectors);
  return vectors.map((applied) => {
    const whitened = applied
      .slice(0, width)
      .map((value, j) => (remainders[j] === 0 ? 0 : value / Math.sqrt(remainders[j])));
    const { direction, length } = normalise(whitened, 1);
    return {
      direction,
      length: length / scales[width],
      estimate: 0 - applied[width] / scales[width],
      estimable: direction.every(
        (_, j) => remainders[j] !== 0 || Math.abs(applied[j]) <= slack[j] * length,
      ),
    };
  });
}

/**
 * What the entries after the first `given` add to d' V⁻¹ d, by Cholesky on V's lower triangle. It
 * is NaN unless every pivot is above `floor`.
 */
function inverseForm(V: Float64Array[], d: Float64Array, given: number, floor: number): number {
  if (cholesky(V, SINGULAR, floor) >= 0) return NaN;
  const z = new Float64Array(d.length);
  for (let i = 0; i < d.length; i++) z[i] = (d[i] - dot(V[i], z)) / V[i][i];
  return dot(z, z, given);
}

/**
 * The F test that some orthonormal whitened directions, now at `gaps`, are all at zero. The first
 * `given` are not tested, but assumed to be there.
 */
export function testDirections(
  estimates: Estimates,
  name: string,
  directions: readonly Float64Array[],
  gaps: Float64Array,
  given = 0,
): TestResult {
  const { covariance, solution } = estimates;
  const count = directions.length - given;
  const { residualSquares, rank } = solution.figures;
  const variance = residualSquares / (solution.tally.rows - rank);
  let form = dot(gaps, gaps, given) / variance;
  if (covariance.meat !== undefined && residualSquares > 0) {
    const V = directions.map((direction, i) => {
      const product = timesMeat(estimates, direction);
      return Float64Array.from({ length: i + 1 }, (_, j) => dot(product, directions[j]));
    });
    let floor = SCORE_ROUNDING * variance;
    for (let at = 0; at < covariance.meat.length; at += solution.figures.size)
      floor = Math.max(floor, MEAT_ROUNDING * covariance.meat[at]);
    form = inverseForm(V, gaps, given, floor);
  }
  const statistic = count > 0 ? form / count : NaN;
  return {
    name,
    statistic,
    df: [count, covariance.df],
    pValue: fUpperTail(statistic, count, covariance.df),
  };
}

/**
 * The Wald F test that each combination equals its value. Restrictions that follow from earlier
 * ones are not counted, and the first that contradicts them is returned as `contradiction`. The
 * statistic is NaN if the covariance is singular in what is tested, as with too few clusters.
 */
export function waldF(
  estimates: Estimates,
  restrictions: readonly Combination[],
  values: readonly number[],
): TestResult | { contradiction: number } {
  const directions: Float64Array[] = [];
  const gaps: number[] = [];
  for (const [i, { direction, length, estimate }] of restrictions.entries()) {
    const own = direction.slice();
    let gap = (estimate - values[i]) / (length || 1);
    let size = (Math.abs(estimate) + Math.abs(values[i])) / (length || 1);
    // Gram-Schmidt, done twice to stay orthogonal.
    for (let pass = 0; pass < 2; pass++) {
      directions.forEach((earlier, l) => {
        const share = dot(own, earlier);
        for (let j = 0; j < own.length; j++) own[j] -= share * earlier[j];
        gap -= share * gaps[l];
        size += Math.abs(share * gaps[l]);
      });
    }
    const left = normalise(own, 1).length;
    if (left > REDUNDANT) {
      directions.push(own);
      gaps.push(gap / left);
    } else if (Math.abs(gap) > Math.sqrt(REDUNDANT) * size) return { contradiction: i };
  }
  return testDirections(estimates, "Wald test", directions, Float64Array.from(gaps));
}

/** The test that every coefficient but the intercept is zero. */
export function overallF(estimates: Estimates): TestResult {
  const { factorisation, figures } = estimates.solution;
  const width = figures.size - 1;
  const remainders = perColumn(factorisation, "Remainder");
  const effects = perColumn(factorisation, "Effect");
  const slopes = Array.from({ length: width }, (_, j) => j).filter(
    (j) => j > 0 && remainders[j] !== 0,
  );
  const isClassical = estimates.covariance.meat === undefined;
  // The classical test needs only how many directions there are.
  const directions = slopes.map((j) =>
    isClassical ? remainders : new Float64Array(width).fill(1, j, j + 1),
  );
  return testDirections(
    estimates,
    isClassical ? "F test" : "Wald F test",
    directions,
    Float64Array.from(slopes, (j) => effects[j]),
  );
}
