import { isColumn } from "../data/cells";
import { predictorsOf } from "../data/matrix";
import { columnsOf, firstPresent } from "../data/table";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import {
  designForNewRows,
  logarithmOf,
  onOriginalScale,
  type Prediction,
  type PredictOptions,
  predictRows,
} from "../inference/predict";
import { checkKeys, choiceOf, levelOf } from "../options";
import { fittedRows } from "../solve/rows";
import { planRows } from "../solve/solution";
import { type FitState, farthestOf, type StateWithRows, smearingOf, withRows } from "./state";

/** Values are matched by position, so one too many, such as a 1 for the intercept, shifts them all. */
function checkWidth({ frame }: Design, names: readonly string[]): void {
  const inputs = frame.required.flatMap((node) => frame.scope.inputsOf(node));
  const last = names.at(-1);
  if (last === undefined || inputs.some(({ column }) => column.name === last)) return;
  throw new FastolsError(
    "BAD_DATA",
    `These rows have ${names.length} values each, but the fit has no use for ${last}. Give the values that x had, with no 1 for the intercept.`,
  );
}

/** `design` is that of the new rows, if there are any. */
export type Predictor = (
  state: FitState,
  design: Design | undefined,
  settings: { ofNewCase: boolean; wantsInterval: boolean; level: number; farthest: number },
) => Prediction;

export const predictPlainly: Predictor = (state, design, settings) => {
  const fitted = state as StateWithRows;
  const { offset } = design ?? fitted.design;
  const extra = offset && [offset];
  const rows = design ? planRows(design, extra) : fittedRows(fitted, extra);
  return predictRows(state, rows, { ...settings, hasOffset: offset !== undefined });
};

function bindRows(state: FitState, rows: unknown, weights: unknown): Design | undefined {
  if (rows === undefined) {
    withRows(state, "predict() with no rows");
    if (weights === undefined) return undefined;
    throw new FastolsError(
      "BAD_OPTION",
      "The fitted rows have their own weights. Pass rows to give others.",
    );
  }
  // An empty array is a table that has whatever columns are wanted, and not one empty column.
  const table = Array.isArray(rows) && rows.length === 0 ? columnsOf(rows) : predictorsOf(rows);
  const design = designForNewRows(state.request.model, state.learned, table, weights);
  if (Array.isArray(rows) && isColumn(firstPresent(rows))) checkWidth(design, table.names());
  const names = design.names.slice(Number(design.model.intercept && !state.solution.intercept));
  if (names.join("\n") !== state.solution.names.join("\n")) {
    throw new FastolsError(
      "BAD_DATA",
      "These rows do not give the terms that were fitted. Check that each column has the type that it had then.",
    );
  }
  return design;
}

export function predict(
  state: FitState,
  newRows: unknown,
  options: PredictOptions,
  predictor = predictPlainly,
): Prediction {
  checkKeys(options, ["interval", "level", "original", "weights"]);
  const ofNewCase =
    choiceOf("interval", options.interval, ["confidence", "prediction"]) === "prediction";
  const level = levelOf(options.level);
  const original =
    options.original === undefined
      ? undefined
      : choiceOf("original", options.original, ["median", "mean"]);
  const { response } = state.request.model;
  const logarithm = logarithmOf(response?.expression);
  if (original && !logarithm) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `The option original undoes a logarithm, but the response is ${response?.label}. Write it as log(...) in the formula.`,
    );
  }
  const prediction = predictor(state, bindRows(state, newRows, options.weights), {
    wantsInterval: options.interval !== undefined,
    ofNewCase,
    level,
    farthest: farthestOf(state),
  });
  if (!original || !logarithm) return prediction;
  return onOriginalScale(
    prediction,
    logarithm,
    original === "mean" ? smearingOf(state) : 1,
    ofNewCase,
  );
}
