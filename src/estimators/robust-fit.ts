import type { ColumnData, Table } from "../data/table";
import {
  detailsOf,
  EFFECTS,
  type Estimator,
  type EstimatorKind,
  NORMALITY,
  noMeaning,
  TESTS,
} from "../fit/estimator";
import { anyStateOf, Fit } from "../fit/fit";
import { having, isFigure, isText } from "../fit/saved-shape";
import { withRows } from "../fit/state";
import type { Prediction, PredictOptions } from "../inference/predict";
import { type Progress, progressShape } from "./iteration";
import { COLLINEARITY } from "./reweighted";

export interface RobustDetails extends Progress {
  readonly psi: "huber" | "bisquare";
  readonly tuning: number;
}

/** The weights are beside the details, since nothing that belongs to a row is saved. */
export interface RobustEstimator extends Estimator {
  readonly weights: Float64Array;
}

/**
 * An M-estimate. Its `sigma` is the median absolute residual over 0.6745.
 *
 * @example
 * robustRegression("mpg ~ wt", cars).weights(); // below 1 in the rows that it doubts
 */
export class RobustFit extends Fit {
  get psi(): "huber" | "bisquare" {
    return this.#details.psi;
  }

  get tuning(): number {
    return this.#details.tuning;
  }

  get iterations(): number {
    return this.#details.iterations;
  }

  get converged(): boolean {
    return this.#details.converged;
  }

  /** How much each row counts, from 0 to 1, apart from any weight given; NaN if it was dropped. */
  weights(): Float64Array {
    const { estimator } = withRows(anyStateOf(this, "weights"), "weights()");
    return (estimator as RobustEstimator).weights.slice();
  }

  /** The errors have no assumed distribution, so a new case has no interval or `forecastError`. */
  override predict(rows?: Table | ColumnData, options: PredictOptions = {}): Prediction {
    if (options?.interval === "prediction") {
      throw noMeaning(
        "A prediction interval",
        anyStateOf(this, "predict").estimator as Estimator,
        "It says nothing of how far the outliers lie. Use quantileRegression for such bounds.",
      );
    }
    const prediction = super.predict(rows, options);
    prediction.forecastError.fill(NaN);
    return prediction;
  }

  get #details(): RobustDetails {
    return detailsOf(anyStateOf(this, "robustRegression"));
  }
}

export const ROBUST: EstimatorKind = {
  kind: "robust",
  callers: [TESTS, EFFECTS, NORMALITY, COLLINEARITY],
  wrap: (state) => new RobustFit(state),
};

export function isRobustDetails(details: unknown): boolean {
  return having({ ...progressShape(), psi: isText, tuning: isFigure })(details);
}
