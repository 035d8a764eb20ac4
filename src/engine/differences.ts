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
      for (let j = 0; j < k; j++) {
        const column = columns[j];
        const at = (panel + j * stride) >> 3;
        for (let t = 0; t < count + 2; t++)
          values[at + t] = column[rows[Math.min(Math.max(start + t - 1, 0), n - 1)]];
      }
      squares += wasm.addDifferences(products, panel, stride, k, links, count);
    }
    return { products: copyOut(products, k * k), squares };
  });
}
