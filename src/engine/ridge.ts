// Ridge regression from a least-squares factorisation, with no further pass over the rows.

import { type Factorisation, figuresOf, perColumn, relationOf, startOf } from "./factorisation";
import { copyIn, copyOut, heap, kernels, reserve, withWorkspace } from "./runtime";

/** So that a column which only the penalty holds still has a finite reach when there is none. */
const LEAST_PENALTY = 1e-12;

/** The singular value decomposition of some columns, centred if the fit is, and of unit length. */
export interface Spectrum {
  /** Which of the factorisation's columns they are, and the length that each had. */
  readonly columns: readonly number[];
  readonly lengths: Float64Array;
  /** For each direction: its squared singular value, and the response's part along it. */
  readonly squares: Float64Array;
  readonly effects: Float64Array;
  /** Each right singular vector times its singular value. */
  readonly vectors: readonly Float64Array[];
}

/** `columns` are all the predictors that vary, aliased or not, ascending. */
export function spectrumOf(packed: Factorisation, columns: readonly number[]): Spectrum {
  const [remainders, effects] = [perColumn(packed, "Remainder"), perColumn(packed, "Effect")];
  const kept = columns.filter((j) => remainders[j] !== 0);
  const count = columns.length;
  return withWorkspace((wasm) => {
    const solution = copyIn(packed);
    const out = wasm.allocate(figuresOf(packed).size * 8);
    // Vector l has each column's part along what is new in kept column l, and then the response's.
    const stride = 2 * Math.ceil((count + 1) / 2);
    const address = reserve(kept.length * stride * 8);
    const vectorAt = (l: number) =>
      heap()
        .subarray((address >> 3) + l * stride)
        .subarray(0, stride);
    const sums = new Float64Array(count);
    kept.forEach((column, l) => {
      wasm.loadingsOn(solution, column, out);
      const [vector, loadings] = [vectorAt(l).fill(0), heap().subarray(out >> 3)];
      columns.forEach((j, i) => {
        if (j >= column) vector[i] = loadings[j] * Math.sqrt(remainders[column]);
        sums[i] += vector[i] ** 2;
      });
      vector[count] = effects[column];
    });
    const lengths = sums.map(Math.sqrt);
    for (const vector of kept.map((_, l) => vectorAt(l)))
      for (let i = 0; i < count; i++) vector[i] /= lengths[i];
    wasm.orthogonalise(address, kept.length, count, stride * 8);
    const vectors = kept.map((_, l) => vectorAt(l).slice(0, count));
    return {
      columns,
      lengths,
      squares: Float64Array.from(vectors, (vector) => vector.reduce((sum, v) => sum + v * v, 0)),
      effects: Float64Array.from(kept, (_, l) => vectorAt(l)[count]),
      vectors,
    };
  });
}

/**
 * A copy with the coefficients that a penalty on the columns of unit length gives, and with NaN for
 * all that an error or a test is made from.
 */
export function penalised(
  packed: Factorisation,
  { columns, lengths, squares, effects, vectors }: Spectrum,
  penalty: number,
): Factorisation {
  const { Figure } = kernels();
  const response = figuresOf(packed).size - 1;
  const negated = new Float64Array(response);
  vectors.forEach((vector, l) => {
    const share = effects[l] / (squares[l] + penalty);
    for (let i = 0; i < columns.length; i++)
      negated[columns[i]] -= (share * vector[i]) / lengths[i];
  });
  const copy = withWorkspace((wasm) => {
    const solution = copyIn(packed);
    wasm.replaceSlopes(solution, copyIn(negated));
    return copyOut(solution, packed.length);
  });
  const remainders = copy.subarray(startOf(packed, "Remainder"));
  columns.forEach((j, i) => {
    if (remainders[j] !== 0) return;
    // The penalty gives an aliased column an estimate, and a row that breaks its dependency a reach.
    remainders[j] = Math.max(penalty, LEAST_PENALTY) * lengths[i] ** 2;
    copy[Figure.Rank]++;
  });
  const [scales, relation] = [perColumn(packed, "Scale"), relationOf(copy, response)];
  for (let j = 0; j < response; j++) {
    const scale = remainders[j] === 0 ? NaN : j === 0 ? 1 : scales[j];
    copy[startOf(packed, "Coefficient") + j] = (0 - relation[j]) * (scale / scales[response]);
    for (const which of ["StandardError", "Effect"] as const)
      copy[startOf(packed, which) + j] = NaN;
  }
  for (const figure of [Figure.ResidualSquares, Figure.Sigma]) copy[figure] = NaN;
  return copy;
}
