// Groups, rolling windows and varying columns, cut into pieces.

import { type BulkJob, reducedModel } from "../../bulk/jobs";
import { createArrays, type FitArrays } from "../../engine/bulk/results";
import {
  type BulkTask,
  type GroupsTask,
  runTask,
  type VaryingTask,
  type WindowsTask,
} from "../../engine/bulk/tasks";
import type { Schedule } from "../../engine/schedule";
import type { Call } from "./call";
import { fitCost, LEAST_CUT_MS, nextPieceMs, PIECE_MS, rowCost, taperedRanges } from "./costs";
import { placeFits, type Range, runRanges } from "./pieces";
import { sharePlan, slicePlan, sourcesOf, unsharedBytes } from "./plans";

/** A piece has at least this many times the rows of the window that it repeats. */
const OVERHEADS = 16;

interface Cut {
  readonly fits: number;
  readonly milliseconds: number;
  readonly places: Int32Array | undefined;
  /** How many bytes would be copied to post the pieces. */
  readonly copied: number;
  make(threads: number): Range<BulkTask>[];
}

const copiedFor = (plan: Schedule) => unsharedBytes(sourcesOf(plan), plan.selection.rowCount);

function cutGroups(task: GroupsTask): Cut {
  const { shape, ends, places } = task;
  const perFit = fitCost(shape, 0);
  const perRow = fitCost(shape, 1) - perFit;
  const milliseconds = ends.length * perFit + (ends.at(-1) ?? 0) * perRow;
  const make = (threads: number) => {
    // Reordered rows are much quicker to read all at once.
    const plan = task.isReordered ? sharePlan(task.plan) : task.plan;
    const ranges: Range<GroupsTask>[] = [];
    for (let from = 0, to = 1, start = 0; to <= ends.length; to++) {
      const end = ends[to - 1];
      const wanted = nextPieceMs(milliseconds - from * perFit - start * perRow, 0, threads);
      if (to < ends.length && (to - from) * perFit + (end - start) * perRow < wanted) continue;
      const piece = {
        ...task,
        plan: slicePlan(plan, start, end),
        ends: ends.slice(from, to).map((each) => each - start),
        places: undefined,
        isReordered: false,
      };
      ranges.push({ from, to, piece });
      from = to;
      start = end;
    }
    return ranges;
  };
  const copied = task.isReordered ? 0 : copiedFor(task.plan);
  return { fits: ends.length, milliseconds, places, copied, make };
}

/**
 * A piece starts with a group or, where a window is a number of rows, one window before its first
 * result, so that the fit which forecasts that row is there too.
 */
function cutWindows(task: WindowsTask): Cut {
  const { span, firsts, times, places } = task.windows;
  const { rowCount } = task.plan.selection;
  const perFit = fitCost(task.shape, 0);
  const length = Math.ceil(PIECE_MS / perFit);
  const make = () => {
    const plan = places ? sharePlan(task.plan) : task.plan;
    const ranges: Range<WindowsTask>[] = [];
    const canCut = (from: number, row: number) =>
      firsts?.[row] === row || (times === undefined && row - from >= OVERHEADS * span);
    for (let from = 0, to = 0; from < rowCount; from = to) {
      to = Math.min(from + length, rowCount);
      while (to < rowCount && !canCut(from, to)) to++;
      const start = Math.max(firsts?.[from] ?? 0, Math.ceil(from - span));
      const windows = {
        ...task.windows,
        firsts: firsts?.slice(start, to).map((first) => Math.max(first - start, 0)),
        times: times?.slice(start, to),
        places: undefined,
      };
      ranges.push({ from, to, piece: { ...task, plan: slicePlan(plan, start, to), windows } });
    }
    return ranges;
  };
  const copied = places ? 0 : copiedFor(task.plan);
  return { fits: rowCount, milliseconds: rowCount * perFit, places, copied, make };
}

function cutVarying(task: VaryingTask): Cut {
  const { shape, varying } = task;
  const { sources } = varying;
  const { rowCount } = task.plan.selection;
  const perFit =
    shape.errors === "Classical"
      ? fitCost(shape, 0) + rowCount * (0.6 + 0.08 * shape.terms) * 1e-6
      : fitCost(shape, rowCount);
  // Each piece loads, packs and sums the fixed columns.
  const costs = { each: 2 * perFit, overhead: 3 * rowCount * rowCost(shape.terms + 1) };
  const make = (threads: number) => {
    // The kernel takes columns in pairs.
    const pairs = taperedRanges(0, Math.ceil(sources.length / 2), costs, threads);
    const plan = pairs.length > 1 ? sharePlan(task.plan) : task.plan;
    return pairs.map(([first, end]) => {
      const [from, to] = [2 * first, Math.min(2 * end, sources.length)];
      const fault = (i: number, row: number) => varying.fault(from + i, row);
      const own = { ...varying, sources: sources.slice(from, to), fault };
      return { from, to, piece: { ...task, plan, varying: own } };
    });
  };
  const [fits, copied] = [sources.length, unsharedBytes(sources, rowCount)];
  return { fits, milliseconds: fits * perFit, places: undefined, copied, make };
}

function cut(task: BulkTask): Cut {
  if (task.kind === "groups") return cutGroups(task);
  return task.kind === "windows" ? cutWindows(task) : cutVarying(task);
}

async function runCut(
  call: Call,
  task: BulkTask,
  report: (done: number) => void,
): Promise<FitArrays | undefined> {
  const { fits, milliseconds, places, copied, make } = cut(task);
  if (milliseconds < LEAST_CUT_MS) return runTask(task, report);
  const arrays = createArrays(fits, task.shape.terms, task.kind === "windows");
  const isAway = call.gains(milliseconds, copied);
  const ranges = make(isAway ? call.workers.threads : 1);
  for await (const [range, part] of runRanges(call, ranges, isAway)) {
    if (part === undefined) return undefined;
    placeFits(arrays, range, part, places);
    report(range.to);
  }
  return arrays;
}

export async function runBulkOn<Result>(call: Call, job: BulkJob<Result>): Promise<Result> {
  const first = await runCut(call, job.taskFor(job.model), job.report);
  const reduced = reducedModel(job.model, first);
  const arrays = reduced ? await runCut(call, job.taskFor(reduced), job.report) : first;
  if (arrays === undefined) throw job.model.design.frame.noRows();
  return job.finish(arrays);
}
