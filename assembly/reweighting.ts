// A step of reweighted least squares on held rows. With u = r / scale and weights w(u), it adds
// scale H⁻¹ Z'(w u) to d, where H = Z'WZ = I - Σ (1 - w) z z', to which rows of full weight add nothing.

import { Psi, Reweighter } from "./held-rows";
import { add, addProduct, both, mul, pairOr, sub, total } from "./lanes";
import { get, set, triangleRow } from "./memory";
import { dot } from "./precision";
import { addCrossProducts, PANEL_ROWS, STRIDE } from "./tiles";

/** The weights of residuals, where `edge` is the tuning constant times the scale. */
@inline
function weightsOf(psi: Psi, residuals: v128, edge: v128): v128 {
  if (psi == Psi.Huber) return f64x2.pmin(both(1), f64x2.div(edge, f64x2.abs(residuals)));
  const share = f64x2.div(residuals, edge);
  const root = f64x2.pmax(both(0), sub(both(1), mul(share, share)));
  return mul(root, root);
}

export function writeWeights(self: Reweighter, scale: f64, out: usize): void {
  const edge = both(self.tuning * scale);
  for (let at: usize = 0; at < (<usize>self.rows) << 3; at += 16)
    v128.store(out + at, weightsOf(self.psi, v128.load(self.residuals + at), edge));
}

/** Adds Σ (1 - w) z z' over one panel, whose weights are in `spare`. */
function addShortfall(self: Reweighter, panel: usize, rows: i32): void {
  const weights = self.spare,
    chosen = self.chosen;
  let count = 0;
  for (let i = 0; i < rows; i++) {
    const weight = get<f64>(weights, i);
    set<i32>(chosen, count, i);
    set<f64>(weights, count, weight);
    count += <i32>(weight < 1);
  }
  if (count == 0) return;
  for (let at: usize = 0; at < (<usize>count) << 3; at += 16)
    v128.store(weights + at, f64x2.sqrt(sub(both(1), v128.load(weights + at))));
  for (let j = 0; j < self.columns; j++) {
    const from = panel + <usize>j * STRIDE,
      to = self.gathered + <usize>j * STRIDE;
    for (let i = 0; i < count; i++)
      set<f64>(to, i, get<f64>(from, get<i32>(chosen, i)) * get<f64>(weights, i));
    for (let i = count; i & 3; i++) set<f64>(to, i, 0);
  }
  addCrossProducts(self.moments, self.gathered, self.gathered, self.columns, count, 0);
}

/** False if the weights leave less than `least` of some direction. */
function factorWeighted(self: Reweighter, least: f64): bool {
  for (let i = 0; i < self.columns; i++) {
    const row = triangleRow<f64>(self.factor, i);
    for (let j = 0; j <= i; j++) {
      const other = triangleRow<f64>(self.factor, j);
      const left = <f64>(i == j) - self.moments.high(i, j) - dot<f64>(row, other, j);
      if (i == j && !(left > least)) return false;
      set<f64>(row, j, i == j ? sqrt(left) : left / get<f64>(other, j));
    }
  }
  return true;
}

/**
 * Writes the step from the current residuals to `out`, in units of the scale. Unless `renews`, H is
 * that of the last call. The result is false, and there is no step, if H has a pivot below `least`.
 */
export function reweightedStep(
  self: Reweighter,
  scale: f64,
  renews: bool,
  least: f64,
  out: usize,
): bool {
  const k = self.columns,
    psi = self.psi,
    weights = self.spare,
    scores = self.gathered;
  const edge = both(self.tuning * scale),
    negated = f64x2.neg(edge),
    inverse = both(1 / scale);
  memory.fill(out, 0, (<usize>k) << 3);
  if (renews) self.moments.clear();
  for (let start = 0; start < self.rows && k > 0; start += PANEL_ROWS) {
    const rows = min(PANEL_ROWS, self.rows - start);
    const panel = self.panel(start),
      residuals = self.residuals + ((<usize>start) << 3);
    const bytes = (<usize>rows) << 3;
    let at: usize = 0;
    if (psi == Psi.Huber && !renews) {
      do {
        const clipped = f64x2.pmax(f64x2.pmin(v128.load(residuals + at), edge), negated);
        v128.store(scores + at, mul(clipped, inverse));
      } while ((at += 16) < bytes);
    } else {
      do {
        const residual = v128.load(residuals + at);
        const weight = weightsOf(psi, residual, edge);
        v128.store(weights + at, weight);
        v128.store(scores + at, mul(mul(weight, residual), inverse));
      } while ((at += 16) < bytes);
    }
    for (let j = 0; j < k; j++)
      set<f64>(out, j, get<f64>(out, j) + dot<f64>(scores, panel + <usize>j * STRIDE, rows));
    if (renews) addShortfall(self, panel, rows);
  }
  if (renews && !factorWeighted(self, least)) return false;
  for (let i = 0; i < k; i++) {
    const row = triangleRow<f64>(self.factor, i);
    set<f64>(out, i, (get<f64>(out, i) - dot<f64>(row, out, i)) / get<f64>(row, i));
  }
  for (let i = k - 1; i >= 0; i--) {
    const row = triangleRow<f64>(self.factor, i);
    const value = get<f64>(out, i) / get<f64>(row, i);
    set<f64>(out, i, value);
    for (let j = 0; j < i; j++) set<f64>(out, j, get<f64>(out, j) - value * get<f64>(row, j));
  }
  return true;
}

/** Writes Σ ψ², Σ ψ' and Σ ψ'² of the residuals over the scale. */
export function sumInfluence(self: Reweighter, scale: f64, out: usize): void {
  const isHuber = self.psi == Psi.Huber;
  const inverse = both(1 / (self.tuning * scale)),
    one = both(1);
  let squares = both(0),
    slopes = squares,
    slopeSquares = squares;
  for (let i = 0; i < self.rows; i += 2) {
    const isRow = i + 1 < self.rows ? i64x2.splat(-1) : i64x2(-1, 0);
    const size = mul(f64x2.abs(pairOr(self.residuals, i, self.rows, 0)), inverse);
    const share = f64x2.pmin(one, size);
    const square = mul(share, share);
    const root = sub(one, square);
    const value = isHuber ? share : mul(share, mul(root, root));
    const slope = v128.and(
      isHuber ? v128.and(f64x2.le(size, one), one) : mul(root, sub(one, mul(both(5), square))),
      isRow,
    );
    squares = addProduct(squares, value, value);
    slopes = add(slopes, slope);
    slopeSquares = addProduct(slopeSquares, slope, slope);
  }
  set<f64>(out, 0, total(squares) * self.tuning * self.tuning);
  set<f64>(out, 1, total(slopes));
  set<f64>(out, 2, total(slopeSquares));
}
