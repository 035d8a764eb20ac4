// Rows in the coordinates where the fit's columns are orthonormal: z = D^-1/2 U x, with the
// relations as the rows of U. There leverage is w z'z and the bread of every sandwich is the
// identity, so nothing later suffers from the design's condition number.

import { Block } from "./block";
import { addProduct, both, first, mul, ROUNDOFF, sub } from "./lanes";
import { allocate, get, set, triangleRow } from "./memory";
import { dot, exactly, Extended, plus, times } from "./precision";
import { evaluateRelation } from "./residuals";
import { Figure, PerColumn, Solution } from "./solution";
import { allocatePanel, STRIDE } from "./tiles";

/** How many rows are whitened at once, so that a narrow panel stays in the nearest cache. */
export const WHITE_ROWS = 256;

/** A relation whose terms outweigh their sum by more than this is evaluated in double-double. */
const MAX_CANCELLATION: f64 = 1e3;


@unmanaged
export class Whitener {
  solution: Solution;
  /** The response's column, which is also how many columns z has. */
  response: i32;
  /** The relations among the shifted columns, each times its multiplier, as a triangle of f64. */
  relations: usize;
  /** 1 / sqrt(D); 0 for a column that is not fitted, and 1 for the response. */
  multipliers: usize;
  needsExtended: usize;
  /** A leverage this close to 1 cannot be told from it. */
  leverageTolerance: f64;
  /** Holds z, with the unweighted residual in the response's column. */
  panel: usize;
  spare: usize;
  /** The block's reach for the rows in the panel, or 0. */
  reach: usize;


  @inline
  column(j: i32): usize {
    return this.panel + <usize>j * STRIDE;
  }
}

export function createWhitener(solution: Solution): Whitener {
  const whitener = changetype<Whitener>(allocate(offsetof<Whitener>()));
  const size = solution.size;
  whitener.solution = solution;
  whitener.response = size - 1;
  whitener.relations = allocate(triangleRow<f64>(0, size));
  whitener.multipliers = allocate((<usize>size) << 3);
  whitener.needsExtended = allocate(size);
  whitener.panel = allocatePanel(size);
  whitener.spare = allocate(STRIDE);
  for (let j = 0; j < size; j++) {
    const isResponse = j == size - 1;
    const norm = sqrt(
      isResponse ? solution.figure(Figure.ResidualSquares) : solution.at(PerColumn.Remainder, j),
    );
    const multiplier = isResponse ? 1 : norm > 0 ? 1 / norm : 0;
    const relation = solution.relation(j);
    const row = triangleRow<f64>(whitener.relations, j);
    let constant = load<Extended>(relation);
    let terms: f64 = 0;
    for (let i = 1; i <= j; i++) {
      const u = get<Extended>(relation, i);
      constant = plus<Extended>(
        constant,
        times<Extended>(u, exactly<Extended>(solution.at(PerColumn.Shift, i))),
      );
      terms += abs(first(u)) * solution.at(PerColumn.ShiftedNorm, i);
      set<f64>(row, i, first(u) * multiplier);
    }
    store<f64>(row, first(constant) * multiplier);
    set<f64>(whitener.multipliers, j, multiplier);
    set<bool>(whitener.needsExtended, j, multiplier != 0 && terms > MAX_CANCELLATION * norm);
  }
  whitener.leverageTolerance =
    4 * (solution.figure(Figure.Contraction) + MAX_CANCELLATION * ROUNDOFF);
  return whitener;
}

/**
 * out = constant + Σ factors[i] (column i of the panel), over columns [from, to). It works on 16
 * rows at a time, so `out` may be one of those columns, and it may write past the last row.
 */
export function combine(
  out: usize,
  panel: usize,
  factors: usize,
  from: i32,
  to: i32,
  constant: f64,
  rows: i32,
): void {
  for (let at: usize = 0; at < (<usize>rows) << 3; at += 128) {
    let s0 = both(constant),
      s1 = s0,
      s2 = s0,
      s3 = s0,
      s4 = s0,
      s5 = s0,
      s6 = s0,
      s7 = s0;
    let x = panel + <usize>from * STRIDE + at;
    for (let i = from; i < to; i++, x += STRIDE) {
      const factor = v128.load64_splat(factors + ((<usize>i) << 3));
      s0 = addProduct(s0, factor, v128.load(x));
      s1 = addProduct(s1, factor, v128.load(x, 16));
      s2 = addProduct(s2, factor, v128.load(x, 32));
      s3 = addProduct(s3, factor, v128.load(x, 48));
      // Never true. It holds the next loads back, as in the tiles.
      if (rows == 0) break;
      s4 = addProduct(s4, factor, v128.load(x, 64));
      s5 = addProduct(s5, factor, v128.load(x, 80));
      s6 = addProduct(s6, factor, v128.load(x, 96));
      s7 = addProduct(s7, factor, v128.load(x, 112));
    }
    const target = out + at;
    v128.store(target, s0);
    v128.store(target, s1, 16);
    v128.store(target, s2, 32);
    v128.store(target, s3, 48);
    v128.store(target, s4, 64);
    v128.store(target, s5, 80);
    v128.store(target, s6, 96);
    v128.store(target, s7, 112);
  }
}

