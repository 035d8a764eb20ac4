// d = e'Ae / e'e, where A = D'D and D takes the differences of neighbours in a series. With Z an
// orthonormal basis of the design and M = I - ZZ', its distribution is set by the matrix MAM.

import { differenceSums, orthonormalColumns } from "../engine/differences";
import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { dot } from "../inference/dense";
import { normalUpperTail } from "../inference/distributions";
import { checkKeys } from "../options";
import { fittedRows } from "../solve/rows";
import { type Alternative, alternativeOf, pValueFor } from "./alternative";
import { eigenvaluesOf, negativeChance } from "./durbin-exact";
import { notApplicable, residualsOf } from "./residuals";
import { correlationsOf, type SerialResult } from "./serial";
import { pairsAt, type Series, type SeriesOptions, seriesOf } from "./serial-order";

const EXACT_BELOW = 100;

/** Z is held whole, since its rows may be wanted in any order. This many values take 2 GiB. */
const MOST_VALUES = 2 ** 28;

/** Below this the variance of d, times the degrees of freedom, is rounding. */
const NO_VARIANCE = 1e-9;

/** The options of `durbinWatson`. */
export interface DurbinWatsonOptions extends SeriesOptions {
  /** `"greater"`, the default, is positive autocorrelation. */
  readonly alternative?: Alternative | undefined;
}

/** The result of `durbinWatson`. */
export interface DurbinWatsonResult extends SerialResult {
  /** Whether the p-value is exact, as it is below 100 rows, or a normal approximation. */
  exact: boolean;
  /** The statistic's mean, for this design, if the errors have no autocorrelation. */
  expected: number;
}

/** The mean and variance of d for independent normal errors, from the traces of MA and its square. */
function nullMoments(series: Series, basis: readonly Float64Array[]) {
  const k = basis.length;
  const df = series.residuals.n - k;
  const { products, squares } = differenceSums(basis, series.rows, series.depth);
  let trace = 2 * pairsAt(series, 1);
  let traceOfSquare = 4 * pairsAt(series, 1) + 2 * pairsAt(series, 2) - 2 * squares;
  for (let j = 0; j < k; j++) {
    trace -= products[j * k + j];
    for (let i = 0; i <= j; i++) traceOfSquare += (i === j ? 1 : 2) * products[j * k + i] ** 2;
  }
  const mean = trace / df;
  return { mean, variance: (2 * (traceOfSquare - trace * mean)) / (df * (df + 2)) };
}

/** M (A - dI) M, whose quadratic form in the errors is negative when the statistic is below d. */
function exactForm({ rows, depth }: Series, basis: readonly Float64Array[], d: number) {
  const columns = basis.map((column) => Float64Array.from(rows, (row) => column[row]));
  const project = (x: Float64Array) => {
    for (const z of columns) {
      const share = dot(z, x);
      for (let t = 0; t < x.length; t++) x[t] -= share * z[t];
    }
    return x;
  };
  return Array.from(rows, (_, j) => {
    const x = project(new Float64Array(rows.length).fill(1, j, j + 1));
    const product = new Float64Array(x.length);
    for (let t = 0; t < x.length; t++) {
      const step = depth[t] > 0 ? x[t] - x[t - 1] : 0;
      product[t] = step - d * x[t];
      if (depth[t] > 0) product[t - 1] -= step;
    }
    return project(product);
  });
}

export function durbinWatsonOf(
  series: Series,
  alternative: Alternative = "greater",
): DurbinWatsonResult {
  const { residuals, rows, depth, gaps } = series;
  const { state, scaled, n, rowCount } = residuals;
  const { rank } = state.solution.figures;
  if (rowCount * rank > MOST_VALUES) {
    throw new FastolsError(
      "TOO_LARGE",
      `The Durbin-Watson p-value for ${rowCount} rows and ${rank} coefficients needs too much memory. Use breuschGodfrey.`,
    );
  }
  const statistic = differenceSums([scaled], rows, depth).products[0] / n;
  const basis = orthonormalColumns(fittedRows(state));
  const { mean, variance } = nullMoments(series, basis);
  if (variance * (n - rank) < NO_VARIANCE)
    throw notApplicable(
      residuals,
      "has nothing to test, since the model alone fixes its statistic.",
    );
  const exact = n < EXACT_BELOW;
  let below: number;
  let above: number;
  if (exact) {
    const weights = eigenvaluesOf(exactForm(series, basis, statistic));
    below = negativeChance(weights);
    above = negativeChance(weights.map((weight) => -weight));
  } else {
    const z = (statistic - mean) / Math.sqrt(variance);
    [below, above] = [normalUpperTail(-z), normalUpperTail(z)];
  }
  return {
    name: "Durbin-Watson test",
    statistic,
    df: [],
    pValue: pValueFor(alternative, below, above),
    rho: correlationsOf(series, 1)[0],
    exact,
    expected: mean,
    gaps,
  };
}

/**
 * Tests whether neighbouring residuals are alike. The statistic is near 2 if they are unrelated, and
 * falls towards 0 with positive autocorrelation (Durbin and Watson 1950, 1971). With a lagged
 * response among the terms, use `breuschGodfrey`.
 *
 * @example
 * durbinWatson(ols("y ~ x", data), { time: "year" }).pValue; // small if autocorrelated
 */
export function durbinWatson(fit: Fit, options: DurbinWatsonOptions = {}): DurbinWatsonResult {
  checkKeys(options, ["alternative", "time", "group"]);
  const alternative = alternativeOf(options.alternative);
  return durbinWatsonOf(seriesOf(residualsOf(fit, "durbinWatson"), options), alternative);
}
