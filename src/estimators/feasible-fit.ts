import type { ColumnData, Columns, Table } from "../data/table";
import { describe } from "../describe";
import { constant, type Node, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { detailsOf, EFFECTS, type EstimatorKind, NORMALITY, TESTS } from "../fit/estimator";
import { anyStateOf, Fit } from "../fit/fit";
import { type Predictor, predict, predictPlainly } from "../fit/predict";
import { FIT_FORM, savedState } from "../fit/restore";
import type { SavedFit } from "../fit/saved";
import { openSaved } from "../fit/saved-checks";
import { having, isCount, isFigure, isText, listOf, orNull } from "../fit/saved-shape";
import { type FitState, withRows } from "../fit/state";
import { designForNewRows, type Prediction, type PredictOptions } from "../inference/predict";
import { onFittedRows } from "../solve/rows";
import { withCaseError } from "./case-error";
import { type Progress, progressShape } from "./iteration";
import { groupsIn } from "./new-rows";
import { COLLINEARITY, INFLUENCE, SERIAL } from "./reweighted";
import type { GroupVariance } from "./variance-models";

export interface FeasibleDetails extends Progress {
  /** The option as text, or null if it was an array or not given. */
  readonly by: string | null;
  readonly groups: GroupVariance[] | null;
  /** A `Fit`, which is saved in its own form. */
  readonly model: Fit | SavedFit | null;
}

/** These are the errors of new rows that do not say what their variance is. */
const LACKING = ["UNKNOWN_COLUMN", "BAD_LEVELS", "NOT_APPLICABLE"];

function modelOf({ model }: FeasibleDetails): Fit | undefined {
  if (model === null || model instanceof Fit) return model ?? undefined;
  return new Fit(openSaved(FIT_FORM, model, (saved: SavedFit) => savedState(saved, false)));
}

function variancesIn(state: FitState, table: Columns): Node {
  const details = detailsOf<FeasibleDetails>(state);
  const { by, groups } = details;
  if (groups !== null) {
    const names = groups.map(({ group }) => group);
    const places = groupsIn(state, table, by, names, "its variance is unknown");
    return arrayNode(places.map((place) => groups[place]?.variance ?? NaN));
  }
  const model = anyStateOf(modelOf(details), "predict");
  const design = designForNewRows(model.request.model, model.learned, table, undefined);
  if (design.names.join("\n") !== model.solution.names.join("\n")) {
    throw new FastolsError(
      "BAD_DATA",
      `These rows do not give the terms of ${describe(model.request.formula)}. Check each column's type.`,
    );
  }
  const settings = { ofNewCase: false, wantsInterval: false, level: 0.95, farthest: Infinity };
  return step("Exp", arrayNode(predictPlainly(model, design, settings).fit));
}

const predictWithVariances: Predictor = (state, design, settings) => {
  const prediction = predictPlainly(state, design, settings);
  if (design === undefined) return prediction;
  const { scope, weights } = design.frame;
  let variances = constant(NaN);
  try {
    variances = variancesIn(state, scope.table);
  } catch (error) {
    if (settings.ofNewCase || !(error instanceof FastolsError && LACKING.includes(error.code)))
      throw error;
  }
  const root = step("Sqrt", weights ? step("Divide", variances, weights) : variances);
  const spread = step("Multiply", root, constant(state.solution.figures.sigma));
  return withCaseError(state, prediction, arrayNode(valuesOf(scope.rowCount, spread)), settings);
};

/**
 * A weighted fit whose weights were estimated. Its tests and intervals take them as known.
 *
 * @example
 * feasibleWls("mpg ~ wt", cars, { by: "am" }).groups; // [{ group, rows, variance }, ...]
 */
export class FeasibleFit extends Fit {
  /** With `by`: each group's variance, in order of first appearance. */
  get groups(): GroupVariance[] | undefined {
    return structuredClone(this.#details.groups) ?? undefined;
  }

  /** With `variance`: the regression whose fitted values are the logarithms of the variances. */
  get varianceModel(): Fit | undefined {
    return modelOf(this.#details);
  }

  get iterations(): number {
    return this.#details.iterations;
  }

  get converged(): boolean {
    return this.#details.converged;
  }

  /** Each row's weight: any that was given, over its estimated variance. NaN if it was dropped. */
  weights(): Float64Array {
    const solved = withRows(anyStateOf(this, "weights"), "weights()");
    return onFittedRows(solved, [solved.design.frame.weights as Node])[0];
  }

  /**
   * A new case has the variance of its group, or of the variance model. Rows that do not give one
   * have NaN for `forecastError`, and asking for their prediction interval is an error.
   */
  override predict(rows?: Table | ColumnData, options: PredictOptions = {}): Prediction {
    return predict(anyStateOf(this, "predict"), rows, options, predictWithVariances);
  }

  get #details(): FeasibleDetails {
    return detailsOf(anyStateOf(this, "feasibleWls"));
  }
}

/** These read the weighted regression as it stands, and refit nothing. */
const WEIGHTED = ["anova", "resetTest", "breuschPagan", "whiteTest", "spreadByGroup"];

export const FEASIBLE: EstimatorKind = {
  kind: "feasible-wls",
  callers: [TESTS, EFFECTS, NORMALITY, COLLINEARITY, INFLUENCE, SERIAL, WEIGHTED],
  wrap: (state) => new FeasibleFit(state),
};

export function isFeasibleDetails(details: unknown): boolean {
  const isShaped = having({
    ...progressShape(),
    by: orNull(isText),
    groups: orNull(listOf(having({ group: isText, rows: isCount, variance: isFigure }))),
  })(details);
  const own = details as FeasibleDetails;
  return isShaped && (own.groups === null) !== (modelOf(own) === undefined);
}
