import { constant, step } from "../engine/graph";
import { arrayNode, lagProducts, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { chiSquareUpperTail, normalQuantile } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { MAX_COLUMNS } from "../limits";
import { badOption, checkKeys } from "../options";
import {
  auxiliary,
  gainFromLast,
  keptPredictors,
  notApplicable,
  residualsOf,
  unweighted,
} from "./residuals";
import { laggedColumns, pairsAt, type Series, type SeriesOptions, seriesOf } from "./serial-order";

/** The options of `breuschGodfrey`, `ljungBox` and `autocorrelations`. */
export interface LagOptions extends SeriesOptions {
  /** The longest lag. */
  readonly lags?: number | undefined;
}

/** The result of a test of autocorrelation. */
export interface SerialResult extends TestResult {
  /** The residuals' autocorrelation at lag 1. */
  rho: number;
  /** How many gaps in time, or runs of dropped rows, were closed up. */
  gaps: number;
}

/** The result of `breuschGodfrey`. */
export interface BreuschGodfreyResult extends SerialResult {
  /** The share of the residual sum of squares that the earlier residuals explain. */
  rSquared: number;
}

/** The residuals' correlation with themselves at each lag. */
export interface Autocorrelations {
  /** 1, 2 and so on. */
  lags: number[];
  correlations: Float64Array;
  /** With no autocorrelation, about 95% of the correlations are within this of zero. */
  bound: number;
  gaps: number;
}

/** Each lag costs a product for every row, so lags near the number of rows are quadratic. */
const MOST_PRODUCTS = 1e10;

function checkLags(series: Series, lags: number): void {
  if (lags < series.longest) return;
  const whose = series.lengths.length > 1 ? "of the longest group" : "fitted";
  throw badOption("lags", `less than the ${series.longest} rows ${whose}`, lags);
}

/** At lags 1 to `lags`. */
export function correlationsOf(series: Series, lags: number): Float64Array {
  checkLags(series, lags);
  const { rowCount, n, scaled, moments } = series.residuals;
  if (n * lags > MOST_PRODUCTS) {
    throw new FastolsError(
      "TOO_LARGE",
      `${lags} lags of ${n} rows would take too long. Use at most ${Math.floor(MOST_PRODUCTS / n)}.`,
    );
  }
  const { mean, variance } = moments();
  let sums: Float64Array;
  if (series.lengths.length === 1) {
    const inOrder = new Float64Array(n);
    for (let at = 0; at < n; at++) inOrder[at] = scaled[series.rows[at]];
    sums = lagProducts(valuesOf(n, step("Subtract", arrayNode(inOrder), constant(mean))), lags);
  } else {
    const deviation = step("Subtract", arrayNode(scaled), constant(mean));
    sums = Float64Array.from(laggedColumns(series, lags, mean), (earlier, lag) =>
      lag === 0 ? n * variance : totals(rowCount, step("Multiply", deviation, earlier)).sum,
    );
  }
  return sums.subarray(1).map((sum) => sum / sums[0]);
}

function autocorrelationsOf(series: Series, lags?: number): Autocorrelations {
  const { longest, gaps, residuals } = series;
  const count = lags ?? Math.min(Math.floor(10 * Math.log10(longest)), longest - 1);
  const correlations = correlationsOf(series, count);
  return {
    lags: Array.from(correlations, (_, i) => i + 1),
    correlations,
    bound: normalQuantile(0.975) / Math.sqrt(residuals.n),
    gaps,
  };
}

function ljungBoxOf(series: Series, lags = 1): SerialResult {
  const { n } = series.residuals;
  const correlations = correlationsOf(series, lags);
  const statistic =
    n * (n + 2) * correlations.reduce((sum, r, i) => sum + (r * r) / pairsAt(series, i + 1), 0);
  return {
    name: "Ljung-Box test",
    statistic,
    df: [lags],
    pValue: chiSquareUpperTail(statistic, lags),
    rho: correlations[0],
    gaps: series.gaps,
  };
}

export function breuschGodfreyOf(series: Series, lags = 1): BreuschGodfreyResult {
  const { residuals, gaps } = series;
  const { intercept, figures } = residuals.state.solution;
  checkLags(series, lags);
  const most = Math.min(residuals.n - 1, MAX_COLUMNS) - figures.rank;
  if (lags > most) throw badOption("lags", `at most ${most} for this fit`, lags);
  const [response, ...earlier] = laggedColumns(series, lags).map((column) =>
    unweighted(residuals, column),
  );
  const predictors = [...keptPredictors(residuals), ...earlier];
  const { df, rSquared } = gainFromLast(
    auxiliary(residuals, { response, predictors, intercept }),
    lags,
  );
  if (df === 0)
    throw notApplicable(
      residuals,
      "has nothing to test, since the model spans the lagged residuals.",
    );
  const statistic = residuals.n * rSquared;
  return {
    name: "Breusch-Godfrey test",
    statistic,
    df: [df],
    pValue: chiSquareUpperTail(statistic, df),
    rho: correlationsOf(series, 1)[0],
    rSquared,
    gaps,
  };
}

function seriesFor(fit: Fit, caller: string, options: LagOptions): Series {
  checkKeys(options, ["lags", "time", "group"]);
  const { lags = 1 } = options;
  if (!Number.isSafeInteger(lags) || lags < 1)
    throw badOption("lags", "a whole number from 1 up", lags);
  return seriesOf(residualsOf(fit, caller), options);
}

/**
 * The correlation of the residuals with their own earlier values, at each lag up to `lags`, which
 * is 10 log10(n) unless set (Box and Jenkins 1970).
 *
 * @example
 * autocorrelations(ols("y ~ x", data), { time: "year", lags: 4 }).correlations[0]; // at lag 1
 */
export function autocorrelations(fit: Fit, options: LagOptions = {}): Autocorrelations {
  return autocorrelationsOf(seriesFor(fit, "autocorrelations", options), options.lags);
}

/**
 * Tests that the residuals' autocorrelations are all zero up to `lags`, which is 1 unless set (Ljung
 * and Box 1978). With a lagged response among the terms, use `breuschGodfrey`.
 *
 * @example
 * ljungBox(ols("y ~ x", data), { time: "year", lags: 4 }).df; // [4]
 */
export function ljungBox(fit: Fit, options: LagOptions = {}): SerialResult {
  return ljungBoxOf(seriesFor(fit, "ljungBox", options), options.lags);
}

/**
 * Tests for autocorrelation up to `lags`, which is 1 unless set, by regressing the residuals on the
 * terms and their own earlier values. It allows for a lagged response (Breusch 1978; Godfrey 1978).
 *
 * @example
 * breuschGodfrey(ols("y ~ lag(y) + x", data), { lags: 2 }).df; // [2]
 */
export function breuschGodfrey(fit: Fit, options: LagOptions = {}): BreuschGodfreyResult {
  return breuschGodfreyOf(seriesFor(fit, "breuschGodfrey", options), options.lags);
}
