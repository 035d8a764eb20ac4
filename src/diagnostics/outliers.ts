import { evaluateFit } from "../engine/per-row";
import { FastolsError } from "../errors";
import { type Fit, rowsOf } from "../fit/fit";
import { normalUpperTail, tTwoSided } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { badOption, checkKeys } from "../options";
import { fittedRows } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { influenceOf } from "./influence";

/** The statistic is the largest studentised residual, and `pValue` allows for the search. */
export interface OutlierTest extends TestResult {
  row: number;
  /** As if the row had been chosen beforehand. */
  unadjustedPValue: number;
}

/** The rows whose residuals are beyond some multiple of s, and a test of the largest. */
export interface Outliers {
  beyond: number;
  count: number;
  /** Of the rows fitted, and what normal errors would give in a large sample. */
  share: number;
  expectedShare: number;
  /** Indices into the data, ascending. */
  rows: number[];
  /** Each of those rows' weighted residual over s. */
  sizes: number[];
  bonferroni: OutlierTest;
}

/** The options of `outliers`. */
export interface OutlierOptions {
  /** How many times s a residual must exceed; 2 unless set. */
  readonly beyond?: number | undefined;
}

/** Where the largest magnitude is, or -1 if all are NaN. */
export function largestAt(values: Float64Array): number {
  let at = -1;
  let largest = -1;
  for (let i = 0; i < values.length; i++) {
    if (!(Math.abs(values[i]) > largest)) continue;
    largest = Math.abs(values[i]);
    at = i;
  }
  return at;
}

/** The indices of the magnitudes above a limit, ascending. */
export function rowsBeyond(values: Float64Array, limit: number): number[] {
  const rows = [];
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > limit) rows.push(i);
  return rows;
}

export function outlierTestOf(solution: Solution, studentized: Float64Array): OutlierTest {
  const row = largestAt(studentized);
  const df = solution.tally.rows - solution.figures.rank - 1;
  if (row < 0) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      df < 1
        ? "Judging outliers needs at least two more rows than coefficients."
        : "The fit is perfect, so it has no outliers to judge.",
    );
  }
  // Rows of leverage one have no residual, and so were not searched.
  let searched = 0;
  for (let i = 0; i < studentized.length; i++) if (!Number.isNaN(studentized[i])) searched++;
  const unadjustedPValue = tTwoSided(studentized[row], df);
  return {
    name: "Bonferroni outlier test",
    statistic: studentized[row],
    df: [df],
    pValue: Math.min(1, searched * unadjustedPValue),
    row,
    unadjustedPValue,
  };
}

/**
 * The rows whose residuals exceed 2 (or `beyond`) times s, and a test of whether the most extreme
 * row is further out than the most extreme of so many should be, as `car::outlierTest`. Some 4.6%
 * of normal errors lie beyond 2 s, so being listed is no fault. Nothing is removed.
 *
 * Cook and Weisberg (1982), Residuals and Influence in Regression, section 2.2.
 *
 * @example
 * const { rows, bonferroni } = outliers(ols("y ~ 1", { y: [1, 2, 1, 3, 2, 1, 2, 12] }));
 * // rows is [7], and bonferroni.pValue is 0.00011
 */
export function outliers(fit: Fit, options: OutlierOptions = {}): Outliers {
  const state = rowsOf(fit, "outliers");
  checkKeys(options, ["beyond"]);
  const { beyond = 2 } = options;
  if (!(Number.isFinite(beyond) && beyond > 0))
    throw badOption("beyond", "a positive number, such as 2 or 3", beyond);
  const { figures, tally } = state.solution;
  const bonferroni = outlierTestOf(state.solution, influenceOf(state).studentized);
  const residuals = evaluateFit(fittedRows(state), "weighted");
  const rows = rowsBeyond(residuals, beyond * figures.sigma);
  return {
    beyond,
    count: rows.length,
    share: rows.length / tally.rows,
    expectedShare: 2 * normalUpperTail(beyond),
    rows,
    sizes: rows.map((row) => residuals[row] / figures.sigma),
    bonferroni,
  };
}
