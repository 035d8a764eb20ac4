import { predictorsOf } from "../data/matrix";
import type { ColumnData, Table } from "../data/table";
import { step } from "../engine/graph";
import { type Curve, heightsOf, type Smoothing } from "../engine/lowess";
import { lastColumns } from "../engine/per-row";
import { arrayNode, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import { designForNewRows } from "../inference/predict";
import { quantiles } from "../inference/quantiles";
import { checkKeys } from "../options";
import { formatCount, formatNumber } from "../report/numbers";
import { type Format, rendererFor } from "../report/render";
import { planRows } from "../solve/solution";

export interface Smoothed extends Smoothing {
  readonly formula: string;
  readonly design: Design;
  /** For each row of the table, with NaN in dropped rows. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly curve: Curve;
  readonly nObs: number;
}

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

/** A smooth curve, from `lowess`. */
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

  readonly #smoothed: Smoothed;

  /** @internal */
  constructor(smoothed: Smoothed) {
    this.#smoothed = smoothed;
    this.formula = smoothed.formula;
    this.curve = { x: smoothed.curve.x.slice(), y: smoothed.curve.y.slice() };
    this.nObs = smoothed.nObs;
    this.f = smoothed.f;
    this.iter = smoothed.iter;
    this.delta = smoothed.delta;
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

  get [Symbol.toStringTag](): string {
    return "Lowess";
  }

  /** The curve at each row of the data; NaN in rows that were dropped. */
  fitted(): Float64Array {
    return heightsOf(this.#smoothed.curve, this.#smoothed.x);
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
    const { design, curve } = this.#smoothed;
    const { model, frame } = design;
    let { x } = this.#smoothed;
    if (Array.isArray(rows) && rows.length === 0) x = new Float64Array(0);
    else if (rows !== undefined)
      [x] = lastColumns(
        planRows(designForNewRows(model, frame.scope.learned, predictorsOf(rows), undefined)),
        1,
      );
    const [least, most] = [curve.x[0], curve.x[curve.x.length - 1]];
    return {
      fit: heightsOf(curve, x),
      extrapolated: Array.from(x, (at) => at < least || at > most),
    };
  }

  /** The settings, and the curve at the quartiles of x, as text or in another format. */
  summary(options: { readonly format?: Format | undefined } = {}): string {
    checkKeys(options, ["format"]);
    const { formula, design, curve, x, nObs, f, iter, delta } = this.#smoothed;
    const quarters = [0, 0.25, 0.5, 0.75, 1];
    const places = Float64Array.from(quantiles(x, quarters));
    const row = (name: string, values: Iterable<number>) => [
      name,
      ...Array.from(values, (value) => formatNumber(value)),
    ];
    const dropped = x.length > nObs ? formatCount(x.length - nObs) : "none";
    const settings = `f = ${formatNumber(f, 3)}, iter = ${iter}, delta = ${formatNumber(delta, 3)}`;
    return rendererFor(options.format)([
      {
        kind: "fields",
        fields: [
          { label: "Formula", text: formula },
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
          row(design.names[1], places),
          row("Curve there", heightsOf(curve, places)),
          row("Residuals", quantiles(this.residuals(), quarters)),
        ],
        rules: [2],
        notes: [],
      },
    ]);
  }

  /** The settings and the curve, as plain values. */
  toJSON() {
    const { formula, nObs, f, iter, delta, curve } = this.#smoothed;
    return { formula, nObs, f, iter, delta, curve: { x: [...curve.x], y: [...curve.y] } };
  }

  toString(): string {
    return this.summary();
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.summary();
  }
}
