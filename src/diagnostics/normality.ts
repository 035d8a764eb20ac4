import { constant, step } from "../engine/graph";
import { arrayNode, present } from "../engine/series";
import { totals } from "../engine/survey";
import type { Fit } from "../fit/fit";
import { chiSquareUpperTail, normalUpperTail } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { kolmogorovP } from "./kolmogorov";
import { lillieforsCritical, lillieforsP, roystonP, roystonWeights } from "./normality-tables";
import { notApplicable, type Residuals, residualsOf } from "./residuals";

export const MOST_SHAPIRO_ROWS = 5000;

/** The result of `jarqueBera`, with the moments that it rests on. */
export interface JarqueBeraResult extends TestResult {
  /** 0 for a normal distribution. */
  skewness: number;
  /** 3 for a normal distribution, and more for heavier tails. */
  kurtosis: number;
}

/** The result of `kolmogorovSmirnov`. Its `pValue` is Lilliefors'. */
export interface KolmogorovSmirnovResult extends TestResult {
  /** Valid only for a mean and variance known beforehand, so too large here. Exact below 100 rows. */
  classicalPValue: number;
  /** Lilliefors' allow for the estimated mean and variance. The classical ones do not. */
  criticalValues: {
    lilliefors95: number;
    lilliefors99: number;
    classical95: number;
    classical99: number;
  };
}

export function jarqueBeraOf({ rowCount, n, scaled, moments }: Residuals): JarqueBeraResult {
  const { mean, variance } = moments();
  const deviation = step("Subtract", arrayNode(scaled), constant(mean));
  const square = step("Multiply", deviation, deviation);
  const skewness = totals(rowCount, step("Multiply", square, deviation)).sum / n / variance ** 1.5;
  const kurtosis = totals(rowCount, step("Multiply", square, square)).sum / n / variance ** 2;
  const statistic = (n / 6) * (skewness ** 2 + (kurtosis - 3) ** 2 / 4);
  const pValue = chiSquareUpperTail(statistic, 2);
  return { name: "Jarque-Bera test", statistic, df: [2], pValue, skewness, kurtosis };
}

/** The residuals in ascending order, less their mean and over their sample standard deviation. */
function sortedScores({ scaled, n, moments }: Residuals): Float64Array {
  const { mean, variance } = moments();
  const sd = Math.sqrt((variance * n) / (n - 1));
  return present(scaled)
    .map((value) => (value - mean) / sd)
    .sort();
}

function kolmogorovSmirnovOf(residuals: Residuals): KolmogorovSmirnovResult {
  const { n } = residuals;
  if (n < 5) throw notApplicable(residuals, `needs at least 5 rows, but the fit has ${n}.`);
  const scores = sortedScores(residuals);
  let statistic = 0;
  const visit = (i: number) => {
    const p = normalUpperTail(-scores[i]);
    statistic = Math.max(statistic, (i + 1) / n - p, p - i / n);
    return p;
  };
  // Both curves rise, so the ends of a run bound the gaps inside it, and most runs can be skipped.
  const search = (from: number, low: number, to: number, high: number): void => {
    if (to - from < 2 || Math.max(to / n - low, high - (from + 1) / n) <= statistic) return;
    const middle = (from + to) >> 1;
    const p = visit(middle);
    search(from, low, middle, p);
    search(middle, p, to, high);
  };
  search(-1, 0, n, 1);
  return {
    name: "Lilliefors (Kolmogorov-Smirnov) test",
    statistic,
    df: [],
    pValue: lillieforsP(statistic, n),
    classicalPValue: kolmogorovP(statistic, n),
    criticalValues: {
      lilliefors95: lillieforsCritical(0.05, n),
      lilliefors99: lillieforsCritical(0.01, n),
      classical95: 1.36 / Math.sqrt(n),
      classical99: 1.63 / Math.sqrt(n),
    },
  };
}

export function shapiroWilkOf(residuals: Residuals): TestResult {
  const { n } = residuals;
  if (n < 3 || n > MOST_SHAPIRO_ROWS) {
    throw notApplicable(
      residuals,
      `has a p-value only for 3 to ${MOST_SHAPIRO_ROWS} rows, but the fit has ${n}. Use jarqueBera or kolmogorovSmirnov.`,
    );
  }
  const scores = sortedScores(residuals);
  const sum = roystonWeights(n).reduce(
    (total, weight, i) => total + weight * (scores[n - 1 - i] - scores[i]),
    0,
  );
  const statistic = Math.min(sum ** 2 / (n - 1), 1);
  return { name: "Shapiro-Wilk test", statistic, df: [], pValue: roystonP(statistic, n) };
}

/**
 * Tests whether the residuals have the skewness and kurtosis of a normal distribution. The p-value
 * is for large samples (Jarque and Bera 1987).
 *
 * @example
 * const { skewness, kurtosis, pValue } = jarqueBera(ols("y ~ x", data));
 */
export function jarqueBera(fit: Fit): JarqueBeraResult {
  return jarqueBeraOf(residualsOf(fit, "jarqueBera"));
}

/**
 * The largest gap between the residuals' distribution and a normal one. The p-value is Lilliefors'
 * (1967), since the mean and variance are estimated, as Dallal and Wilkinson (1986) approximate it.
 *
 * @example
 * const { statistic, criticalValues } = kolmogorovSmirnov(ols("y ~ x", data));
 * statistic > criticalValues.lilliefors95; // true if normality is rejected at 5%
 */
export function kolmogorovSmirnov(fit: Fit): KolmogorovSmirnovResult {
  return kolmogorovSmirnovOf(residualsOf(fit, "kolmogorovSmirnov"));
}

/**
 * Tests how straight the residuals' normal quantile plot is: W is 1 for a straight line. It takes
 * up to 5,000 rows (Shapiro and Wilk 1965; Royston 1992).
 *
 * @example
 * shapiroWilk(ols("y ~ x", data)).pValue; // small if the residuals are not normal
 */
export function shapiroWilk(fit: Fit): TestResult {
  return shapiroWilkOf(residualsOf(fit, "shapiroWilk"));
}
