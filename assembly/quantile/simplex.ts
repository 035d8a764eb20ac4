// Descent from vertex to vertex, with the long steps of Barrodale and Roberts (1973): one row
// leaves the basis, and the objective is minimised along that edge by a weighted quantile.
//
// The rows' values are their residuals, and are exactly zero only in the basis. A tie gets a random
// residual so small that it vanishes in any sum with a real one. That is Charnes's (1952)
// perturbation: steps among ties change only those residuals, and cannot cycle.

import { splitMix } from "../bulk/random";
import { allocate, allocateZeros, get, set } from "../memory";
import { dot, subtractMultiple } from "../precision";
import { createEdges, edgeAt, exchange } from "./edges";
import { addRow, addRows, allocateVector, copyRow, lengthOf, project, Rows, slopeAt } from "./rows";
import { setPair, weightedSelect } from "./select";

const TIE: f64 = 1e-250;

/** Between the residuals of ties and real ones. */
const LEAST_REAL: f64 = 1e-200;

/** A residual below this share of the distance travelled is a tie. */
const ROUNDING: f64 = 1e-12;

/** A row that moves by less than this share of an edge's length is parallel to it. */
const PARALLEL: f64 = 1e-11;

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
  /** How fast each row's fitted value changes along the edge. */
  rates: usize;
  pairs: usize;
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
  simplex.rates = allocateVector(capacity);
  simplex.pairs = allocateVector(2 * capacity);
  simplex.row = allocateVector(width);
  const limit = tieLimit(simplex.travelled);
  for (let i = 0; i < rows.count; i++) {
    if (abs(get<f64>(rows.values, i)) <= limit) set<f64>(rows.values, i, tieResidual(i, tau));
    set<f64>(simplex.rates, i, get<f64>(rows.costs, i) * slopeAt(get<f64>(rows.values, i), tau));
  }
  addRows(simplex.pull, rows, simplex.rates);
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

/**
 * The step along the edge at which the rows that it crosses have raised the slope by `rise`, or NaN
 * if they never do. It goes the way of `sign`, or with a sign of 0 to the nearest row either way.
 */
function lineSearch(simplex: Simplex, sign: f64, rise: f64, parallel: f64): f64 {
  const residuals = simplex.rows.values,
    costs = simplex.rows.costs,
    rates = simplex.rates,
    pairs = simplex.pairs;
  const least: f64 = sign == 0 ? -Infinity : 0;
  const way = sign == 0 ? 1 : sign;
  let count = 0;
  for (let i = 0, n = simplex.rows.count; i < n; i++) {
    const rate = get<f64>(rates, i);
    const step = (way * get<f64>(residuals, i)) / rate;
    setPair(pairs, count, abs(step), get<f64>(costs, i) * abs(rate));
    count += (<i32>(step > least)) & (<i32>(abs(rate) > parallel));
  }
  return weightedSelect(pairs, count, rise);
}

/** Of the rows that a step of this size reaches, the one that meets the edge most squarely. */
function rowAt(simplex: Simplex, sign: f64, size: f64): i32 {
  const residuals = simplex.rows.values,
    rates = simplex.rates;
  let best = -1;
  for (let i = 0, n = simplex.rows.count; i < n; i++) {
    const step = get<f64>(residuals, i) / get<f64>(rates, i);
    if (abs(step) != size || sign * step < 0) continue;
    if (best < 0 || abs(get<f64>(rates, i)) > abs(get<f64>(rates, best))) best = i;
  }
  return best;
}

/** Moves along edge j to the row that enters in its place. */
function pivot(simplex: Simplex, j: i32, entering: i32): void {
  const rows = simplex.rows;
  const residuals = rows.values,
    rates = simplex.rates,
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
  for (let i = 0, n = rows.count; i < n; i++) {
    const before = get<f64>(residuals, i);
    if (before == 0) continue;
    let after = before - step * get<f64>(rates, i);
    if (abs(after) <= limit) after = tieResidual(i, tau);
    set<f64>(residuals, i, after);
    if ((reinterpret<i64>(before) ^ reinterpret<i64>(after)) < 0)
      addRow(simplex.pull, rows, i, copysign(get<f64>(rows.costs, i), after));
  }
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
    project(simplex.rates, rows, edgeAt(simplex.edges, rows.width, j));
    for (let l = 0; l < rows.width; l++)
      if (get<i32>(simplex.basis, l) >= 0) set<f64>(simplex.rates, get<i32>(simplex.basis, l), 0);
    const size = lineSearch(simplex, sign, rise, PARALLEL * length);
    if (isFinite(size)) pivot(simplex, j, rowAt(simplex, sign, size));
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
