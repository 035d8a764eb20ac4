import { sortRows } from "../data/sort-rows";
import { type ColumnData, type Columns, columnsOf, type Table } from "../data/table";
import { type Curve, lowessCurve, type Smoothing } from "../engine/lowess";
import { lastColumns } from "../engine/per-row";
import { FastolsError } from "../errors";
import { bindRequest } from "../fit/request";
import { openSaved } from "../fit/saved-checks";
import { quantiles } from "../data/quantiles";
import { badOption, checkKeys } from "../options";
import { planRows } from "../solve/solution";
import { Lowess } from "./lowess-fit";
import { LOWESS_FORM, QUARTERS, type SavedLowess, savedOutline } from "./lowess-saved";

/** The options of `lowess`. */
export interface LowessOptions {
  /** The share of the rows behind each point of the curve; 2/3 unless set. More is smoother. */
  readonly f?: number | undefined;
  /** How many times outliers are given less weight and the curve is refitted; 3 unless set. */
  readonly iter?: number | undefined;
  /** The curve is straight over distances up to this; 1% of the range of x unless set. */
  readonly delta?: number | undefined;
  /** A condition that the fitted rows must meet, such as `"signed == 1"`. */
  readonly subset?: string | undefined;
}

/** The two columns of `lowess`, when it has no formula. */
export interface LowessData {
  readonly x: ColumnData;
  readonly y: ColumnData;
}

/** Sums over the rows must stay finite. */
const LARGEST = 1e290;

/** Smooths the rows where x is not NaN. There must be one. */
export function smooth(
  x: Float64Array,
  y: Float64Array,
  { f = 2 / 3, iter = 3, delta }: LowessOptions = {},
): Smoothing & { curve: Curve; nObs: number } {
  const rows = new Int32Array(x.length);
  let nObs = 0;
  for (let row = 0; row < x.length; row++) if (!Number.isNaN(x[row])) rows[nObs++] = row;
  const order = sortRows(rows.subarray(0, nObs), x);
  const [sortedX, sortedY] = [x, y].map((values) => {
    const sorted = new Float64Array(nObs);
    for (let i = 0; i < nObs; i++) {
      sorted[i] = values[order[i]];
      if (Math.abs(sorted[i]) > LARGEST)
        throw new FastolsError("NOT_FINITE", `${sorted[i]} is too large to smooth. Rescale it.`);
    }
    return sorted;
  });
  const smoothing = { f, iter, delta: delta ?? 0.01 * (sortedX[nObs - 1] - sortedX[0]) };
  return { ...smoothing, nObs, curve: lowessCurve(sortedX, sortedY, smoothing) };
}

function smoothFormula(formula: string, table: Columns, options: LowessOptions): Lowess {
  checkKeys(options, ["f", "iter", "delta", "subset"]);
  const { f, iter, delta } = options;
  if (f !== undefined && !(typeof f === "number" && f > 0 && f <= 1))
    throw badOption("f", "a share of the rows, above 0 and at most 1", f);
  if (iter !== undefined && !(Number.isInteger(iter) && iter >= 0 && iter <= 1000))
    throw badOption("iter", "a whole number from 0 to 1000", iter);
  if (delta !== undefined && !(Number.isFinite(delta) && delta >= 0))
    throw badOption("delta", "a distance of 0 or more", delta);
  const { request, design } = bindRequest(formula, table, options, {});
  const { model, frame, predictors } = design;
  const { learned } = frame.scope;
  const isPlain = model.intercept && !design.offset && learned.levels.size === 0;
  if (!isPlain || predictors.length !== 1) {
    throw new FastolsError(
      "BAD_FORMULA",
      'lowess() takes one numeric predictor and nothing else, as in "y ~ log(x)". For a curve among other terms, use ns() in ols.',
    );
  }
  const [x, y] = lastColumns(planRows(design), 2);
  if (x.every(Number.isNaN)) throw frame.noRows();
  const smoothed = smooth(x, y, options);
  const quartiles = () => ({
    x: quantiles(x, QUARTERS),
    residuals: quantiles(result.residuals(), QUARTERS),
  });
  const dropped = x.length - smoothed.nObs;
  const result: Lowess = new Lowess(
    { ...smoothed, request, learned, dropped, quartiles },
    { design, x, y },
  );
  return result;
}

/**
 * Opens a saved lowess curve. It predicts and prints as the original did, but has no rows.
 *
 * @param json What `curve.toJSON()` gave, or its JSON text.
 * @example
 * restoreLowess(JSON.stringify(lowess("y ~ x", data))).predict([{ x: 3 }]).fit;
 */
export function restoreLowess(json: SavedLowess | string): Lowess {
  return openSaved(LOWESS_FORM, json, (saved: SavedLowess) => new Lowess(savedOutline(saved)));
}

/**
 * Draws a smooth curve through a scatter of points with no form assumed, as R's `lowess` does. Each
 * point of the curve comes from a line fitted to the nearest rows, with less weight on far rows and
 * on outliers. Rows with a missing value are dropped.
 *
 * Cleveland (1979), Journal of the American Statistical Association 74.
 *
 * @example
 * lowess("log(price) ~ log(height * width)", paintings, { f: 0.5 }).curve; // { x, y }
 */
export function lowess(formula: string, data: Table, options?: LowessOptions): Lowess;
/**
 * Smooths `y` against `x`, with no formula.
 *
 * @example
 * lowess({ x: [1, 2, 3, 4, 5], y: [2, 4, 6, 8, 10] }).predict([2.5]).fit; // [5]
 */
export function lowess(data: LowessData, options?: LowessOptions): Lowess;
export function lowess(
  first: string | LowessData,
  second?: Table | LowessOptions,
  third?: LowessOptions,
): Lowess {
  if (typeof first === "string") return smoothFormula(first, columnsOf(second), third ?? {});
  if (first?.x === undefined || first.y === undefined || third !== undefined) {
    throw new FastolsError(
      "BAD_FORMULA",
      'Call lowess("y ~ x", data, options) with a formula first, or lowess({ x, y }, options).',
    );
  }
  checkKeys(first, ["x", "y"]);
  return smoothFormula("y ~ x", columnsOf(first), second ?? {});
}
