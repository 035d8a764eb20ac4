import { type FitArrays, statusNames } from "../engine/bulk/results";
import { withInterval } from "../fit/report";
import { type LevelOptions, levelIn } from "../fit/fit";
import { termIndex } from "../fit/term-index";
import { tTwoSided } from "../inference/distributions";
import type { TermEstimate } from "../report/record";
import { fitTableText } from "./fit-table-text";

const STATUSES = {
  Ok: "ok",
  Singular: "singular",
  Tiny: "tiny",
  Empty: "empty",
  Waiting: "waiting",
  IllConditioned: "ill-conditioned",
  OutOfRange: "out-of-range",
} as const;

/**
 * - `"singular"`: some coefficient cannot be estimated, and is NaN.
 * - `"tiny"`: there are no more rows than terms, so there are no standard errors.
 * - `"empty"`: there is no complete row.
 * - `"waiting"`: a rolling window does not have enough rows yet.
 * - `"ill-conditioned"`: the fit is beyond the accuracy promise.
 * - `"out-of-range"`: some coefficient or its error is too large or small for a double, and is NaN.
 */
export type FitStatus = (typeof STATUSES)[keyof typeof STATUSES];

const JSON_FIELDS = [
  "keys",
  "terms",
  "coefficients",
  "standardErrors",
  "tValues",
  "pValues",
  "dfTest",
  "nObs",
  "sigma",
  "rSquared",
  "status",
] as const;

/** One term of one fit. */
export interface FitTableRow<Key> extends TermEstimate {
  key: Key;
  nObs: number;
  sigma: number;
  rSquared: number;
  status: FitStatus;
}

/**
 * Many fits of one model, held as arrays. Fit i and term j are at `i * terms.length + j`.
 *
 * @example
 * const fits = olsBy("mpg ~ wt", cars, { by: "cyl" });
 * fits.keys; // [4, 6, 8]
 * fits.column("wt"); // the slope in each of those groups
 */
export class FitTable<Key = unknown> {
  /** How many fits there are. */
  readonly length: number;
  readonly terms: string[];
  readonly coefficients: Float64Array;
  readonly standardErrors: Float64Array;
  /** For each fit, as are the next three. */
  readonly nObs: Float64Array;
  /** The degrees of freedom of t. */
  readonly dfTest: Float64Array;
  readonly sigma: Float64Array;
  readonly rSquared: Float64Array;

  readonly #codes: Uint8Array;
  #keys: Key[] | undefined;
  #status: FitStatus[] | undefined;
  #tValues: Float64Array | undefined;
  #pValues: Float64Array | undefined;

  /** @internal Without keys, each fit's key is its position. */
  constructor(terms: readonly string[], arrays: FitArrays, keys?: Key[]) {
    this.length = arrays.nObs.length;
    this.terms = terms.slice();
    this.coefficients = arrays.coefficients;
    this.standardErrors = arrays.standardErrors;
    this.nObs = arrays.nObs;
    this.dfTest = arrays.df;
    this.sigma = arrays.sigma;
    this.rSquared = arrays.rSquared;
    this.#codes = arrays.status;
    this.#keys = keys;
  }

  get [Symbol.toStringTag](): string {
    return "FitTable";
  }

  /** Each fit's group value, column name, row or replication. */
  get keys(): Key[] {
    this.#keys ??= Array.from({ length: this.length }, (_, i) => i as Key);
    return this.#keys;
  }

  get status(): FitStatus[] {
    if (this.#status === undefined) {
      const names = statusNames().map((name) => STATUSES[name]);
      this.#status = Array.from(this.#codes, (code) => names[code]);
    }
    return this.#status;
  }

  get tValues(): Float64Array {
    this.#tValues ??= this.coefficients.map((estimate, at) => estimate / this.standardErrors[at]);
    return this.#tValues;
  }

  /** Two-sided. */
  get pValues(): Float64Array {
    const width = this.terms.length;
    this.#pValues ??= this.tValues.map((t, at) =>
      tTwoSided(t, this.dfTest[Math.floor(at / width)]),
    );
    return this.#pValues;
  }

  /** One term's coefficient in every fit. */
  column(term: string): Float64Array {
    return this.ofTerm(this.coefficients, termIndex(this.terms, term));
  }

  /** A row object for each term of each fit. */
  tidy(options: LevelOptions = {}): FitTableRow<Key>[] {
    const level = levelIn(options);
    return this.keys.flatMap((key, i) =>
      this.terms.map((term, j) => {
        const at = i * this.terms.length + j;
        return {
          key,
          ...withInterval(
            term,
            this.coefficients[at],
            this.standardErrors[at],
            this.dfTest[i],
            level,
          ),
          nObs: this.nObs[i],
          sigma: this.sigma[i],
          rSquared: this.rSquared[i],
          status: this.status[i],
        };
      }),
    );
  }

  /** The keys, terms, figures and statuses as plain arrays. `JSON.stringify` writes NaN as null. */
  toJSON(): Record<string, unknown> {
    return Object.fromEntries(
      Object.entries(this.jsonFields()).map(([name, value]) => [
        name,
        value instanceof Float64Array ? Array.from(value) : value,
      ]),
    );
  }

  /** @internal What JSON holds, before its arrays are copied. */
  jsonFields(): Record<string, unknown> {
    return Object.fromEntries(JSON_FIELDS.map((name) => [name, this[name]]));
  }

  /** @internal Term j's entries of an array that has every term of every fit. */
  protected ofTerm(values: Float64Array, j: number): Float64Array {
    return this.nObs.map((_, i) => values[i * this.terms.length + j]);
  }

  /** The count of each status, and the coefficients of the first and last few fits. */
  toString(): string {
    return fitTableText(this);
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.toString();
  }
}
