// Small dense algebra, on vectors and matrices the size of a model. Matrices are lists of rows.

export function dot(a: Float64Array, b: Float64Array, from = 0): number {
  let sum = 0;
  for (let i = from; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Splits a vector, in place, into its direction and its length times `unit`. */
export function normalise(
  vector: Float64Array,
  unit: number,
): { direction: Float64Array; length: number } {
  const peak = vector.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
  const norm = peak * Math.sqrt(vector.reduce((sum, value) => sum + (value / peak) ** 2, 0)) || 0;
  for (let i = 0; i < vector.length && norm > 0; i++) vector[i] /= norm;
  return { direction: vector, length: norm * unit };
}

export function addMultiple(target: Float64Array, factor: number, vector: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * vector[i];
}

/** Takes from a vector, in place, its part along each of some orthonormal directions. */
export function orthogonalise(vector: Float64Array, basis: readonly Float64Array[]): void {
  for (const direction of basis) addMultiple(vector, -dot(vector, direction), direction);
}

/** The log of the volume that vectors add to the first `given` of them, by modified Gram-Schmidt. */
export function logVolume(vectors: readonly Float64Array[], given = 0): number {
  const basis: Float64Array[] = [];
  let sum = 0;
  for (const vector of vectors) {
    const own = vector.slice();
    orthogonalise(own, basis);
    const { length } = normalise(own, 1);
    if (basis.length >= given) sum += Math.log(length);
    basis.push(own);
  }
  return sum;
}

/**
 * Replaces a lower triangle by its Cholesky factor, and returns -1. It stops at the first row whose
 * pivot is not above `share` of its entry and `floor`, leaves the pivot there, and returns that row.
 */
export function cholesky(L: (Float64Array | number[])[], share: number, floor = 0): number {
  return L.findIndex((row, i) => {
    const least = Math.max(share * row[i], floor);
    let first = 0;
    while (row[first] === 0) first++;
    for (let j = first; j <= i; j++) {
      for (let m = first; m < j; m++) row[j] -= row[m] * L[j][m];
      if (j < i) row[j] /= L[j][j];
    }
    if (!(row[i] > least)) return true;
    row[i] = Math.sqrt(row[i]);
    return false;
  });
}
