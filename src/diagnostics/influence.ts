// What each row does to a fit.

import { describe, describeRow } from "../describe";
import { perColumn } from "../engine/factorisation";
import { constant, source, step } from "../engine/graph";
import { measureRow, measureRows, type RowMeasures } from "../engine/influence";
import { arrayNode } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { type Fit, rowsOf } from "../fit/fit";
import { coefficientsOf } from "../fit/report";
import { badOption, checkKeys } from "../options";
import { leveragedRows, regress, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";

/** Each array has an entry for every row of the data, with NaN in rows that were dropped. */
export interface Influence {
  /** The diagonal of the hat matrix. */
  leverage: Float64Array;
  /** The weighted residual over its standard error. */
  standardized: Float64Array;
  /** The same, with s from the fit without the row. */
  studentized: Float64Array;
  cooksDistance: Float64Array;
  dffits: Float64Array;
  /** If asked for: one array for each of the fit's terms, all NaN for an aliased one. */
  dfbetas?: Float64Array[];
}

/** The options of `influence`. */
export interface InfluenceOptions {
  /** Whether to give DFBETAS too, which take as much memory as the design; false unless set. */
  readonly dfbetas?: boolean | undefined;
}

/** The closed forms subtract, and lose too many digits when less than this share is left. */
const LEAST_LEFT = 1e-5;

function dfResidualOf({ tally, figures }: Solution): number {
  return tally.rows - figures.rank;
}

/** A row whose studentised residual is beyond this holds nearly all of the sum of squares. */
function dominantBeyond(solution: Solution): number {
  return Math.sqrt(dfResidualOf(solution) / LEAST_LEFT);
}

export function refitWithout({ design }: Solved, rows: readonly number[]): Solution | undefined {
  const kept = new Uint8Array(design.frame.rowCount).fill(1);
  for (const row of rows) kept[row] = 0;
  const subset = source({
    read: (start, count, target, offset) => target.set(kept.subarray(start, start + count), offset),
  });
  const { response = constant(0), predictors, model } = design;
  return regress(design, { response, predictors, intercept: model.intercept, subset });
}

/** Replaces what depends on the fit without a dominant row, such as a code for a missing value. */
function remeasure(solved: Solved, measures: RowMeasures, row: number): void {
  // Absorbed effects would have to be solved again, so there the closed form stands.
  if (solved.reach) return;
  const { solution } = solved;
  const without = refitWithout(solved, [row]);
  if (without === undefined) return;
  const ratio = solution.figures.sigma / without.figures.sigma;
  const leverage = measures.leverage[row];
  measures.studentized[row] = measures.standardized[row] * ratio;
  measures.dffits[row] = measures.studentized[row] * Math.sqrt(leverage / (1 - leverage));
  const [before, after] = [solution, without].map((each) =>
    perColumn(each.factorisation, "Coefficient"),
  );
  const errors = perColumn(solution.factorisation, "StandardError");
  measures.changes.forEach((changes, j) => {
    changes[row] = ((before[j] - after[j]) / errors[j]) * ratio;
  });
}

export function influenceOf(solved: Solved, withDfbetas = false): RowMeasures {
  const measures = measureRows(leveragedRows(solved), withDfbetas ? "Scaled" : "None");
  const { studentized } = measures;
  const limit = dominantBeyond(solved.solution);
  for (let row = 0; row < studentized.length; row++)
    if (Math.abs(studentized[row]) > limit) remeasure(solved, measures, row);
  return measures;
}

/**
 * How unusual each row is and how far it moves the fit, as R's `hatvalues`, `rstandard`,
 * `rstudent`, `cooks.distance`, `dffits` and `dfbetas` have it. All use the classical s, whatever
 * the fit's covariance. A row of leverage one has NaN for the other measures.
 *
 * Belsley, Kuh and Welsch (1980), Regression Diagnostics, chapter 2.
 *
 * @example
 * influence(ols("y ~ x", { x: [1, 2, 3, 4], y: [3, 5, 6, 10] })).leverage; // [0.7, 0.3, 0.3, 0.7]
 */
export function influence(fit: Fit, options: InfluenceOptions = {}): Influence {
  const state = rowsOf(fit, "influence");
  checkKeys(options, ["dfbetas"]);
  const { dfbetas = false } = options;
  if (typeof dfbetas !== "boolean") throw badOption("dfbetas", "true or false", dfbetas);
  const { changes, ...measures } = influenceOf(state, dfbetas);
  return dfbetas ? { ...measures, dfbetas: changes.slice(state.solution.first) } : measures;
}

/**
 * The prediction sum of squares: each row's squared error when predicted from the other rows,
 * times its weight. Over `nObs`, it is the mean squared error of leave-one-out cross-validation.
 *
 * Allen (1974), Technometrics 16.
 *
 * @example
 * press(ols("y ~ x", { x: [1, 2, 3, 4], y: [3, 5, 6, 10] })); // 8.9342
 */
export function press(fit: Fit): number {
  const { leverage, standardized } = measureRows(leveragedRows(rowsOf(fit, "press")), "None");
  const alone = leverage.indexOf(1);
  if (alone >= 0) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `There is no PRESS, since the other rows cannot predict ${describeRow(alone)}, which has leverage one. Drop the term that rests on it, or leave it out with subset.`,
    );
  }
  if (fit.sigma === 0) return 0;
  // A row's error, e / (1 - h), is s times its standardised residual over the root of 1 - h.
  const z = arrayNode(standardized);
  const squares = step(
    "Divide",
    step("Multiply", z, z),
    step("Subtract", constant(1), arrayNode(leverage)),
  );
  return totals(leverage.length, squares).sum * fit.sigma * fit.sigma;
}

/**
 * The coefficients with one row left out, in the order of `terms`. `row` is an index into the
 * data, from 0. The columns keep their meaning: levels, `poly()` and lags are not learned again.
 * Without a row of leverage one a term becomes aliased, and is NaN.
 *
 * Belsley, Kuh and Welsch (1980), Regression Diagnostics, chapter 2.
 *
 * @example
 * leaveOneOut(ols("y ~ x", { x: [1, 2, 3, 4], y: [3, 5, 6, 10] }), 3); // [1.6667, 1.5]
 */
export function leaveOneOut(fit: Fit, row: number): Float64Array {
  const state = rowsOf(fit, "leaveOneOut");
  const { solution } = state;
  const { rowCount } = state.design.frame;
  if (!Number.isInteger(row) || row < 0 || row >= rowCount) {
    throw new FastolsError(
      "BAD_OPTION",
      `leaveOneOut() takes a row's index, from 0 to ${rowCount - 1}, not ${describe(row)}.`,
    );
  }
  const measures = measureRow(leveragedRows(state), row);
  if (measures === undefined) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `The fit already leaves out ${describeRow(row)}, for a missing value, the subset or a weight of zero.`,
    );
  }
  const coefficients = coefficientsOf(solution);
  if (
    1 - measures.leverage > LEAST_LEFT &&
    Math.abs(measures.studentized) <= dominantBeyond(solution)
  )
    return coefficients.map((value, j) => value - measures.changes[j + solution.first]);
  const without = refitWithout(state, [row]);
  return without ? coefficientsOf(without) : coefficients.fill(NaN);
}
