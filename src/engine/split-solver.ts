// A fit whose first pass is made in parts, perhaps on other threads.

import type { Tally } from "./blocks";
import type { Factorisation } from "./factorisation";
import { copyIn, copyOut, type Kernels, withWorkspace } from "./runtime";
import type { Schedule } from "./schedule";
import { codedBlocks, finishSolver, firstPass } from "./solver";

/** The plain moments of some consecutive rows of a table. */
export interface PlainSums {
  readonly cells: Float64Array;
  readonly rowCount: number;
  readonly tally: Tally;
}

/** There are shifts exactly when there is an intercept. */
function solverFor(wasm: Kernels, plan: Schedule, shifts: Float64Array | undefined): number {
  const solver = wasm.createSolver(plan.columns.length, shifts !== undefined, wasm.Method.Cholesky);
  if (shifts) wasm.setShifts(wasm.momentsOf(solver), copyIn(shifts));
  return solver;
}

/** The shifts that a single pass would choose, from the first block that has a row. */
export function chooseShifts(plan: Schedule): Float64Array {
  return withWorkspace((wasm) => {
    const { rowCount } = plan.selection;
    const blocks = codedBlocks(plan);
    const solver = wasm.createSolver(plan.columns.length, true, wasm.Method.Cholesky);
    for (let start = 0; start < rowCount && blocks.rows === 0; start += blocks.capacity)
      blocks.read(start, Math.min(blocks.capacity, rowCount - start));
    wasm.feed(solver, blocks.block);
    return copyOut(wasm.shiftsOf(wasm.momentsOf(solver)), plan.columns.length);
  });
}

export function sumPlainly(
  plan: Schedule,
  shifts: Float64Array | undefined,
  blockRows: number,
): PlainSums {
  return withWorkspace((wasm) => {
    const solver = solverFor(wasm, plan, shifts);
    const tally = firstPass(codedBlocks(plan, blockRows), solver);
    const moments = wasm.momentsOf(solver);
    const cells = copyOut(wasm.cellsOf(moments), wasm.cellsBytes(moments) / 8);
    return { cells, rowCount: plan.selection.rowCount, tally };
  });
}

function mergeTallies(parts: readonly PlainSums[]): Tally {
  const total = (key: Exclude<keyof Tally, "parts">) =>
    parts.reduce((sum, { tally }) => sum + tally[key], 0);
  let end = 0;
  return {
    ...parts[0].tally,
    rows: total("rows"),
    missing: total("missing"),
    outsideSubset: total("outsideSubset"),
    zeroWeight: total("zeroWeight"),
    logWeights: total("logWeights"),
    parts: parts.map(({ rowCount, tally: { rows, checksum } }) => {
      end += rowCount;
      return { end, rows, checksum };
    }),
  };
}

/**
 * As `leastSquares`, given its first pass in parts that cover the rows in order. Any further pass
 * that the accuracy promise needs is made here.
 */
export function solveParts(
  plan: Schedule,
  shifts: Float64Array | undefined,
  parts: readonly PlainSums[],
): { factorisation: Factorisation | undefined; tally: Tally } {
  return withWorkspace((wasm) => {
    const tally = mergeTallies(parts);
    const blocks = codedBlocks(plan, tally.blockRows);
    const solver = solverFor(wasm, plan, shifts);
    const position = wasm.mark();
    for (const part of parts) {
      wasm.addCells(wasm.momentsOf(solver), copyIn(part.cells), part.tally.rows);
      wasm.release(position);
    }
    return { factorisation: finishSolver(blocks, solver, plan.columns.length, tally), tally };
  });
}
