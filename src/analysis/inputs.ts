// The quantities whose effects a model has: the table's columns behind its terms, and those of its
// variables, such as I(age > 60), that only jump as a column moves.

import { readColumn } from "../data/column";
import { ArrayCells } from "../data/cells";
import { numberIn } from "../data/number-text";
import { constant, type Node, step } from "../engine/graph";
import { numberKeys } from "../engine/number-keys";
import { present, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { Compiler } from "../formula/compiler";
import type { Design } from "../formula/design";
import { isAmong, not } from "../formula/operators";
import type { Scope } from "../formula/scope";
import { labelAt, labelOf, nodesIn, type Simple, valuesFor } from "../formula/values";
import { badOption } from "../options";
import { derivatives, inOrder, isZero, substitute } from "./calculus";
import type { Sample } from "./sample";

export interface Input {
  readonly name: string;
  readonly value: Simple;
  /** The nodes of the design that stand for it. */
  readonly nodes: readonly Node[];
  /** The baseline first. Absent if it is continuous. */
  readonly levels: readonly string[] | undefined;
}

/** One of the model's variables, as the design computes it. */
export interface Bound {
  readonly label: string;
  readonly value: Simple;
  readonly levels: readonly string[] | undefined;
  /** For a factor, the node that it was made from. */
  readonly origin: Node;
  /** Whether it is a call of diff(). */
  readonly isChange: boolean;
}

export function boundVariables({ model, frame }: Design): Bound[] {
  // A child of the scope shares its columns, without using up its allowance of work.
  const compiler = new Compiler(Object.create(frame.scope) as Scope, model.source);
  // The frame requires the response, and then each variable's columns in turn.
  let next = 1;
  return model.variables.flatMap(({ label, expression }) => {
    const made = compiler.value(expression);
    const node = frame.required[next];
    next += made.kind === "matrix" ? made.nodes.length : 1;
    if (made.kind === "matrix") return [];
    const value = { ...(made.kind === "factor" ? made.of : made), node };
    const isFiltered = made.kind === "factor" && made.order !== undefined && node.kind === "step";
    const levels = frame.scope.learned.levels.get(label);
    const isChange = expression.kind === "call" && expression.name === "diff";
    return { label, value, levels, origin: isFiltered ? node.b : node, isChange };
  });
}

/** The levels of text, a condition or a 0/1 indicator on the sample's rows. */
function levelsOf(sample: Sample, value: Simple): string[] | undefined {
  if (value.kind === "boolean") return ["FALSE", "TRUE"];
  if (value.kind === "text") {
    const { keys } = numberKeys(present(valuesOf(sample.rowCount, sample.only(value.node))));
    return Array.from(keys, (key) => labelAt(value, key)).sort();
  }
  const isOther = step("And", value.node, not(step("Equal", value.node, constant(1))));
  return totals(sample.rowCount, sample.only(isOther)).peak === 0 ? ["0", "1"] : undefined;
}

/** The steps by which numeric() reads a text column. */
function readings(all: readonly Node[], value: Simple): Node[] {
  if (value.kind !== "text") return [];
  return all.filter((node) => {
    if (node.kind !== "step" || node.a !== value.node || node.b.kind !== "table") return false;
    const { values } = node.b;
    return value.labels.every((label, i) => Object.is(values[i], numberIn(label) ?? Infinity));
  });
}

/** The differences whose columns enter the model in no other way, so that each has one slope. */
function loneChanges(scope: Scope, roots: readonly Node[], variables: readonly Bound[]): Bound[] {
  return variables.filter(({ isChange, value: { node } }) => {
    if (!isChange) return false;
    const others = substitute(roots, new Map([[node, constant(1)]]));
    const elsewhere = new Set(
      others.flatMap((root) => scope.inputsOf(root).map(({ column }) => column)),
    );
    return scope.inputsOf(node).every(({ column }) => !elsewhere.has(column));
  });
}

/** `roots` are the design's columns and its offset. A lagged column is an input of its own. */
export function inputsOf(
  { frame }: Design,
  roots: readonly Node[],
  variables: readonly Bound[],
  sample: Sample,
): Input[] {
  const all = inOrder(roots);
  const columns = new Map<Node, Input>();
  const changes = loneChanges(frame.scope, roots, variables);
  for (const { column, lag } of roots.flatMap((root) => frame.scope.inputsOf(root))) {
    const change = changes.find(({ value }) =>
      frame.scope.inputsOf(value.node).some((input) => input.column === column),
    );
    if (change) {
      const { label: name, value } = change;
      columns.set(value.node, { name, value, nodes: [value.node], levels: undefined });
      continue;
    }
    let value = frame.scope.find(column.name, lag, false) as Simple;
    const { node } = value;
    if (columns.has(node)) continue;
    const factor = variables.find(({ origin, levels }) => levels && origin === node);
    const numbers = factor ? [] : readings(all, value);
    if (numbers.length > 0) value = { kind: "number", node: numbers[0] };
    columns.set(node, {
      name: lag === 0 ? column.name : `lag(${column.name}, ${lag})`,
      value,
      nodes: numbers.length > 0 ? numbers : [node],
      levels: factor?.levels ?? levelsOf(sample, value),
    });
  }
  const continuous = [...columns.values()].flatMap(({ nodes, levels }) => (levels ? [] : nodes));
  const jumping = variables.filter(({ value: { node }, levels }) => {
    const parts = nodesIn(node);
    const moving = continuous.filter((each) => parts.has(each));
    return (
      moving.length > 0 && (levels || moving.every((by) => isZero(derivatives([node], [by])[0])))
    );
  });
  return [
    ...columns.values(),
    ...jumping.map(({ label, value, levels }) => ({
      name: label,
      value,
      nodes: [value.node],
      levels: levels ?? levelsOf(sample, value),
    })),
  ];
}

/** The number that stands in the design for a value that the user gave. */
export function codeOf({ name, value }: Input, given: unknown): number {
  let code = NaN;
  if (value.kind === "text") {
    if (["string", "number", "boolean"].includes(typeof given))
      [code] = valuesFor(value, [labelOf(given as string)]);
  } else if (typeof given !== "string") {
    const cell = new Float64Array(1);
    readColumn(name, new ArrayCells([given]), false).read(0, 1, cell, 0);
    [code] = cell;
  }
  if (Number.isFinite(code)) return code;
  throw badOption(`at.${name}`, value.kind === "text" ? "one of its levels" : "a number", given);
}

/** Whether a factor, computed as `node`, has a fitted level on every row of the sample. */
export function hasFittedLevels(
  sample: Sample,
  { value, levels = [] }: Bound,
  node: Node,
): boolean {
  return sample.mean(not(isAmong({ ...value, node }, levels))) === 0;
}
