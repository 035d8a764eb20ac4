// ns(): cubic B-splines (de Boor 1978), restricted to those with no curvature at the boundary knots
// and continued beyond them as straight lines.

import { constant, type Node, step } from "../engine/graph";
import { valuesOf } from "../engine/series";
import { quantiles } from "../data/quantiles";
import type { Compiler } from "./compiler";
import { deparse } from "./deparse";
import type { Arguments } from "./functions";
import type { Call, Expression } from "./syntax";
import { numeric, type Value } from "./values";

const MAX_KNOTS = 100;

/** Σ weights[i] nodes[i]. */
function combine(nodes: readonly Node[], weights: readonly number[]): Node {
  return nodes.reduce(
    (sum, node, i) =>
      weights[i] ? step("Add", sum, step("Multiply", node, constant(weights[i]))) : sum,
    constant(0),
  );
}

/** The cubic B-splines on `knots`, whose first and last are the boundary, by de Boor's recurrence. */
function bSplines(x: Node, knots: readonly number[]): Node[] {
  const [low, high] = [knots[0], knots[knots.length - 1]];
  const t = [low, low, low, ...knots, high, high, high];
  const inside = step("Minimum", step("Maximum", x, constant(low)), constant(high));
  const passed = t.map((knot) =>
    knot < high ? step("LessOrEqual", constant(knot), inside) : constant(0),
  );
  let basis = passed.slice(1).map((next, i) => step("Subtract", passed[i], next));
  for (let degree = 1; degree <= 3; degree++) {
    const lower = basis;
    const rising = lower.map((node, i) => {
      const along = step("Subtract", inside, constant(t[i]));
      return step("Multiply", node, step("Divide", along, constant(t[i + degree] - t[i] || 1)));
    });
    basis = rising
      .slice(1)
      .map((next, i) => step("Add", rising[i], step("Subtract", lower[i + 1], next)));
  }
  // Only the two splines at each end have a slope there.
  const beyond = step("Subtract", x, inside);
  for (const [op, end, inner, width] of [
    ["Minimum", 0, 1, low - knots[1]],
    ["Maximum", basis.length - 1, basis.length - 2, high - knots[knots.length - 2]],
  ] as const) {
    const rise = step("Divide", step(op, constant(0), beyond), constant(width / 3));
    basis[end] = step("Add", basis[end], rise);
    basis[inner] = step("Subtract", basis[inner], rise);
  }
  return basis;
}

/** A multiple of the B-splines' second derivatives at the first of `knots`. */
function curvatures(knots: readonly number[]): number[] {
  const ratio = (knots[1] - knots[0]) / ((knots[2] ?? knots[1]) - knots[0]);
  return [1, -1 - ratio, ratio, ...knots.slice(1).fill(0)];
}

/** Householder's reflections take the constraints to the first two columns. The rest are R's basis. */
function constrained(splines: Node[], constraints: number[][]): Node[] {
  if (constraints.length === 0) return splines;
  const [first, ...others] = constraints;
  const norm = Math.hypot(...first) * (first[0] < 0 ? -1 : 1);
  const v = first.map((value, i) => value / norm + Number(i === 0));
  const along = combine(splines, v);
  return constrained(
    splines.map((node, i) => combine([node, along], [1, -v[i] / v[0]])).slice(1),
    others.map((other) => {
      const dot = other.reduce((sum, value, i) => sum + value * v[i], 0);
      return other.map((value, i) => value - (dot * v[i]) / v[0]).slice(1);
    }),
  );
}

/** Quantiles that tie with the boundary move an eighth of the way to the next knot, as R's do. */
function quantileKnots(values: Float64Array, count: number, low: number, high: number): number[] {
  const knots = quantiles(
    values.filter((value) => value >= low && value <= high),
    Array.from({ length: count }, (_, i) => (i + 1) / (count + 1)),
  );
  for (const end of [low, high]) {
    const others = knots.filter((knot) => knot !== end);
    const next = others.at(end === low ? 0 : -1) ?? end;
    for (let i = 0; i < count; i++) if (knots[i] === end) knots[i] += (next - end) / 8;
  }
  return knots;
}

export function naturalSpline(
  compiler: Compiler,
  [x, df, knots, intercept, boundary]: Arguments,
  call: Call,
): Value {
  const { scope } = compiler;
  const operand = compiler.number(x, "ns()");
  const numbers = (list: Expression) => {
    const values = compiler.literals(list) as number[];
    if (values.every(Number.isFinite)) return values.sort((a, b) => a - b);
    throw compiler.error(list, "The knots of ns() must be numbers.");
  };
  const isFull = intercept !== undefined && compiler.literal(intercept);
  if (typeof isFull !== "boolean")
    throw compiler.error(call, "The argument intercept must be TRUE or FALSE.");
  if (df && knots) throw compiler.error(call, "ns() takes df or knots, not both.");
  const [given, ends] = [knots && numbers(knots), boundary && numbers(boundary)];
  if (ends && ends.length !== 2) throw compiler.error(call, "Boundary.knots must be two numbers.");
  const least = 1 + Number(isFull);
  const count = df ? compiler.whole(df, "The df of ns()", least) - least : 0;
  if ((given?.length ?? count) > MAX_KNOTS)
    throw compiler.error(call, `ns() may have at most ${MAX_KNOTS} knots.`, "TOO_LARGE");

  const key = deparse(call);
  let all =
    ends && count === 0 ? [ends[0], ...(given ?? []), ends[1]] : scope.learned.constants.get(key);
  if (all === undefined) {
    if (!scope.isLearning) throw compiler.error(call, "The fit did not learn this term.");
    if (scope.isPartial) {
      throw compiler.error(
        call,
        "ns() needs all the rows at once to place its knots, and here they come in parts. Use ols, or write them out, as in ns(x, knots = c(2, 5), Boundary.knots = c(0, 9)).",
      );
    }
    const node = compiler.earlier(-compiler.lag).number(x);
    const values = valuesOf(scope.rowCount, node).filter(Number.isFinite);
    const [low, high] = ends ?? quantiles(values, [0, 1]);
    all = [low, ...(given ?? quantileKnots(values, count, low, high)), high];
    scope.learned.constants.set(key, all);
  }
  const [low, high] = [all[0], all[all.length - 1]];
  if (!(low < all[1] && all[all.length - 2] < high && high - low < Infinity)) {
    throw compiler.error(
      call,
      `The knots of ns() must lie strictly between its boundary knots, ${low} and ${high}.${given ? "" : " There are too few distinct values for that."}`,
      "BAD_DATA",
    );
  }
  scope.spend(36 * (all.length + 4));
  const from = Number(!isFull);
  const nodes = constrained(bSplines(operand, all).slice(from), [
    curvatures(all).slice(from),
    curvatures(all.toReversed()).reverse().slice(from),
  ]);
  return nodes.length === 1 ? numeric(nodes[0]) : { kind: "matrix", nodes };
}
