// The model that a user states for a simulation, and its checks.

import { isColumn } from "../data/cells";
import { describe, describeRow } from "../describe";
import type { Process, Variable } from "../engine/bulk/simulation";
import { FastolsError } from "../errors";
import { MAX_COLUMNS } from "../limits";
import { badOption, choiceOf } from "../options";
import { countOf } from "./jobs";
import {
  type ByName,
  entriesOf,
  flagOf,
  loadingsOf,
  numberOf,
  refusal,
  unknownName,
} from "./simulate-checks";

/** A normal regressor. Its mean is 0 and its SD 1 unless set. */
export interface DrawnRegressor {
  readonly mean?: number | undefined;
  readonly sd?: number | undefined;
}

/** How a simulation's errors are drawn. The fields can be combined, and the mean is always 0. */
export interface SimulatedErrors {
  /** 1 unless set. With `spread`, its square is the average of the rows' variances. */
  readonly sd?: number | undefined;
  /** `"normal"` unless set. `"skewed"` is a gamma distribution. Each has mean 0 and the stated SD. */
  readonly distribution?: "normal" | "t" | "skewed" | undefined;
  /** For `"t"`: above 2, and 5 unless set. */
  readonly df?: number | undefined;
  /** For `"skewed"`: 2 unless set, which is that of an exponential. It may be negative. */
  readonly skewness?: number | undefined;
  /** Makes the errors a stationary AR(1) series, whose innovations have the distribution. */
  readonly rho?: number | undefined;
  /** Heteroskedasticity: with `{ x: 0.5 }`, the SD is proportional to exp(0.5 x). */
  readonly spread?: ByName<number> | undefined;
}

/** y = intercept + the sum of each coefficient times its regressor + an error. */
export interface SimulationModel {
  /** The true slopes. Their names are the regressors, in the order of the terms. */
  readonly coefficients: ByName<number>;
  /** 0 unless set. With `false` there is none in the model or in the fit. */
  readonly intercept?: number | false | undefined;
  /** How each is drawn, or its values. Any that is not here is standard normal. */
  readonly regressors?: ByName<DrawnRegressor | ArrayLike<number>> | undefined;
  /** Between drawn regressors, as in `{ schooling: { ability: 0.5 } }`. The rest are 0. */
  readonly correlations?: ByName<ByName<number>> | undefined;
  /** Draws the regressors once, and holds them fixed over the replications. */
  readonly fixed?: boolean | undefined;
  readonly errors?: SimulatedErrors | undefined;
  /** Regressors that move y but are left out of the fit. */
  readonly omit?: readonly string[] | undefined;
  /** The SD of normal noise that is added to a regressor after y is made. */
  readonly measurementError?: ByName<number> | undefined;
  /** Fits by weighted least squares, with the true variances. */
  readonly weighted?: boolean | undefined;
}

export const RESPONSE = "y";
export const WEIGHTS = ".weight";

const MODEL_KEYS = [
  "coefficients",
  "intercept",
  "regressors",
  "correlations",
  "fixed",
  "errors",
  "omit",
  "measurementError",
  "weighted",
];
const ERROR_KEYS = ["sd", "distribution", "df", "skewness", "rho", "spread"];
const DISTRIBUTIONS = { normal: "Normal", t: "Student", skewed: "Gamma" } as const;

const RESERVED = new Map([
  [RESPONSE, "it is the response"],
  [WEIGHTS, "it is the column of weights"],
  ["(Intercept)", "state that one as intercept, beside coefficients"],
  ["", "it needs a name"],
]);

function sdOf(path: string, value: unknown): number {
  return numberOf(path, value, 1, "a positive number", (sd) => sd > 0);
}

function errorsOf(stated: Map<string, unknown>): Process["errors"] {
  const name = choiceOf("errors.distribution", stated.get("distribution"), [
    "normal",
    "t",
    "skewed",
  ]);
  for (const [key, owner] of Object.entries({ df: "t", skewness: "skewed" })) {
    if (stated.has(key) && name !== owner)
      throw refusal(`errors.${key} has a meaning only with distribution: "${owner}".`);
  }
  const read = (key: string, fallback: number, wanted: string, isFit: (x: number) => boolean) =>
    numberOf(`errors.${key}`, stated.get(key), fallback, wanted, isFit);
  const df = read("df", 5, "above 2, so that there is an SD", (x) => x > 2);
  const skewness = read(
    "skewness",
    2,
    "from 0.01 to 20 in size",
    (x) => Math.abs(x) >= 0.01 && Math.abs(x) <= 20,
  );
  return {
    sd: sdOf("errors.sd", stated.get("sd")),
    distribution: DISTRIBUTIONS[name],
    parameter: name === "t" ? df : skewness,
    rho: read("rho", 0, "strictly between -1 and 1", (x) => Math.abs(x) < 1),
  };
}

