import type { ColumnData, Table } from "../data/table";
import {
  detailsOf,
  EFFECTS,
  type Estimator,
  type EstimatorKind,
  noMeaning,
  TESTS,
} from "../fit/estimator";
import { anyStateOf, Fit } from "../fit/fit";
import { having, isFigure } from "../fit/saved-shape";
import type { Prediction, PredictOptions } from "../inference/predict";

export interface QuantileDetails {
  readonly tau: number;
  readonly objective: number;
  readonly pseudoRSquared: number;
  readonly bandwidth: number;
  readonly unique: boolean;
  readonly converged: boolean;
}

/**
 * A fit of one conditional quantile. The measures that rest on squares, such as `sigma`, are NaN.
 *
 * @example
 * quantileRegression("foodexp ~ income", engel, { tau: 0.9 }).coefficients; // [67.351, 0.6863]
 */
export class QuantileFit extends Fit {
  get tau(): number {
    return this.#details.tau;
  }

  /** What was minimised: Σ weight × residual × (tau, or tau - 1 if the residual is negative). */
  get objective(): number {
    return this.#details.objective;
  }

  /** Koenker and Machado's R¹: the share of the objective that the predictors remove. */
  get pseudoRSquared(): number {
    return this.#details.pseudoRSquared;
  }

  /** The standard errors come from the fits at tau plus and minus this. */
  get bandwidth(): number {
    return this.#details.bandwidth;
  }

  /** False if other coefficients reach the same objective, as for the median of two numbers. */
  get unique(): boolean {
    return this.#details.unique;
  }

  /** False, with a warning, if this fit or one behind its standard errors stopped short. */
  get converged(): boolean {
    return this.#details.converged;
  }

  /**
   * The predicted quantile, with its confidence interval. `forecastError` is NaN.
   *
   * @example
   * fit.predict([{ income: 1000 }], { level: 0.9 });
   */
  override predict(rows?: Table | ColumnData, options: PredictOptions = {}): Prediction {
    const estimator = anyStateOf(this, "predict").estimator as Estimator;
    if (options?.interval === "prediction")
      throw noMeaning(
        "A prediction interval",
        estimator,
        "For 90% of new cases, predict from the fits at tau 0.05 and 0.95.",
      );
    if (options?.original === "mean")
      throw noMeaning(
        "A mean on the original scale",
        estimator,
        'Use original: "median", which undoes the logarithm of any quantile.',
      );
    const prediction = super.predict(rows, options);
    prediction.forecastError.fill(NaN);
    return prediction;
  }

  get #details(): QuantileDetails {
    return detailsOf(anyStateOf(this, "quantileRegression"));
  }
}

export const QUANTILE: EstimatorKind = {
  kind: "quantile",
  callers: [TESTS, EFFECTS],
  whyNoError:
    "the fits at the quantiles on either side coincide on the rows that it rests on, as happens with ties or few rows",
  wrap: (state) => new QuantileFit(state),
};

export function isQuantileDetails(details: unknown): boolean {
  const isFlag = (value: unknown) => typeof value === "boolean";
  return having({
    tau: isFigure,
    objective: isFigure,
    pseudoRSquared: isFigure,
    bandwidth: isFigure,
    unique: isFlag,
    converged: isFlag,
  })(details);
}
