import { termLabel } from "../diagnostics/collinearity";
import { predictorsOf } from "../data/matrix";
import type { ColumnData, Table } from "../data/table";
import { step } from "../engine/graph";
import { heightsOf } from "../engine/lowess";
import { lastColumns } from "../engine/per-row";
import { arrayNode, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import { designForNewRows } from "../inference/predict";
import { checkKeys } from "../options";
import { formatCount, formatNumber } from "../report/numbers";
import { type Format, rendererFor } from "../report/render";
import { planRows } from "../solve/solution";
import { type Outline, type SavedLowess, saveOutline } from "./lowess-saved";

/** The rows behind a curve. */
export interface Smoothed {
  readonly design: Design;
  /** For each row of the table, with NaN in dropped rows. */
  readonly x: Float64Array;
  readonly y: Float64Array;
}

/** A lowess curve's height at each new row. */
export interface LowessPrediction {
  /** NaN where a row lacks its value, or lies outside the fitted range. */
  fit: Float64Array;
  /** Whether the row lies outside the fitted range. */
  extrapolated: boolean[];
}

/** What a `Fit` has and a curve does not. */
const MEANINGLESS =
  "coefficients standardErrors tValues pValues sigma rSquared adjustedRSquared logLikelihood aic bic fTest term tidy covariance withVcov";

function meaningless(what: string): FastolsError {
  return new FastolsError(
    "NOT_APPLICABLE",
    `A lowess curve has no ${what}, since it has no coefficients or error model. For a curve that has, use ns() in ols.`,
  );
}

/**
 * A smooth curve, from `lowess`.
 *
 * @example
 * lowess({ x: [1, 2, 3, 4, 5], y: [2, 4, 6, 8, 10] }).predict([2.5]).fit; // [5]
 */
export class Lowess {
  readonly formula: string;
  /** The corners of the curve, in ascending order of x. It is straight between them. */
  readonly curve: { x: Float64Array; y: Float64Array };
  /** How many rows were smoothed. */
  readonly nObs: number;
  /** The settings that were used. */
  readonly f: number;
  readonly iter: number;
  readonly delta: number;

  readonly #outline: Outline;
  readonly #rows: Smoothed | undefined;

  /** @internal */
  constructor(outline: Outline, rows?: Smoothed) {
    this.#outline = outline;
    this.#rows = rows;
    this.formula = outline.request.formula;
    this.curve = { x: outline.curve.x.slice(), y: outline.curve.y.slice() };
    this.nObs = outline.nObs;
    this.f = outline.f;
    this.iter = outline.iter;
    this.delta = outline.delta;
    for (const name of MEANINGLESS.split(" ")) {
      Object.defineProperty(this, name, {
        get() {
          throw meaningless(name);
        },
      });
    }
  }

  /** @internal */
  static smoothedOf(value: unknown): Smoothed | undefined {
    return value instanceof Lowess ? value.#smoothed : undefined;
  }

  /** @internal */
  static outlineOf(curve: Lowess): Outline {
    return curve.#outline;
  }

  get #smoothed(): Smoothed {
    if (this.#rows) return this.#rows;
    throw new FastolsError(
      "NO_DATA",
      "This needs the rows of the data, and a restored curve has none. Smooth them with lowess.",
    );
  }

  get [Symbol.toStringTag](): string {
    return "Lowess";
  }

  /** The curve at each row of the data; NaN in rows that were dropped. */
  fitted(): Float64Array {
    return heightsOf(this.#outline.curve, this.#smoothed.x);
  }

  /** Observed less fitted, for each row of the data; NaN in rows that were dropped. */
  residuals(): Float64Array {
    const { y } = this.#smoothed;
    return valuesOf(y.length, step("Subtract", arrayNode(y), arrayNode(this.fitted())));
  }

  /** The curve at new rows, by linear interpolation, or else at the fitted ones. */
  predict(rows?: Table | ColumnData, options: Record<string, never> = {}): LowessPrediction {
    if (options?.interval !== undefined || options?.level !== undefined)
      throw meaningless("intervals");
    checkKeys(options, []);
    const { request, learned, curve } = this.#outline;
    let x: Float64Array = new Float64Array(0);
    if (rows === undefined) x = this.#smoothed.x;
    else if (!(Array.isArray(rows) && rows.length === 0)) {
      const design = designForNewRows(request.model, learned, predictorsOf(rows), undefined);
      [x] = lastColumns(planRows(design), 1);
    }
    const [least, most] = [curve.x[0], curve.x[curve.x.length - 1]];
    return {
      fit: heightsOf(curve, x),
      extrapolated: Array.from(x, (at) => at < least || at > most),
    };
  }

  /** The settings, and the curve at the quartiles of x, as text or in another format. */
  summary(options: { readonly format?: Format | undefined } = {}): string {
    checkKeys(options, ["format"]);
    const { request, curve, nObs, f, iter, delta } = this.#outline;
    const quartiles = this.#outline.quartiles();
    const places = Float64Array.from(quartiles.x);
    const row = (name: string, values: Iterable<number>) => [
      name,
      ...Array.from(values, (value) => formatNumber(value)),
    ];
    const dropped = this.#outline.dropped > 0 ? formatCount(this.#outline.dropped) : "none";
    const settings = `f = ${formatNumber(f, 3)}, iter = ${iter}, delta = ${formatNumber(delta, 3)}`;
    return rendererFor(options.format)([
      {
        kind: "fields",
        fields: [
          { label: "Formula", text: request.formula },
          { label: "Rows", text: `${formatCount(nObs)} used, ${dropped} dropped` },
          { label: "Method", text: `lowess, ${settings}` },
        ],
      },
      {
        kind: "table",
        columns: ["", "Min", "Q1", "Median", "Q3", "Max"].map((heading) => ({
          heading,
          kind: heading ? "number" : "label",
        })),
        rows: [
          row(termLabel(request.model, 0), places),
          row("Curve there", heightsOf(curve, places)),
          row("Residuals", quartiles.residuals),
        ],
        rules: [2],
        notes: [],
      },
    ]);
  }

  /** All that `restoreLowess` needs, with no rows in it. */
  toJSON(): SavedLowess {
    return saveOutline(this.#outline);
  }

  toString(): string {
    return this.summary();
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.summary();
  }
}
