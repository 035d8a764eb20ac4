// One fit of a bulk job whose rows are too many to hold.

import { Blocks, MAX_BLOCK_ROWS } from "../blocks";
import { withWorkspace } from "../runtime";
import type { Schedule } from "../schedule";
import { firstPass } from "../solver";
import type { FitShape, ResultRun } from "./results";

const HELD_VALUES = 2 ** 20;

/** Up to this many rows are read once and held, however many passes their fits take. */
export function mostHeldRows(plan: Schedule): number {
  return Math.max(MAX_BLOCK_ROWS, HELD_VALUES / (plan.tasks.length + 2));
}

/** Fits rows [from, to) in as many passes as they need, and records that as the run's first fit. */
export function fitInPasses(
  run: ResultRun,
  shape: FitShape,
  plan: Schedule,
  from?: number,
  to?: number,
): void {
  withWorkspace((wasm) => {
    const blocks = new Blocks(plan);
    const width = plan.columns.length;
    const pass = (visit: () => void) => blocks.pass(visit, undefined, from, to);
    let solver = wasm.createSolver(width, shape.intercept, wasm.Method.Cholesky);
    const feed = () => wasm.feed(solver, blocks.block);
    const { rows } = firstPass(blocks, solver, from, to);
    if (rows === 0) return void wasm.recordNone(run.address, 0, wasm.Status.Empty, 0);
    while (wasm.endPass(solver)) pass(feed);
    if (wasm.needsFinerFactor(run.address, solver, rows)) {
      solver = wasm.createSolver(width, shape.intercept, wasm.Method.ExtendedCholesky);
      do pass(feed);
      while (wasm.endPass(solver));
    }
    const sandwich = wasm.openSandwich(run.address, solver, blocks.capacity);
    if (sandwich !== 0) pass(() => wasm.addScores(sandwich, blocks.block));
    wasm.writeRecord(run.address, 0, solver, sandwich);
  });
}
