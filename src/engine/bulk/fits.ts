// The loops over groups and windows. Each hands the kernels a run of fits at a time.

import { Blocks, blockRowsFor } from "../blocks";
import { copyIn, heap, withWorkspace } from "../runtime";
import type { Schedule } from "../schedule";
import { fitInPasses, mostHeldRows } from "./passes";
import { checkHeldSize, createArrays, type FitArrays, type FitShape, ResultRun } from "./results";

/** Reordered rows are much quicker to read all at once, which is done for up to 1 GiB of them. */
export function mayHoldWhole(plan: Schedule): boolean {
  return plan.selection.rowCount * plan.tasks.length <= 2 ** 27;
}

/** Told how many fits are done. */
export type Report = (done: number) => void;

function blocksOf(plan: Schedule, rows: number): Blocks {
  // A block has a column for each task, and two for choosing its rows.
  checkHeldSize(rows, plan.tasks.length + 2);
  return new Blocks(plan, Math.max(rows, 1));
}

/** All of a schedule's selected rows as one block. */
export function loadAll(plan: Schedule): Blocks {
  const { rowCount } = plan.selection;
  const blocks = blocksOf(plan, rowCount);
  if (rowCount > 0) blocks.read(0, rowCount);
  return blocks;
}

/** Fits the groups that end at the rows `ends`, and puts group g's results at `places[g]`. */
export function fitGroups(
  plan: Schedule,
  shape: FitShape,
  ends: Int32Array,
  places: Int32Array | undefined,
  isWhole: boolean,
  report: Report,
): FitArrays {
  const arrays = createArrays(ends.length, shape.terms);
  withWorkspace((wasm) => {
    const { rowCount } = plan.selection;
    const sizeOf = (g: number) => ends[g] - (g > 0 ? ends[g - 1] : 0);
    const most = isWhole ? rowCount : mostHeldRows(plan);
    let largest = 0;
    for (let g = 0; g < ends.length; g++)
      if (sizeOf(g) <= most) largest = Math.max(largest, sizeOf(g));
    const blocks = blocksOf(plan, isWhole ? rowCount : Math.max(blockRowsFor(plan), largest));
    if (isWhole) blocks.read(0, rowCount);
    const width = plan.columns.length;
    const solver = wasm.createSolver(width, shape.intercept, wasm.Method.Cholesky);
    const run = new ResultRun(arrays, shape);
    const bounds = wasm.allocate(run.capacity * 8);
    for (let first = 0, from = 0; first < ends.length;) {
      const start = ends[first] - sizeOf(first);
      const origin = isWhole ? 0 : start;
      const values = heap();
      let count = 0;
      for (let g = first; count < run.capacity && sizeOf(g) <= most; g++) {
        if (ends[g] - origin > blocks.capacity) break;
        values[(bounds >> 3) + count++] = ends[g] - origin;
      }
      if (count === 0) {
        fitInPasses(run, shape, plan, start, ends[first]);
        count = 1;
      } else {
        if (!isWhole) blocks.read(start, ends[first + count - 1] - start);
        const { block, keptRows } = blocks;
        from = wasm.fitGroups(
          run.address,
          solver,
          block,
          keptRows,
          isWhole ? from : 0,
          bounds,
          count,
        );
      }
      run.drain(first, count, places);
      first += count;
      report(first);
    }
  });
  return arrays;
}

export interface Windows {
  /** In rows or, with `times`, in their units. */
  readonly span: number;
  /** 0 to wait for the first full window. */
  readonly minRows: number;
  /** For each row: the first row of its group, its time, and where its results go. */
  readonly firsts: Float64Array | undefined;
  readonly times: Float64Array | undefined;
  readonly places: Int32Array | undefined;
}

export function fitWindows(
  plan: Schedule,
  shape: FitShape,
  windows: Windows,
  report: Report,
  spare?: FitArrays,
): FitArrays {
  const { rowCount } = plan.selection;
  const arrays = createArrays(rowCount, shape.terms, true, spare);
  withWorkspace((wasm) => {
    const blocks = loadAll(plan);
    const [firsts, times] = [windows.firsts, windows.times].map((column) =>
      column ? copyIn(column) : 0,
    );
    const roller = wasm.createRoller(
      blocks.block,
      blocks.keptRows,
      firsts,
      times,
      windows.span,
      windows.minRows,
      shape.intercept,
    );
    const run = new ResultRun(arrays, shape);
    for (let first = 0; first < rowCount; first += run.capacity) {
      const count = Math.min(run.capacity, rowCount - first);
      wasm.roll(run.address, roller, first, count);
      run.drain(first, count, windows.places);
      report(first + count);
    }
  });
  return arrays;
}
