import type { Cell } from "../data/table";
import { constant, type Node, step } from "../engine/graph";
import { FastolsError } from "../errors";
import { type Fit, type LevelOptions, rowsOf } from "../fit/fit";
import { type Logarithm, logarithmOf } from "../inference/predict";
import { checkKeys, choiceOf, levelOf } from "../options";
import { minus, ONE, over, times, ZERO } from "./calculus";
import { type Effect, type Measure, Scenario } from "./effects";
import { unitNear } from "./sample";

/** The options of `elasticities`. */
export interface ElasticityOptions extends LevelOptions {
  /**
   * Values at which to hold some variables, or `"means"` for every continuous one at its mean.
   * The others are averaged over the fitted rows.
   */
  readonly at?: Readonly<Record<string, Cell>> | "means" | undefined;
}

/** The options of `marginalEffects`. */
export interface MarginalOptions extends ElasticityOptions {
  /** For a logged response: effects on its original scale (the default), or on the logarithm. */
  readonly scale?: "original" | "log" | undefined;
}

/** The proportional change in an antilog, for a slope or a jump in its logarithm. */
function growth({ factor }: Logarithm, change: Node, variable: Node | undefined): Node {
  const natural = times(constant(factor), change);
  return variable ? natural : step("Expm1", natural);
}

/**
 * How much the response changes for one more of each variable, through every term that holds it,
 * averaged over the fitted rows with their weights. A factor or a 0/1 indicator gives the change
 * from its baseline. A logged response is undone, as its median. Errors are by the delta method.
 *
 * Reference: Wooldridge, Introductory Econometrics, section 6.2 (average partial effects).
 *
 * @example
 * const fit = ols("wage ~ age + I(age^2) + region", data);
 * console.table(marginalEffects(fit, { at: { age: 40 } })); // age's slope at 40, and each region
 */
export function marginalEffects(fit: Fit, options: MarginalOptions = {}): Effect[] {
  const state = rowsOf(fit, "marginalEffects");
  checkKeys(options, ["at", "level", "scale"]);
  const level = levelOf(options.level);
  const isOriginal = choiceOf("scale", options.scale, ["original", "log"]) === "original";
  const logarithm = logarithmOf(state.request.model.response?.expression);
  if (!isOriginal && !logarithm) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      'The option scale: "log" needs a logged response, such as log(y).',
    );
  }
  const measure: Measure =
    logarithm && isOriginal
      ? {
          ofPredictor: (predictor) => step("Exp", times(constant(logarithm.factor), predictor)),
          ofChange: (change, variable) => growth(logarithm, change, variable),
        }
      : { ofPredictor: () => ONE, ofChange: (change) => change };
  return new Scenario(state, options.at).effects(measure, level);
}

/**
 * The percentage change in the response for 1% more of each variable, averaged as `marginalEffects`
 * averages. A factor or a 0/1 indicator gives the proportional change from its baseline, so that
 * 0.25 means 25% more.
 *
 * Reference: Wooldridge, Introductory Econometrics, sections 2.4 and 6.2.
 *
 * @example
 * elasticities(ols("log(cost) ~ log(output)", data))[0].estimate; // the slope itself
 * elasticities(ols("cost ~ output", data), { at: "means" });
 */
export function elasticities(fit: Fit, options: ElasticityOptions = {}): Effect[] {
  const state = rowsOf(fit, "elasticities");
  checkKeys(options, ["at", "level"]);
  const level = levelOf(options.level);
  const logarithm = logarithmOf(state.request.model.response?.expression);
  const scenario = new Scenario(state, options.at);
  // The slope of 1 / η would overflow for a tiny response, so it is taken in units of its own size.
  const { responseMean, responseSd } = state.solution.figures;
  const unit = constant(unitNear(Math.hypot(responseMean, responseSd)));
  const ofChange: Measure["ofChange"] = (change, variable) =>
    times(logarithm ? growth(logarithm, change, variable) : over(change, unit), variable ?? ONE);
  const ofPredictor = (predictor: Node) => {
    if (logarithm?.shift === 0) return ONE;
    if (!scenario.keepsSign(predictor)) {
      throw new FastolsError(
        "NOT_APPLICABLE",
        'The predictions change sign among the rows, and an elasticity is unbounded near zero. Use at: "means" or values of your own, or log the response.',
      );
    }
    if (!logarithm) return over(unit, predictor);
    // With log1p, y is exp(η) - 1, which is this share of exp(η).
    return over(ONE, minus(ZERO, step("Expm1", minus(ZERO, predictor))));
  };
  return scenario.effects({ ofPredictor, ofChange }, level);
}
