// X'WX with no rounding of its products, for rows that the model fits almost perfectly. As in
// extended-sums.ts each column of a panel is cut into slices whose products the plain tiles sum
// exactly, but here all of it is: what five slices leave is 2^-115 of the column.

import { Block } from "../block";
import { factorise, weigh } from "../cholesky";
import { EXTENDED_ACCURACY, isClearlyAccurate } from "../error-bounds";
import { FIRST_ROUNDER, packExactly, SLICE_ROWS } from "../extended-sums";
import { add, binade, both, ROUNDOFF, sub, sumError } from "../lanes";
import { allocate, get, mark, release } from "../memory";
import { Moments } from "../moments";
import { packRoots } from "../plain-sums";
import { Extended } from "../precision";
import { Figure, PerColumn, Solution } from "../solution";
import { Solver } from "../solver";
import { addCrossProducts, allocatePanel, paddedBytes, STRIDE } from "../tiles";
import { copyPlane, Part, planeBytes, rowStart } from "./sums";
import { addValues, normalise } from "./wide";

const SLICES = 5;

/** Every slice has a norm of about 2^26 steps of its grid at most, as extended-sums.ts explains. */
const FINER: f64 = 1.0 / <f64>(1 << 23);

/** Products of slices p and q have level p + q. So many levels fit in a double-double exactly. */
const EXACT_LEVELS = 3;

/** Extended moments must be this much better than their own rows need, to allow for other rows. */
const MARGIN: f64 = 256;

/** A fit that moments this good would serve is far enough from perfect for a plain factor to tell. */
const PLAINLY_SEEN: f64 = 1e-20;

/** A column is judged aliased against its unshifted size, which proves little past this ratio. */
const LARGE_OFFSET: f64 = 1000;

/** The least share of the response's unshifted squares that rough sums can measure. */
const LEAST_SHARE: f64 = 1e-18;

/**
 * Whether columns that are aliased on these rows could matter once other rows tell them apart: by
 * being only nearly aliased, or by taking large coefficients that together explain the response's mean.
 */
function mayHideFit(solution: Solution): bool {
  const response = solution.size - 1;
  const norms = solution.vector(PerColumn.Norm),
    shiftedNorms = solution.vector(PerColumn.ShiftedNorm);
  const norm = get<f64>(norms, response);
  const isMeanLarge = solution.figure(Figure.ResidualSquares) < LEAST_SHARE * norm * norm;
  for (let j = 1; j < response; j++) {
    if (solution.at(PerColumn.Remainder, j) != 0 || get<f64>(shiftedNorms, j) == 0) continue;
    const relation = solution.relation(j);
    const shiftedSize = weigh(relation, shiftedNorms, 1, j);
    if (isMeanLarge || weigh(relation, norms, 1, j) > LARGE_OFFSET * shiftedSize) return true;
  }
  return false;
}

/**
 * Whether the solver's extended moments will serve in any fit that includes their rows. Such a fit
 * leaves at least the residuals on them that their own fit does.
 */
export function mayStayRough(solver: Solver): bool {
  const moments = solver.moments,
    factor = solver.factor,
    solution = solver.solution;
  if (
    factorise<f64>(moments, factor, solution, 2 * ROUNDOFF, false, false) &&
    isClearlyAccurate(solver.bounds, factor, solution, PLAINLY_SEEN)
  )
    return true;
  factorise<Extended>(moments, factor, solution, EXTENDED_ACCURACY, true, false);
  return (
    isClearlyAccurate(solver.bounds, factor, solution, MARGIN * EXTENDED_ACCURACY) &&
    !mayHideFit(solution)
  );
}

/** Moves what high + low has on a grid to `slice`, and says whether anything is left. */
function cut(slice: usize, high: usize, low: usize, bytes: usize, rounder: f64): bool {
  const by = both(rounder);
  let isLeft = both(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const value = v128.load(high + at),
      trailing = v128.load(low + at);
    const taken = sub(add(value, by), by);
    const rest = sub(value, taken);
    const left = add(rest, trailing);
    v128.store(slice + at, taken);
    v128.store(high + at, left);
    v128.store(low + at, sumError(rest, trailing, left));
    isLeft = v128.or(isLeft, f64x2.ne(left, both(0)));
  }
  return v128.any_true(isLeft);
}

function clearCells(moments: Moments): void {
  memory.fill(moments.cells, 0, moments.row(moments.width + 1) - moments.cells);
}

/** Adds a block's rows to `out`. The moments give the shifts and scales, and lose their entries. */
export function addExactSums(out: Part, moments: Moments, block: Block): void {
  const position = mark();
  const columns = block.width + 1;
  const stride = planeBytes(block.width),
    entries = rowStart(columns);
  const panel = <usize>columns * STRIDE;
  // Tiles read up to three columns past the last slice.
  const slices = allocatePanel(SLICES * columns + 3);
  const roots = allocate(STRIDE),
    high = allocate(STRIDE),
    low = allocate(STRIDE),
    plane = allocate(stride);
  for (let start = 0; start < block.rows; start += SLICE_ROWS) {
    const rows = min(SLICE_ROWS, block.rows - start);
    packRoots(roots, block, start, rows, moments.scale(block.width));
    let last = 0;
    for (let j = 0; j < columns; j++) {
      const squares = packExactly(high, low, moments, block, j, start, rows, roots);
      let rounder = 2 * binade(1.001 * sqrt(squares)) * FIRST_ROUNDER;
      for (let p = 0; p < SLICES; p++, rounder *= FINER) {
        const slice = slices + <usize>p * panel + <usize>j * STRIDE;
        if (cut(slice, high, low, paddedBytes(rows), rounder))
          last = max(last, min(p + 1, SLICES - 1));
      }
    }
    for (let from = 0; from <= 2 * last; from += EXACT_LEVELS) {
      clearCells(moments);
      for (let level = from; level < from + EXACT_LEVELS; level++) {
        for (let p = max(level - last, 0); p <= min(level, last); p++) {
          const a = slices + <usize>p * panel,
            b = slices + <usize>(level - p) * panel;
          addCrossProducts(moments, a, b, columns, rows, 0);
        }
      }
      for (let part = 0; part < 2; part++) {
        copyPlane(plane, moments, part == 1);
        addValues(out.triangle, stride, plane, entries);
      }
    }
    normalise(out.triangle, stride, <i32>(stride >> 3));
  }
  release(position);
}