/** Given values are copied, so that a later change to them cannot alter a replication. */
function sourceOf(name: string, stated: unknown) {
  const path = `regressors.${name}`;
  if (!isColumn(stated)) {
    const moments = entriesOf(path, stated, ["mean", "sd"]);
    const mean = numberOf(`${path}.mean`, moments.get("mean"), 0);
    return { given: undefined, mean, sd: sdOf(`${path}.sd`, moments.get("sd")) };
  }
  const given = new Float64Array(stated.length);
  for (let row = 0; row < given.length; row++) {
    const value = stated[row];
    if (!Number.isFinite(value)) {
      throw new FastolsError(
        "BAD_DATA",
        `The regressor ${describe(name)} has ${describe(value)} in ${describeRow(row)}. Every given value must be a finite number.`,
      );
    }
    given[row] = value as number;
  }
  return { given, mean: given[0], sd: 0 };
}

function sizeOf(variables: readonly Variable[], stated: unknown, terms: number): number {
  const first = variables.find(({ given }) => given);
  const size = countOf("size", stated ?? first?.given?.length, terms);
  for (const { name, given } of variables) {
    if (given === undefined || given.length === size) continue;
    const other = stated === undefined ? `${describe(first?.name)} has` : "size is";
    throw new FastolsError(
      "BAD_DATA",
      `The regressor ${describe(name)} has ${given.length} values, but ${other} ${size}.`,
    );
  }
  return size;
}

function omittedOf(names: readonly string[], omit: unknown = []): readonly unknown[] {
  if (!Array.isArray(omit)) throw badOption("omit", "an array of regressors' names", omit);
  for (const name of omit) if (!names.includes(name)) throw unknownName("omit", name, names);
  return omit;
}

export function readModel(model: unknown, size: unknown): Process {
  const stated = entriesOf("The model", model ?? null, MODEL_KEYS);
  if (!stated.has("coefficients"))
    throw refusal("The model needs coefficients, such as { coefficients: { x: 2 } }.");
  const coefficients = entriesOf("coefficients", stated.get("coefficients"));
  // Unlike an option, a coefficient has no default to stand in for undefined.
  const names = Object.keys(stated.get("coefficients") as object);
  const unset = names.find((name) => !coefficients.has(name));
  if (unset !== undefined)
    throw refusal(`The option coefficients.${unset} must be a finite number, not undefined.`);
  if (names.length >= MAX_COLUMNS)
    throw new FastolsError("TOO_LARGE", `A model can have at most ${MAX_COLUMNS - 1} regressors.`);
  const errors = entriesOf("errors", stated.get("errors"), ERROR_KEYS);
  const regressors = entriesOf("regressors", stated.get("regressors"), names);
  const noises = entriesOf("measurementError", stated.get("measurementError"), names);
  const spreads = entriesOf("errors.spread", errors.get("spread"), names);
  const omitted = omittedOf(names, stated.get("omit"));
  const variables = names.map((name) => {
    if (RESERVED.has(name))
      throw refusal(`A regressor cannot be named ${describe(name)}: ${RESERVED.get(name)}.`);
    return {
      name,
      coefficient: numberOf(`coefficients.${name}`, coefficients.get(name), 0),
      ...sourceOf(name, regressors.get(name)),
      spread: numberOf(`errors.spread.${name}`, spreads.get(name), 0),
      measurementError: numberOf(
        `measurementError.${name}`,
        noises.get(name),
        0,
        "an SD of 0 or more",
        (sd) => sd >= 0,
      ),
      isFitted: !omitted.includes(name),
    };
  });
  const intercept = stated.get("intercept");
  const fitsIntercept = intercept !== false;
  const terms = Number(fitsIntercept) + variables.filter(({ isFitted }) => isFitted).length;
  if (terms === 0)
    throw refusal("The model leaves no term to fit. Keep a regressor or the intercept.");
  return {
    size: sizeOf(variables, size, terms),
    intercept: fitsIntercept ? numberOf("intercept", intercept, 0, "a number or false") : 0,
    fitsIntercept,
    variables,
    loadings: loadingsOf(variables, stated.get("correlations")),
    isFixed: flagOf("fixed", stated.get("fixed")),
    isWeighted: flagOf("weighted", stated.get("weighted")),
    errors: errorsOf(errors),
  };
}
