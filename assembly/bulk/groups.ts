import { Block } from "../block";
import { get, mark, release } from "../memory";
import { createSolver, Method, Solver } from "../solver";
import { createView, plainAccuracy, solveBlock, sumBlock, viewRows } from "./refit";
import { record, recordNone, Results, Status } from "./results";
import { createTwins, recordTwins } from "./twins";

/** How many of a block's rows come from before row `row` of those read, counting on from `from`. */
@inline
export function rowsBefore(block: Block, kept: usize, from: i32, row: i32): i32 {
  if (!kept) return row;
  while (from < block.rows && get<i32>(kept, from) < row) from++;
  return from;
}

function finishGroup(results: Results, i: i32, solver: Solver, rows: Block): void {
  solveBlock(solver, rows);
  record(results, i, solver, rows);
}

/**
 * Fits `count` groups that lie one after another from row `from` of a block, and returns the row
 * after them. `ends` has where each ends among the rows that were read, as doubles, and `kept` which
 * of those are in the block, or is 0 if all are.
 */
export function fitGroups(
  results: Results,
  solver: Solver,
  block: Block,
  kept: usize,
  from: i32,
  ends: usize,
  count: i32,
): i32 {
  const position = mark();
  const view = createView(block.width),
    other = createView(block.width);
  const twins = createTwins(results, block.width);
  const second = twins ? createSolver(block.width, true, Method.Cholesky) : solver;
  for (let g = 0; g < count; g++) {
    let to = rowsBefore(block, kept, from, <i32>get<f64>(ends, g));
    viewRows(view, block, from, to);
    const next = g + 1 < count ? rowsBefore(block, kept, to, <i32>get<f64>(ends, g + 1)) : to;
    if (to == from) recordNone(results, g, Status.Empty, 0);
    else if (twins && next > to) {
      viewRows(other, block, to, next);
      sumBlock(solver, view, 0);
      sumBlock(second, other, 0);
      const accuracy = plainAccuracy(max(view.rows, other.rows));
      const done = recordTwins(results, g, twins, solver.moments, second.moments, accuracy);
      if (!(done & 1)) finishGroup(results, g, solver, view);
      if (!(done & 2)) finishGroup(results, g + 1, second, other);
      g++;
      to = next;
    } else {
      sumBlock(solver, view, 0);
      finishGroup(results, g, solver, view);
    }
    from = to;
  }
  release(position);
  return from;
}
