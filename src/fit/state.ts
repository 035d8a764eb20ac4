// What stands behind a Fit, as plain records for the functions that take one.

import { farthestReach } from "../engine/forecast";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import type { Learned } from "../formula/scope";
import type { Model } from "../formula/syntax";
import { type Covariance, classical, type Estimates } from "../inference/covariance";
import { keyOf } from "../inference/keys";
import { logarithmOf, smearingFactor } from "../inference/predict";
import { estimateCovariance, readVcov, type Vcov } from "../inference/robust";
import { fittedRows, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { type Estimator, noMeaning } from "./estimator";

/** What the user asked for. */
export interface Request {
  readonly formula: string;
  readonly model: Model;
  /** The table's columns, if the formula has a dot that stood for them. */
  readonly columns: readonly string[] | undefined;
  readonly weights: string | undefined;
  readonly subset: string | undefined;
}

/** What prediction needs of the rows. Each is found when first wanted, and saved with the fit. */
export interface Experience {
  farthest?: number;
  smearing?: number;
}

export interface FitState extends Estimates, Pick<Solved, "reach" | "clusterParameters"> {
  readonly request: Request;
  readonly learned: Learned;
  /** Which of the model's terms each column but the intercept belongs to. */
  readonly termOf: readonly number[];
  /** Absent in a restored fit, which has no rows. */
  readonly design: Design | undefined;
  readonly experience: Experience;
  /** Absent for plain least squares. */
  readonly estimator?: Estimator;
}

export type StateWithRows = FitState & { readonly design: Design };

export function newState(
  request: Request,
  design: Design,
  solution: Solution,
  covariance: Covariance,
): StateWithRows {
  const { learned } = design.frame.scope;
  return { request, solution, covariance, learned, termOf: design.termOf, design, experience: {} };
}

/** `task` names what needs the rows. */
export function withRows(state: FitState, task: string): StateWithRows {
  if (state.design !== undefined) return state as StateWithRows;
  throw new FastolsError(
    "NO_DATA",
    `${task} needs the rows of the data, and a restored or streamed fit has none. Fit the model with ols.`,
  );
}

/** Another covariance for the same estimates. */
export function covarianceFor(state: FitState, vcov: Vcov): Covariance {
  const choice = readVcov(vcov ?? null);
  const { estimator } = state;
  if (estimator && !estimator.covariance) throw noMeaning("withVcov()", estimator);
  if (choice.kind === "classical" && !estimator) return classical(state.solution);
  const solved = withRows(state, estimator ? "Another covariance" : "A robust covariance");
  const keys = (choice.kind === "cluster" ? choice.keys : []).map((key) =>
    keyOf(solved.design, "cluster", key),
  );
  return (estimator?.covariance ?? estimateCovariance)(solved, choice, keys);
}

export function farthestOf(state: FitState): number {
  state.experience.farthest ??= farthestReach(fittedRows(withRows(state, "Prediction")));
  return state.experience.farthest;
}

/** NaN unless the response is a logarithm. */
export function smearingOf(state: FitState): number {
  const logarithm = logarithmOf(state.request.model.response?.expression);
  state.experience.smearing ??= logarithm
    ? smearingFactor(withRows(state, "Prediction"), logarithm)
    : NaN;
  return state.experience.smearing;
}
