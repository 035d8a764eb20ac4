// The fixed point of reweighted least squares, with the scale found afresh at each step. Most steps
// are taken on rows held in orthonormal coordinates. The solver takes the last one, and any for
// which those coordinates have too few digits left.

import { constant, step } from "../engine/graph";
import { HeldRows, type Psi } from "../engine/reweighting";
import { withWorkspace } from "../engine/runtime";
import { arrayNode, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { dot } from "../inference/dense";
import { fittedRows, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { aliasedColumns } from "../solve/warnings";
import { extrapolate, type Visit } from "./anderson";
import type { Progress } from "./iteration";
import { isExact, lostTerm, reweighted, roundingOf } from "./reweighted";

/** The median magnitude of a standard normal, to the digits that R's `rlm` uses. */
const NORMAL_MEDIAN = 0.6745;

/** A step's length bounds the move of every coefficient, in standard errors. */
const SETTLED = 1e-9;

/** The same for the solver's steps: the largest relative change in a weight. */
const SETTLED_WEIGHTS = 1e-8;

/** Beyond this move from the base, in scales, or below this pivot, rounding could hide a step. */
const FARTHEST = 1e5;
const LEAST_PIVOT = 1e-4;

/**
 * The equations can have several solutions, and plain steps decide which is found. So they are
 * hastened only once they are this short, and only if no coefficient rests on a few rows, which may
 * all be outliers and leave it a whole range of solutions.
 */
const NEAR = 1;
const MOST_LEVERAGE = 0.02;

/** How many earlier steps a leap is judged from. */
const DEPTH = 4;

export interface Search {
  readonly psi: Psi;
  readonly tuning: number;
  readonly limit: number;
}

export interface Found extends Progress {
  /** Weighted least squares with the final weights. */
  readonly solution: Solution;
  readonly weights: Float64Array;
  readonly scale: number;
  /** What stands for sigma in the covariance. */
  readonly spread: number;
}

/** Steps from the base until they settle, `limit` is spent, or the solver must take over. */
function descend(held: HeldRows, { figures }: Solution, limit: number, floor: number) {
  let move: Float64Array = new Float64Array(figures.rank);
  let visits: Visit[] = [];
  let last = Infinity;
  let hasLeapt = false;
  let mayLeap = held.largestLeverage <= MOST_LEVERAGE;
  for (let steps = 0; ; steps++) {
    const scale = held.moveTo(move) / NORMAL_MEDIAN;
    const isSound = scale > floor && move.every((value) => Math.abs(value) <= FARTHEST * scale);
    // Near the end the cross-products barely change, and they have no say in where the end is.
    const step = isSound
      ? held.step(scale, !(last < NEAR && visits.length > 0), LEAST_PIVOT)
      : undefined;
    const length = step ? Math.sqrt(dot(step, step)) : NaN;
    if (!step || length <= SETTLED || steps + 1 >= limit)
      return { scale, steps, isSettled: length <= SETTLED };
    const next = move.map((value, j) => value + scale * step[j]);
    if (hasLeapt && !(length < last)) {
      [move, visits, hasLeapt, mayLeap] = [visits[0].next, [], false, false];
      continue;
    }
    visits = mayLeap && length < last ? [{ step, next }, ...visits.slice(0, DEPTH)] : [];
    const leap: Float64Array | undefined =
      visits.length > 1 && length < NEAR ? extrapolate(visits, scale) : undefined;
    [move, last, hasLeapt] = [leap ?? next, length, leap !== undefined];
  }
}

/** Huber's (1981, section 7.6) estimate, with its correction for the number of coefficients. */
function spreadOf(held: HeldRows, scale: number, { tally, figures }: Solution): number {
  const n = tally.rows;
  const [squares, slopes, slopeSquares] = held.influence(scale);
  const mean = slopes / n;
  const variance = (slopeSquares - slopes * mean) / (n - 1);
  const correction = 1 + (figures.rank * variance) / (n * mean * mean);
  return mean > 0 ? (scale * Math.sqrt(squares / (n - figures.rank)) * correction) / mean : NaN;
}

/** 1 in the rows whose residual is at most `edge`, and 0 in the other fitted rows. */
function inside(held: HeldRows, edge: number): Float64Array {
  const residuals = held.currentResiduals();
  const size = step("Abs", arrayNode(residuals));
  return valuesOf(residuals.length, step("LessOrEqual", size, constant(edge)));
}

function isUnchanged(weights: Float64Array, earlier: Float64Array): boolean {
  const change = step("Abs", step("Subtract", arrayNode(weights), arrayNode(earlier)));
  const allowed = step("Multiply", arrayNode(weights), constant(SETTLED_WEIGHTS));
  return totals(weights.length, step("Less", allowed, change)).peak === 0;
}

export function search(plain: Solved, { psi, tuning, limit }: Search): Found {
  const aliased = aliasedColumns(plain.solution);
  const predictors = plain.design.predictors.map((node, j) =>
    aliased.includes(j + 1) ? constant(0) : node,
  );
  const solveWith = (weights: Float64Array) => {
    if (weights.some((weight) => weight > 0))
      return reweighted({ ...plain.design, predictors }, arrayNode(weights)).solution;
    throw new FastolsError("BAD_OPTION", `With tuning ${tuning}, no row has any weight. Raise it.`);
  };
  return withWorkspace(() => {
    const held = new HeldRows(fittedRows(plain), psi, tuning);
    let { solution } = plain;
    const exact = { scale: 0, spread: NaN, converged: true };
    if (isExact(solution)) {
      held.moveTo(new Float64Array(solution.figures.rank));
      const spread = solution.tally.rows > solution.figures.rank ? 0 : NaN;
      return { ...exact, solution, spread, weights: inside(held, Number.MAX_VALUE), iterations: 0 };
    }
    let earlier: Float64Array | undefined;
    for (let iterations = 0; ;) {
      const floor = roundingOf(solution);
      const { scale, steps, isSettled } = descend(held, plain.solution, limit - iterations, floor);
      iterations += steps + 1;
      if (!isSettled && (iterations < limit || scale <= floor)) {
        // If most rows lie on one plane the scale shrinks for ever, and that plane is the limit.
        const weights = inside(held, 2 * Math.max(scale, floor));
        const through = solveWith(weights);
        const isDetermined =
          lostTerm(plain.solution, through) === undefined &&
          (through.tally.rows > through.figures.rank || scale <= floor);
        if (isDetermined && isExact(through))
          return { ...exact, solution: through, weights, iterations };
        if (scale <= floor && steps === 0) return { ...exact, solution, weights, iterations };
      }
      const weights = held.weights(Math.max(scale, floor));
      const converged = isSettled || (steps === 0 && !!earlier && isUnchanged(weights, earlier));
      solution = solveWith(weights);
      if (converged || iterations >= limit) {
        const spread = spreadOf(held, scale, plain.solution);
        return { solution, weights, scale, spread, iterations, converged };
      }
      held.rebase(solution.factorisation);
      earlier = weights;
    }
  });
}
