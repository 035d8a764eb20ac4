// A run of fits' results, in the layout of a FitTable, until the host copies them out.

import { DEPENDENCY_ROUNDING, PROMISED_CONDITION, SMALLEST } from "../../src/thresholds";
import { Block } from "../block";
import { sharpenConstants, weigh } from "../cholesky";
import { allocate, get, mark, release, set } from "../memory";
import { addScores, blindCount, blindRows, createSandwich, takeMeat } from "../sandwich";
import { Figure, PerColumn, Solution } from "../solution";
import { createSolver, endPass, feed, Method, Solver } from "../solver";
import { robustErrors } from "../standard-errors";

export enum Status {
  Ok,
  /** Some coefficient cannot be estimated. */
  Singular,
  /** No degrees of freedom are left for the errors. */
  Tiny,
  Empty,
  /** A window that has too few rows yet. */
  Waiting,
  /** Beyond the accuracy promise. */
  IllConditioned,
  /** Some coefficient or its error is beyond the range of a double. */
  OutOfRange,
}

/** What each fit has one of. Each is a column of doubles. */
export enum Outcome {
  Rows,
  /** Of its t statistics. */
  Df,
  Sigma,
  RSquared,
  Status,
  ForecastError,
  Count,
}

export enum Errors {
  Classical,
  HC0,
  HC1,
  HC2,
  HC3,
  /** By the block's last column, which follows the response. */
  Clustered,
}

/**
 * With up to this many rows a column, chance alone brings leverages so near one that 1 - h needs the
 * digits of an extended factor.
 */
const FEW_ROWS = 4;

/** The sign of a computed NaN depends on the machine and the compiler, and results must not. */
@inline
function canonical(value: f64): f64 {
  return isNaN(value) ? NaN : value;
}


@unmanaged
export class Results {
  capacity: i32;
  terms: i32;
  /** The solution's column for the first term. */
  first: i32;
  /** The rank of a fit that estimates all that the whole table could. */
  fullRank: f64;
  errorKind: Errors;
  coefficients: usize;
  errors: usize;
  outcomes: usize;


  @inline
  put(which: Outcome, i: i32, value: f64): void {
    set<f64>(this.outcomes, which * this.capacity + i, canonical(value));
  }
}

/** The coefficients, errors and outcomes lie one after another from `buffer`. */
export function createResults(
  buffer: usize,
  capacity: i32,
  terms: i32,
  first: i32,
  fullRank: i32,
  errorKind: Errors,
): Results {
  const results = changetype<Results>(allocate(offsetof<Results>()));
  const bytes = (<usize>(capacity * terms)) << 3;
  results.capacity = capacity;
  results.terms = terms;
  results.first = first;
  results.fullRank = fullRank;
  results.errorKind = errorKind;
  results.coefficients = buffer;
  results.errors = buffer + bytes;
  results.outcomes = buffer + 2 * bytes;
  return results;
}

/** Records that there is no fit i. */
export function recordNone(results: Results, i: i32, status: Status, rows: i32): void {
  for (let j = i * results.terms; j < (i + 1) * results.terms; j++) {
    set<f64>(results.coefficients, j, NaN);
    set<f64>(results.errors, j, NaN);
  }
  for (let which = 0; which < Outcome.Count; which++) results.put(which, i, NaN);
  results.put(Outcome.Rows, i, rows);
  results.put(Outcome.Status, i, status);
}

/** Whether column i has a part in aliased column j's dependency that noise could not have made. */
function takesPart(solution: Solution, i: i32, j: i32, noise: f64): bool {
  return (
    abs(get<f64>(solution.relation(j), 2 * i)) > noise * sqrt(solution.at(PerColumn.Variance, i))
  );
}

function dependencyNoise(solution: Solution, j: i32): f64 {
  return DEPENDENCY_ROUNDING * weigh(solution.relation(j), solution.vector(PerColumn.Norm), 0, j);
}

/**
 * Dropping a dependent column changes the meaning of the others in its dependency: without its
 * baseline, a factor's coefficients would compare other levels. Those are not estimates either.
 */
