// Estimates and intervals for functions of the coefficients.

import { isColumn } from "../data/cells";
import { describe } from "../describe";
import { FastolsError } from "../errors";
import { type Fit, type LevelOptions, levelIn, stateOf } from "../fit/fit";
import { coefficientsOf } from "../fit/report";
import { classical, standardErrorsOf } from "../inference/covariance";
import { combinations } from "../inference/linear";
import type { TermEstimate } from "../report/record";
import type { Solution } from "../solve/solution";
import { checkEstimated, estimateAlong, weightsIn } from "./estimate";
import { type Evaluated, evaluateText, linearText } from "./expression";
import { slopeOf } from "./slope";
import { onlyIndex } from "./term-names";

/** Text, a weight for every term in order, or weights by the terms' names. */
export type LinearCombination = string | ArrayLike<number> | Readonly<Record<string, number>>;

/** A smooth function of the coefficients, which it is given by their terms' names. */
export type CoefficientFunction = (coefficients: Readonly<Record<string, number>>) => number;

type Tangent = Pick<Evaluated, "value" | "gradient">;

function notAnEquation(form: Evaluated, text: string): Tangent {
  if (!form.isEquation) return form;
  throw new FastolsError(
    "BAD_HYPOTHESIS",
    `${describe(text)} is an equation. Write an expression to estimate, such as "a - b", or use waldTest.`,
  );
}

function linearForm(solution: Solution, given: unknown): Tangent {
  if (typeof given === "string") return notAnEquation(linearText(solution, given), given);
  let weights = given;
  if (typeof given === "object" && given !== null && !isColumn(given)) {
    const inOrder = new Array<unknown>(solution.names.length).fill(0);
    for (const [name, weight] of Object.entries(given))
      inOrder[onlyIndex(solution.names, name)] = weight;
    weights = inOrder;
  }
  return { value: 0, gradient: weightsIn(solution, weights, "The weights") };
}

function checkVaries({ gradient }: Tangent): void {
  if (gradient.some((slope) => slope !== 0)) return;
  throw new FastolsError(
    "BAD_HYPOTHESIS",
    "This does not vary with any coefficient at the estimates, so it has no standard error.",
  );
}

/**
 * Estimates a weighted sum of the coefficients, with its error, t test against zero and interval
 * under the fit's covariance.
 *
 * Reference: Wooldridge, Introductory Econometrics, section 4.4.
 *
 * @example
 * linearCombination(fit, "educ + 4*exper"); // { term, estimate, standardError, lower, upper, ... }
 * linearCombination(fit, { educ: 1, exper: 4 }, { level: 0.9 });
 */
export function linearCombination(
  fit: Fit,
  combination: LinearCombination,
  options: LevelOptions = {},
): TermEstimate {
  const state = stateOf(fit, "linearCombination");
  const level = levelIn(options);
  const form = linearForm(state.solution, combination);
  checkVaries(form);
  const [whitened] = combinations(state.solution, [form.gradient]);
  const label = typeof combination === "string" ? combination : "combination";
  return estimateAlong(state, label, whitened.estimate + form.value, whitened, level);
}

function callbackTangent(solution: Solution, callback: CoefficientFunction): Tangent {
  const { names } = solution;
  const estimates = coefficientsOf(solution);
  const values = estimates.slice();
  const used = new Set<number>();
  // Watching what is read catches a misspelt name, and spares the terms that are not used.
  const byName: Record<string, number> = Object.fromEntries(
    names.map((name, j) => [name, values[j]] as const).filter(([, value]) => !Number.isNaN(value)),
  );
  const watched = new Proxy(byName, {
    get(target, name) {
      if (typeof name === "symbol" || name === "toJSON") return Reflect.get(target, name);
      const j = onlyIndex(names, name);
      if (!used.has(j)) checkEstimated(solution, [j]);
      used.add(j);
      return values[j];
    },
  });
  const value: unknown = callback(watched);
  if (typeof value !== "number")
    throw new FastolsError(
      "BAD_HYPOTHESIS",
      `The function must return a number, not ${describe(value)}.`,
    );
  const errors = standardErrorsOf({ solution, covariance: classical(solution) });
  const gradient = new Float64Array(names.length);
  for (const j of used) {
    const moved = (x: number) => {
      values[j] = x;
      return callback(watched);
    };
    gradient[j] = slopeOf(moved, estimates[j], [Math.abs(estimates[j]) || 1, errors[j]]);
    values[j] = estimates[j];
  }
  return { value, gradient };
}

/**
 * Estimates a smooth function of the coefficients, with the error of its linear approximation
 * under the fit's covariance. Text is differentiated exactly, and a callback numerically.
 *
 * Reference: Greene, Econometric Analysis, chapter 4; R's `car::deltaMethod`.
 *
 * @example
 * deltaMethod(fit, "-age / (2 * I(age^2))"); // the turning point, with its interval
 * deltaMethod(fit, (b) => Math.exp(b.signed));
 */
export function deltaMethod(
  fit: Fit,
  expression: string | CoefficientFunction,
  options: LevelOptions = {},
): TermEstimate {
  const state = stateOf(fit, "deltaMethod");
  const level = levelIn(options);
  const { solution } = state;
  const isText = typeof expression === "string";
  if (!isText && typeof expression !== "function") {
    throw new FastolsError(
      "BAD_HYPOTHESIS",
      `deltaMethod() takes text such as "exp(x)", or a function, not ${describe(expression)}.`,
    );
  }
  const tangent = isText
    ? notAnEquation(evaluateText(solution, expression, coefficientsOf(solution)), expression)
    : callbackTangent(solution, expression);
  if (!(Number.isFinite(tangent.value) && tangent.gradient.every(Number.isFinite))) {
    throw new FastolsError(
      "NOT_FINITE",
      `${isText ? describe(expression) : "The function"} has no finite value and slope at the estimates.`,
    );
  }
  checkVaries(tangent);
  const [whitened] = combinations(solution, [tangent.gradient]);
  return estimateAlong(state, isText ? expression : "function", tangent.value, whitened, level);
}
