// Replications on workers. The seed and a replication's number alone decide its draws, so any
// cutting gives the bits of the core's functions.

import { type ProgressOptions, reporter } from "../../bulk/jobs";
import type { Job } from "../../bulk/replications";
import type { ReplicationTask } from "../../engine/bulk/tasks";
import type { Call } from "./call";
import { fitCost, taperedRanges } from "./costs";
import { placeFits, runRanges } from "./pieces";
import { sharedCopy, sharePlan, sourcesOf, unsharedBytes } from "./plans";

/** Milliseconds for drawing a row's index, or one of its simulated values. */
const DRAW_MS = 2e-6;

function costsOf(task: ReplicationTask): { each: number; loading: number; copied: number } {
  if (task.kind === "simulate") {
    const { size, variables } = task.process;
    const each = fitCost(task.shape, size) + 2 * size * (variables.length + 1) * DRAW_MS;
    return { each, loading: 0, copied: 0 };
  }
  const { rowCount } = task.plan.selection;
  const size = task.draws.size ?? rowCount;
  return {
    each: fitCost(task.shape, size) + size * DRAW_MS,
    loading: fitCost({ ...task.shape, errors: "Classical" }, rowCount),
    copied: unsharedBytes(sourcesOf(task.plan), rowCount),
  };
}

/** Every piece needs all the rows, so they are copied once. */
function shared(task: ReplicationTask): ReplicationTask {
  if (task.kind === "simulate") {
    const variables = task.process.variables.map((variable) => ({
      ...variable,
      given: variable.given && sharedCopy(variable.given),
    }));
    return { ...task, process: { ...task.process, variables } };
  }
  const { base, noise, clusters } = task.draws;
  const draws = {
    ...task.draws,
    base: base && sharedCopy(base),
    noise: noise && sharedCopy(noise),
    clusters: clusters && { ids: sharedCopy(clusters.ids), count: clusters.count },
  };
  return { ...task, plan: sharePlan(task.plan), draws };
}

export async function replicateOn<Result>(
  call: Call,
  job: Job<Result>,
  options: ProgressOptions,
): Promise<Result> {
  const report = reporter(options, job.total);
  // The first run fits all the rows, and settles which columns are aliased.
  const done = job.run(0, () => true);
  report(done);
  const own = job.task();
  const { each, loading, copied } = costsOf(own);
  const isAway = call.gains((job.total - done) * each, copied);
  const task = isAway ? shared(own) : own;
  // Each piece loads and fits all the rows.
  const costs = { each, overhead: 2 * loading };
  const ranges = taperedRanges(done, job.total, costs, isAway ? call.workers.threads : 1).map(
    ([from, to]) => ({
      from,
      to,
      piece: { ...task, first: from, count: to - from },
    }),
  );
  for await (const [range, fits] of runRanges(call, ranges, isAway)) {
    if (fits) placeFits(job.arrays, range, fits);
    report(range.to);
  }
  return job.finish();
}
