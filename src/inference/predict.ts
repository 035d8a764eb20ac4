import type { Columns } from "../data/table";
import { forecastRows } from "../engine/forecast";
import { constant, type Node, step } from "../engine/graph";
import { evaluateFit, type FittedRows } from "../engine/per-row";
import type { Op } from "../engine/core";
import type { Schedule } from "../engine/schedule";
import { arrayNode, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { buildDesign, type Design } from "../formula/design";
import { type ColumnOption, optionSide } from "../formula/extra";
import { type Learned, Scope } from "../formula/scope";
import type { Expression, Model } from "../formula/syntax";
import { fittedRows, onFittedRows, type Solved } from "../solve/rows";
import type { Estimates } from "./covariance";
import { tCritical } from "./distributions";

/** The options of `fit.predict`. */
export interface PredictOptions {
  /** For the mean (the default), or for one new case. */
  readonly interval?: "confidence" | "prediction" | undefined;
  /** 0.95 unless set. */
  readonly level?: number | undefined;
  /** For a logged response: undo the logarithm, giving the median or, by smearing, the mean. */
  readonly original?: "median" | "mean" | undefined;
  /** The new cases' weights, on the scale of the fit's. Each is 1 unless set. */
  readonly weights?: ColumnOption | undefined;
}

/** A value for each row, with NaN where a row lacks a value or cannot be estimated. */
export interface Prediction {
  fit: Float64Array;
  /** The standard error of the predicted mean. */
  meanError: Float64Array;
  /** That of a new case's distance from it. */
  forecastError: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  /** Whether the row has more leverage than any fitted row had. */
  readonly extrapolated: boolean[];
  /** Whether the row breaks a dependency among the fitted columns, so that the fit cannot say. */
  readonly inestimable: boolean[];
}

/** Up to this many rows the flags are plain fields, which print as they are. */
const FEW_ROWS = 1000;

/** So that rounding never flags a fitted row. */
const REACH_TOLERANCE = 1 + 1e-9;

/** Binds a fitted model to new rows, with the levels and constants that it learned. */
export function designForNewRows(
  model: Model,
  learned: Learned,
  rows: Columns,
  weights: unknown,
): Design {
  const bound = weights === undefined ? undefined : optionSide("weights", weights, rows);
  return buildDesign(model, new Scope(bound?.table ?? rows, learned), { weights: bound?.side });
}

/** `farthest` is the greatest reach among the fitted rows. */
export function predictRows(
  { solution, covariance }: Estimates,
  rows: FittedRows | Schedule,
  settings: { hasOffset: boolean; ofNewCase: boolean; level: number; farthest: number },
): Prediction {
  const { meat, blind, df } = covariance;
  const critical = tCritical(settings.level, df);
  const { flags, ...columns } = forecastRows(rows, {
    ...settings,
    factorisation: solution.factorisation,
    meat,
    blind,
    critical,
    edge: settings.farthest * REACH_TOLERANCE,
  });
  // A million booleans cost a third of a fit, so each list is made when it is first read.
  const lists: boolean[][] = [];
  const flagged = (least: number) => {
    if (lists[least] === undefined) {
      lists[least] = new Array<boolean>(flags.length);
      for (let i = 0; i < flags.length; i++) lists[least][i] = flags[i] >= least;
    }
    return lists[least];
  };
  if (flags.length <= FEW_ROWS)
    return { ...columns, extrapolated: flagged(1), inestimable: flagged(2) };
  return {
    ...columns,
    get extrapolated() {
      return flagged(1);
    },
    get inestimable() {
      return flagged(2);
    },
  };
}

/** How a logged response is undone: exp(value × factor), less `shift`. */
export interface Logarithm {
  readonly factor: number;
  readonly shift: 0 | 1;
}

const LOGARITHMS = new Map<string, Logarithm>([
  ["log", { factor: 1, shift: 0 }],
  ["log2", { factor: Math.LN2, shift: 0 }],
  ["log10", { factor: Math.LN10, shift: 0 }],
  ["log1p", { factor: 1, shift: 1 }],
]);

/** The logarithm that a response is, if it is one. */
export function logarithmOf(response: Expression | undefined): Logarithm | undefined {
  if (response?.kind === "group") return logarithmOf(response.inner);
  if (response?.kind !== "call") return undefined;
  if (response.name === "I") return logarithmOf(response.args[0].value);
  if (response.args.length === 1) return LOGARITHMS.get(response.name);
  const base = (
    response.args.find(({ name }) => name === "base") ?? response.args.findLast(({ name }) => !name)
  )?.value;
  return response.name === "log" && base?.kind === "number"
    ? { factor: Math.log(base.value), shift: 0 }
    : undefined;
}

function by(op: Op, node: Node, value: number): Node {
  return step(op, node, constant(value));
}

/** Duan's (1983) estimate of the mean of the antilog of the error: that of the residuals. */
export function smearingFactor(solved: Solved, { factor }: Logarithm): number {
  const { rowCount, weights } = solved.design.frame;
  const antilog = step(
    "Exp",
    by("Multiply", arrayNode(evaluateFit(fittedRows(solved), "residuals")), factor),
  );
  const weight = arrayNode(onFittedRows(solved, [weights ?? constant(1)])[0]);
  const weighted = totals(rowCount, step("Multiply", antilog, weight));
  return weighted.count < solved.solution.tally.rows
    ? Infinity
    : weighted.sum / totals(rowCount, weight).sum;
}

/**
 * Undoes a logarithm, with `smearing` 1 for the median. An interval for a new case is one for the
 * value itself, so it is never smeared. The errors are first-order approximations.
 */
export function onOriginalScale(
  prediction: Prediction,
  { factor, shift }: Logarithm,
  smearing: number,
  ofNewCase: boolean,
): Prediction {
  if (Number.isNaN(smearing)) {
    throw new FastolsError(
      "NO_DATA",
      'A mean on the original scale needs the residuals, which a streamed fit never had. Use original: "median".',
    );
  }
  if (!Number.isFinite(smearing)) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      'The residuals are too large for a mean on the original scale. Use original: "median".',
    );
  }
  const count = prediction.fit.length;
  const antilog = (op: Op, values: Float64Array, multiple: number) =>
    step(op, by("Add", by("Multiply", arrayNode(values), factor), Math.log(multiple)));
  const undo = (values: Float64Array, multiple: number) =>
    valuesOf(count, antilog(shift ? "Expm1" : "Exp", values, multiple));
  const slope = antilog("Exp", prediction.fit, smearing * Math.abs(factor));
  const [lower, upper] = [prediction.lower, prediction.upper].map((bound) =>
    undo(bound, ofNewCase ? 1 : smearing),
  );
  return {
    ...prediction,
    fit: undo(prediction.fit, smearing),
    meanError: valuesOf(count, step("Multiply", slope, arrayNode(prediction.meanError))),
    forecastError: valuesOf(count, step("Multiply", slope, arrayNode(prediction.forecastError))),
    lower: factor > 0 ? lower : upper,
    upper: factor > 0 ? upper : lower,
  };
}
