import { FastolsError } from "../../errors";
import { MAX_RESULT_BYTES } from "../../limits";
import { heap, type Kernels, kernels } from "../runtime";

/** All that the kernels can address. */
const MAX_WORKSPACE_BYTES = 2 * 2 ** 30;

/** A run of results stays in the processor's cache. */
const RUN_VALUES = 2 ** 14;

export type ErrorKind = keyof Kernels["Errors"];

/** What the fits of one job have in common. */
export interface FitShape {
  readonly intercept: boolean;
  readonly terms: number;
  /** The rank of the whole table's design. A fit of lower rank is singular. */
  readonly fullRank: number;
  readonly errors: ErrorKind;
}

/** Many fits' results, with fit i and term j at i * terms + j. */
export interface FitArrays {
  readonly coefficients: Float64Array;
  readonly standardErrors: Float64Array;
  readonly nObs: Float64Array;
  readonly df: Float64Array;
  readonly sigma: Float64Array;
  readonly rSquared: Float64Array;
  readonly status: Uint8Array;
  /** Empty unless asked for. */
  readonly forecastErrors: Float64Array;
}

/** Rounded up, so that a need just past a limit does not read as equal to it. */
export function inGiB(bytes: number): string {
  const size = bytes / 2 ** 30;
  const unit = size < 100 ? 100 : 1;
  return `${Math.ceil(size * unit) / unit} GiB`;
}

/** Refuses at once rows that must be in the workspace together, and could not be. */
export function checkHeldSize(rows: number, columns: number): void {
  const bytes = rows * columns * 8;
  if (bytes <= MAX_WORKSPACE_BYTES) return;
  throw new FastolsError(
    "TOO_LARGE",
    `This job holds ${rows} rows at once, which would need ${inGiB(bytes)} of working memory, and the limit is ${inGiB(MAX_WORKSPACE_BYTES)}. Use fewer rows or terms, or ols, which holds none.`,
  );
}

/** Refuses at once a request whose results could not be held. */
export function checkResultSize(fits: number, terms: number): void {
  const bytes = fits * (2 * terms + 5) * 8;
  if (bytes <= MAX_RESULT_BYTES) return;
  throw new FastolsError(
    "TOO_LARGE",
    `${fits} fits of ${terms} terms would need ${inGiB(bytes)} for their results, and the limit is ${inGiB(MAX_RESULT_BYTES)}. Split the job.`,
  );
}

/** The result is not cleared if it reuses the memory of `spare`, which it does where that has room. */
export function createArrays(
  fits: number,
  terms: number,
  hasForecasts = false,
  spare?: FitArrays,
): FitArrays {
  checkResultSize(fits, terms);
  const doubles = (key: keyof FitArrays, length: number) => {
    const buffer = spare?.[key].buffer;
    return buffer && buffer.byteLength >= 8 * length
      ? new Float64Array(buffer, 0, length)
      : new Float64Array(length);
  };
  return {
    coefficients: doubles("coefficients", fits * terms),
    standardErrors: doubles("standardErrors", fits * terms),
    nObs: doubles("nObs", fits),
    df: doubles("df", fits),
    sigma: doubles("sigma", fits),
    rSquared: doubles("rSquared", fits),
    status: new Uint8Array(fits),
    forecastErrors: doubles("forecastErrors", hasForecasts ? fits : 0),
  };
}

/** The names of the status codes, by code. */
export function statusNames(): (keyof Kernels["Status"])[] {
  const { Status } = kernels();
  const names = Object.keys(Status) as (keyof Kernels["Status"])[];
  return names.sort((a, b) => Status[a] - Status[b]);
}

/** The kernels' `Results`, which hold a run of fits until they are copied out. It lives within one job. */
export class ResultRun {
  readonly address: number;
  /** How many fits a run can have. It is even. */
  readonly capacity: number;
  private readonly buffer: number;

  constructor(
    private readonly arrays: FitArrays,
    private readonly shape: FitShape,
  ) {
    const wasm = kernels();
    const { terms } = shape;
    const values = 2 * terms + wasm.Outcome.Count;
    this.capacity =
      2 * Math.ceil(Math.max(Math.min(RUN_VALUES / values, arrays.nObs.length), 1) / 2);
    this.buffer = wasm.allocate(this.capacity * values * 8);
    this.address = wasm.createResults(
      this.buffer,
      this.capacity,
      terms,
      Number(!shape.intercept),
      shape.fullRank,
      wasm.Errors[shape.errors],
    );
  }

  /** Copies out the run's `count` fits, as fits from `first` on, or to where `places` puts those. */
  drain(first: number, count: number, places?: Int32Array): void {
    const { arrays, capacity } = this;
    const { Outcome } = kernels();
    const { terms } = this.shape;
    const values = heap();
    const copy = (target: Float64Array | Uint8Array, offset: number, width: number) => {
      const start = (this.buffer >> 3) + offset * capacity;
      if (places === undefined)
        return target.set(values.subarray(start, start + count * width), first * width);
      for (let i = 0; i < count; i++) {
        for (let j = 0; j < width; j++)
          target[places[first + i] * width + j] = values[start + i * width + j];
      }
    };
    copy(arrays.coefficients, 0, terms);
    copy(arrays.standardErrors, terms, terms);
    copy(arrays.nObs, 2 * terms + Outcome.Rows, 1);
    copy(arrays.df, 2 * terms + Outcome.Df, 1);
    copy(arrays.sigma, 2 * terms + Outcome.Sigma, 1);
    copy(arrays.rSquared, 2 * terms + Outcome.RSquared, 1);
    copy(arrays.status, 2 * terms + Outcome.Status, 1);
    if (arrays.forecastErrors.length > 0)
      copy(arrays.forecastErrors, 2 * terms + Outcome.ForecastError, 1);
  }
}
