// Work on arrays that the library made itself, such as residuals.

import { type Node, source } from "./graph";
import { perRow } from "./per-row";
import { copyOut, heap, withWorkspace } from "./core";
import { everyRow } from "./survey";

export const CHUNK_ROWS = 4096;

/** An array as a column of a recipe, `lag` rows back. */
export function arrayNode(values: Float64Array, lag = 0): Node {
  return source(
    {
      read: (start, count, target, offset) =>
        target.set(values.subarray(start, start + count), offset),
    },
    lag,
  );
}

/** A node's values on every row, with NaN where missing and Infinity where faulty. */
export function valuesOf(rowCount: number, node: Node): Float64Array {
  return perRow(everyRow(rowCount, node), 1, (_, blocks) => (out) => {
    heap().copyWithin(out >> 3, blocks.column(0) >> 3, (blocks.column(0) >> 3) + blocks.rows);
  })[0];
}

/** The values that are not NaN, in order. It is the array itself if none is. */
export function present(values: Float64Array): Float64Array {
  let count = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) count++;
  if (count === values.length) return values;
  const kept = new Float64Array(count);
  for (let i = 0, at = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) kept[at++] = values[i];
  return kept;
}

/** Σ x[t] x[t - lag] for each lag from 0 to `lags`. */
export function lagProducts(x: Float64Array, lags: number): Float64Array {
  return withWorkspace((wasm) => {
    const sums = wasm.allocateZeros((lags + 1) * 8);
    const chunk = wasm.allocateZeros((lags + CHUNK_ROWS) * 8) + lags * 8;
    for (let start = 0; start < x.length; start += CHUNK_ROWS) {
      const earlier = Math.min(lags, start);
      heap().set(x.subarray(start - earlier, start + CHUNK_ROWS), (chunk >> 3) - earlier);
      wasm.lagProducts(sums, chunk, Math.min(CHUNK_ROWS, x.length - start), lags);
    }
    return copyOut(sums, lags + 1);
  });
}
