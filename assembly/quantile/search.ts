// The preprocessing of Portnoy and Koenker (1997). The fit to a sample shows which rows are surely
// above or below the plane. Those enter the descent only through the sum of their slopes, and
// their sides are checked afterwards. The sample is fitted in the same way.

import { allocateZeros, get, mark, release, set } from "../memory";
import { bandEdge, drawn, residualsAt, splitRows } from "./band";
import { addRow, addRows, allocateVector, appendRow, createRows, lengthOf, Rows } from "./rows";
import { createSimplex, descend, Descent, isUnique, Simplex, tieLimit } from "./simplex";

/** Up to this many rows, a sample saves nothing. */
const FEW_ROWS = 300;

/** The band's width, in standard errors of the sample's fitted values. */
const BAND_ERRORS: f64 = 4;

export enum Finding {
  Converged,
  /** Whether every place in the basis has a row. */
  IsVertex,
  /** The greatest length that theta had in the last descent, which sets its rounding. */
  Distance,
  /** Only looked into from a warm start. */
  IsUnique,
  Count,
}


@unmanaged
class Search {
  tau: f64;
  mostPivots: i32;
  /** Σ cost over all the rows, divided by their number. */
  meanCost: f64;
  theta: usize;
  basis: usize;
  findings: usize;
  asksUnique: bool;
}

/** Takes a descent's result. `places` says which row each of its own is, or is 0. */
function accept(search: Search, simplex: Simplex, outcome: Descent, places: usize): void {
  const width = simplex.rows.width;
  let isVertex = true;
  for (let j = 0; j < width; j++) {
    const i = get<i32>(simplex.basis, j);
    if (i < 0) isVertex = false;
    set<i32>(search.basis, j, places && i >= 0 ? get<i32>(places, i) : i);
  }
  memory.copy(search.theta, simplex.theta, <usize>width * 8);
  const findings = search.findings;
  const isOptimal = outcome == Descent.Optimal;
  set<f64>(findings, Finding.Converged, <f64>isOptimal);
  set<f64>(findings, Finding.IsVertex, <f64>isVertex);
  set<f64>(findings, Finding.Distance, simplex.travelled);
  const asks = search.asksUnique && isOptimal && isVertex;
  set<f64>(findings, Finding.IsUnique, <f64>(asks && isUnique(simplex, search.mostPivots)));
}

/** Descends on the rows within `edge` of the plane, and says whether that settled all of them. */
function solveBand(search: Search, rows: Rows, residuals: usize, edge: f64, isSample: bool): bool {
  const count = rows.count,
    tau = search.tau,
    costs = rows.costs;
  const places = allocateVector(count / 2);
  const slopes = allocateVector(count);
  const near = splitRows(places, slopes, rows, residuals, edge, search.tau);
  if (near > count / 2) return false;
  const capacity = near + near / 2;
  const band = createRows(capacity, rows.width);
  for (let k = 0; k < near; k++)
    appendRow(band, rows, get<i32>(places, k), get<f64>(residuals, get<i32>(places, k)));
  const simplex = createSimplex(band, capacity, tau, search.meanCost * count, search.theta);
  addRows(simplex.pull, rows, slopes);
  const latest = allocateVector(count);
  for (let settled = -1; settled < band.count;) {
    settled = band.count;
    if (descend(simplex, search.mostPivots) != Descent.Optimal) return false;
    if (!simplex.hasMoved) break;
    residualsAt(latest, rows, simplex.theta);
    const limit = tieLimit(simplex.travelled);
    for (let i = 0; i < count; i++) {
      const residual = get<f64>(latest, i),
        slope = get<f64>(slopes, i);
      if (!(residual * slope < 0) || abs(residual) <= limit) continue;
      if (band.count == capacity) return false;
      set<i32>(places, band.count, i);
      appendRow(band, rows, i, residual);
      addRow(simplex.pull, rows, i, copysign(get<f64>(costs, i), residual));
      set<f64>(slopes, i, 0);
    }
  }
  for (let j = 0; j < rows.width && !isSample; j++)
    if (get<i32>(simplex.basis, j) < 0) return false;
  accept(search, simplex, Descent.Optimal, places);
  return true;
}

function tryBand(search: Search, rows: Rows, residuals: usize, share: f64, isSample: bool): bool {
  const position = mark();
  const least = tieLimit(lengthOf(search.theta, rows.width));
  const edge = max(bandEdge(residuals, rows.count, share), least);
  const isSolved = solveBand(search, rows, residuals, edge, isSample);
  release(position);
  return isSolved;
}

/** Moves theta to the fit of a sample, and returns the share of the rows that it leaves in doubt. */
function solveSample(search: Search, rows: Rows): f64 {
  // The sample and the band cost about the same when each has (n √k)^(2/3) rows.
  const spacing = max(<i32>(0.4 * Math.cbrt(<f64>rows.count / rows.width)), 4);
  const size = rows.count / spacing;
  const leverage = <f64>rows.width / size;
  const share = BAND_ERRORS * sqrt(search.tau * (1 - search.tau) * leverage) + 2 * leverage;
  if (share > 0.5) return share;
  const position = mark();
  const sample = createRows(size, rows.width);
  for (let k = 0; k < size; k++) {
    const i = drawn(k, spacing);
    appendRow(sample, rows, i, get<f64>(rows.values, i));
  }
  solve(search, sample, true);
  release(position);
  return share;
}

/** Widens the band from `share` until it serves, or has all the rows. It overwrites the residuals. */
function solveFrom(search: Search, rows: Rows, residuals: usize, share: f64, isSample: bool): void {
  for (; share <= 0.5; share *= 3) if (tryBand(search, rows, residuals, share, isSample)) return;
  const values = rows.values;
  rows.values = residuals;
  const steepest = search.meanCost * rows.count;
  const simplex = createSimplex(rows, rows.count, search.tau, steepest, search.theta);
  accept(search, simplex, descend(simplex, search.mostPivots), 0);
  rows.values = values;
}

function solve(search: Search, rows: Rows, isSample: bool): void {
  const position = mark();
  const share = rows.count > FEW_ROWS ? solveSample(search, rows) : 1;
  const residuals = allocateVector(rows.count);
  residualsAt(residuals, rows, search.theta);
  solveFrom(search, rows, residuals, share, isSample);
  release(position);
}

/**
 * Minimises the objective from theta = 0, writing the basis's rows as i32 and a double for each
 * `Finding`. `isWarm` says that the start is probably the optimum already, and
 * lets the rows' values be overwritten.
 */
export function minimiseLoss(
  rows: Rows,
  tau: f64,
  isWarm: bool,
  mostPivots: i32,
  basis: usize,
  findings: usize,
): void {
  const position = mark();
  const search = changetype<Search>(allocateZeros(offsetof<Search>()));
  search.tau = tau;
  search.mostPivots = mostPivots;
  let cost: f64 = 0;
  for (let i = 0; i < rows.count; i++) cost += get<f64>(rows.costs, i);
  search.meanCost = cost / rows.count;
  search.theta = allocateZeros(<usize>rows.width * 8);
  search.basis = basis;
  search.findings = findings;
  search.asksUnique = isWarm;
  if (isWarm) solveFrom(search, rows, rows.values, (4.0 * rows.width) / rows.count, false);
  else solve(search, rows, false);
  release(position);
}
