// Descent from vertex to vertex, with the long steps of Barrodale and Roberts (1973): one row
// leaves the basis, and the objective is minimised along that edge by a weighted quantile.
//
// The rows' values are their residuals, and are exactly zero only in the basis. A tie gets a random
// residual so small that it vanishes in any sum with a real one. That is Charnes's (1952)
// perturbation: steps among ties change only those residuals, and cannot cycle.

import { splitMix } from "../bulk/random";
import { both, first, mul, second, sub } from "../lanes";
import { allocate, allocateZeros, get, set } from "../memory";
import { dot, subtractMultiple } from "../precision";
import { createEdges, edgeAt, exchange } from "./edges";
import { addRow, addRows, allocateVector, copyRow, lengthOf, project, Rows, slopeAt } from "./rows";
import { createLine, Line, lineSearch } from "./line";

const TIE: f64 = 1e-250;

/** Between the residuals of ties and real ones. */
const LEAST_REAL: f64 = 1e-200;

/** A residual below this share of the distance travelled is a tie. */
const ROUNDING: f64 = 1e-12;

/** Slopes, as shares of the steepest there could be: one that is no descent, and one that is flat. */
const NO_DESCENT: f64 = 1e-14;
const FLAT: f64 = 2e-13;
const TILT: f64 = 1e-11;

/** In place of a row in the basis: none yet, and none to be had. */
const OPEN = -1;
const BARREN = -2;

export enum Descent {
  Optimal,
  Unbounded,
  OutOfPivots,
}


@unmanaged
export class Simplex {
  rows: Rows;
  tau: f64;
  /** At least the slope of the objective along any direction of unit length. */
  steepest: f64;
  theta: usize;
  /** The greatest length that theta has had. */
  travelled: f64;
  /** Whether a step was more than an exchange of ties. */
  hasMoved: bool;
  basis: usize;
  edges: usize;
  /** Σ cost ρ'(r) z over the rows outside the basis, and any that the caller holds back. */
  pull: usize;
  line: Line;
  row: usize;
}


@inline
export function tieLimit(travelled: f64): f64 {
  return max(ROUNDING * travelled, LEAST_REAL);
}

/** Negative for a share tau of the rows, which is nearly how the ties will end up. */
function tieResidual(i: i32, tau: f64): f64 {
  return TIE * (<f64>(splitMix(0, <u64>i + 1) >> 11) / 9007199254740992.0 - tau);
}

/** Starts with an empty basis. The rows' values must be their residuals at `theta`. */
export function createSimplex(
  rows: Rows,
  capacity: i32,
  tau: f64,
  steepest: f64,
  theta: usize,
): Simplex {
  const simplex = changetype<Simplex>(allocateZeros(offsetof<Simplex>()));
  const width = rows.width;
  simplex.rows = rows;
  simplex.tau = tau;
  simplex.steepest = steepest;
  simplex.theta = allocateVector(width);
  memory.copy(simplex.theta, theta, <usize>width * 8);
  simplex.travelled = lengthOf(theta, width);
  simplex.basis = allocate(<usize>width * 4);
  for (let j = 0; j < width; j++) set<i32>(simplex.basis, j, OPEN);
  simplex.edges = createEdges(width);
  simplex.pull = allocateZeros(<usize>width * 8);
  simplex.line = createLine(capacity);
  simplex.row = allocateVector(width);
  const limit = tieLimit(simplex.travelled);
  for (let i = 0; i < rows.count; i++) {
    if (abs(get<f64>(rows.values, i)) <= limit) set<f64>(rows.values, i, tieResidual(i, tau));
    set<f64>(
      simplex.line.rates,
      i,
      get<f64>(rows.costs, i) * slopeAt(get<f64>(rows.values, i), tau),
    );
  }
  addRows(simplex.pull, rows, simplex.line.rates);
  return simplex;
}

/** The objective's slope along edge j, forwards if `sign` is 1 and backwards if it is -1. */
function slopeAlong(simplex: Simplex, j: i32, sign: f64): f64 {
  const width = simplex.rows.width;
  const i = get<i32>(simplex.basis, j);
  const own = i < 0 ? 0 : get<f64>(simplex.rows.costs, i) * slopeAt(-sign, simplex.tau);
  return -sign * (own + dot<f64>(simplex.pull, edgeAt(simplex.edges, width, j), width));
}

function downhill(simplex: Simplex, j: i32): f64 {
  return slopeAlong(simplex, j, 1) < slopeAlong(simplex, j, -1) ? 1 : -1;
}

function edgeLength(simplex: Simplex, j: i32): f64 {
  return lengthOf(edgeAt(simplex.edges, simplex.rows.width, j), simplex.rows.width);
}

/** The steepest edge, of the open places while there are any, or -1 if none descends. */
function chooseEdge(simplex: Simplex): i32 {
  const width = simplex.rows.width;
  let isFilling = false;
  for (let j = 0; j < width; j++) if (get<i32>(simplex.basis, j) == OPEN) isFilling = true;
  let best = -1;
  let least = isFilling ? Infinity : -NO_DESCENT * simplex.steepest;
  for (let j = 0; j < width; j++) {
    const i = get<i32>(simplex.basis, j);
    if (isFilling ? i != OPEN : i < 0) continue;
    const slope =
      min(slopeAlong(simplex, j, 1), slopeAlong(simplex, j, -1)) / edgeLength(simplex, j);
    if (!(slope < least)) continue;
    least = slope;
    best = j;
  }
  return best;
}

