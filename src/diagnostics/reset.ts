import { constant, type Node, step } from "../engine/graph";
import type { Fit } from "../fit/fit";
import { fUpperTail } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { badOption, checkKeys } from "../options";
import {
  auxiliary,
  gainFromLast,
  isPerfect,
  keptPredictors,
  nearOne,
  notApplicable,
  type Residuals,
  residualsOf,
  withColumns,
} from "./residuals";

const HIGHEST_POWER = 10;

/** The options of `resetTest`. */
export interface ResetOptions {
  /** The powers of the fitted values to add, each from 2 to 10; `[2, 3]` unless set. */
  readonly powers?: number | readonly number[] | undefined;
}

/** The result of `resetTest`. */
export interface ResetResult extends TestResult {
  /** The share of the residual sum of squares that the powers explain. */
  rSquared: number;
}

/** `start` times `base`, `count` times over. It is far quicker than the operation `Power`. */
function timesPower(start: Node, base: Node, count: number): Node {
  return count === 0 ? start : step("Multiply", timesPower(start, base, count - 1), base);
}

/** Columns that add to the model what the powers of its fitted values would. */
function addedColumns(
  residuals: Residuals,
  fitted: Node,
  powers: readonly number[],
  fitsConstant: boolean,
): Node[] {
  const { intercept, figures } = residuals.state.solution;
  const powersOf = (start: Node, base: Node) =>
    powers.map((power) => timesPower(start, base, power - 1));
  // With no power skipped, f d, f d², ... span what f², f³, ... do, for d = f less any constant. So
  // do d², d³, ... if the model can fit a constant. Neither loses digits to a huge mean.
  const skipsNone = Math.max(...powers) === powers.length + 1;
  const deviation = nearOne(residuals, fitted);
  if (intercept || (fitsConstant && skipsNone)) return powersOf(deviation, deviation);
  const whole = nearOne(residuals, step("Add", fitted, constant(figures.responseMean)));
  return powersOf(whole, skipsNone ? deviation : whole);
}

/** The test, with the regression whose last columns are the powers. */
export function resetOf(residuals: Residuals, powers: readonly number[] = [2, 3]) {
  const fitted = residuals.fitted();
  if (fitted === undefined)
    throw notApplicable(residuals, "has nothing to test, since the fitted values are constant.");
  const predictors = keptPredictors(residuals);
  const fitsConstant =
    residuals.state.solution.intercept ||
    isPerfect(auxiliary(residuals, { response: constant(1), predictors, intercept: false }));
  const added = addedColumns(residuals, fitted, powers, fitsConstant);
  const solved = withColumns(residuals, added, fitsConstant);
  const { solution } = solved;
  const { df, odds, rSquared } = gainFromLast(solution, powers.length);
  const left = residuals.n - solution.figures.rank;
  if (df === 0) {
    throw notApplicable(
      residuals,
      "has nothing to test, since the model already fits any function of its fitted values.",
    );
  }
  if (left === 0)
    throw notApplicable(residuals, `needs more than ${residuals.n} rows, or fewer powers.`);
  const statistic = (odds * left) / df;
  const pValue = fUpperTail(statistic, df, left);
  const test: ResetResult = { name: "RESET test", statistic, df: [df, left], pValue, rSquared };
  return { test, solved };
}

/**
 * Tests for curvature that the model has missed, by adding powers of its fitted values (Ramsey
 * 1969). It is the classical F test, whatever the fit's covariance.
 *
 * @example
 * resetTest(ols("y ~ x", data)).pValue; // small if y bends with x
 */
export function resetTest(fit: Fit, options: ResetOptions = {}): ResetResult {
  checkKeys(options, ["powers"]);
  const { powers = [2, 3] } = options;
  const list = [...new Set([powers].flat())];
  const odd = list.findIndex(
    (power) => !(Number.isInteger(power) && power >= 2 && power <= HIGHEST_POWER),
  );
  if (odd >= 0 || list.length === 0) {
    const wanted = `one or more whole numbers from 2 to ${HIGHEST_POWER}`;
    throw badOption("powers", wanted, odd >= 0 ? list[odd] : powers);
  }
  return resetOf(residualsOf(fit, "resetTest"), list).test;
}
