// A fit for each row, on the window that ends with it. A window is solved from its moments, in
// plain precision or, once that has failed for its pivot, in extended, refined if the residuals are
// too near zero for those. Only a design at the edge of the accuracy promise, and within it, sends
// the solver back to the window's rows.

import { PROMISED_CONDITION } from "../../src/thresholds";
import { Block } from "../block";
import { ERROR_TOLERANCE, EXTENDED_ACCURACY } from "../error-bounds";
import { describeFit, writeEstimates } from "../estimates";
import { dependencySlack } from "../forecast";
import { ROUNDOFF } from "../lanes";
import { allocateZeros, get } from "../memory";
import { createMoments, Moments } from "../moments";
import { exactly, Extended, plus, rounded, times } from "../precision";
import { Figure, PerColumn } from "../solution";
import { createSolver, Method, Solver } from "../solver";
import { rowsBefore } from "./groups";
import { createView, fitBlock, solveMoments, viewRows } from "./refit";
import { Outcome, record, recordNone, Results, Status } from "./results";
import { createTwins, recordTwins, twinResidual, Twins } from "./twins";
import { createWindowResiduals, refineWindow, WindowResiduals } from "./window-residuals";
import { createWindow, isWellScaled, pivotOn, sumWindow, Window } from "./windows";

const PLAIN_ACCURACY: f64 = 4 * ROUNDOFF;

/** Each product is exact, so the sums are better than sliced ones. */
const RUNNING_ACCURACY: f64 = EXTENDED_ACCURACY / 16;


@unmanaged
export class Roller {
  /** The complete rows, and which of the rows read they are, or 0 if all. */
  block: Block;
  kept: usize;
  /** For each row read: the first row of its group, and its time; or 0 for neither. */
  firsts: usize;
  times: usize;
  /** In rows or time. */
  span: f64;
  /** How many complete rows a fit needs, or 0 to wait for the first full window. */
  minRows: i32;
  fromMoments: Solver;
  fromRows: Solver;
  /** Unless null, it solves two windows at once: the later one from `second`. */
  twins: Twins | null;
  second: Moments;
  /** The error of the last fit's forecast for the next complete row. */
  nextError: f64;
  window: Window;
  residuals: WindowResiduals;
  view: Block;
  /** The window's first row among those read, and its ends among the complete rows. */
  start: i32;
  from: i32;
  to: i32;
  /** The shortest step of time in this group so far, which stands for how long its first row lasts. */
  leastStep: f64;
}

/** `firsts` and `times` are columns of doubles. Times must not fall within a group. */
export function createRoller(
  block: Block,
  kept: usize,
  firsts: usize,
  times: usize,
  span: f64,
  minRows: i32,
  intercept: bool,
): Roller {
  const roller = changetype<Roller>(allocateZeros(offsetof<Roller>()));
  roller.block = block;
  roller.kept = kept;
  roller.firsts = firsts;
  roller.times = times;
  roller.span = span;
  roller.minRows = minRows;
  roller.fromMoments = createSolver(block.width, intercept, Method.Cholesky);
  roller.fromRows = createSolver(block.width, intercept, Method.Cholesky);
  roller.view = createView(block.width);
  const longest = max(times ? block.rows : <i32>min(span, <f64>block.rows), 1);
  roller.window = createWindow(block, roller.fromMoments.moments, longest);
  roller.residuals = createWindowResiduals(block, span < Infinity ? longest : 0);
  return roller;
}

/** What the earlier columns leave of column j in the block's row i, in the solution's units. */
function leftOver(solver: Solver, j: i32, block: Block, i: i32): f64 {
  const solution = solver.solution;
  const relation = solution.relation(j);
  if (
    solution.figure(Figure.Method) == Method.Cholesky &&
    solution.figure(Figure.Refinements) == 0
  ) {
    const shifts = solution.vector(PerColumn.Shift);
    let sum = get<f64>(solver.factor.constants, j);
    for (let l = 1; l <= j; l++)
      sum += get<f64>(relation, 2 * l) * (get<f64>(block.column(l - 1), i) - get<f64>(shifts, l));
    return sum;
  }
  let sum = load<Extended>(relation);
  for (let l = 1; l <= j; l++) {
    const x = exactly<Extended>(get<f64>(block.column(l - 1), i) * solution.at(PerColumn.Scale, l));
    sum = plus<Extended>(sum, times<Extended>(get<Extended>(relation, l), x));
  }
  return rounded<Extended>(sum);
}

/** Row i's response less its forecast, or NaN if the row breaks a dependency of the fitted rows. */
function forecastError(solver: Solver, block: Block, i: i32): f64 {
  const solution = solver.solution;
  const response = block.width;
  const isFullRank = solution.figure(Figure.Rank) == response - <i32>!solver.moments.centred;
  for (let j = 1; !isFullRank && j < response; j++) {
    if (solution.at(PerColumn.Remainder, j) != 0) continue;
    // The slack is that of a row with the most leverage that a fitted one can have.
    if (
      abs(leftOver(solver, j, block, i)) >
      dependencySlack(solution, j) /
        sqrt(solution.figure(Figure.TotalWeight) / solution.figure(Figure.Rows))
    )
      return NaN;
  }
  return leftOver(solver, response, block, i) / solution.at(PerColumn.Scale, response);
}