/** out = x scale - shift. */
function rescaleColumn(out: usize, x: usize, scale: f64, shift: f64, rows: i32): void {
  const by = both(scale),
    origin = both(shift);
  let at: usize = 0;
  do {
    v128.store(out + at, sub(mul(v128.load(x + at), by), origin));
    v128.store(out + at, sub(mul(v128.load(x + at, 16), by), origin), 16);
  } while ((at += 32) < (<usize>rows) << 3);
}

/** out = x factors, row by row. */
export function multiplyRows(out: usize, x: usize, factors: usize, rows: i32): void {
  for (let at: usize = 0; at < (<usize>rows) << 3; at += 32) {
    v128.store(out + at, mul(v128.load(x + at), v128.load(factors + at)));
    v128.store(out + at, mul(v128.load(x + at, 16), v128.load(factors + at, 16)), 16);
  }
}

/**
 * Fills the panel's first `columns` from rows [start, start + rows) of the block. With `predicts`
 * the block needs no response, and that column gets minus the fitted value. The columns before
 * `from` are left shifted and scaled, for `whitenSums`.
 */
export function whiten(
  whitener: Whitener,
  block: Block,
  start: i32,
  rows: i32,
  columns: i32,
  predicts: bool = false,
  from: i32 = 0,
): void {
  const solution = whitener.solution;
  whitener.reach = block.reach ? block.reach + ((<usize>start) << 3) : 0;
  for (let j = 1; j < columns - <i32>predicts; j++) {
    const x = block.column(j - 1) + ((<usize>start) << 3);
    rescaleColumn(
      whitener.column(j),
      x,
      solution.at(PerColumn.Scale, j),
      solution.at(PerColumn.Shift, j),
      rows,
    );
  }
  // From the last column back, since each is made from those before it.
  for (let j = columns - 1; j >= from; j--) {
    const out = whitener.column(j);
    const multiplier = get<f64>(whitener.multipliers, j);
    const isAbsent = predicts && j == whitener.response;
    const terms = j + <i32>!isAbsent;
    if (get<bool>(whitener.needsExtended, j)) {
      evaluateRelation(out, whitener.spare, solution, j, terms, block, start, rows);
      rescaleColumn(out, out, multiplier, 0, rows);
    } else {
      const row = triangleRow<f64>(whitener.relations, j);
      const constant = load<f64>(row) - (isAbsent ? solution.at(PerColumn.Shift, j) : 0);
      combine(out, whitener.panel, row, 1, multiplier == 0 ? 0 : terms, constant, rows);
    }
  }
}

/** Whether z can be had from sums of rows as well as from the rows, with no digits lost. */
export function canWhitenSums(whitener: Whitener): bool {
  for (let j = 0; j < whitener.response; j++)
    if (get<bool>(whitener.needsExtended, j)) return false;
  return true;
}

/** Whitens a panel that holds weighted sums of shifted, scaled rows, with the sums of the weights first. */
export function whitenSums(whitener: Whitener, rows: i32): void {
  for (let j = whitener.response - 1; j >= 0; j--) {
    combine(
      whitener.column(j),
      whitener.panel,
      triangleRow<f64>(whitener.relations, j),
      0,
      j + 1,
      0,
      rows,
    );
  }
}

/** out = z'z for each row of the panel: its leverage if its weight were 1. */
export function squaredLengths(out: usize, whitener: Whitener, rows: i32): void {
  for (let at: usize = 0; at < (<usize>rows) << 3; at += 64) {
    let s0 = both(0),
      s1 = s0,
      s2 = s0,
      s3 = s0;
    for (let z = whitener.panel + at; z < whitener.column(whitener.response); z += STRIDE) {
      const z0 = v128.load(z),
        z1 = v128.load(z, 16),
        z2 = v128.load(z, 32),
        z3 = v128.load(z, 48);
      s0 = addProduct(s0, z0, z0);
      s1 = addProduct(s1, z1, z1);
      s2 = addProduct(s2, z2, z2);
      s3 = addProduct(s3, z3, z3);
    }
    v128.store(out + at, s0);
    v128.store(out + at, s1, 16);
    v128.store(out + at, s2, 32);
    v128.store(out + at, s3, 48);
  }
  const scale = whitener.solution.at(PerColumn.Scale, 0);
  for (let i = 0; whitener.reach && i < rows; i++)
    set<f64>(out, i, get<f64>(out, i) + get<f64>(whitener.reach, i) / scale / scale);
}

/** The weight of the block's row i, in the solution's units. */
@inline
export function scaledWeight(block: Block, i: i32, rootScale: f64): f64 {
  return (block.weights ? get<f64>(block.weights, i) : 1) * rootScale * rootScale;
}

/**
 * Applies every relation to one vector of weights on the coefficients, which has an entry for each
 * of the solution's columns and is in scaled units. The results replace it.
 */
export function applyRelations(solution: Solution, vector: usize): void {
  const wide = allocate(<usize>solution.size * sizeof<Extended>());
  for (let j = 0; j < solution.size; j++)
    set<Extended>(wide, j, exactly<Extended>(get<f64>(vector, j)));
  for (let j = 0; j < solution.size; j++)
    set<f64>(vector, j, first(dot<Extended>(solution.relation(j), wide, j + 1)));
}
