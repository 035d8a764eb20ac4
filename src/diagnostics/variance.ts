// Tests of unequal variance that regress the squared residuals on other columns.

import { type Node, step } from "../engine/graph";
import { arrayNode } from "../engine/series";
import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { chiSquareUpperTail } from "../inference/distributions";
import { goodnessOf } from "../inference/goodness";
import type { TestResult } from "../inference/linear";
import { MAX_COLUMNS } from "../limits";
import { badOption, checkKeys, choiceOf } from "../options";
import {
  auxiliary,
  centred,
  FLAT,
  keptPredictors,
  notApplicable,
  type Residuals,
  residualsOf,
} from "./residuals";

/** Products square the condition number, so beyond this they could pass for duplicates. */
const MOST_CONDITION = 1e6;

/** The result of `breuschPagan` or `whiteTest`. */
export interface VarianceResult extends TestResult {
  /** The share of the variation in the squared residuals that the test's columns explain. */
  rSquared: number;
  /** The standard deviation of the variance that they predict, over its mean. 0 if it is equal. */
  variation: number;
}

/** The options of `breuschPagan`. */
export interface BreuschPaganOptions {
  /** Koenker's form, which does not assume normal errors; true unless set. */
  readonly studentize?: boolean | undefined;
}

/** The options of `whiteTest`. */
export interface WhiteOptions {
  /** The terms with their squares and products (the default), or the fitted values and their squares. */
  readonly on?: "terms" | "fitted" | undefined;
}

export function testSquares(
  residuals: Residuals,
  name: string,
  predictors: readonly Node[],
  studentize = true,
): VarianceResult {
  const { n } = residuals;
  const residual = arrayNode(residuals.scaled);
  const response = step("Multiply", residual, residual);
  const { dfModel, dfResidual, ssModel, ssResidual, rSquared } = goodnessOf(
    auxiliary(residuals, { response, predictors, weighted: false }),
  );
  if (dfModel === 0)
    throw notApplicable(residuals, "needs a predictor that varies, and the model has none.");
  if (dfResidual === 0) {
    throw notApplicable(
      residuals,
      `has as many columns to test as the ${n} rows can hold. Use whiteTest(fit, { on: "fitted" }).`,
    );
  }
  if (ssModel + ssResidual <= n * FLAT ** 2)
    throw notApplicable(residuals, "has nothing to test, since the residuals are all one size.");
  // The squares have a mean of 1, so under normality their variance is 2.
  const statistic = studentize ? n * rSquared : ssModel / 2;
  const pValue = chiSquareUpperTail(statistic, dfModel);
  return { name, statistic, df: [dfModel], pValue, rSquared, variation: Math.sqrt(ssModel / n) };
}

function breuschPaganOf(residuals: Residuals, studentize = true): VarianceResult {
  const name = `${studentize ? "Studentized " : ""}Breusch-Pagan test`;
  return testSquares(residuals, name, keptPredictors(residuals), studentize);
}

function fittedWithOffset(residuals: Residuals): Node[] {
  const { offset } = residuals.state.design;
  const parts = [residuals.fitted(), offset].filter((part) => part !== undefined);
  if (parts.length > 0) return [parts.reduce((a, b) => step("Add", a, b))];
  throw notApplicable(residuals, "has nothing to test, since the fitted values are constant.");
}

function checkProducts(residuals: Residuals, predictors: readonly Node[]): void {
  const response = arrayNode(residuals.scaled);
  const { figures } = auxiliary(residuals, { response, predictors, weighted: false });
  if (figures.condition <= MOST_CONDITION) return;
  throw notApplicable(
    residuals,
    'cannot tell the products of such nearly collinear terms apart. Centre the variables, use poly() for powers, or pass { on: "fitted" }.',
  );
}

export function whiteTestOf(residuals: Residuals, on: "terms" | "fitted"): VarianceResult {
  const columns = on === "terms" ? keptPredictors(residuals) : fittedWithOffset(residuals);
  const width = ((columns.length + 1) * (columns.length + 2)) / 2;
  if (width > MAX_COLUMNS) {
    throw new FastolsError(
      "TOO_LARGE",
      `White's test on the terms would need ${width} columns, and the limit is ${MAX_COLUMNS}. Pass { on: "fitted" }.`,
    );
  }
  if (columns.length > 1) checkProducts(residuals, columns);
  // Centring leaves the span as it is. The solver finds the duplicates, and they count for nothing.
  const factors = columns.map((column) => centred(residuals, column));
  const products = factors.flatMap((a, j) =>
    factors.slice(0, j + 1).map((b) => step("Multiply", a, b)),
  );
  const name = on === "terms" ? "White test" : "White test on the fitted values";
  return testSquares(residuals, name, [...columns, ...products]);
}

/**
 * Tests whether the residuals' variance moves with the predictors, by regressing their squares on
 * them (Breusch and Pagan 1979; Koenker 1981). If it does, use `fit.withVcov("HC3")`.
 *
 * @example
 * breuschPagan(ols("y ~ x", data)).pValue; // small if the spread changes with x
 */
export function breuschPagan(fit: Fit, options: BreuschPaganOptions = {}): VarianceResult {
  checkKeys(options, ["studentize"]);
  const { studentize = true } = options;
  if (typeof studentize !== "boolean") throw badOption("studentize", "true or false", studentize);
  return breuschPaganOf(residualsOf(fit, "breuschPagan"), studentize);
}

/**
 * Tests for unequal variance of any smooth form, by regressing the squared residuals on the terms,
 * their squares and their products (White 1980), or on the fitted values and their squares.
 *
 * @example
 * whiteTest(ols("y ~ x + z", data)).df; // [5]
 * whiteTest(ols("y ~ x + z", data), { on: "fitted" }).df; // [2]
 */
export function whiteTest(fit: Fit, options: WhiteOptions = {}): VarianceResult {
  checkKeys(options, ["on"]);
  const on = choiceOf("on", options.on, ["terms", "fitted"]);
  return whiteTestOf(residualsOf(fit, "whiteTest"), on);
}
