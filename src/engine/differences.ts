import { figuresOf } from "./factorisation";
import { type FittedRows, perRow } from "./per-row";
import { copyIn, copyOut, heap, kernels, withWorkspace } from "./runtime";

const CHUNK_ROWS = 2048;

/** Orthonormal columns that span the weighted design, with NaN in rows that were dropped. */
export function orthonormalColumns(rows: FittedRows): Float64Array[] {
  return perRow(rows, figuresOf(rows.factorisation).rank, (_, blocks) => {
    const wasm = kernels();
    const whitener = wasm.createWhitener(copyIn(rows.factorisation));
    return (out, stride) => wasm.orthonormalRows(whitener, blocks.block, out, stride);
  });
}

/** Copies `count` of a column's `rows` from `start`, with one more on each side. The ends repeat. */
function copyRows(
  out: Float64Array,
  column: Float64Array,
  rows: Int32Array,
  start: number,
  count: number,
): void {
  out[0] = column[rows[Math.max(start - 1, 0)]];
  for (let t = 0; t < count; t++) out[t + 1] = column[rows[start + t]];
  out[count + 1] = column[rows[Math.min(start + count, rows.length - 1)]];
}

/**
 * With Z the columns' `rows` in that order, D the differencing of each row whose `depth` is not 0,
 * and A = D'D: the lower triangle of Z'AZ in a square, and the sum of the squares of AZ.
 */
export function differenceSums(
  columns: readonly Float64Array[],
  rows: Int32Array,
  depth: Int32Array,
): { products: Float64Array; squares: number } {
  return withWorkspace((wasm) => {
    const k = columns.length;
    const n = rows.length;
    const stride = (CHUNK_ROWS + 8) * 8;
    const products = wasm.allocateZeros(k * k * 8);
    const links = wasm.allocate((k + 1) * stride);
    const panel = links + stride;
    const values = heap();
    let squares = 0;
    for (let start = 0; start < n; start += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, n - start);
      for (let t = 0; t <= count; t++)
        values[(links >> 3) + t] = start + t < n && depth[start + t] > 0 ? 1 : 0;
      for (let j = 0; j < k; j++)
        copyRows(values.subarray((panel + j * stride) >> 3), columns[j], rows, start, count);
      squares += wasm.addDifferences(products, panel, stride, k, links, count);
    }
    return { products: copyOut(products, k * k), squares };
  });
}
