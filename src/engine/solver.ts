import { Blocks, type Tally } from "./blocks";
import type { Factorisation } from "./factorisation";
import { repeatPass } from "./revisit";
import { keepCopy, kernels, type Method, withWorkspace } from "./core";
import type { Schedule } from "./schedule";

const SAMPLE_RUNS = 8;
const SAMPLE_RUN = 64;

/** Blocks for a solver that starts with Cholesky, which takes large factors by their levels. */
export function codedBlocks(plan: Schedule, blockRows?: number): Blocks {
  return new Blocks(plan, blockRows, undefined, plan.columns.length - 1);
}

/** Feeds a new solver every block, or those of rows [from, to). */
export function firstPass(blocks: Blocks, solver: number, from?: number, to?: number): Tally {
  const wasm = kernels();
  return blocks.pass(
    () => wasm.feed(solver, blocks.block),
    () => wasm.takesUnsearched(solver) !== 0 && wasm.tryFeed(solver, blocks.block) !== 0,
    from,
    to,
  );
}

/** Makes the further passes that the solver asks for, if the first found a row. */
export function finishSolver(
  blocks: Blocks,
  solver: number,
  width: number,
  first: Tally,
): Factorisation | undefined {
  if (first.rows === 0) return undefined;
  const wasm = kernels();
  while (wasm.endPass(solver)) repeatPass(blocks, first, () => wasm.feed(solver, blocks.block));
  return keepCopy(wasm.solutionOf(solver), wasm.solutionBytes(width + 1) / 8);
}

/**
 * Regresses the last of a schedule's columns on the others, starting from `method` and making as
 * many passes as the solver asks for. There is no factorisation if no row was selected.
 */
export function leastSquares(
  plan: Schedule,
  intercept: boolean,
  method: Method,
): { factorisation: Factorisation | undefined; tally: Tally } {
  return withWorkspace((wasm) => {
    const width = plan.columns.length;
    const blocks = method.endsWith("QR") ? new Blocks(plan) : codedBlocks(plan);
    const solver = wasm.createSolver(width, intercept, wasm.Method[method]);
    const tally = firstPass(blocks, solver);
    return { factorisation: finishSolver(blocks, solver, width, tally), tally };
  });
}

/**
 * Whether a sample spread over the rows is nearly collinear. Columns that are exactly dependent
 * in the sample, as rare indicators are, do not count.
 */
export function seemsIllConditioned(plan: Schedule, intercept: boolean): boolean {
  return withWorkspace((wasm) => {
    const blocks = new Blocks(plan, SAMPLE_RUN, Math.ceil(plan.selection.rowCount / SAMPLE_RUNS));
    const solver = wasm.createSolver(plan.columns.length, intercept, wasm.Method.ExtendedCholesky);
    const { rows } = blocks.pass(() => wasm.feed(solver, blocks.block));
    return rows > 8 * plan.columns.length && wasm.isIllConditioned(solver) !== 0;
  });
}
