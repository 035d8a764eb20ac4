// Rows that are held in the workspace for reweighting. They are Z, an orthonormal basis of the
// weighted design, in consecutive panels. The residuals are r = base - Z d.

import { Block } from "./block";
import { both, first, mul, pairOr, second, sub } from "./lanes";
import { allocate, allocateZeros, get, triangleRow } from "./memory";
import { createMoments, Moments } from "./moments";
import { Figure, PerColumn } from "./solution";
import { allocatePanel, PANEL_ROWS, STRIDE } from "./tiles";
import { combine, multiplyRows, squaredLengths, WHITE_ROWS, whiten, Whitener } from "./whitening";

export enum Psi {
  Huber,
  Bisquare,
}


@unmanaged
export class Reweighter {
  psi: Psi;
  tuning: f64;
  columns: i32;
  /** How many rows are held so far. */
  rows: i32;
  panels: usize;
  /** A value for each row. */
  base: usize;
  residuals: usize;
  gathered: usize;
  moments: Moments;
  /** The Cholesky factor of H, as a packed triangle. */
  factor: usize;
  /** A panel's worth of doubles, and of row numbers. */
  spare: usize;
  chosen: usize;

  /** The panel that starts at this row. */
  @inline
  panel(start: i32): usize {
    return this.panels + <usize>(start / PANEL_ROWS) * this.columns * STRIDE;
  }
}

/** `panels` has room for the rows, and `base` and `residuals` for a panel more than there are. */
export function createReweighter(
  whitener: Whitener,
  psi: Psi,
  tuning: f64,
  panels: usize,
  base: usize,
  residuals: usize,
): Reweighter {
  const self = changetype<Reweighter>(allocate(offsetof<Reweighter>()));
  const columns = <i32>whitener.solution.figure(Figure.Rank);
  self.psi = psi;
  self.tuning = tuning;
  self.columns = columns;
  self.rows = 0;
  self.panels = panels;
  self.base = base;
  self.residuals = residuals;
  self.gathered = allocatePanel(columns);
  self.moments = createMoments(columns, false);
  self.factor = allocate(triangleRow<f64>(0, columns));
  self.spare = allocateZeros(STRIDE);
  self.chosen = allocate(STRIDE);
  return self;
}

/** The bytes that one column of that many rows takes in panels. */
export function heldBytes(rows: i32): f64 {
  return <f64>(rows / PANEL_ROWS + 1) * <f64>STRIDE;
}

/**
 * Adds a block's rows, with the whitener's own weighted residuals, in the user's units, as the base.
 * Returns their largest leverage.
 */
export function holdRows(self: Reweighter, whitener: Whitener, block: Block): f64 {
  let largest = both(0);
  const solution = whitener.solution;
  const roots = self.spare;
  const rootScale = both(solution.at(PerColumn.Scale, 0));
  const unit = both(1 / solution.at(PerColumn.Scale, whitener.response));
  for (let start = 0; start < block.rows;) {
    const place = self.rows % PANEL_ROWS;
    const rows = min(min(WHITE_ROWS, block.rows - start), PANEL_ROWS - place);
    whiten(whitener, block, start, rows, whitener.response + 1);
    const base = self.base + ((<usize>self.rows) << 3);
    const residuals = whitener.column(whitener.response);
    squaredLengths(whitener.spare, whitener, rows);
    for (let at: usize = 0; at < (<usize>rows) << 3; at += 16) {
      const root = block.weights
        ? f64x2.sqrt(v128.load(block.weights + ((<usize>start) << 3) + at))
        : both(1);
      const scaled = mul(root, rootScale);
      const leverage = mul(mul(pairOr(whitener.spare, <i32>(at >> 3), rows, 0), scaled), scaled);
      largest = f64x2.pmax(largest, leverage);
      v128.store(roots + at, scaled);
      v128.store(base + at, mul(mul(v128.load(residuals + at), unit), root));
    }
    let to = self.panel(self.rows) + ((<usize>place) << 3);
    for (let j = 0; j < whitener.response; j++) {
      if (get<f64>(whitener.multipliers, j) == 0) continue;
      multiplyRows(to, whitener.column(j), roots, rows);
      to += STRIDE;
    }
    start += rows;
    self.rows += rows;
  }
  return max(first(largest), second(largest));
}

/** residuals = base - Z d. */
export function moveResiduals(self: Reweighter, d: usize): void {
  for (let start = 0; start < self.rows; start += PANEL_ROWS) {
    const rows = min(PANEL_ROWS, self.rows - start);
    const out = self.residuals + ((<usize>start) << 3),
      base = self.base + ((<usize>start) << 3);
    combine(out, self.panel(start), d, 0, self.columns, 0, rows);
    for (let at: usize = 0; at < (<usize>rows) << 3; at += 32) {
      v128.store(out + at, sub(v128.load(base + at), v128.load(out + at)));
      v128.store(out + at, sub(v128.load(base + at, 16), v128.load(out + at, 16)), 16);
    }
  }
}
