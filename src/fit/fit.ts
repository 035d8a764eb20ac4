import type { ColumnData, Table } from "../data/table";
import { describe, otherCopyAdvice } from "../describe";
import { evaluateFit } from "../engine/per-row";
import { FastolsError } from "../errors";
import { covarianceOf, standardErrorsOf, whitenedCoefficients } from "../inference/covariance";
import { tTwoSided } from "../inference/distributions";
import { overallF, type TestResult } from "../inference/linear";
import type { Prediction, PredictOptions } from "../inference/predict";
import type { Vcov } from "../inference/robust";
import { checkKeys, levelOf } from "../options";
import type { TermEstimate } from "../report/record";
import type { Format } from "../report/render";
import { briefText, summaryText } from "../report/summary";
import { fittedRows } from "../solve/rows";
import { aliasedColumns } from "../solve/warnings";
import { type Fitness, fitnessOf, stateFor } from "./estimator";
import { predict } from "./predict";
import {
  allWarnings,
  coefficientsOf,
  methodOf,
  precisionOf,
  reportOf,
  withInterval,
} from "./report";
import { type SavedFit, save } from "./saved";
import { covarianceFor, type FitState, type StateWithRows, withRows } from "./state";
import { termIndex } from "./term-index";

/** The options of a call that gives intervals. */
export interface LevelOptions {
  /** The confidence level of the intervals; 0.95 unless set. */
  readonly level?: number | undefined;
}

/** The options of `fit.summary`. */
export interface SummaryOptions extends LevelOptions {
  /** `"text"` unless set. */
  readonly format?: Format | undefined;
}

export function levelIn(options: LevelOptions): number {
  checkKeys(options, ["level"]);
  return levelOf(options.level);
}

/**
 * A fitted linear model. Whatever needs more than the solution is computed when asked for.
 *
 * @example
 * const fit = ols("y ~ x", { x: [1, 2, 3, 4], y: [3, 5, 6, 10] });
 * fit.term("x").estimate; // 2.2
 * fit.predict([{ x: 5 }]).fit; // [11.5]
 */
export class Fit {
  /** The names of the design's columns, as R gives them. */
  readonly terms: string[];
  /** In the order of `terms`, as are the next three. NaN for an aliased term. */
  readonly coefficients: Float64Array;
  readonly standardErrors: Float64Array;
  /** How many rows were fitted. */
  readonly nObs: number;
  /** How many coefficients were estimated. */
  readonly rank: number;
  readonly dfResidual: number;
  /** The residual standard error, s. */
  readonly sigma: number;

  readonly #state: FitState;
  #goodness: Fitness | undefined;
  #tValues: Float64Array | undefined;
  #pValues: Float64Array | undefined;

  /** @internal */
  constructor(state: FitState) {
    const { figures, tally, names } = state.solution;
    this.#state = state;
    this.terms = names.slice();
    this.coefficients = coefficientsOf(state.solution);
    this.standardErrors = standardErrorsOf(state);
    this.nObs = tally.rows;
    this.rank = figures.rank;
    this.dfResidual = state.estimator ? this.#fitness.dfResidual : tally.rows - figures.rank;
    this.sigma = state.estimator ? this.#fitness.sigma : figures.sigma;
  }

  /** @internal */
  static stateOf(fit: unknown): FitState | undefined {
    return typeof fit === "object" && fit !== null && #state in fit ? fit.#state : undefined;
  }

  /** It also tells reactive stores, such as Vue's, not to wrap a fit in a proxy. */
  get [Symbol.toStringTag](): string {
    return "Fit";
  }

  get formula(): string {
    return this.#state.request.formula;
  }

  /** In words: "least squares" for a plain fit from `ols`. */
  get estimator(): string {
    return this.#state.estimator?.title ?? "least squares";
  }

  /** The covariance in use, in words, such as "HC3". */
  get vcov(): string {
    return this.#state.covariance.name;
  }

  /** The degrees of freedom of t: `dfResidual`, or with clusters their number less one. */
  get dfTest(): number {
    return this.#state.covariance.df;
  }

  get tValues(): Float64Array {
    this.#tValues ??= this.coefficients.map((estimate, j) => estimate / this.standardErrors[j]);
    return this.#tValues;
  }

  /** Two-sided. */
  get pValues(): Float64Array {
    this.#pValues ??= this.tValues.map((t) => tTwoSided(t, this.dfTest));
    return this.#pValues;
  }

  /** The terms that are combinations of earlier ones. `warnings` says of which. */
  get aliased(): string[] {
    const { solution } = this.#state;
    return aliasedColumns(solution).map((j) => solution.names[j - solution.first]);
  }

