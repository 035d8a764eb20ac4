// The loops over groups, windows and varying columns. Each hands the kernels a run of fits at a time.

import { Blocks, blockRowsFor } from "../blocks";
import { load } from "../load";
import type { Source } from "../graph";
import { copyIn, heap, withWorkspace } from "../runtime";
import type { Schedule } from "../schedule";
import { checkHeldSize, createArrays, type FitArrays, type FitShape, ResultRun } from "./results";

/** Reordered rows are much quicker to read all at once, which is done for up to 1 GiB of them. */
const WHOLE_VALUES = 2 ** 27;

/** Told how many fits are done. */
export type Report = (done: number) => void;

/** Blocks of `rows` rows, for a job that needs `spare` more columns as long. */
function blocksOf(plan: Schedule, rows: number, spare = 0): Blocks {
  // A block has a column for each task, and two for choosing its rows.
  checkHeldSize(rows, plan.tasks.length + 2 + spare);
  return new Blocks(plan, Math.max(rows, 1));
}

/** All of a schedule's selected rows as one block. */
export function loadAll(plan: Schedule, spare = 0): Blocks {
  const { rowCount } = plan.selection;
  const blocks = blocksOf(plan, rowCount, spare);
  if (rowCount > 0) blocks.read(0, rowCount);
  return blocks;
}

/** Fits the groups that end at the rows `ends`, and puts group g's results at `places[g]`. */
export function fitGroups(
  plan: Schedule,
  shape: FitShape,
  ends: Int32Array,
  places: Int32Array | undefined,
  isReordered: boolean,
  report: Report,
): FitArrays {
  const arrays = createArrays(ends.length, shape.terms);
  withWorkspace((wasm) => {
    const largest = ends.reduce(
      (most, end, g) => Math.max(most, end - (g > 0 ? ends[g - 1] : 0)),
      0,
    );
    const { rowCount } = plan.selection;
    const isWhole = isReordered && rowCount * plan.tasks.length <= WHOLE_VALUES;
    const blocks = blocksOf(plan, isWhole ? rowCount : Math.max(blockRowsFor(plan), largest));
    if (isWhole) blocks.read(0, rowCount);
    const solver = wasm.createSolver(plan.columns.length, shape.intercept, wasm.Method.Cholesky);
    const run = new ResultRun(arrays, shape);
    const bounds = wasm.allocate(run.capacity * 8);
    for (let first = 0, start = 0, from = 0; first < ends.length;) {
      const values = heap();
      let count = 0;
      for (; count < run.capacity && ends[first + count] - start <= blocks.capacity; count++) {
        values[(bounds >> 3) + count] = ends[first + count] - start;
      }
      if (!isWhole) blocks.read(start, ends[first + count - 1] - start);
      from = wasm.fitGroups(
        run.address,
        solver,
        blocks.block,
        blocks.keptRows,
        isWhole ? from : 0,
        bounds,
        count,
      );
      run.drain(first, count, places);
      first += count;
      if (!isWhole) start = ends[first - 1];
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

export interface VaryingColumns {
  readonly sources: readonly Source[];
  /** Which of the schedule's columns each replaces in turn. */
  readonly place: number;
  /** Whether that column holds an offset to take from each. */
  readonly hasOffset: boolean;
  /** The error for an infinite value in a row that would be fitted. */
  fault(source: number, row: number): Error;
}

/** There are no results if the fixed columns leave no row. */
export function fitVarying(
  plan: Schedule,
  shape: FitShape,
  varying: VaryingColumns,
  report: Report,
): FitArrays | undefined {
  const { sources, place } = varying;
  const { rowCount } = plan.selection;
  const arrays = createArrays(sources.length, shape.terms);
  return withWorkspace((wasm) => {
    // The fixed columns are packed once more, and three columns take the varying ones.
    const blocks = loadAll(plan, plan.columns.length + 3);
    if (blocks.rows === 0) return undefined;
    const offset = blocks.column(place);
    const job = wasm.createVarying(blocks.block, place, shape.intercept);
    const run = new ResultRun(arrays, shape);
    const [left, right, spare] = [0, 1, 2].map(() => wasm.allocate(rowCount * 8 + 128));
    const read = (source: Source, out: number) => {
      const raw = varying.hasOffset ? spare : out;
      load(source, 0, rowCount, rowCount, raw >> 3);
      if (blocks.keptRows !== 0) wasm.gather(raw, raw, blocks.keptRows, blocks.rows);
      if (varying.hasOffset) wasm.apply(wasm.Op.Subtract, out, raw, offset, offset, blocks.rows);
    };
    for (let first = 0; first < sources.length; first += run.capacity) {
      const count = Math.min(run.capacity, sources.length - first);
      for (let i = 0; i < count; i += 2) {
        read(sources[first + i], left);
        if (i + 1 < count) read(sources[first + i + 1], right);
        const fault = wasm.fitVarying(run.address, i, job, left, right, Math.min(2, count - i));
        if (fault >= 0) throw varying.fault(first + i + (fault & 1), blocks.tableRow(fault >> 1));
      }
      run.drain(first, count);
      report(first + count);
    }
    return arrays;
  });
}