function restart(roller: Roller, from: i32, to: i32, isExtended: bool): void {
  pivotOn(roller.window, from, to, isExtended);
  sumWindow(roller.window, from, to, roller.window.moments);
  roller.residuals.isAnchored = false;
}

/** Settles for the extended moments' solution if the design is beyond the promise, and says so. */
function settleIllConditioned(solver: Solver, accuracy: f64): bool {
  const solution = solver.solution;
  describeFit<Extended>(solver.moments, solver.factor, solution, accuracy);
  if (!(solution.figure(Figure.Condition) > PROMISED_CONDITION)) return false;
  // Residuals that are lost in the sums' rounding are unknown, and no sign of a perfect fit.
  if (solution.figure(Figure.ResidualSquares) <= solver.bounds.residualSquares)
    solution.setFigure(Figure.ResidualSquares, NaN);
  writeEstimates<Extended>(solver.factor, solver.bounds, solution);
  solution.setFigure(Figure.Method, Method.ExtendedCholesky);
  solution.setFigure(Figure.Refinements, 0);
  solution.setFigure(Figure.Assured, 0);
  return true;
}

/** Solves the window [from, to), whose sums are in the moments. */
function solveWindow(roller: Roller, from: i32, to: i32): Solver {
  const window = roller.window,
    solver = roller.fromMoments;
  if (!window.isExtended && solveMoments<f64>(solver, PLAIN_ACCURACY, 0)) return solver;
  if (!window.isExtended || !isWellScaled(solver.moments)) restart(roller, from, to, true);
  if (isWellScaled(solver.moments)) {
    const accuracy = RUNNING_ACCURACY * (1 + <f64>(to - from) / 64);
    if (solveMoments<Extended>(solver, accuracy, 0)) return solver;
    const isSound = solver.bounds.contraction <= ERROR_TOLERANCE;
    if (isSound && refineWindow(roller.residuals, solver, from, to)) return solver;
    if (settleIllConditioned(solver, accuracy)) return solver;
  }
  viewRows(roller.view, roller.block, from, to);
  fitBlock(roller.fromRows, roller.view, 0);
  return roller.fromRows;
}

function recordWindow(results: Results, i: i32, roller: Roller, from: i32, to: i32): void {
  const solver = solveWindow(roller, from, to);
  record(results, i, solver, roller.view);
  if (to < roller.block.rows) roller.nextError = forecastError(solver, roller.block, to);
}

/** Moves the window's start to suit a last row, and says whether the window is full. */
function moveStart(roller: Roller, row: i32, first: i32): bool {
  roller.start = max(roller.start, first);
  if (!roller.times) {
    if (<f64>(row - roller.start) >= roller.span) roller.start++;
    return <f64>(row - first + 1) >= roller.span;
  }
  const time = get<f64>(roller.times, row);
  const elapsed = time - get<f64>(roller.times, first);
  const step = row > first ? time - get<f64>(roller.times, row - 1) : 0;
  if (row == first || roller.leastStep == 0 || (step > 0 && step < roller.leastStep))
    roller.leastStep = step;
  while (time - get<f64>(roller.times, roller.start) >= roller.span) roller.start++;
  return elapsed + roller.leastStep >= roller.span;
}

/** Records the windows that end with the next `count` rows read, from row `start`. */
export function roll(results: Results, roller: Roller, start: i32, count: i32): void {
  const block = roller.block,
    window = roller.window,
    moments = window.moments;
  if (start == 0 && (roller.twins = createTwins(results, block.width))) {
    roller.second = createMoments(block.width, true);
    roller.second.shifts = moments.shifts;
  }
  const twins = changetype<Twins>(roller.twins),
    second = roller.second;
  // Whether the last window was only summed, to be solved together with this one.
  let isHeld = false;
  for (let i = 0; i < count; i++) {
    const row = start + i;
    const first = roller.firsts ? <i32>get<f64>(roller.firsts, row) : 0;
    const lastFrom = roller.from,
      lastTo = roller.to;
    const isFull = moveStart(roller, row, first);
    const to = (roller.to = rowsBefore(block, roller.kept, lastTo, row + 1));
    const from = (roller.from = rowsBefore(block, roller.kept, lastFrom, roller.start));
    const isWaiting = roller.minRows > 0 ? to - from < roller.minRows : !isFull;
    const hasFit = !isWaiting && to > from;
    let done = 0;
    if (isHeld && hasFit && from <= window.pivot) {
      sumWindow(window, from, to, second);
      done = recordTwins(results, i - 1, twins, moments, second, PLAIN_ACCURACY);
    }
    if (done & 1) roller.nextError = twinResidual(twins, 0, block, lastTo);
    else if (isHeld) recordWindow(results, i - 1, roller, lastFrom, lastTo);
    isHeld = false;
    const error = row > first && to > lastTo ? roller.nextError : NaN;
    if (done == 3) roller.nextError = twinResidual(twins, 1, block, to);
    else if (hasFit) {
      if (from > window.pivot) restart(roller, from, to, false);
      else sumWindow(window, from, to, moments);
      isHeld = roller.twins != null && !window.isExtended && i + 1 < count;
      if (!isHeld) recordWindow(results, i, roller, from, to);
    } else {
      recordNone(results, i, isWaiting ? Status.Waiting : Status.Empty, to - from);
      roller.nextError = NaN;
    }
    results.put(Outcome.ForecastError, i, error);
  }
}
