// What poly() and scale() need of a column, in a form that merges. The m x m Jacobi matrix of some
// values fixes their moments up to degree 2m - 1 (Golub and Welsch 1969), and that of a union is
// found by Lanczos' method on the matrices of its parts (Elhay, Golub and Kautsky 1992).

import type { Node } from "../engine/graph";
import { someDistinct, totals } from "../engine/survey";
import { type Sample, sampleOf } from "../formula/bases";
import { dot, orthogonalise } from "../inference/dense";

export interface Jacobi {
  readonly count: number;
  /** The matrix is that of the values less this. */
  readonly mean: number;
  /** One of the distinct values for each row of the matrix, which has no more rows than they. */
  readonly distinct: readonly number[];
  readonly diagonal: readonly number[];
  /** Entry j joins rows j and j + 1. */
  readonly beside: readonly number[];
}

export const NO_VALUES: Jacobi = { count: 0, mean: 0, distinct: [], diagonal: [], beside: [] };

/** The matrix of a node's finite values, with up to `size` rows. */
export function jacobiOf(node: Node, rows: number, size: number): Jacobi {
  const distinct = Array.from(someDistinct(rows, node, size));
  if (distinct.length === 0) return NO_VALUES;
  const [mean, , ...recurrence] = sampleOf(node, rows).polynomials(distinct.length);
  return {
    count: totals(rows, node).count,
    mean,
    distinct,
    diagonal: distinct.map((_, j) => recurrence[2 * j]),
    beside: distinct.slice(1).map((_, j) => recurrence[2 * j + 1]),
  };
}

export function mergeJacobi(a: Jacobi, b: Jacobi, size: number): Jacobi {
  if (a.count === 0 || b.count === 0) return a.count === 0 ? b : a;
  const count = a.count + b.count;
  const [left, right] = [a.count / count, b.count / count];
  const mean = a.mean + (left * a.diagonal[0] + right * (b.mean - a.mean + b.diagonal[0]));
  const distinct = [...new Set([...a.distinct, ...b.distinct])].slice(0, size);
  // The two matrices along one diagonal, about the new mean.
  const centre = [a, b].flatMap((part) => part.diagonal.map((entry) => part.mean - mean + entry));
  const links = [...a.beside, 0, ...b.beside];
  const first = new Float64Array(centre.length);
  first[0] = Math.sqrt(left);
  first[a.diagonal.length] = Math.sqrt(right);
  const basis = [first];
  const diagonal: number[] = [];
  const beside: number[] = [];
  for (;;) {
    const q = basis[basis.length - 1];
    const next = q.map(
      (value, i) => centre[i] * value + (links[i - 1] * q[i - 1] || 0) + (links[i] * q[i + 1] || 0),
    );
    if (diagonal.push(dot(q, next)) === distinct.length) break;
    // Twice is enough to leave it orthogonal to rounding.
    orthogonalise(next, basis);
    orthogonalise(next, basis);
    const norm = Math.hypot(...next);
    beside.push(norm);
    basis.push(next.map((value) => value / norm || 0));
  }
  return { count, mean, distinct, diagonal, beside };
}

export function sampleFrom({ count, mean, distinct, diagonal, beside }: Jacobi): Sample {
  return {
    mean: () => mean,
    normAbout: (centre) => ({
      norm: Math.sqrt(count) * Math.hypot(mean - centre + diagonal[0], beside[0] ?? 0),
      count,
    }),
    distinct: (limit) => Math.min(distinct.length, limit),
    polynomials: (degree) => [
      mean,
      1 / Math.sqrt(count),
      ...beside.slice(0, degree).flatMap((link, j) => [diagonal[j], link]),
    ],
  };
}
