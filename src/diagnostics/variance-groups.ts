// Tests of unequal variance that compare sets of rows.

import { groupRows, sortRows } from "../data/sort-rows";
import { arrayNode } from "../engine/series";
import { spreadsOf } from "../engine/spread";
import type { Fit } from "../fit/fit";
import type { ColumnOption } from "../formula/extra";
import type { Literal, Simple } from "../formula/values";
import { fUpperTail } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { badOption, checkKeys } from "../options";
import { type Alternative, alternativeOf, pValueFor } from "./alternative";
import { fittedIndices, keyColumn, orderColumn } from "./key-columns";
import {
  auxiliary,
  FLAT,
  isPerfect,
  notApplicable,
  type Residuals,
  residualsOf,
} from "./residuals";

/** The options of `goldfeldQuandt`. */
export interface GoldfeldQuandtOptions {
  /** The column to sort the rows by. Unless it is set they keep the table's order. */
  readonly orderBy?: ColumnOption | undefined;
  /** The share of the rows to leave out of the middle, or from 1 up their number; 0 unless set. */
  readonly fraction?: number | undefined;
  /** `"greater"`, the default, is a variance that rises from the first part to the second. */
  readonly alternative?: Alternative | undefined;
}

/** The result of `goldfeldQuandt`. */
export interface GoldfeldQuandtResult extends TestResult {
  /** The residual standard error of each part's own fit. */
  sigmas: [number, number];
}

/** The spread of one group's residuals. */
export interface GroupSpread {
  group: Literal;
  n: number;
  /** Of the residuals, about the group's own mean. NaN for a single row. */
  sd: number;
}

/** The result of `spreadByGroup`. */
export interface SpreadResult extends TestResult {
  /** In ascending order of `group`. */
  groups: GroupSpread[];
  /** The largest `sd` over the smallest. */
  ratio: number;
  /** The share of the variation in distances from the groups' medians that lies between groups. */
  rSquared: number;
}

function fitPart(residuals: Residuals, rows: Int32Array): { sigma: number; df: number } {
  const { predictors, response, model } = residuals.state.design;
  const chosen = new Float64Array(residuals.rowCount);
  for (let i = 0; i < rows.length; i++) chosen[rows[i]] = 1;
  const subset = arrayNode(chosen);
  const { intercept } = model;
  const part =
    response && rows.length > 0
      ? auxiliary(residuals, { response, predictors, intercept, subset })
      : undefined;
  if (part === undefined || part.figures.rank === rows.length) {
    throw notApplicable(
      residuals,
      `needs more rows than coefficients in each part, but one has ${rows.length}. Leave fewer rows out, or use breuschPagan.`,
    );
  }
  if (isPerfect(part))
    throw notApplicable(residuals, "has no ratio to test, since the fit to one part is perfect.");
  return { sigma: part.figures.sigma, df: rows.length - part.figures.rank };
}

/**
 * Fits the model to the first and the second half of the rows, and tests the ratio of the two
 * variances (Goldfeld and Quandt 1965).
 *
 * @example
 * goldfeldQuandt(ols("y ~ x", data), { orderBy: "x", fraction: 0.2 }).statistic; // about 1 if equal
 */
export function goldfeldQuandt(
  fit: Fit,
  options: GoldfeldQuandtOptions = {},
): GoldfeldQuandtResult {
  checkKeys(options, ["orderBy", "fraction", "alternative"]);
  const { orderBy, fraction = 0 } = options;
  const alternative = alternativeOf(options.alternative);
  if (typeof fraction !== "number" || !(fraction >= 0) || (fraction > 1 && fraction % 1 !== 0))
    throw badOption("fraction", "a share such as 0.2, or a whole number of rows", fraction);
  const residuals = residualsOf(fit, "goldfeldQuandt");
  const { n } = residuals;
  let rows = fittedIndices(residuals);
  if (orderBy !== undefined)
    rows = sortRows(rows, orderColumn(residuals, "orderBy", orderBy).values);
  const half = Math.min(fraction < 1 ? fraction : fraction / n, 1) / 2;
  // The cuts fall where lmtest's do, so an odd row joins the second part.
  const first = fitPart(residuals, rows.subarray(0, Math.floor((0.5 - half) * n)));
  const second = fitPart(residuals, rows.subarray(Math.ceil((0.5 + half) * n + 0.01) - 1));
  const statistic = (second.sigma / first.sigma) ** 2;
  const greater = fUpperTail(statistic, second.df, first.df);
  const less = fUpperTail(1 / statistic, first.df, second.df);
  return {
    name: "Goldfeld-Quandt test",
    statistic,
    df: [second.df, first.df],
    pValue: pValueFor(alternative, greater, less),
    sigmas: [first.sigma, second.sigma],
  };
}

function literalAt(of: Simple, key: number): Literal {
  if (of.kind === "text") return of.labels[key];
  return of.kind === "boolean" ? key !== 0 : key;
}

export function spreadByGroupOf(residuals: Residuals, group: unknown): SpreadResult {
  const { n, scaled, unit } = residuals;
  const { label, value, values } = keyColumn(residuals, "group", group);
  const { sorted, starts, keys } = groupRows(fittedIndices(residuals), values);
  if (keys.length < 2)
    throw notApplicable(
      residuals,
      `needs two groups, but the fitted rows all have the same ${label}.`,
    );
  const { squares, distance, distanceSquares } = spreadsOf(scaled, sorted, starts);
  const sizeOf = (g: number) => starts[g + 1] - starts[g];
  const mean = distance.reduce((sum, each, g) => sum + sizeOf(g) * each, 0) / n;
  const between = distance.reduce((sum, each, g) => sum + sizeOf(g) * (each - mean) ** 2, 0);
  const within = distanceSquares.reduce((sum, each) => sum + each);
  if (within <= n * FLAT ** 2) {
    throw notApplicable(
      residuals,
      `needs three or more rows with the same ${label} whose residuals differ in size.`,
    );
  }
  const groups = Array.from(keys, (key, g) => ({
    group: literalAt(value, key),
    n: sizeOf(g),
    sd: unit * Math.sqrt(squares[g] / (sizeOf(g) - 1)),
  })).sort((a, b) => (a.group < b.group ? -1 : 1));
  const sds = groups.filter((each) => each.n > 1).map(({ sd }) => sd);
  const df = [keys.length - 1, n - keys.length];
  const statistic = between / df[0] / (within / df[1]);
  return {
    name: "Brown-Forsythe test",
    statistic,
    df,
    pValue: fUpperTail(statistic, df[0], df[1]),
    groups,
    ratio: sds.reduce((a, b) => Math.max(a, b)) / sds.reduce((a, b) => Math.min(a, b)),
    rSquared: between / (between + within),
  };
}

/**
 * The residuals' spread in each group, and a test that it is equal: an analysis of variance of
 * their distances from their group's median (Brown and Forsythe 1974).
 *
 * @example
 * spreadByGroup(ols("y ~ x", data), { group: "country" }).groups; // [{ group, n, sd }, ...]
 */
export function spreadByGroup(fit: Fit, options: { readonly group: ColumnOption }): SpreadResult {
  checkKeys(options ?? {}, ["group"]);
  return spreadByGroupOf(residualsOf(fit, "spreadByGroup"), options?.group);
}
