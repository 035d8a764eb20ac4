// The two ways in which feasible weighted least squares turns residuals into variances.

import { WithColumn } from "../data/matrix";
import { describe } from "../describe";
import { constant, lookup, type Node, step } from "../engine/graph";
import { groupMeans } from "../engine/group-means";
import { remainderNode } from "../engine/remainders";
import { numberKeys } from "../engine/number-keys";
import { arrayNode, present, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { bindRequest } from "../fit/request";
import { type FitState, newState } from "../fit/state";
import type { Design } from "../formula/design";
import { labelAt, type Simple } from "../formula/values";
import { classical } from "../inference/covariance";
import { solve } from "../solve/solution";
import { lostTerm } from "./reweighted";

/** One group's error variance, as `feasibleWls` estimated it. */
export interface GroupVariance {
  /** The group's value, as text. */
  group: string;
  rows: number;
  /** The mean of its squared residuals, each times any weight given. */
  variance: number;
}

export interface Variances {
  /** For each row of the table; NaN in those that were dropped. */
  readonly values: Float64Array;
  /** How many numbers were estimated to find them. */
  readonly parameters: number;
  readonly groups?: GroupVariance[];
  readonly model?: FitState;
  readonly warnings?: string[];
}

/** Takes the weighted residuals, and when iterating the variances that they were found under. */
export type VarianceModel = (residuals: Float64Array, earlier?: Variances) => Variances;

/** No scoring step moves a log variance further than this, since a long one overshoots. */
const LONGEST_STEP = 1;

const square = (node: Node) => step("Multiply", node, node);

/** `fitted` is NaN in the dropped rows, and a residual of at most `zero` is rounding. */
export function byGroup(key: Simple, fitted: Float64Array, zero: number): VarianceModel {
  const rowCount = fitted.length;
  const isDropped = step("IsMissing", arrayNode(fitted));
  const values = valuesOf(rowCount, step("IfElse", isDropped, constant(NaN), key.node));
  const { ids, keys } = numberKeys(present(values));
  const places = new Float64Array(rowCount);
  for (let row = 0, at = 0; row < rowCount; row++)
    places[row] = Number.isNaN(fitted[row]) ? NaN : ids[at++];
  return (residuals, earlier) => {
    const squares = present(valuesOf(rowCount, square(arrayNode(residuals))));
    const groups = groupMeans(squares, ids, keys.length).map(({ rows, mean }, g) => {
      const group = labelAt(key, keys[g]);
      if (rows > 1 && mean > zero * zero) return { group, rows, variance: mean };
      const finding =
        rows === 1
          ? "has one row"
          : earlier
            ? "comes to be fitted exactly as its weight grows"
            : "is fitted exactly";
      throw new FastolsError(
        "NOT_APPLICABLE",
        `The group ${describe(group)} ${finding}, so its variance cannot be estimated. Merge it with another or leave it out${earlier ? ", or do not iterate" : ""}.`,
      );
    });
    const variances = groups.map(({ variance }) => variance);
    const each = valuesOf(rowCount, lookup(arrayNode(places), variances));
    return { values: each, parameters: groups.length, groups };
  };
}

/**
 * Harvey's (1976) model, in which the log of the variance is linear. The first estimate regresses
 * the log squared residuals. Later ones are steps of Fisher scoring towards the maximum likelihood.
 */
export function byFormula(
  formula: string,
  { frame }: Design,
  fitted: Float64Array,
  zero: number,
): VarianceModel {
  const { rowCount, scope } = frame;
  let name = "logVariance";
  while (scope.table.find(name) !== undefined) name = `.${name}`;
  // The design reads this array in place, so each estimate only has to fill it.
  const response = fitted.slice();
  const table = new WithColumn(scope.table, name, response);
  const { request, design } = bindRequest(`${name} ${formula.trim()}`, table, {}, {});
  const whole = solve(design, "auto");
  const isDropped = step("IsMissing", arrayNode(fitted));
  const regress = (node: Node) => {
    response.set(valuesOf(rowCount, node));
    const lacking = whole.tally.rows - totals(rowCount, arrayNode(response)).count;
    const solution = solve(design, "auto");
    const lost = lostTerm(whole, solution);
    if (lost !== undefined) {
      throw new FastolsError(
        "NOT_APPLICABLE",
        `The rows that determine the variance term ${lost} are fitted exactly, so their variance cannot be estimated. Drop that term, or those rows.`,
      );
    }
    const offset = design.offset ?? constant(0);
    const negated = remainderNode(solution.factorisation, [...design.predictors, constant(0)]);
    const variance = step("Exp", step("Subtract", offset, negated));
    return {
      values: valuesOf(rowCount, step("IfElse", isDropped, constant(NaN), variance)),
      parameters: solution.figures.rank,
      model: newState(request, design, solution, classical(solution)),
      warnings: lacking === 0 ? [] : [leftOut(lacking)],
    };
  };
  let damping = 1;
  let last = Infinity;
  return (residuals, earlier) => {
    const squares = square(arrayNode(residuals));
    if (earlier === undefined) {
      const isZero = step("LessOrEqual", squares, constant(zero * zero));
      return regress(step("IfElse", isZero, constant(NaN), step("Log", squares)));
    }
    const logs = step("Log", arrayNode(earlier.values));
    const score = step("Subtract", step("Divide", squares, arrayNode(earlier.values)), constant(1));
    const stepBy = (share: number) =>
      regress(step("Add", logs, step("Multiply", score, constant(share))));
    const full = stepBy(1);
    const move = step("Subtract", step("Log", arrayNode(full.values)), logs);
    const { peak } = totals(rowCount, move);
    // Heavy tails make the likelihood more curved than scoring expects, and full steps then cycle.
    if (peak >= last && peak < LONGEST_STEP) damping = Math.max(damping * 0.7, 0.1);
    last = peak;
    const share = Math.min(damping, LONGEST_STEP / peak);
    return share === 1 ? full : stepBy(share);
  };
}

function leftOut(count: number): string {
  return `The variance model leaves out ${count} ${count === 1 ? "row that is" : "rows that are"} fitted exactly, since zero has no logarithm.`;
}
