import type { ColumnData, Table } from "../data/table";
import { describeRow } from "../describe";
import { constant, type Node, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { detailsOf, EFFECTS, type EstimatorKind, NORMALITY, TESTS } from "../fit/estimator";
import { anyStateOf, Fit } from "../fit/fit";
import { type Predictor, predict, predictPlainly } from "../fit/predict";
import { having, isFigure, isText, listOf, orNull } from "../fit/saved-shape";
import type { FitState } from "../fit/state";
import type { Design } from "../formula/design";
import { widened } from "../formula/widen";
import type { Prediction, PredictOptions } from "../inference/predict";
import { checkKeys } from "../options";
import { withCaseError } from "./case-error";
import { type Progress, progressShape } from "./iteration";
import { groupsIn } from "./new-rows";
import { memoryOf, stretched } from "./quasi-difference";
import { COLLINEARITY, INFLUENCE, SERIAL } from "./reweighted";
import { periodsIn, placesIn, timesIn } from "./timeline";

/** Where a series ended. */
export interface SeriesEnd {
  readonly group: string;
  readonly time: number;
  readonly residual: number;
  /** The design's columns there, but the intercept. */
  readonly predictors: number[];
}

export interface PraisDetails extends Progress {
  readonly rho: number;
  readonly durbinWatson: { before: number; after: number };
  /** The options as text, or null if they were arrays or not given. */
  readonly time: string | null;
  readonly by: string | null;
  readonly period: number;
  readonly ends: SeriesEnd[];
}

/** The options of `forecast`, on a fit from `praisWinsten`. */
export type ForecastOptions = Omit<PredictOptions, "weights">;

export function hasLags({ frame }: Design): boolean {
  return frame.required.some((node) => frame.scope.inputsOf(node).some(({ lag }) => lag !== 0));
}

/** For each new row, its series and how many periods after that one's end it is; or else NaN. */
function horizonsOf(state: FitState, design: Design, line: Float64Array) {
  const { time, by, period, ends } = detailsOf<PraisDetails>(state);
  const { table } = design.frame.scope;
  const names = ends.map(({ group }) => group);
  const series =
    by === null && ends.length === 1
      ? new Float64Array(line.length)
      : groupsIn(state, table, by, names, "it has no last residual. Use predict");
  if (time === null) {
    if (!hasLags(design)) return { series, horizons: placesIn(series) };
    throw new FastolsError(
      "NOT_APPLICABLE",
      "With lags in the formula, forecast() needs a time column to tell the earlier rows from those ahead. Fit with time.",
    );
  }
  const horizons = timesIn(table, "time", time, state.learned).map((value, row) => {
    const span = value - ends[series[row]]?.time;
    const count = periodsIn(span, period);
    if (Number.isNaN(span + line[row])) return NaN;
    if (count >= 1) return count;
    throw new FastolsError(
      "BAD_DATA",
      `A forecast is for a whole number of periods after the last time fitted, ${ends[series[row]].time}, but ${time} is ${value} in ${describeRow(row)}. Use predict for other rows.`,
    );
  });
  return { series, horizons };
}

/** With r = ρ^h, the forecast is x'b + r e, and b enters it through x - r x at the end. */
const forecastAhead: Predictor = (state, rows, settings) => {
  const design = rows as Design;
  const { rho, ends } = detailsOf<PraisDetails>(state);
  const line = predictPlainly(state, design, settings);
  const { series, horizons } = horizonsOf(state, design, line.fit);
  const count = horizons.length;
  const atEnd = (value: (end: SeriesEnd) => number) =>
    arrayNode(series.map((g) => (Number.isNaN(g) ? NaN : value(ends[g]))));
  const memory = arrayNode(horizons.map((h) => memoryOf(rho, h)));
  const rest = step("Subtract", constant(1), memory);
  const multiple = step("Divide", memory, rest);
  const last = design.predictors.map((_, j) => atEnd(({ predictors }) => predictors[j]));
  const predictors = design.predictors.map((x, j) => stretched(x, last[j], multiple));
  const frame = widened(design.frame, [...last, multiple]);
  const { meanError } = predictPlainly(state, { ...design, frame, predictors }, settings);
  const carried = step(
    "Multiply",
    memory,
    atEnd(({ residual }) => residual),
  );
  line.fit = valuesOf(count, step("Add", arrayNode(line.fit), carried));
  line.meanError = valuesOf(count, step("Multiply", arrayNode(meanError), rest));
  const unknown = step("Sqrt", step("Multiply", rest, step("Add", constant(1), memory)));
  return withCaseError(state, line, step("Multiply", unknown, errorSpread(state)), settings);
};

/** The SD of an error whose past is unknown. */
function errorSpread(state: FitState): Node {
  const { rho } = detailsOf<PraisDetails>(state);
  return constant(state.solution.figures.sigma / Math.sqrt((1 - rho) * (1 + rho)));
}

const predictLine: Predictor = (state, design, settings) =>
  withCaseError(state, predictPlainly(state, design, settings), errorSpread(state), settings);

function checkOptions(options: PredictOptions): void {
  checkKeys(options, ["interval", "level", "original", "weights"]);
  if (options.weights === undefined) return;
  throw new FastolsError(
    "NOT_APPLICABLE",
    "AR(1) errors have one variance, so cases have no weights.",
  );
}

/**
 * A fit with AR(1) errors. Its `sigma` is the SD of the part of each error that is new.
 *
 * @example
 * praisWinsten("log(gas) ~ log(price)", years, { time: "year" }).rho; // between -1 and 1
 */
export class PraisWinstenFit extends Fit {
  /** The correlation of errors that are one period apart. */
  get rho(): number {
    return this.#details.rho;
  }

  /** The statistic of the plain fit's residuals, and of the transformed ones. */
  get durbinWatson(): { before: number; after: number } {
    return { ...this.#details.durbinWatson };
  }

  get iterations(): number {
    return this.#details.iterations;
  }

  get converged(): boolean {
    return this.#details.converged;
  }

  /** The regression line alone, with the intervals of a case whose neighbours are unknown. */
  override predict(rows?: Table | ColumnData, options: ForecastOptions = {}): Prediction {
    checkOptions(options);
    return predict(anyStateOf(this, "predict"), rows, options, predictLine);
  }

  /**
   * Predictions for the periods after the last one fitted. That h periods ahead adds rho^h times
   * the last residual. The interval is for the value itself unless `interval` is `"confidence"`.
   *
   * @example
   * fit.forecast([{ year: 2005, price: 130 }, { year: 2006, price: 135 }]).upper;
   */
  forecast(rows: Table | ColumnData, options: ForecastOptions = {}): Prediction {
    checkOptions(options);
    if (rows === undefined)
      throw new FastolsError("BAD_DATA", "forecast() needs the rows of the periods ahead.");
    if (options.original === "mean") {
      throw new FastolsError(
        "NOT_APPLICABLE",
        'Smearing assumes that nothing is known of the error, which is not so in a forecast. Use original: "median".',
      );
    }
    const settings = { ...options, interval: options.interval ?? "prediction" };
    return predict(anyStateOf(this, "forecast"), rows, settings, forecastAhead);
  }

  get #details(): PraisDetails {
    return detailsOf(anyStateOf(this, "praisWinsten"));
  }
}

export const PRAIS: EstimatorKind = {
  kind: "prais-winsten",
  callers: [TESTS, EFFECTS, NORMALITY, COLLINEARITY, INFLUENCE, SERIAL, ["anova"]],
  wrap: (state) => new PraisWinstenFit(state),
};

export function isPraisDetails(details: unknown, { termOf }: FitState): boolean {
  const predictors = (list: unknown) =>
    listOf(isFigure)(list) && (list as number[]).length === termOf.length;
  return having({
    ...progressShape(),
    rho: (rho) => isFigure(rho) && Math.abs(rho as number) < 1,
    durbinWatson: having({ before: isFigure, after: isFigure }),
    time: orNull(isText),
    by: orNull(isText),
    period: isFigure,
    ends: listOf(having({ group: isText, time: isFigure, residual: isFigure, predictors })),
  })(details);
}
