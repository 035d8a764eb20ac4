// Solves sums that have no rows at hand. Their leading limbs give the factor, and all their limbs
// give the X'Wr and r'Wr from which a nearly perfect fit is refined.

import { factorise, momentIndex } from "../cholesky";
import { boundErrors, ERROR_TOLERANCE, EXTENDED_ACCURACY, keepsPromise } from "../error-bounds";
import { describeFit, writeEstimates } from "../estimates";
import { first, second } from "../lanes";
import { allocate, allocateZeros, get, mark, release, set } from "../memory";
import { Moments } from "../moments";
import { exactly, Extended, plus, times } from "../precision";
import { Figure, PerColumn } from "../solution";
import { Method, refine, Solver } from "../solver";
import { Part } from "./sums";
import { addMultiples, LIMBS, narrowed, strideFor, WIDE_ACCURACY } from "./wide";

const MAX_REFINEMENTS = 3;

function importSums(moments: Moments, sums: Part): void {
  moments.clear();
  moments.rows = load<f64>(sums.sums);
  for (let i = 0; i <= sums.width; i++) {
    set<f64>(moments.shifts, i, sums.shift(i));
    if (sums.scale(i) != 0) set<f64>(moments.scales, i, sums.scale(i));
    for (let j = 0; j <= i; j++) {
      moments.addTo(i, j, sums.entry(i, j, 0), 0);
      moments.addTo(i, j, sums.entry(i, j, 1), 0);
    }
  }
}

/**
 * Gives the solver what a pass of `addResidualSums` would. With G the sums and u the response's
 * relation among the shifted columns, X'Wr is G u and r'Wr is u'G u.
 */
function findResidualSums(solver: Solver, sums: Part): void {
  const position = mark();
  const solution = solver.solution;
  const response = sums.width,
    size = response + 1;
  const stride = strideFor(size);
  const products = allocateZeros(<usize>LIMBS * stride),
    row = allocate(stride);
  const relation = solution.relation(response);
  let constant = load<Extended>(relation);
  for (let i = 1; i <= response; i++) {
    const shift = exactly<Extended>(solution.at(PerColumn.Shift, i));
    constant = plus<Extended>(constant, times<Extended>(get<Extended>(relation, i), shift));
  }
  for (let i = 0; i <= response; i++) {
    const u = i == 0 ? constant : get<Extended>(relation, i);
    const m = momentIndex(solver.moments, i);
    for (let limb = 0; limb < LIMBS; limb++) {
      for (let j = 0; j <= response; j++)
        set<f64>(row, j, sums.entry(m, momentIndex(solver.moments, j), limb));
      addMultiples(products, stride, first(u), row, size);
      addMultiples(products, stride, second(u), row, size);
    }
  }
  const total = narrowed(products, stride, 0);
  let squares = times<Extended>(constant, total);
  store<Extended>(solver.residualSums, total);
  for (let i = 1; i <= response; i++) {
    const product = narrowed(products, stride, i);
    const shift = exactly<Extended>(solution.at(PerColumn.Shift, i));
    squares = plus<Extended>(squares, times<Extended>(get<Extended>(relation, i), product));
    set<Extended>(solver.residualSums, i, plus<Extended>(product, times<Extended>(shift, total)));
  }
  set<Extended>(solver.residualSums, response, squares);
  release(position);
}

/**
 * Widens a refined fit's bounds by the rounding in the sums, whose rough rows are good to `accuracy`.
 * Says whether any such rows bear on the fit.
 */
function allowForSums(solver: Solver, sums: Part, accuracy: f64): bool {
  const solution = solver.solution,
    bounds = solver.bounds;
  const response = sums.width;
  const relation = solution.relation(response);
  let size: f64 = 0,
    roughSize: f64 = 0,
    roughInflation: f64 = 1;
  for (let i = 1; i <= response; i++) {
    const u = get<f64>(relation, 2 * i),
      rough = get<f64>(sums.roughSquares, i - 1);
    size += u * u * sums.entry(i - 1, i - 1);
    roughSize += u * u * rough;
    roughInflation += solution.at(PerColumn.Variance, i) * rough;
  }
  bounds.residualSquares += 2 * (accuracy * roughSize + WIDE_ACCURACY * size);
  const moved = accuracy * sqrt(roughSize * roughInflation);
  for (let j = 0; j < response; j++) {
    const error = moved * sqrt(solution.at(PerColumn.Variance, j));
    set<f64>(bounds.coefficients, j, get<f64>(bounds.coefficients, j) + error);
  }
  return roughSize > 0;
}

/** Solves sums whose leading limbs `merges` merges have rounded. */
export function solveSums(solver: Solver, sums: Part, merges: f64): void {
  const moments = solver.moments,
    factor = solver.factor,
    bounds = solver.bounds,
    solution = solver.solution;
  importSums(moments, sums);
  // The roundings of different merges and panels are unrelated, and add in squares.
  const accuracy = (EXTENDED_ACCURACY / 8) * sqrt(1 + merges + moments.rows / 4096);
  // Runs of equal values round one way within a panel, so the bounds allow for more.
  const allowed = max(2 * accuracy, EXTENDED_ACCURACY);
  factorise<Extended>(moments, factor, solution, accuracy, true, false);
  boundErrors(bounds, moments, factor, solution, allowed);
  let isAccurate = keepsPromise(bounds, solution);
  let refinements = 0;
  for (; !isAccurate && refinements < MAX_REFINEMENTS; refinements++) {
    findResidualSums(solver, sums);
    refine<Extended>(solver);
    const isRough = allowForSums(solver, sums, allowed);
    isAccurate = keepsPromise(bounds, solution) || (bounds.isSettled && !isRough);
  }
  writeEstimates<Extended>(factor, bounds, solution);
  describeFit<Extended>(moments, factor, solution, accuracy);
  solution.setFigure(Figure.Method, Method.ExtendedCholesky);
  solution.setFigure(Figure.Refinements, refinements);
  solution.setFigure(
    Figure.Assured,
    isAccurate && bounds.contraction <= 2 * ERROR_TOLERANCE ? 1 : 0,
  );
}
