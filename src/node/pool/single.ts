// One large fit. Copying its columns would cost more than fitting them, so it is cut only when they
// are in shared memory already.

import { type ProgressOptions, reporter } from "../../bulk/jobs";
import { blockRowsFor } from "../../engine/blocks";
import { chooseShifts, type PlainSums, solveParts } from "../../engine/split-solver";
import type { Design } from "../../formula/design";
import {
  type MethodChoice,
  planRows,
  type Solution,
  solutionOf,
  solve,
  startingMethod,
} from "../../solve/solution";
import type { Call } from "./call";
import { evenRanges, LEAST_CUT_MS, PIECE_MS, rowCost } from "./costs";
import { runRanges } from "./pieces";
import { sharedValues, slicePlan, sourcesOf, unsharedBytes } from "./plans";

/** The parts' sums are all held until the last is done, and each takes about 12 bytes times width². */
const MOST_PARTS = 64;
const HELD_BYTES = 2 ** 28;

export async function solveOn(
  call: Call,
  design: Design,
  choice: MethodChoice,
  progress: ProgressOptions,
): Promise<Solution> {
  const plan = planRows(design);
  const { intercept } = design.model;
  const { rowCount } = plan.selection;
  const width = plan.columns.length;
  const report = reporter(progress, rowCount);
  const sources = sourcesOf(plan);
  const milliseconds = rowCount * rowCost(width);
  const count = Math.min(milliseconds / PIECE_MS, MOST_PARTS, HELD_BYTES / (12 * width ** 2));
  if (
    milliseconds < LEAST_CUT_MS ||
    count < 2 ||
    !sources.some((source) => sharedValues(source, rowCount)) ||
    startingMethod(choice, plan, intercept) !== "Cholesky"
  ) {
    const solution = solve(design, choice);
    report(rowCount);
    return solution;
  }
  const blockRows = blockRowsFor(plan);
  const shifts = intercept ? chooseShifts(plan) : undefined;
  const length = blockRows * Math.ceil(rowCount / count / blockRows);
  const ranges = evenRanges(0, rowCount, length).map(([from, to]) => ({
    from,
    to,
    piece: { kind: "sums" as const, plan: slicePlan(plan, from, to), shifts, blockRows },
  }));
  const isAway = call.gains(milliseconds, unsharedBytes(sources, rowCount));
  const parts: PlainSums[] = [];
  for await (const [{ to }, sums] of runRanges(call, ranges, isAway)) {
    parts.push(sums);
    report(to);
  }
  const { factorisation, tally } = solveParts(plan, shifts, parts);
  if (factorisation === undefined) throw design.frame.noRows();
  return solutionOf(design.names, intercept, factorisation, tally);
}
