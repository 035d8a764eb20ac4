// A run of fits' results, in the layout of a FitTable, until the host copies them out.

import { DEPENDENCY_ROUNDING, PROMISED_CONDITION, SMALLEST } from "../../src/thresholds";
import { Block } from "../block";
import { sharpenConstants, weigh } from "../cholesky";
import { allocate, get, mark, release, set } from "../memory";
import { addScores, blindCount, blindRows, createSandwich, Sandwich, takeMeat } from "../sandwich";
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

/** Empty sums for the robust errors of the solver's fit, or null if it needs none. */
export function openSandwich(results: Results, solver: Solver, blockRows: i32): Sandwich | null {
  const solution = solver.solution,
    kind = results.errorKind;
  if (kind == Errors.Classical || !(solution.figure(Figure.ResidualSquares) > 0)) return null;
  const isClustered = kind == Errors.Clustered;
  if (solution.figure(Figure.Method) == Method.Cholesky && solution.figure(Figure.Refinements) == 0)
    sharpenConstants(solver.factor, solution);
  const power = isClustered ? 0 : max(kind - Errors.HC1, 0);
  return createSandwich(solution, power, <i32>isClustered, 0, blockRows);
}

/** Replaces the solution's standard errors, and returns their degrees of freedom. */
function makeRobust(solution: Solution, sandwich: Sandwich, kind: Errors, n: f64, df: f64): f64 {
  const position = mark();
  const width = solution.size - 1;
  const isClustered = kind == Errors.Clustered;
  const meat = allocate((<usize>(width * width)) << 3);
  const clusters = <f64>takeMeat(sandwich, 0, meat);
  const factor = isClustered
    ? ((clusters / (clusters - 1)) * (n - 1)) / df
    : kind == Errors.HC1
      ? n / df
      : 1;
  robustErrors(solution, meat, factor, blindRows(sandwich), blindCount(sandwich));
  release(position);
  return isClustered ? clusters - 1 : df;
}

/** Whether the solver's fit of `rows` rows must be made again in extended precision for its errors. */
export function needsFinerFactor(results: Results, solver: Solver, rows: i32): bool {
  const dividesByLeverage = results.errorKind == Errors.HC2 || results.errorKind == Errors.HC3;
  return (
    dividesByLeverage && solver.method == Method.Cholesky && rows <= FEW_ROWS * solver.moments.width
  );
}

/** Records the solver's fit as fit i. Robust errors need its rows, in `block`. */
export function record(results: Results, i: i32, solver: Solver, block: Block): void {
  if (results.errorKind == Errors.Classical) return writeRecord(results, i, solver, null);
  const position = mark();
  if (needsFinerFactor(results, solver, block.rows)) {
    solver = createSolver(block.width, solver.moments.centred, Method.ExtendedCholesky);
    do feed(solver, block);
    while (endPass(solver));
  }
  const sandwich = openSandwich(results, solver, block.rows);
  const keys = <i32>(results.errorKind == Errors.Clustered);
  block.width += keys;
  if (sandwich) addScores(sandwich, block);
  block.width -= keys;
  writeRecord(results, i, solver, sandwich);
  release(position);
}

/** Records the solver's fit as fit i. Its sandwich, if it has one, has had all its rows. */
export function writeRecord(
  results: Results,
  i: i32,
  solver: Solver,
  sandwich: Sandwich | null,
): void {
  const solution = solver.solution;
  const rows = solution.figure(Figure.Rows),
    rank = solution.figure(Figure.Rank);
  const residual = solution.figure(Figure.ResidualSquares),
    model = solution.figure(Figure.ModelSquares);
  let df = rows - rank;
  let status = df == 0 ? Status.Tiny : Status.Ok;
  if (sandwich) df = makeRobust(solution, sandwich, results.errorKind, rows, df);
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
