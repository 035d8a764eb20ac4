import { type FittedRows, perRow } from "./per-row";
import { copyIn, kernels } from "./runtime";

/** What a fit's other columns leave of each of some estimated columns of its factorisation. */
export function remaindersOf(rows: FittedRows, columns: readonly number[]): Float64Array[] {
  return perRow(rows, columns.length, (_, blocks) => {
    const wasm = kernels();
    const whitener = wasm.createWhitener(copyIn(rows.factorisation));
    const chosen = copyIn(Float64Array.from(columns));
    return (out, stride) =>
      wasm.partialOut(whitener, blocks.block, chosen, columns.length, out, stride);
  });
}