  get warnings(): string[] {
    return allWarnings(this.#state, this.standardErrors);
  }

  /** How many rows were left out, by reason. */
  get dropped(): { missing: number; subset: number; zeroWeight: number } {
    const { missing, outsideSubset, zeroWeight } = this.#state.solution.tally;
    return { missing, subset: outsideSubset, zeroWeight };
  }

  /** The factorisation that ran. */
  get method(): "cholesky" | "qr" {
    return methodOf(this.#state.solution);
  }

  /** Doubles alone, doubles refined from double-double residuals, or double-double throughout. */
  get precision(): "plain" | "refined" | "extended" {
    return precisionOf(this.#state.solution);
  }

  /** Uncentred if the model has no intercept, and NaN for a constant response. */
  get rSquared(): number {
    return this.#fitness.rSquared;
  }

  get adjustedRSquared(): number {
    return this.#fitness.adjustedRSquared;
  }

  get logLikelihood(): number {
    return this.#fitness.logLikelihood;
  }

  get aic(): number {
    return this.#fitness.aic;
  }

  get bic(): number {
    return this.#fitness.bic;
  }

  /** The test that every coefficient but the intercept is zero, under the fit's covariance. */
  get fTest(): TestResult {
    return overallF(this.#state);
  }

  /** One term's estimate, error, t, p and interval. */
  term(name: string, options: LevelOptions = {}): TermEstimate {
    return this.#estimate(termIndex(this.#state.solution.names, name), levelIn(options));
  }

  /** What `term` gives, for every term. */
  tidy(options: LevelOptions = {}): TermEstimate[] {
    const level = levelIn(options);
    return this.#state.solution.names.map((_, j) => this.#estimate(j, level));
  }

  /** The covariance matrix of the coefficients, as rows in the order of `terms`. */
  covariance(): Float64Array[] {
    return covarianceOf(this.#state, whitenedCoefficients(this.#state.solution));
  }

  /** The same estimates under another covariance. It reads the rows once and does not refit. */
  withVcov(vcov: Vcov): this {
    const state = { ...this.#state, covariance: covarianceFor(this.#state, vcov) };
    return (state.estimator?.wrap(state) ?? new Fit(state)) as this;
  }

  /** Observed less fitted, unweighted, for each row of the data; NaN in rows that were dropped. */
  residuals(): Float64Array {
    return evaluateFit(fittedRows(withRows(this.#state, "residuals()")), "residuals");
  }

  /** For each row of the data, offsets included; NaN in rows that were dropped. */
  fitted(): Float64Array {
    const solved = withRows(this.#state, "fitted()");
    const { offset } = solved.design;
    return evaluateFit(fittedRows(solved, offset && [offset]), "fitted", offset !== undefined);
  }

  /**
   * Predictions with their errors and intervals, for new rows or else for the fitted ones.
   *
   * @example
   * fit.predict([{ height: 79, width: 167 }], { interval: "prediction", level: 0.9 });
   */
  predict(rows?: Table | ColumnData, options: PredictOptions = {}): Prediction {
    return predict(this.#state, rows, options);
  }

  /**
   * The full regression table, as text no wider than 100 columns or in another format.
   *
   * @example
   * fit.summary({ format: "latex", level: 0.9 });
   */
  summary(options: SummaryOptions = {}): string {
    checkKeys(options, ["format", "level"]);
    return summaryText(reportOf(this.#state, levelOf(options.level), true), options.format);
  }

  /** All that `restoreFit` needs, with no rows in it. */
  toJSON(): SavedFit {
    return save(this.#state);
  }

  toString(): string {
    return briefText(reportOf(this.#state, levelOf(undefined), false));
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }

  get #fitness(): Fitness {
    this.#goodness ??= fitnessOf(this.#state);
    return this.#goodness;
  }

  #estimate(j: number, level: number): TermEstimate {
    return withInterval(
      this.#state.solution.names[j],
      this.coefficients[j],
      this.standardErrors[j],
      this.dfTest,
      level,
    );
  }
}

function refuseCurve(fit: unknown, caller: string): void {
  if (Object.prototype.toString.call(fit) !== "[object Lowess]") return;
  throw new FastolsError(
    "NOT_APPLICABLE",
    `${caller}() has no meaning for a lowess curve. For a curve with tests, use ns() in ols.`,
  );
}

/** What stands behind a fit that a user passed to the function named `caller`. */
export function stateOf(fit: unknown, caller: string): FitState {
  return stateFor(anyStateOf(fit, caller), caller);
}

/** The same, for a function that takes the fit of any estimator. */
export function anyStateOf(fit: unknown, caller: string): FitState {
  const state = Fit.stateOf(fit);
  if (state !== undefined) return state;
  refuseCurve(fit, caller);
  throw new FastolsError(
    "BAD_OPTION",
    `${caller}() takes a fit from ols or restoreFit, not ${describe(fit)}.${otherCopyAdvice(fit, Fit)}`,
  );
}

/** The same, for a function that needs the rows. */
export function rowsOf(fit: unknown, caller: string): StateWithRows {
  const state = Fit.stateOf(fit);
  if (state !== undefined) return withRows(stateFor(state, caller), `${caller}()`);
  refuseCurve(fit, caller);
  throw new FastolsError(
    "BAD_OPTION",
    `${caller}() takes a fit from ols, not ${describe(fit)}.${otherCopyAdvice(fit, Fit)}`,
  );
}
