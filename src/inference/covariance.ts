// Every covariance of the coefficients has the form W'MW, where W is the inverse Cholesky factor
// of X'WX and M is the meat in whitened coordinates. The classical meat is s² times the identity.

import { perColumn, relationOf } from "../engine/factorisation";
import { kernels } from "../engine/core";
import { withRobustErrors } from "../engine/sandwich";
import type { Key } from "../formula/design";
import type { Solution } from "../solve/solution";
import { dot, normalise } from "./dense";
import type { VcovChoice } from "./robust";

export interface Covariance {
  /** In words, such as "HC3". */
  readonly name: string;
  /** The degrees of freedom of t, and of F's denominator. */
  readonly df: number;
  /** Square, over the factorisation's columns but the response. Absent if classical. */
  readonly meat: Float64Array | undefined;
  /** Whitened rows of leverage one, end to end. No variance is known along them. */
  readonly blind: Float64Array;
  /** What the user asked for. A restored fit has only the name, and none of these three. */
  readonly choice?: VcovChoice;
  /** The columns of a clustered covariance. */
  readonly clusters?: readonly Key[];
  /** The lag of a Newey-West one, as given or as found. */
  readonly lag?: number;
}

/** A solution with the covariance that its tests and intervals use. */
export interface Estimates {
  readonly solution: Solution;
  readonly covariance: Covariance;
}

/** A linear function of the coefficients, whitened: its variance is length² direction'M direction. */
export interface Whitened {
  /** Of norm 1, or all zeros. */
  readonly direction: Float64Array;
  readonly length: number;
}

const NO_ROWS = new Float64Array(0);

export function classical({ tally, figures }: Solution): Covariance {
  const df = tally.rows - figures.rank;
  return { name: "classical", df, meat: undefined, blind: NO_ROWS, choice: { kind: "classical" } };
}

/** Each of the design's coefficients, whitened. An aliased one has NaN for its length. */
export function whitenedCoefficients({
  factorisation,
  figures,
  first,
  names,
}: Solution): Whitened[] {
  const width = figures.size - 1;
  const remainders = perColumn(factorisation, "Remainder");
  const scales = perColumn(factorisation, "Scale");
  const vectors = names.map(() => new Float64Array(width));
  for (let j = first; j < width; j++) {
    if (remainders[j] === 0) continue;
    const relation = relationOf(factorisation, j);
    const root = Math.sqrt(remainders[j]);
    for (let i = first; i <= j; i++) vectors[i - first][j] = relation[i] / root;
  }
  return vectors.map((vector, i) => {
    const j = i + first;
    return normalise(vector, remainders[j] === 0 ? NaN : (j === 0 ? 1 : scales[j]) / scales[width]);
  });
}

/** M direction, or NaN throughout if the direction leans on a row of leverage one. */
export function timesMeat(
  { solution, covariance }: Estimates,
  direction: Float64Array,
): Float64Array {
  const { meat, blind, df } = covariance;
  const width = direction.length;
  const variance = solution.figures.residualSquares / df;
  if (meat === undefined) return direction.map((value) => value * variance);
  let along = 0;
  for (let at = 0; at < blind.length; at += width) along += dot(direction, blind.subarray(at)) ** 2;
  if (kernels().isBlind(along, 1)) return direction.map(() => NaN);
  const from = Math.max(
    direction.findIndex((value) => value !== 0),
    0,
  );
  return direction.map((_, i) => dot(direction, meat.subarray(i * width), from));
}

/** NaN if a robust variance is negative or cannot be told from zero. */
export function standardErrorOf(estimates: Estimates, { direction, length }: Whitened): number {
  const { covariance, solution } = estimates;
  const { meat } = covariance;
  const variance = dot(direction, timesMeat(estimates, direction));
  if (meat === undefined || length === 0) return length * Math.sqrt(variance);
  const terms = direction.reduce(
    (sum, value, j) => sum + value * value * Math.abs(meat[j * (direction.length + 1)]),
    0,
  );
  const plain = solution.figures.residualSquares / (solution.tally.rows - solution.figures.rank);
  return length * Math.sqrt(kernels().settleVariance(variance, terms, plain));
}

export function standardErrorsOf({ solution, covariance }: Estimates): Float64Array {
  const { factorisation, first, figures } = solution;
  const { meat, blind } = covariance;
  return perColumn(
    meat ? withRobustErrors(factorisation, meat, blind) : factorisation,
    "StandardError",
    first,
    figures.size - 1,
  );
}

/** The covariance matrix of some linear functions, as rows. */
export function covarianceOf(estimates: Estimates, functions: readonly Whitened[]): Float64Array[] {
  const rows = functions.map(() => new Float64Array(functions.length));
  const isUnknown: boolean[] = [];
  functions.forEach(({ direction, length }, i) => {
    const product = timesMeat(estimates, direction);
    const from = estimates.covariance.meat
      ? 0
      : Math.max(
          direction.findIndex((value) => value !== 0),
          0,
        );
    isUnknown.push(Number.isNaN(product[0]));
    for (let l = 0; l <= i; l++) {
      const value = isUnknown[l]
        ? NaN
        : dot(product, functions[l].direction, from) * length * functions[l].length;
      rows[l][i] = rows[i][l] = value;
    }
  });
  return rows;
}
