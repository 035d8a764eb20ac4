// Loops that copy numbers out of users' arrays and rows, four at a time, since V8 repeats its checks
// of the arrays on every turn of a loop.

/** Writes four values from `at` on if all are numbers, and says whether they were. */
export function put(
  target: Float64Array,
  at: number,
  a: unknown,
  b: unknown,
  c: unknown,
  d: unknown,
): boolean {
  if (typeof a !== "number" || typeof b !== "number") return false;
  if (typeof c !== "number" || typeof d !== "number") return false;
  target[at] = a;
  target[at + 1] = b;
  target[at + 2] = c;
  target[at + 3] = d;
  return true;
}

/**
 * Copies a field of each four rows that start before `limit` to `target[row + offset]`, until one
 * is not a number, and returns the row at which it stopped. A row that is null is a TypeError.
 */
export type Copier = (
  rows: ArrayLike<Readonly<Record<string | number, unknown>>>,
  key: string | number,
  row: number,
  limit: number,
  target: Float64Array,
  offset: number,
) => number;

// V8 reads `row[key]` as quickly as `row.x` only at a place in the source that has met no other
// key, and takes five times as long anywhere else. Closures share their places, and making
// functions at run time would need eval. So these are all the same, and each serves one name.
// prettier-ignore
const COPIERS: readonly Copier[] = [
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
  (r, k, i, n, t, o) => { while (i < n && put(t, o + i, r[i][k], r[i + 1][k], r[i + 2][k], r[i + 3][k])) i += 4; return i; },
];

const owners: (string | number)[] = [];

/** Fewer rows than this would not repay the compiling of another loop. */
const MANY_ROWS = 2000;

/** A loop of a key's own, while they last. The first is for all the rest. */
export function copierFor(key: string | number, rowCount: number): Copier {
  if (rowCount < MANY_ROWS) return COPIERS[0];
  // Positions in arrays of rows are all alike to V8.
  const owner = typeof key === "number" ? 0 : key;
  if (!owners.includes(owner) && owners.length < COPIERS.length - 1) owners.push(owner);
  return COPIERS[owners.indexOf(owner) + 1];
}
