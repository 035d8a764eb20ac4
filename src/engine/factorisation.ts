import { SMALLEST } from "../thresholds";
import { copyIn, heap, kernels, type Method, type PerColumn, withWorkspace } from "./core";

/**
 * A copy of the kernels' `Solution`, whose layout `assembly/solution.ts` describes. Its columns
 * are the constant, the predictors and the response, each scaled by a power of two.
 */
export type Factorisation = Float64Array;

const METHODS: readonly Method[] = ["Cholesky", "ExtendedCholesky", "QR", "ExtendedQR"];

export function figuresOf(packed: Factorisation) {
  const wasm = kernels();
  const { Figure } = wasm;
  return {
    size: packed[Figure.Size],
    rank: packed[Figure.Rank],
    method: METHODS.find((name) => wasm.Method[name] === packed[Figure.Method]) as Method,
    refinements: packed[Figure.Refinements],
    assured: packed[Figure.Assured] === 1,
    condition: packed[Figure.Condition],
    residualSquares: packed[Figure.ResidualSquares],
    modelSquares: packed[Figure.ModelSquares],
    totalWeight: packed[Figure.TotalWeight],
    sigma: packed[Figure.Sigma],
    responseMean: packed[Figure.ResponseMean],
    responseSd: packed[Figure.ResponseSd],
  };
}

export type Figures = ReturnType<typeof figuresOf>;

export function startOf(packed: Factorisation, which: PerColumn): number {
  const wasm = kernels();
  return wasm.Figure.Count + wasm.PerColumn[which] * packed[wasm.Figure.Size];
}

/** A new array of one figure for columns [from, to), by default all. */
export function perColumn(
  packed: Factorisation,
  which: PerColumn,
  from = 0,
  to = packed[kernels().Figure.Size],
): Float64Array {
  const start = startOf(packed, which) + from;
  // For the few numbers that most fits have, a loop is quicker than slice().
  const values = new Float64Array(to - from);
  for (let j = 0; j < values.length; j++) values[j] = packed[start + j];
  return values;
}

/** The j + 1 multipliers of the scaled columns that give what earlier columns leave of column j. */
export function relationOf(packed: Factorisation, j: number): Float64Array {
  const start = startOf(packed, "Count") + j * (j + 1);
  const values = new Float64Array(j + 1);
  for (let i = 0; i <= j; i++) values[i] = packed[start + 2 * i];
  return values;
}

/**
 * Replaces each vector, which has an entry for every column, by its products with the relations,
 * taken in double-double. Returns how far each dependency may miss for a vector of unit reach.
 */
export function applyRelations(
  packed: Factorisation,
  vectors: readonly Float64Array[],
): Float64Array {
  return withWorkspace((wasm) => {
    const solution = copyIn(packed);
    const position = wasm.mark();
    for (const vector of vectors) {
      const address = copyIn(vector);
      wasm.applyRelations(solution, address);
      vector.set(heap().subarray(address >> 3, (address >> 3) + vector.length));
      wasm.release(position);
    }
    return Float64Array.from({ length: packed[wasm.Figure.Size] }, (_, j) =>
      wasm.dependencySlack(solution, j),
    );
  });
}

/** A factorisation by the names of its parts, which do not depend on its layout. */
export interface Unpacked<Value, List> {
  readonly figures: Record<string, Value>;
  readonly perColumn: Record<string, List>;
  readonly relations: List;
}

function membersOf(names: object): [string, number][] {
  return Object.entries(names).filter(([name]) => name !== "Count");
}

export function unpack(packed: Factorisation): Unpacked<number, Float64Array> {
  const { Figure, PerColumn } = kernels();
  return {
    figures: Object.fromEntries(membersOf(Figure).map(([name, at]) => [name, packed[at]])),
    perColumn: Object.fromEntries(
      membersOf(PerColumn).map(([name]) => [name, perColumn(packed, name as PerColumn)]),
    ),
    relations: packed.subarray(startOf(packed, "Count")),
  };
}

/** The reverse of `unpack`, or undefined unless every part is there and fits `size` columns. */
export function pack(
  size: number,
  parts: Unpacked<unknown, readonly unknown[]>,
): Factorisation | undefined {
  const { Figure, PerColumn } = kernels();
  const inOrder = (names: object) =>
    membersOf(names)
      .sort((a, b) => a[1] - b[1])
      .map(([name]) => name);
  const figures = inOrder(Figure).map((name) => parts.figures[name]);
  const vectors = inOrder(PerColumn).map((name) => parts.perColumn[name]);
  const fits =
    parts.figures.Size === size &&
    vectors.every((vector) => vector.length === size) &&
    parts.relations.length === size * (size + 1);
  return fits && !figures.includes(undefined)
    ? Float64Array.from([figures, ...vectors, parts.relations].flat(), Number)
    : undefined;
}

/** The first column whose coefficient is too large or too small for a double, or -1. */
export function firstOutOfRange(packed: Factorisation): number {
  const response = packed[kernels().Figure.Size] - 1;
  const coefficients = startOf(packed, "Coefficient");
  const scaled = startOf(packed, "Count") + response * (response + 1);
  for (let j = 0; j < response; j++) {
    const size = Math.abs(packed[coefficients + j]);
    const error = packed[startOf(packed, "StandardError") + j];
    if (size === Infinity || error === Infinity) return j;
    if (size < SMALLEST && !(error >= SMALLEST) && packed[scaled + 2 * j] !== 0) return j;
  }
  return -1;
}
