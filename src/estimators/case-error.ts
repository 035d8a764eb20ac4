import { constant, type Node, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import type { FitState } from "../fit/state";
import { tCritical } from "../inference/distributions";
import type { Prediction } from "../inference/predict";

/** Remakes a prediction's intervals for new cases whose own errors have the positive SD `spread`. */
export function withCaseError(
  { covariance }: FitState,
  prediction: Prediction,
  spread: Node,
  { ofNewCase, level }: { ofNewCase: boolean; level: number },
): Prediction {
  const count = prediction.fit.length;
  const [fit, meanError] = [arrayNode(prediction.fit), arrayNode(prediction.meanError)];
  const ratio = step("Divide", meanError, spread);
  const root = step("Sqrt", step("Add", constant(1), step("Multiply", ratio, ratio)));
  const forecastError = valuesOf(count, step("Multiply", spread, root));
  const error = ofNewCase ? arrayNode(forecastError) : meanError;
  const margin = step("Multiply", error, constant(tCritical(level, covariance.df)));
  return Object.assign(prediction, {
    forecastError,
    lower: valuesOf(count, step("Subtract", fit, margin)),
    upper: valuesOf(count, step("Add", fit, margin)),
  });
}
