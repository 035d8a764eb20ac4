import { isColumn } from "../data/cells";
import { predictorsOf, WithColumn } from "../data/matrix";
import { type ColumnData, type Columns, columnsOf, type Table } from "../data/table";
import { describe } from "../describe";
import { FastolsError } from "../errors";
import { quoteName } from "../formula/deparse";
import type { Design } from "../formula/design";
import { estimateCovariance, readVcov, type Vcov } from "../inference/robust";
import { badOption, checkKeys, choiceOf } from "../options";
import { METHOD_CHOICES, type MethodChoice, type Solution, solve } from "../solve/solution";
import { type AbsorbOption, fitAbsorbed, readAbsorb } from "./absorbed";
import type { AbsorbedFit } from "./absorbed-fit";
import { Fit } from "./fit";
import { bindRequest, type RowOptions } from "./request";
import { newState } from "./state";

/** The options of `ols`. */
export interface OlsOptions extends RowOptions {
  /** The covariance behind errors, tests and intervals; `"classical"` unless set. */
  readonly vcov?: Vcov | undefined;
  /** Fixed effects: one column or several, whose levels each get an intercept that is not a term. */
  readonly absorb?: AbsorbOption | undefined;
  readonly method?: MethodChoice | undefined;
}

/** The data of a fit with no formula. */
export interface OlsData {
  readonly y: ColumnData;
  /** One column, a record of columns, or an array of rows. */
  readonly x: ColumnData | Table;
  /** True unless set. */
  readonly intercept?: boolean | undefined;
}

const OPTIONS = ["weights", "subset", "vcov", "absorb", "method"];
const DATA_KEYS = ["y", "x", "intercept"];

/** A checked request that lacks only its solution, or a fit that took more than one. */
export type FitJob =
  | { readonly design: Design; readonly method: MethodChoice; finish(solution: Solution): Fit }
  | { readonly fit: Fit };

function prepareFormula(formula: string, columns: Columns, options: OlsOptions): FitJob {
  checkKeys(options, OPTIONS);
  const method = choiceOf("method", options.method, METHOD_CHOICES);
  const vcov = readVcov(options.vcov);
  const keys = vcov.kind === "cluster" ? vcov.keys : undefined;
  if (options.absorb !== undefined) {
    const effects = readAbsorb(options.absorb, () => columns.rowCount());
    const { request, design } = bindRequest(formula, columns, options, {
      keys,
      moreKeys: effects.map((effect) => ["absorb", effect]),
      reserved: new Set(effects),
    });
    return { fit: fitAbsorbed(request, design, effects.length, method, vcov) };
  }
  const { request, design } = bindRequest(formula, columns, options, { keys });
  const finish = (solution: Solution) => {
    const covariance = estimateCovariance({ design, solution }, vcov, design.keys);
    return new Fit(newState(request, design, solution, covariance));
  };
  return { design, method, finish };
}

function prepareData(data: OlsData, options: OlsOptions): FitJob {
  if (typeof data !== "object" || data === null || !("y" in data && "x" in data)) {
    throw new FastolsError(
      "BAD_FORMULA",
      `Call ols("y ~ x", data) with a formula first, or ols({ y, x }), not with ${describe(data)}.`,
    );
  }
  checkKeys(data, DATA_KEYS);
  const { y, x, intercept = true } = data;
  if (!isColumn(y))
    throw new FastolsError("BAD_DATA", `y must be an array or a typed array, not ${describe(y)}.`);
  if (typeof intercept !== "boolean") throw badOption("intercept", "true or false", intercept);
  const predictors = predictorsOf(x);
  const names = predictors.names();
  let response = "y";
  while (names.includes(response)) response = `.${response}`;
  const terms = names.map(quoteName);
  if (!intercept || terms.length === 0) terms.unshift(String(Number(intercept)));
  return prepareFormula(
    `${response} ~ ${terms.join(" + ")}`,
    new WithColumn(predictors, response, y),
    options,
  );
}

/**
 * Fits a linear model with fixed effects, as if each level of the absorbed columns had an indicator.
 *
 * Reference: Wooldridge, Introductory Econometrics, section 14.1.
 *
 * @example
 * ols("inv ~ value", firms, { absorb: ["firm", "year"], vcov: { cluster: "firm" } }).effects();
 */
export function ols(
  formula: string,
  data: Table,
  options: OlsOptions & { readonly absorb: AbsorbOption },
): AbsorbedFit;
/**
 * Fits a linear model by least squares. Rows with a missing value are dropped and counted.
 *
 * @param formula As in R, such as `"log(price) ~ log(height * width) + signed"`.
 * @param data A record of columns, or an array of row objects. The fit keeps references to it.
 * @example
 * ols("y ~ x", { x: [1, 2, 3, 4], y: [3, 5, 6, 10] }).coefficients; // [0.5, 2.2]
 */
export function ols(formula: string, data: Table, options?: OlsOptions): Fit;
/**
 * Fits `y` on an intercept and the columns of `x`, with no formula.
 *
 * @example
 * ols({ y: [3, 5, 6, 10], x: [1, 2, 3, 4] }).coefficients; // [0.5, 2.2]
 */
export function ols(data: OlsData, options?: OlsOptions): Fit;
export function ols(first: string | OlsData, second?: Table | OlsOptions, third?: OlsOptions): Fit {
  const job = prepareOls(first, second, third);
  return "fit" in job ? job.fit : job.finish(solve(job.design, job.method));
}

export function prepareOls(
  first: string | OlsData,
  second?: Table | OlsOptions,
  third?: OlsOptions,
): FitJob {
  if (typeof first === "string") return prepareFormula(first, columnsOf(second), third ?? {});
  if (third === undefined) return prepareData(first, second ?? {});
  throw new FastolsError(
    "BAD_OPTION",
    "With no formula, the options are the second argument: ols({ y, x }, options).",
  );
}
