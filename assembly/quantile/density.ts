// The sandwich of Hendricks and Koenker (1992), H⁻¹ J H⁻¹, in whitened coordinates. With each row
// multiplied by its weight, J = Σ z z' and H = Σ z z' / gap, where a row's gap is the distance
// between the fits at two quantiles on either side of the one in hand.

import { allocateZeros, get, set } from "../memory";
import { createMoments } from "../moments";
import { padColumn } from "../plain-sums";
import { dot } from "../precision";
import { PerColumn } from "../solution";
import { addCrossProducts, allocatePanel, PANEL_ROWS, STRIDE } from "../tiles";
import { multiplyRows } from "../whitening";
import { createEdges, edgeAt, exchange, scaleVector } from "./edges";
import { Problem } from "./problem";
import { allocateVector, lengthOf, project, Rows } from "./rows";

/**
 * quantreg takes this off every gap, whatever the units. Here it is kept between two shares of the
 * mean gap, so that it neither swamps small units nor lets rounding pass for a gap in large ones.
 */
const MARGIN: f64 = 1.4901161193847656e-8;
const MOST_MARGIN: f64 = 1e-6;
const LEAST_MARGIN: f64 = 1e-12;

/** H is singular where less than this share of its largest entry is left. */
const SINGULAR: f64 = 1e-12;

/** A row leans on a direction if their cosine is above this. */
const LEANING: f64 = 1e-7;

export enum Density {
  /** What the sandwich's square root must be multiplied by, to be in the response's units. */
  Unit,
  /** How many rows have no positive gap. */
  Crossings,
  /** How many directions have no density. */
  Blind,
  Count,
}

/** Quicker than `min` and `max`, which must look for NaN. */
@inline
function clamp(value: f64, least: f64, most: f64): f64 {
  return value < least ? least : value > most ? most : value;
}

/** Σ (root z)(root z)' as a square matrix. */
function crossProducts(rows: Rows, roots: usize): usize {
  const width = rows.width;
  const moments = createMoments(width, false);
  const panel = allocatePanel(width);
  for (let start = 0; start < rows.count; start += PANEL_ROWS) {
    const count = min(PANEL_ROWS, rows.count - start);
    for (let at: usize = 0; at < <usize>width * STRIDE; at += STRIDE) {
      multiplyRows(panel + at, rows.at(start) + at, roots + <usize>start * 8, count);
      padColumn(panel + at, count);
    }
    addCrossProducts(moments, panel, panel, width, count, 0);
  }
  const matrix = allocateVector(width * width);
  for (let i = 0; i < width; i++)
    for (let j = 0; j < width; j++) set<f64>(matrix, i * width + j, moments.high(i, j));
  return matrix;
}

/** roots = each row's cost over the root of its weighted gap, or 0 if that is not positive. */
function weighByDensity(roots: usize, problem: Problem, gaps: usize, figures: usize): void {
  const count = problem.rows.count;
  const rootScale = problem.whitener.solution.at(PerColumn.Scale, 0);
  let mean: f64 = 0;
  for (let i = 0; i < count; i++) mean += abs(get<f64>(gaps, i));
  mean /= count;
  const inverse = 1 / mean;
  let crossings = 0;
  for (let i = 0; i < count; i++) {
    const weight = get<f64>(problem.weights, i);
    const margin = clamp(MARGIN / weight, LEAST_MARGIN * mean, MOST_MARGIN * mean);
    const gap = (get<f64>(gaps, i) - margin) * inverse;
    const cost = get<f64>(problem.rows.costs, i);
    set<f64>(roots, i, gap > 0 ? cost / sqrt(gap * weight * rootScale * rootScale) : 0);
    crossings += <i32>(!(gap > 0) && cost > 0);
  }
  set<f64>(figures, Density.Unit, mean);
  set<f64>(figures, Density.Crossings, crossings);
}

/**
 * Writes the sandwich, the unit directions in which H is singular, and a double for each `Density`.
 * The rows that lean on such a direction are left out of J too, so that what does not depend on
 * them still has a variance.
 */
export function densitySandwich(
  problem: Problem,
  gaps: usize,
  sandwich: usize,
  blind: usize,
  figures: usize,
): void {
  const rows = problem.rows;
  const width = rows.width;
  const roots = allocateVector(rows.count);
  weighByDensity(roots, problem, gaps, figures);
  const hessian = crossProducts(rows, roots);
  let largest: f64 = 0;
  for (let j = 0; j < width; j++) largest = max(largest, get<f64>(hessian, j * width + j));
  memory.copy(roots, rows.costs, <usize>rows.count * 8);
  const inverse = createEdges(width);
  let blindCount = 0;
  for (let j = 0; j < width; j++) {
    const row = edgeAt(hessian, width, j),
      edge = edgeAt(inverse, width, j);
    const length = lengthOf(edge, width);
    if (dot<f64>(row, edge, width) > SINGULAR * largest * length * length) {
      exchange(inverse, width, j, row);
      continue;
    }
    scaleVector(edge, width, 1 / length);
    memory.copy(edgeAt(blind, width, blindCount++), edge, <usize>width * 8);
    project(rows.values, rows, edge);
    for (let i = 0; i < rows.count; i++)
      if (abs(get<f64>(rows.values, i)) > LEANING) set<f64>(roots, i, 0);
    scaleVector(edge, width, 0);
  }
  set<f64>(figures, Density.Blind, blindCount);
  const scores = crossProducts(rows, roots);
  const product = allocateZeros(<usize>width * 8);
  for (let j = 0; j < width; j++) {
    for (let i = 0; i < width; i++)
      set<f64>(product, i, dot<f64>(edgeAt(scores, width, i), edgeAt(inverse, width, j), width));
    for (let i = 0; i <= j; i++) {
      const entry = dot<f64>(product, edgeAt(inverse, width, i), width);
      set<f64>(sandwich, i * width + j, entry);
      set<f64>(sandwich, j * width + i, entry);
    }
  }
}