/** Gives row i its new residual, when that may be a tie or on the other side. */
function settleRow(simplex: Simplex, i: i32, before: f64, after: f64, limit: f64): void {
  const rows = simplex.rows;
  if (before == 0) after = 0;
  else if (abs(after) <= limit) after = tieResidual(i, simplex.tau);
  set<f64>(rows.values, i, after);
  if (before < 0 != after < 0)
    addRow(simplex.pull, rows, i, copysign(get<f64>(rows.costs, i), after));
}

function moveResiduals(simplex: Simplex, step: f64, limit: f64): void {
  const residuals = simplex.rows.values,
    rates = simplex.line.rates,
    count = simplex.rows.count;
  const by = both(step),
    edge = both(limit),
    signBit = both(-0.0);
  let i = 0;
  do {
    const at = <usize>i * 8;
    const before = v128.load(residuals + at);
    const after = sub(before, mul(by, v128.load(rates + at)));
    v128.store(residuals + at, after);
    const onOwnSide = v128.xor(after, v128.and(before, signBit));
    const isSpecial = v128.or(f64x2.le(onOwnSide, edge), f64x2.eq(before, both(0)));
    if (!v128.any_true(isSpecial)) continue;
    settleRow(simplex, i, first(before), first(after), limit);
    if (i + 1 < count) settleRow(simplex, i + 1, second(before), second(after), limit);
  } while ((i += 2) < count);
}

/** Moves along edge j to the row that enters in its place. */
function pivot(simplex: Simplex, j: i32, entering: i32): void {
  const rows = simplex.rows;
  const residuals = rows.values,
    rates = simplex.line.rates,
    tau = simplex.tau;
  const step = get<f64>(residuals, entering) / get<f64>(rates, entering);
  let limit: f64 = 0;
  if (abs(step) > LEAST_REAL) {
    subtractMultiple<f64>(simplex.theta, -step, edgeAt(simplex.edges, rows.width, j), rows.width);
    simplex.travelled = max(simplex.travelled, lengthOf(simplex.theta, rows.width));
    simplex.hasMoved = true;
    limit = tieLimit(simplex.travelled);
  }
  const slope = slopeAt(get<f64>(residuals, entering), tau);
  addRow(simplex.pull, rows, entering, -slope * get<f64>(rows.costs, entering));
  set<f64>(residuals, entering, 0);
  moveResiduals(simplex, step, limit);
  const leaving = get<i32>(simplex.basis, j);
  if (leaving >= 0) {
    set<f64>(residuals, leaving, -step);
    addRow(simplex.pull, rows, leaving, slopeAt(-step, tau) * get<f64>(rows.costs, leaving));
  }
  set<i32>(simplex.basis, j, entering);
  copyRow(simplex.row, rows, entering);
  exchange(simplex.edges, rows.width, j, simplex.row);
}

/** Pivots until no edge descends. A place that no row can fill is left negative in the basis. */
export function descend(simplex: Simplex, mostPivots: i32): Descent {
  const rows = simplex.rows;
  // Filling the basis is not counted, so that there is always a vertex to report.
  let pivots = -rows.width;
  for (let j = chooseEdge(simplex); j >= 0; j = chooseEdge(simplex)) {
    if (pivots++ >= mostPivots) return Descent.OutOfPivots;
    const length = edgeLength(simplex, j);
    let sign = downhill(simplex, j);
    const rise = -slopeAlong(simplex, j, sign) - NO_DESCENT * simplex.steepest * length;
    if (rise <= 0) sign = 0;
    project(simplex.line.rates, rows, edgeAt(simplex.edges, rows.width, j));
    for (let l = 0; l < rows.width; l++)
      if (get<i32>(simplex.basis, l) >= 0)
        set<f64>(simplex.line.rates, get<i32>(simplex.basis, l), 0);
    const entering = lineSearch(simplex.line, rows, length, sign, rise);
    if (entering >= 0) pivot(simplex, j, entering);
    else if (rise > 0) return Descent.Unbounded;
    else set<i32>(simplex.basis, j, BARREN);
  }
  return Descent.Optimal;
}

/**
 * Whether an optimum is the only one. A flat edge is not enough to say no, since ties may block it.
 * So each is tilted downhill, to see whether the descent can then leave. This spoils the simplex.
 */
export function isUnique(simplex: Simplex, mostPivots: i32): bool {
  for (let j = 0; j < simplex.rows.width; j++) {
    const sign = downhill(simplex, j);
    const unit = simplex.steepest * edgeLength(simplex, j);
    if (slopeAlong(simplex, j, sign) <= FLAT * unit)
      addRow(simplex.pull, simplex.rows, get<i32>(simplex.basis, j), sign * TILT * unit);
  }
  simplex.hasMoved = false;
  return descend(simplex, mostPivots) == Descent.Optimal && !simplex.hasMoved;
}
