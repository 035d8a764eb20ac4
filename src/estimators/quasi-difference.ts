// The transformation that makes AR(1) errors independent. A row g periods after its neighbour
// becomes (x - r x') √((1 - ρ²) / (1 - r²)), with r = ρ^g, which is 0 at the start of a series.
// That is x + (x - x') r / (1 - r) with the weight (1 - ρ²)(1 - r) / (1 + r). In this form the
// constant stays 1, so the solver can still centre the columns and the terms keep their meaning.

import { constant, lookup, type Node, step } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { numberKeys } from "../engine/number-keys";
import { arrayNode } from "../engine/series";
import { totals } from "../engine/survey";
import { goodnessOf } from "../inference/goodness";
import { fittedRows, onFittedRows, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { keepingAliases, reweighted } from "./reweighted";
import type { Timeline } from "./timeline";

/** ρ^periods, with 0 for no neighbour. */
export function memoryOf(rho: number, periods: number): number {
  return periods === Infinity ? 0 : rho ** periods;
}

/** x + (x - earlier) multiple. */
export function stretched(x: Node, earlier: Node, multiple: Node): Node {
  return step("Add", x, step("Multiply", step("Subtract", x, earlier), multiple));
}

function earlierOf(values: Float64Array, { previous }: Timeline, filler: number): Node {
  const earlier = new Float64Array(values.length);
  for (let row = 0; row < earlier.length; row++)
    earlier[row] = previous[row] < 0 ? filler : values[previous[row]];
  return arrayNode(earlier);
}

/** Solves the transformed regression for any rho. `values` are the plain one's columns. */
export function transformer(plain: Solved, timeline: Timeline, keepsFirst: boolean) {
  const { design } = plain;
  const columns = [...design.predictors, design.response as Node];
  const values = onFittedRows(plain, columns);
  const earlier = values.map((column) => earlierOf(column, timeline, 0));
  const lastRows = timeline.ends.map(({ row }) => values.map((column) => column[row]));
  const { ids, keys } = numberKeys(timeline.distance);
  const kinds = arrayNode(Float64Array.from(ids));
  const solveFor = (rho: number): Solved => {
    const memories = keys.map((periods) => memoryOf(rho, periods));
    const multiple = lookup(
      kinds,
      memories.map((r) => r / (1 - r)),
    );
    const weights = memories.map((r, i) =>
      keepsFirst || keys[i] < Infinity ? ((1 - rho) * (1 + rho) * (1 - r)) / (1 + r) : 0,
    );
    const all = columns.map((column, j) => stretched(column, earlier[j], multiple));
    const response = all.pop();
    const predictors = keepingAliases(plain.solution, all);
    const more = [...earlier, multiple];
    return reweighted({ ...design, predictors, response }, lookup(kinds, weights), more);
  };
  return { solveFor, lastRows };
}

const sumOfProducts = (rowCount: number, a: Node, b: Node) =>
  totals(rowCount, step("Multiply", a, b)).sum;

/** The slope of each residual on that of one period before. `unit` is about their size. */
export function rhoOf(residuals: Float64Array, timeline: Timeline, unit: number): number {
  const isNext = step("Equal", arrayNode(timeline.distance), constant(1));
  const before = step("Divide", earlierOf(residuals, timeline, NaN), constant(unit));
  const lagged = step("Multiply", before, isNext);
  const own = step("Divide", arrayNode(residuals), constant(unit));
  const rowCount = residuals.length;
  return sumOfProducts(rowCount, own, lagged) / sumOfProducts(rowCount, lagged, lagged);
}

/** Durbin and Watson's statistic, from the neighbours in each series. */
export function durbinWatsonIn(solved: Solved, timeline: Timeline): number {
  const residuals = evaluateFit(fittedRows(solved), "weighted");
  const change = step("Subtract", arrayNode(residuals), earlierOf(residuals, timeline, NaN));
  const scaled = step("Divide", change, constant(unitOf(solved.solution)));
  return sumOfProducts(residuals.length, scaled, scaled) / solved.solution.tally.rows;
}

export function unitOf(solution: Solution): number {
  return goodnessOf(solution).rootMse;
}
