// What sets the fit of another estimator apart from plain least squares. Such a fit still has a
// `Solution`: its coefficients, and the bread of its covariance. All else is refused unless the
// estimator says that it has a meaning.

import { FastolsError } from "../errors";
import type { Key } from "../formula/design";
import type { Covariance } from "../inference/covariance";
import { type Goodness, goodnessOf } from "../inference/goodness";
import type { VcovChoice } from "../inference/robust";
import type { Remarks } from "../report/record";
import type { Fit } from "./fit";
import type { FitState, StateWithRows } from "./state";

export interface Fitness extends Goodness {
  readonly sigma: number;
}

/** JSON values, except that a number may be NaN or infinite, and a list may be a typed array. */
export type Details = object;

/** What all of an estimator's fits share, restored ones too. */
export interface EstimatorKind {
  /** Names it in the saved form. */
  readonly kind: string;
  /** Lists of the functions that take its fits, beside those that take any. */
  readonly callers: readonly (readonly string[])[];
  /** Why a standard error can be missing, if the reasons of least squares do not apply. */
  readonly whyNoError?: string;
  /** The object that users hold. */
  wrap(state: FitState): Fit;
}

export interface Estimator extends EstimatorKind {
  /** As in a sentence, such as "two-stage least squares". */
  readonly title: string;
  /** The measures of fit that have a meaning. The degrees of freedom have defaults; the rest are NaN. */
  readonly fitness: Partial<Fitness>;
  /** In place of the solution's. */
  readonly warnings: readonly string[];
  /** The regression that one of the callers should see, if it is not the fit's own. */
  seenBy?(state: FitState, caller: string): FitState;
  /** Absent if the covariance cannot be chosen. */
  covariance?(state: StateWithRows, choice: VcovChoice, keys: readonly Key[]): Covariance;
  remarks(state: FitState): Remarks;
  /** What its own fields and methods need beside the state. It is saved with the fit. */
  details(state: FitState): Details;
}

/** These need only the coefficients and their covariance. */
export const TESTS = ["waldTest", "linearCombination", "deltaMethod"];

/** These also need the state's design to be the user's own columns. */
export const EFFECTS = ["marginalEffects", "elasticities", "standardizedCoefficients"];

/** These need only the residuals, and their sum of squares in the solution. */
export const NORMALITY = ["jarqueBera", "kolmogorovSmirnov", "shapiroWilk"];

export function noMeaning(task: string, { title }: Estimator, advice = ""): FastolsError {
  return new FastolsError(
    "NOT_APPLICABLE",
    `${task} does not apply to a fit by ${title}.${advice && ` ${advice}`}`,
  );
}

/** The state that the function named `caller` should work on. */
export function stateFor(state: FitState, caller: string): FitState {
  const { estimator } = state;
  if (estimator === undefined) return state;
  if (!estimator.callers.some((list) => list.includes(caller)))
    throw noMeaning(`${caller}()`, estimator, "Give it a plain fit from ols.");
  return estimator.seenBy?.(state, caller) ?? state;
}

export function detailsOf<Own extends Details>(state: FitState): Own {
  return state.estimator?.details(state) as Own;
}

export function fitnessOf({ solution, estimator }: FitState): Fitness {
  const plain = { ...goodnessOf(solution), sigma: solution.figures.sigma };
  if (estimator === undefined) return plain;
  for (const name of Object.keys(plain) as (keyof Fitness)[])
    if (!name.startsWith("df")) plain[name] = NaN;
  return { ...plain, ...estimator.fitness };
}
