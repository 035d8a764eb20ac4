// Arithmetic, substitution and exact derivatives on column recipes. No row is read here.

import { constant, type Node, step } from "../engine/graph";
import { schedule } from "../engine/schedule";
import { valuesOf } from "../engine/series";
import { everyRow } from "../engine/survey";

type Step = Extract<Node, { kind: "step" }>;

export const ZERO: Node = { kind: "constant", value: 0 };
export const ONE: Node = { kind: "constant", value: 1 };

export function isZero(node: Node): boolean {
  return node.kind === "constant" && node.value === 0;
}

export function plus(a: Node, b: Node): Node {
  if (isZero(a)) return b;
  return isZero(b) ? a : step("Add", a, b);
}

export function minus(a: Node, b: Node): Node {
  if (a.kind === "constant" && b.kind === "constant") return constant(a.value - b.value);
  return isZero(b) ? a : step("Subtract", a, b);
}

export function times(a: Node, b: Node): Node {
  if (isZero(a) || isZero(b)) return ZERO;
  if (a === ONE) return b;
  return b === ONE ? a : step("Multiply", a, b);
}

export function over(a: Node, b: Node): Node {
  return isZero(a) ? ZERO : step("Divide", a, b);
}

/** Some nodes and all that they are made from, each after its operands. */
export function inOrder(roots: readonly Node[]): Node[] {
  return schedule(everyRow(0, ZERO).selection, roots).tasks.map(({ node }) => node);
}

/** A result for each root, built from the results for its operands. `known` cuts the walk short. */
export function foldUp<Result>(
  roots: readonly Node[],
  known: ReadonlyMap<Node, Result>,
  leaf: (node: Node) => Result,
  combine: (node: Step, a: Result, b: Result, c: Result) => Result,
): Result[] {
  const results = new Map(known);
  const of = (node: Node) => results.get(node) as Result;
  for (const node of inOrder(roots)) {
    if (results.has(node)) continue;
    results.set(
      node,
      node.kind === "step" ? combine(node, of(node.a), of(node.b), of(node.c)) : leaf(node),
    );
  }
  return roots.map(of);
}

/** The recipes with some nodes replaced. One that holds none of those stays the same object. */
export function substitute(roots: readonly Node[], values: ReadonlyMap<Node, Node>): Node[] {
  return foldUp(
    roots,
    values,
    (node) => node,
    (node, a, b, c) => {
      if (a === node.a && b === node.b && c === node.c) return node;
      // Fixing a factor makes most of its columns zero, and those then need no pass over the rows.
      if (node.op === "Equal" && a.kind === "constant" && b.kind === "constant")
        return a.value === b.value ? ONE : ZERO;
      return node.op === "Multiply" ? times(a, b) : step(node.op, a, b, c);
    },
  );
}

function choose(test: Node, yes: Node, no: Node): Node {
  return isZero(yes) && isZero(no) ? ZERO : step("IfElse", test, yes, no);
}

/**
 * The chain rule, from the operands' derivatives. Steps that only jump have a slope of zero. There
 * is no default, so that a new step without a rule fails to compile.
 */
function chain(node: Step, da: Node, db: Node, dc: Node): Node {
  if (isZero(da) && isZero(db) && isZero(dc)) return ZERO;
  const { a, b } = node;
  const square = (x: Node) => times(x, x);
  const arc = () => over(da, step("Sqrt", times(minus(ONE, a), plus(ONE, a))));
  switch (node.op) {
    case "Add":
      return plus(da, db);
    case "Subtract":
      return minus(da, db);
    case "Multiply":
      return plus(times(da, b), times(a, db));
    case "Divide":
      return over(minus(da, times(node, db)), b);
    case "WholePower":
    case "Power":
      return plus(
        times(da, times(b, step("Power", a, minus(b, ONE)))),
        times(db, times(node, step("Log", a))),
      );
    case "Modulo":
      return minus(da, times(db, step("Floor", over(a, b))));
    case "Minimum":
      return choose(step("LessOrEqual", a, b), da, db);
    case "Maximum":
      return choose(step("LessOrEqual", b, a), da, db);
    case "IfElse":
      return choose(a, db, dc);
    case "Abs":
      return times(da, minus(step("Less", ZERO, a), step("Less", a, ZERO)));
    case "Sqrt":
      return over(da, plus(node, node));
    case "Log":
      return over(da, a);
    case "Log2":
      return over(da, times(a, constant(Math.LN2)));
    case "Log10":
      return over(da, times(a, constant(Math.LN10)));
    case "Log1p":
      return over(da, plus(ONE, a));
    case "Exp":
      return times(da, node);
    case "Expm1":
      return times(da, step("Exp", a));
    case "Sin":
      return times(da, step("Cos", a));
    case "Cos":
      return minus(ZERO, times(da, step("Sin", a)));
    case "Tan":
      return over(da, square(step("Cos", a)));
    case "Asin":
      return arc();
    case "Acos":
      return minus(ZERO, arc());
    case "Atan":
      return over(da, plus(ONE, square(a)));
    case "Atan2":
      return over(minus(times(da, b), times(a, db)), plus(square(a), square(b)));
    case "Sinh":
      return times(da, step("Cosh", a));
    case "Cosh":
      return times(da, step("Sinh", a));
    case "Tanh": {
      // This is 1 / cosh(a)², in a form that does not overflow where the curve is flat.
      const decay = step("Exp", times(constant(-2), step("Abs", a)));
      return times(da, over(times(constant(4), decay), square(plus(ONE, decay))));
    }
    case "Equal":
    case "Less":
    case "LessOrEqual":
    case "Floor":
    case "Ceiling":
    case "Truncate":
    case "Round":
    case "And":
    case "Or":
    case "IsMissing":
    case "IsFinite":
    case "Lookup":
      return ZERO;
  }
}

/** Each root's derivative with respect to a quantity that all of `by` stand for. */
export function derivatives(roots: readonly Node[], by: readonly Node[]): Node[] {
  return foldUp(roots, new Map(by.map((node) => [node, ONE])), () => ZERO, chain);
}

/** A function of a node, and its derivative. The node becomes a step, in case it is a constant. */
export function withSlope(node: Node, of: (node: Node) => Node): [Node, Node] {
  const own = step("Add", node, ZERO);
  const value = of(own);
  return [value, derivatives([value], [own])[0]];
}

/** A recipe that reads no column, as its value if that is finite. */
export function folded(node: Node): Node {
  const readsRows = inOrder([node]).some(({ kind }) => kind === "source" || kind === "kernel");
  if (node.kind !== "step" || readsRows) return node;
  const [value] = valuesOf(1, node);
  return Number.isFinite(value) ? constant(value) : node;
}

/** Whether a recipe, as it is written, is a constant plus multiples of its sources. */
export function isLinear(root: Node): boolean {
  const [degree] = foldUp<number>(
    [root],
    new Map(),
    (node) => Number(node.kind === "source"),
    ({ op }, a, b, c) => {
      if (op === "Add" || op === "Subtract") return Math.max(a, b);
      if (op === "Multiply" || (op === "Divide" && b === 0)) return a + b;
      return a + b + c === 0 ? 0 : Infinity;
    },
  );
  return degree <= 1;
}
