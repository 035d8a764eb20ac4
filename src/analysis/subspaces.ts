// A smaller model as a subspace of a larger one. In whitened coordinates the design's columns are
// orthonormal and the response is the vector of effects, so a sum of squares is a squared length.

import { perColumn, relationOf } from "../engine/factorisation";
import type { Estimates } from "../inference/covariance";
import { dot, normalise } from "../inference/dense";
import { type TestResult, testDirections } from "../inference/linear";
import type { Solution } from "../solve/solution";

/** The factorisation's columns that have a coefficient, in order. */
export function keptColumns({ factorisation, figures, first }: Solution): number[] {
  const remainders = perColumn(factorisation, "Remainder", 0, figures.size - 1);
  return [...remainders.keys()].filter((j) => j >= first && remainders[j] !== 0);
}

export function responseScale({ factorisation, figures }: Solution): number {
  return perColumn(factorisation, "Scale")[figures.size - 1];
}

/** The whitened response. The factorisation leaves its mean out, having taken a shift from it. */
export function effectsOf(solution: Solution): Float64Array {
  const { factorisation, figures, intercept } = solution;
  const effects = perColumn(factorisation, "Effect", 0, figures.size - 1);
  const [weight] = perColumn(factorisation, "Remainder", 0, 1);
  if (intercept) effects[0] = figures.responseMean * responseScale(solution) * Math.sqrt(weight);
  return effects;
}

export function axis({ figures }: Solution, j: number): Float64Array {
  return new Float64Array(figures.size - 1).fill(1, j, j + 1);
}

/** Where each of some columns lies among the earlier ones, by back-substitution in the relations. */
export function locate(solution: Solution, columns: readonly number[]): Float64Array[] {
  const { factorisation, figures } = solution;
  const remainders = perColumn(factorisation, "Remainder");
  const kept = keptColumns(solution).reverse();
  const relations = kept.map((j) => relationOf(factorisation, j));
  return columns.map((column) => {
    const left = relationOf(factorisation, column);
    const place = new Float64Array(figures.size - 1);
    kept.forEach((j, at) => {
      if (j >= column) return;
      place[j] = -left[j] * Math.sqrt(remainders[j]);
      for (let i = 0; i < j; i++) left[i] -= left[j] * relations[at][i];
    });
    return place;
  });
}

/** Takes from a vector, in place, its parts along an orthonormal basis; twice, against rounding. */
export function project(vector: Float64Array, basis: readonly Float64Array[]): Float64Array {
  for (const direction of [...basis, ...basis]) {
    const share = dot(vector, direction);
    for (let j = 0; share !== 0 && j < vector.length; j++) vector[j] -= share * direction[j];
  }
  return vector;
}

/** An orthonormal basis for independent vectors. */
export function orthonormal(vectors: readonly Float64Array[]): Float64Array[] {
  const basis: Float64Array[] = [];
  for (const vector of vectors) basis.push(normalise(project(vector.slice(), basis), 1).direction);
  return basis;
}

/** An orthonormal basis for the part of `space` that is orthogonal to `part`, which lies in it. */
export function complement(
  space: readonly Float64Array[],
  part: readonly Float64Array[],
): Float64Array[] {
  if (part.length === 0) return space.slice();
  const left = space.map((vector) => project(vector.slice(), part));
  const basis: Float64Array[] = [];
  while (basis.length < space.length - part.length) {
    const sizes = left.map((vector) => dot(vector, vector));
    const [longest] = left.splice(sizes.indexOf(Math.max(...sizes)), 1);
    basis.push(normalise(longest, 1).direction);
    for (const vector of left) project(vector, [longest]);
  }
  return basis;
}

/**
 * Tests that the response has nothing along `tested`, assuming that it has nothing along `given`.
 * `squares` is what it does have there, in the factorisation's units.
 */
export function testSubspace(
  estimates: Estimates,
  name: string,
  tested: readonly Float64Array[],
  given: readonly Float64Array[] = [],
  effects = effectsOf(estimates.solution),
): { test: TestResult; squares: number } {
  const directions = [...given, ...tested];
  const gaps = Float64Array.from(directions, (direction) => dot(direction, effects));
  return {
    test: testDirections(estimates, name, directions, gaps, given.length),
    squares: dot(gaps, gaps, given.length),
  };
}
