import type { ColumnData, Table } from "../data/table";
import type { FastolsError } from "../errors";
import {
  detailsOf,
  EFFECTS,
  type Estimator,
  type EstimatorKind,
  noMeaning,
} from "../fit/estimator";
import { anyStateOf, Fit } from "../fit/fit";
import { having, isFigure, listOf } from "../fit/saved-shape";
import type { Prediction, PredictOptions } from "../inference/predict";

/** The ridge fit at one penalty of its path. */
export interface RidgeStep {
  lambda: number;
  effectiveDf: number;
  gcv: number;
  /** In the order of the fit's terms. */
  coefficients: Float64Array;
}

export interface RidgeDetails extends Omit<RidgeStep, "coefficients"> {
  readonly path: readonly (Omit<RidgeStep, "coefficients"> & { coefficients: ArrayLike<number> })[];
}

/**
 * A ridge fit. It is biased by design, so its standard errors, tests and intervals are all NaN.
 *
 * @example
 * ridge("mpg ~ hp + wt", cars, { lambda: [0.1, 1, 10] }).path; // the fit at each penalty
 */
export class RidgeFit extends Fit {
  /** The penalty on the sum of the squared standardised slopes. */
  get lambda(): number {
    return this.#details.lambda;
  }

  /** How many free coefficients the fit is worth, the intercept among them. */
  get effectiveDf(): number {
    return this.#details.effectiveDf;
  }

  /** n RSS / (n - effectiveDf)², an estimate of the mean squared error in new rows. */
  get gcv(): number {
    return this.#details.gcv;
  }

  /** The fit at each of a list of penalties, or else at 50 from next to none to next to total. */
  get path(): RidgeStep[] {
    return this.#details.path.map((step) => ({
      ...step,
      coefficients: Float64Array.from(step.coefficients),
    }));
  }

  override covariance(): never {
    throw this.#biased("covariance()");
  }

  /** Only `fit` and the flags have values. */
  override predict(rows?: Table | ColumnData, options: PredictOptions = {}): Prediction {
    if (options?.interval !== undefined || options?.level !== undefined)
      throw this.#biased("An interval");
    return super.predict(rows, options);
  }

  #biased(task: string): FastolsError {
    const { estimator } = anyStateOf(this, "ridge");
    return noMeaning(
      task,
      estimator as Estimator,
      "Its estimates are biased by an unknown amount.",
    );
  }

  get #details(): RidgeDetails {
    return detailsOf(anyStateOf(this, "ridge"));
  }
}

export const RIDGE: EstimatorKind = {
  kind: "ridge",
  callers: [EFFECTS, ["linearCombination"]],
  wrap: (state) => new RidgeFit(state),
};

export function isRidgeDetails(details: unknown): boolean {
  const step = { lambda: isFigure, effectiveDf: isFigure, gcv: isFigure };
  const path = listOf(having({ ...step, coefficients: listOf(isFigure) }));
  return having({ ...step, path })(details);
}