function blankInestimable(solution: Solution): void {
  for (let j = 1; j < solution.size - 1; j++) {
    if (solution.at(PerColumn.Remainder, j) != 0) continue;
    const noise = dependencyNoise(solution, j);
    for (let i = 0; i < j; i++) {
      if (!takesPart(solution, i, j, noise)) continue;
      set<f64>(solution.vector(PerColumn.Coefficient), i, NaN);
      set<f64>(solution.vector(PerColumn.StandardError), i, NaN);
    }
  }
}

/** Replaces the solution's standard errors, and returns their degrees of freedom. */
function makeRobust(solver: Solver, block: Block, kind: Errors, df: f64): f64 {
  const position = mark();
  const solution = solver.solution;
  const isClustered = kind == Errors.Clustered;
  if (solution.figure(Figure.Method) == Method.Cholesky && solution.figure(Figure.Refinements) == 0)
    sharpenConstants(solver.factor, solution);
  const sandwich = createSandwich(
    solution,
    isClustered ? 0 : max(kind - Errors.HC1, 0),
    <i32>isClustered,
    0,
    block.rows,
  );
  block.width += <i32>isClustered;
  addScores(sandwich, block);
  block.width -= <i32>isClustered;
  const meat = allocate((<usize>(block.width * block.width)) << 3);
  const clusters = <f64>takeMeat(sandwich, 0, meat);
  const n = <f64>block.rows;
  const factor = isClustered
    ? ((clusters / (clusters - 1)) * (n - 1)) / df
    : kind == Errors.HC1
      ? n / df
      : 1;
  robustErrors(solution, meat, factor, blindRows(sandwich), blindCount(sandwich));
  release(position);
  return isClustered ? clusters - 1 : df;
}

/** Records the solver's fit as fit i. Robust errors need its rows, in `block`. */
export function record(results: Results, i: i32, solver: Solver, block: Block): void {
  const dividesByLeverage = results.errorKind == Errors.HC2 || results.errorKind == Errors.HC3;
  if (!dividesByLeverage || solver.method != Method.Cholesky || block.rows > FEW_ROWS * block.width)
    return writeRecord(results, i, solver, block);
  const position = mark();
  const finer = createSolver(block.width, solver.moments.centred, Method.ExtendedCholesky);
  do feed(finer, block);
  while (endPass(finer));
  writeRecord(results, i, finer, block);
  release(position);
}

function writeRecord(results: Results, i: i32, solver: Solver, block: Block): void {
  const solution = solver.solution;
  const rows = solution.figure(Figure.Rows),
    rank = solution.figure(Figure.Rank);
  const residual = solution.figure(Figure.ResidualSquares),
    model = solution.figure(Figure.ModelSquares);
  let df = rows - rank;
  let status = df == 0 ? Status.Tiny : Status.Ok;
  if (results.errorKind != Errors.Classical && residual > 0)
    df = makeRobust(solver, block, results.errorKind, df);
  if (
    solution.figure(Figure.Condition) > PROMISED_CONDITION ||
    solution.figure(Figure.Assured) == 0
  )
    status = Status.IllConditioned;
  if (rank < results.fullRank) {
    status = rows < results.fullRank ? Status.Tiny : Status.Singular;
    blankInestimable(solution);
  }
  const terms = results.terms;
  const skipped = (<usize>results.first) << 3,
    at = (<usize>(i * terms)) << 3;
  const coefficients = solution.vector(PerColumn.Coefficient) + skipped,
    errors = solution.vector(PerColumn.StandardError) + skipped;
  for (let j = 0; j < terms; j++) {
    let coefficient = get<f64>(coefficients, j),
      error = get<f64>(errors, j);
    const isLost =
      abs(coefficient) < SMALLEST &&
      !(error >= SMALLEST) &&
      get<f64>(solution.relation(solution.size - 1), 2 * (j + results.first)) != 0;
    if (isLost || abs(coefficient) == Infinity || error == Infinity) {
      coefficient = error = NaN;
      status = Status.OutOfRange;
    }
    set<f64>(results.coefficients + at, j, canonical(coefficient));
    set<f64>(results.errors + at, j, canonical(error));
  }
  results.put(Outcome.Rows, i, rows);
  results.put(Outcome.Df, i, df);
  results.put(Outcome.Sigma, i, solution.figure(Figure.Sigma));
  results.put(Outcome.RSquared, i, model / (model + residual));
  results.put(Outcome.Status, i, status);
}
