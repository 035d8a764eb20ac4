// How nearly the predictors repeat each other. It all comes from the factorisation, with no rows.

import { perColumn, relationOf } from "../engine/factorisation";
import { loadingsOf } from "../engine/loadings";
import { FastolsError } from "../errors";
import { type Fit, stateOf } from "../fit/fit";
import type { FitState } from "../fit/state";
import type { Model } from "../formula/syntax";
import { logVolume, normalise } from "../inference/dense";
import type { Solution } from "../solve/solution";
import { spectralNorm } from "./spectrum";

/** One term's variance inflation factor, from `vif`. */
export interface Inflation {
  /** As in the formula, so a factor is one term. */
  term: string;
  /** Generalised where `df` is above 1, and NaN where it is 0. */
  vif: number;
  /** How many of the term's coefficients were estimated. */
  df: number;
  /** vif^(1 / (2 df)): how many times wider intervals are, comparable between terms. */
  adjusted: number;
}

/** The fitted predictors, centred if there is an intercept, and each of length one. */
export interface Geometry {
  /** Which of the factorisation's columns they are. */
  readonly columns: readonly number[];
  /** Their products are the correlation matrix. */
  readonly directions: readonly Float64Array[];
  /** Their products are its inverse. */
  readonly duals: readonly Float64Array[];
}

export function geometryOf({ factorisation, names, first }: Solution): Geometry {
  const remainders = perColumn(factorisation, "Remainder");
  const columns = names.map((_, j) => j + first).filter((j) => j > 0 && remainders[j] !== 0);
  const loadings = loadingsOf(factorisation, columns).map((row) => normalise(row, 1));
  const duals = columns.map(() => new Float64Array(columns.length));
  columns.forEach((column, l) => {
    const relation = relationOf(factorisation, column);
    const root = Math.sqrt(remainders[column]);
    for (let j = 0; j <= l; j++) duals[j][l] = (relation[columns[j]] / root) * loadings[j].length;
  });
  return { columns, directions: loadings.map(({ direction }) => direction), duals };
}

export function termLabel({ terms, variables }: Model, t: number): string {
  return terms[t].map((variable) => variables[variable].label).join(":");
}

/** `ignored` gives the terms to leave out of the model while one is judged. */
export function inflationOf(
  { request, termOf }: FitState,
  geometry: Geometry,
  ignored: (t: number) => readonly number[] = () => [],
): Inflation[] {
  const members = request.model.terms.map((): number[] => []);
  for (const [j, column] of geometry.columns.entries()) members[termOf[column - 1]].push(j);
  return members.map((own, t) => {
    const df = own.length;
    const aside = ignored(t).flatMap((u) => members[u]);
    const directions = own.map((j) => geometry.directions[j]);
    // Leaving a column out takes from the others' duals their parts along its own.
    const duals = [...aside, ...own].map((j) => geometry.duals[j]);
    // The term's block of the correlations and that of their inverse, their determinants multiplied.
    const logRoot =
      df > 0 ? Math.max(logVolume(directions) + logVolume(duals, aside.length), 0) : NaN;
    return {
      term: termLabel(request.model, t),
      vif: Math.exp(2 * logRoot),
      df,
      adjusted: Math.exp(logRoot / df),
    };
  });
}

/**
 * How many times larger each term's variance is than if it were uncorrelated with the others, as
 * `car::vif` has it. It describes the weighted design, so the fit's covariance does not matter.
 * Aliased columns are left out. Without an intercept, the columns are not centred.
 *
 * Fox and Monette (1992), Generalized collinearity diagnostics, JASA 87.
 *
 * @example
 * vif(ols("y ~ x + z", { x: [1, 2, 3, 4], z: [1, 3, 2, 4], y: [3, 5, 6, 10] }))[0].vif; // 2.7778
 */
export function vif(fit: Fit): Inflation[] {
  const state = stateOf(fit, "vif");
  return inflationOf(state, geometryOf(state.solution));
}

/**
 * The ratio of the largest singular value to the smallest, for the weighted predictors centred and
 * scaled to length one: the root of the ratio of their correlation matrix's extreme eigenvalues.
 * So units and origins do not matter. Aliased columns are left out. Without an intercept, the
 * columns are scaled but not centred.
 *
 * Montgomery, Peck and Vining, Introduction to Linear Regression Analysis, give its square.
 *
 * @example
 * conditionNumber(ols("y ~ x + z", { x: [1, 2, 3, 4], z: [1, 3, 2, 4], y: [3, 5, 6, 10] })); // 3
 */
export function conditionNumber(fit: Fit): number {
  const { directions, duals } = geometryOf(stateOf(fit, "conditionNumber").solution);
  if (directions.length === 0)
    throw new FastolsError(
      "NOT_APPLICABLE",
      "A condition number needs a fitted predictor, and the model has none.",
    );
  // The smallest singular value is found as the inverse's largest, which loses no digits.
  return Math.max(spectralNorm(directions) * spectralNorm(duals), 1);
}
