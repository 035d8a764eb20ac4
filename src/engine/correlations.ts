import { repeatPass } from "./revisit";
import { copyOut, withWorkspace } from "./runtime";
import type { Schedule } from "./schedule";
import { codedBlocks, firstPass } from "./solver";

/** Up to this many values, extended sums cost only microseconds. */
const FEW_VALUES = 4096;

/** Weighted, on the selected rows. A spread is the root mean square about the mean. */
export interface Correlations {
  readonly rows: number;
  readonly means: Float64Array;
  readonly spreads: Float64Array;
  /** The lower triangle by rows, with NaN for a column that never varies. */
  readonly triangle: Float64Array;
}

/** Of a schedule's columns, or undefined if it selects no row. */
export function correlationsOf(plan: Schedule): Correlations | undefined {
  return withWorkspace((wasm) => {
    const width = plan.columns.length;
    const method = plan.selection.rowCount * width <= FEW_VALUES ? "ExtendedCholesky" : "Cholesky";
    const blocks = codedBlocks(plan);
    const solver = wasm.createSolver(width, true, wasm.Method[method]);
    const first = firstPass(blocks, solver);
    if (first.rows === 0) return undefined;
    while (wasm.endSums(solver)) repeatPass(blocks, first, () => wasm.feed(solver, blocks.block));
    const count = (width * (width + 5)) / 2;
    const out = wasm.allocate(8 * count);
    wasm.writeCorrelations(solver, out);
    const values = copyOut(out, count);
    return {
      rows: first.rows,
      means: values.subarray(0, width),
      spreads: values.subarray(width, 2 * width),
      triangle: values.subarray(2 * width),
    };
  });
}
