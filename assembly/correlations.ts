// Means, spreads and correlations, from the sums that a solver takes. Nothing is factored, so
// dependent columns cost no more than others.

import { centredProduct } from "./estimates";
import { get, set } from "./memory";
import { improveShifts } from "./moments";
import { Extended } from "./precision";
import { isInRange, MAX_RESHIFTS, Method, Solver } from "./solver";

/** Ends a pass, and says whether the sums must be taken again, with scales or better shifts. */
export function endSums(solver: Solver): bool {
  const moments = solver.moments;
  const isUsable = solver.method != Method.Cholesky || isInRange(moments);
  if (isUsable && !(solver.reshifts++ < MAX_RESHIFTS && improveShifts(moments))) return false;
  solver.method = Method.ExtendedCholesky;
  moments.clear();
  return true;
}

/**
 * Writes each column's mean, then its root mean square about that, then the lower triangle of the
 * correlations by rows. A column that never varies has NaN there.
 */
export function writeCorrelations(solver: Solver, out: usize): void {
  const moments = solver.moments;
  const width = moments.width;
  const weight = moments.high(width, width);
  const squares = solver.factor.work;
  for (let i = 0, at = 2 * width; i < width; i++) {
    const own = max(centredProduct<Extended>(moments, i, i), 0);
    set<f64>(squares, i, own);
    const scale = moments.scale(i);
    set<f64>(out, i, (moments.shift(i) * scale + moments.high(width, i) / weight) / scale);
    set<f64>(out, width + i, sqrt(own / weight) / scale);
    for (let j = 0; j <= i; j++) {
      const size = sqrt(own * get<f64>(squares, j));
      const share = min(max(centredProduct<Extended>(moments, i, j) / size, -1), 1);
      set<f64>(out, at++, size == 0 ? NaN : share);
    }
  }
}
