// Lowess on columns that are sorted by x. Lines are fitted only at anchors, about `delta` apart.

import { FastolsError } from "../errors";
import { copyIn, copyOut, heap, reserve, withWorkspace } from "./runtime";

/** Rows visited, over all anchors and rounds. Beyond it lies work that is quadratic in the rows. */
const MOST_WORK = 5e10;
const CHUNK_ROWS = 4096;

/** A broken line, with x strictly ascending. */
export interface Curve {
  readonly x: Float64Array;
  readonly y: Float64Array;
}

export interface Smoothing {
  readonly f: number;
  readonly iter: number;
  readonly delta: number;
}

/** A row at which a line is fitted, to rows [from, to), which are at most `reach` away. */
interface Anchor {
  readonly row: number;
  readonly from: number;
  readonly to: number;
  readonly reach: number;
}

function anchorsOf(x: Float64Array, { f, delta }: Smoothing): Anchor[] {
  const n = x.length;
  // The allowance keeps 2/3 of 30 from rounding down to 19.
  const span = Math.min(Math.max(Math.floor(f * n + 1e-7), 2), n);
  const anchors: Anchor[] = [];
  for (let row = 0, from = 0; row < n;) {
    const at = x[row];
    while (from + span < n && at - x[from] > x[from + span] - at) from++;
    let next = row + 1;
    while (next < n && x[next] === at) next++;
    const reach = Math.max(at - x[from], x[from + span - 1] - at);
    anchors.push({ row, from, to: Math.max(from + span, next), reach });
    while (next + 1 < n && x[next + 1] <= at + delta) next++;
    row = next;
  }
  return anchors;
}

export function lowessCurve(x: Float64Array, y: Float64Array, smoothing: Smoothing): Curve {
  const n = x.length;
  const anchors = anchorsOf(x, smoothing);
  const work = anchors.reduce((sum, { from, to }) => sum + to - from, 0) * (smoothing.iter + 1);
  if (work > MOST_WORK) {
    throw new FastolsError(
      "TOO_LARGE",
      `lowess() would fit ${anchors.length} lines in each of ${smoothing.iter + 1} rounds, to a large share of ${n} rows. Raise delta, or lower f or iter.`,
    );
  }
  const xs = Float64Array.from(anchors, ({ row }) => x[row]);
  return withWorkspace((wasm) => {
    const [sortedX, sortedY, weights, fitted] = [0, 1, 2, 3].map(() => reserve((n + 2) * 8));
    const [curveX, curveY] = [copyIn(xs), reserve(xs.length * 8)];
    // The sums lose nothing to an offset that the values share.
    const shift = [y[0], y[n >> 1], y[n - 1]].sort((a, b) => a - b)[1];
    heap().set(y, sortedX >> 3);
    heap().fill(shift, weights >> 3, (weights >> 3) + n + 2);
    wasm.apply(wasm.Op.Subtract, sortedY, sortedX, weights, weights, n);
    heap().set(x, sortedX >> 3);
    heap().fill(1, weights >> 3, (weights >> 3) + n);
    const moments = reserve(wasm.runMomentsBytes(n));
    const leastSpread = 0.001 * (x[n - 1] - x[0]);
    for (let round = 0; round <= smoothing.iter; round++) {
      if (round > 0) {
        wasm.interpolate(fitted, sortedX, n, curveX, curveY, xs.length);
        if (!wasm.robustnessWeights(weights, sortedY, fitted, n)) break;
      }
      wasm.sumRuns(moments, sortedX, sortedY, weights, n);
      anchors.forEach(({ row, from, to, reach }, j) => {
        const value = wasm.localLine(
          sortedX,
          sortedY,
          weights,
          moments,
          from,
          to,
          x[row],
          reach,
          leastSpread,
        );
        heap()[(curveY >> 3) + j] = Number.isNaN(value) ? y[row] - shift : value;
      });
    }
    return { x: xs, y: copyOut(curveY, xs.length).map((value) => value + shift) };
  });
}

/** A curve's height at each value, or NaN beyond its ends. */
export function heightsOf(curve: Curve, values: Float64Array): Float64Array {
  return withWorkspace((wasm) => {
    const [xs, ys, chunk] = [copyIn(curve.x), copyIn(curve.y), reserve(CHUNK_ROWS * 8)];
    const heights = new Float64Array(values.length);
    for (let start = 0; start < values.length; start += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, values.length - start);
      heap().set(values.subarray(start, start + count), chunk >> 3);
      wasm.interpolate(chunk, chunk, count, xs, ys, curve.x.length);
      heights.set(heap().subarray(chunk >> 3, (chunk >> 3) + count), start);
    }
    return heights;
  });
}
