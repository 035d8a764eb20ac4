// The largest singular value of a matrix, for condition numbers. Matrices are lists of rows.

import { addMultiple, dot, normalise, orthogonalise } from "../inference/dense";

/** The search stops when this many more steps leave its estimate where it was. */
const STEPS_BETWEEN_CHECKS = 16;
const SETTLED = 1e-14;

/** The top eigenvalue of a positive tridiagonal matrix, by bisection on the signs of its pivots. */
function topEigenvalue(diagonal: readonly number[], beside: readonly number[]): number {
  const isAboveAll = (value: number) => {
    let pivot = 1;
    return diagonal.every((entry, i) => {
      pivot = value - entry - (i > 0 ? beside[i - 1] ** 2 / pivot : 0);
      return pivot > 0;
    });
  };
  let low = 0;
  let high = 2 * diagonal.reduce((trace, entry) => trace + entry);
  for (let middle = high / 2; middle > low && middle < high; middle = (low + high) / 2) {
    if (isAboveAll(middle)) high = middle;
    else low = middle;
  }
  return high;
}

/** The largest singular value of a square matrix, by Lanczos' method on A'A. */
export function spectralNorm(A: readonly Float64Array[]): number {
  const basis: Float64Array[] = [];
  const diagonal: number[] = [];
  const beside: number[] = [];
  let estimate = 0;
  // A start with no pattern, to which no symmetry of a design makes the answer orthogonal.
  let next = normalise(
    Float64Array.from(A, (_, i) => Math.sin((i + 1) ** 2)),
    1,
  );
  while (true) {
    const product = new Float64Array(A.length);
    for (const row of A) addMultiple(product, dot(row, next.direction), row);
    basis.push(next.direction);
    diagonal.push(dot(product, next.direction));
    orthogonalise(product, basis);
    orthogonalise(product, basis);
    next = normalise(product, 1);
    beside.push(next.length);
    const isSpent = basis.length === A.length || !(next.length > SETTLED * diagonal[0]);
    if (!isSpent && basis.length % STEPS_BETWEEN_CHECKS !== 0) continue;
    const earlier = estimate;
    estimate = topEigenvalue(diagonal, beside);
    if (isSpent || estimate - earlier <= SETTLED * estimate) return Math.sqrt(estimate);
  }
}
