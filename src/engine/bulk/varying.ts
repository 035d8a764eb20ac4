// The loop over columns that each take one place in a model.

import { Blocks } from "../blocks";
import { constant, type Node, type Selection, type Source, source, step } from "../graph";
import { load } from "../load";
import { kernels, withWorkspace } from "../runtime";
import { type Schedule, schedule } from "../schedule";
import { loadAll, type Report } from "./fits";
import { fitInPasses, mostHeldRows } from "./passes";
import { createArrays, type FitArrays, type FitShape, ResultRun } from "./results";

/** How many columns share one pass over rows that are not held. It is even. */
const PASS_COLUMNS = 256;

export interface VaryingColumns {
  readonly sources: readonly Source[];
  /** Which of the schedule's columns each replaces in turn. */
  readonly place: number;
  /** Whether that column holds minus an offset, to add to each. */
  readonly hasOffset: boolean;
  /** The error for an infinite value in a row that would be fitted. */
  fault(source: number, row: number): Error;
}

/** The schedule of the `fixed` columns, with one more at `place` that each source fills in turn. */
export function planVarying(
  selection: Selection,
  fixed: readonly Node[],
  place: number,
  offset: Node | undefined,
): Schedule {
  const { rowCount, subset, weights } = selection;
  // `fitAlone` finds this as the last required slot.
  const blank = constant(0);
  const required = [...selection.required, blank];
  return schedule(
    { rowCount, required, subset, weights, fault: selection.fault.bind(selection) },
    fixed.toSpliced(place, 0, offset ? step("Subtract", blank, offset) : blank),
  );
}

interface Job {
  readonly plan: Schedule;
  readonly shape: FitShape;
  readonly varying: VaryingColumns;
  readonly run: ResultRun;
  readonly report: Report;
}

/** Two columns of the workspace, and a function that fills them with the current block's rows. */
function openPair({ plan, varying: { sources, place, hasOffset } }: Job, blocks: Blocks) {
  const wasm = kernels();
  const { rowCount } = plan.selection;
  const offset = blocks.column(place);
  const [left, right, spare] = [0, 1, 2].map(() => wasm.allocate(blocks.capacity * 8 + 128));
  const read = (i: number, out: number) => {
    const raw = hasOffset ? spare : out;
    const count = Math.min(blocks.capacity, rowCount - blocks.start);
    load(sources[i], blocks.start, count, rowCount, raw >> 3);
    if (blocks.keptRows !== 0) wasm.gather(raw, raw, blocks.keptRows, blocks.rows);
    if (hasOffset) wasm.apply(wasm.Op.Add, out, raw, offset, offset, blocks.rows);
  };
  /** Reads source i and the next, and returns how many of the two there are. */
  const fill = (i: number): number => {
    read(i, left);
    if (i + 1 === sources.length) return 1;
    read(i + 1, right);
    return 2;
  };
  return { left, right, fill };
}

function fitHeld(job: Job): boolean {
  const wasm = kernels();
  const { plan, shape, varying, run, report } = job;
  const blocks = loadAll(plan);
  if (blocks.rows === 0) return false;
  const sums = wasm.createVarying(blocks.block, blocks.rows, varying.place, shape.intercept, 1);
  wasm.addFixed(sums);
  const { left, right, fill } = openPair(job, blocks);
  for (let first = 0; first < varying.sources.length; first += run.capacity) {
    const count = Math.min(run.capacity, varying.sources.length - first);
    for (let i = 0; i < count; i += 2) {
      const fault = wasm.fitVarying(run.address, i, sums, left, right, fill(first + i));
      if (fault >= 0) throw varying.fault(first + i + (fault & 1), blocks.tableRow(fault >> 1));
    }
    run.drain(first, count);
    report(first + count);
  }
  return true;
}

/** Fits source i as a model of its own. */
function fitAlone({ plan, shape, varying, run }: Job, i: number): void {
  const blank = plan.required[plan.required.length - 1];
  const tasks = plan.tasks.with(blank, { ...plan.tasks[blank], node: source(varying.sources[i]) });
  const fault = (node: Node, row: number, value: number) =>
    node === tasks[blank].node || node === tasks[plan.columns[varying.place]].node
      ? varying.fault(i, row)
      : plan.selection.fault(node, row, value);
  fitInPasses(run, shape, { ...plan, tasks, selection: { ...plan.selection, fault } });
}

/** Fits `count` sources from `first` on. One pass serves all that are complete and well behaved. */
function fitTogether(job: Job, first: number, count: number): boolean {
  const wasm = kernels();
  const { plan, shape, varying, run, report } = job;
  const blocks = new Blocks(plan);
  const pairs = shape.errors === "Classical" ? Math.ceil(count / 2) : 0;
  const { block, capacity } = blocks;
  const sums = wasm.createVarying(block, capacity, varying.place, shape.intercept, pairs);
  const { left, right, fill } = openPair(job, blocks);
  const { rows } = blocks.pass(() => {
    if (pairs > 0) wasm.addFixed(sums);
    for (let p = 0; p < pairs; p++)
      wasm.addPair(sums, p, left, fill(first + 2 * p) > 1 ? right : left);
  });
  for (let i = 0; i < count && rows > 0; i++) {
    if (!(pairs > 0 && wasm.recordSummed(run.address, sums, i))) fitAlone(job, first + i);
    run.drain(first + i, 1);
    report(first + i + 1);
  }
  return rows > 0;
}

/** There are no results if the fixed columns leave no row. */
export function fitVarying(
  plan: Schedule,
  shape: FitShape,
  varying: VaryingColumns,
  report: Report,
): FitArrays | undefined {
  const { length } = varying.sources;
  const arrays = createArrays(length, shape.terms);
  return withWorkspace(() => {
    const job = { plan, shape, varying, run: new ResultRun(arrays, shape), report };
    if (plan.selection.rowCount <= mostHeldRows(plan)) return fitHeld(job) ? arrays : undefined;
    let first = 0;
    do {
      const count = Math.min(PASS_COLUMNS, length - first);
      if (!withWorkspace(() => fitTogether(job, first, count))) return undefined;
      first += count;
    } while (first < length);
    return arrays;
  });
}
