import { constant, indicator, type Node, step } from "../engine/graph";
import { FastolsError } from "../errors";
import { MAX_COLUMNS } from "../limits";
import { codeTerms } from "./coding";
import { Compiler } from "./compiler";
import { Frame } from "./frame";
import { matchArguments } from "./functions";
import { checkIsCategorical, checkIsExact, type NamedFactor, settleLevels } from "./levels";
import { isEmpty } from "./operators";
import type { Scope } from "./scope";
import type { Call, Model, Variable } from "./syntax";
import { type Factor, type Simple, nodesIn, valuesFor } from "./values";

export const INTERCEPT = "(Intercept)";

const FEW_LABELS = 64;
const MAX_NAME_CHARACTERS = 10_000_000;

const GROUP_KEY: Variable = {
  label: "the group key",
  expression: { kind: "missing", start: 0, end: 0 },
};

/** An expression given beside the formula, such as a subset, with the text that it came from. */
export interface Side extends Variable {
  readonly source: string;
}

export interface Sides {
  readonly weights?: Side | undefined;
  readonly subset?: Side | undefined;
  /** Rows are dropped where one of these is missing. */
  readonly keys?: readonly Side[] | undefined;
  /** A second model's rows, such as the instruments', which must be complete too. */
  readonly alongside?: Frame | undefined;
}

/** A column that sorts rows into groups, such as clusters. */
export interface Key {
  readonly label: string;
  readonly node: Node;
}

/** A model bound to a table: recipes for its columns, and the rule that selects its rows. */
export interface Design {
  readonly model: Model;
  readonly frame: Frame;
  /** The columns' names, the intercept's first if there is one. */
  readonly names: readonly string[];
  /** The columns other than the intercept, and the term of the model that each belongs to. */
  readonly predictors: readonly Node[];
  readonly termOf: readonly number[];
  /** Less the offset. New data has none. */
  readonly response: Node | undefined;
  readonly offset: Node | undefined;
  readonly keys: readonly (Key & { readonly value?: Simple })[];
}

interface NamedColumn {
  readonly name: string;
  readonly node: Node;
}

/** Binds a variable, giving its columns or, while its levels are unknown, its factor. */
function bind(compiler: Compiler, frame: Frame, variable: Variable): NamedColumn[] | Factor {
  const { label, expression } = variable;
  const { isLearning, learned } = compiler.scope;
  const value = compiler.value(expression);
  if (value.kind === "matrix") {
    return value.nodes.map((node, j) => ({
      name: `${label}${j + 1}`,
      node: frame.require(variable, node),
    }));
  }
  const of = value.kind === "factor" ? value.of : value;
  frame.require(variable, of.node);
  if (isLearning ? value.kind !== "number" : learned.levels.has(label)) {
    const column = isLearning && value.kind === "text" ? value.column : undefined;
    // A few labels in part of the rows may all be digits by chance. The whole is checked at the end.
    if (column && !(compiler.scope.isPartial && column.labels.length <= FEW_LABELS))
      checkIsCategorical(label, column);
    return value.kind === "factor" ? value : { kind: "factor", of };
  }
  if (of.kind !== "text") return [{ name: label, node: of.node }];
  throw compiler.error(
    expression,
    `${label} held numbers when the model was fitted, but here it is text.`,
    "BAD_DATA",
  );
}

function indicators(scope: Scope, label: string, { of }: Factor): NamedColumn[] {
  const levels = scope.learned.levels.get(label) ?? [];
  return valuesFor(of, levels).map((value, i) => ({
    name: label + levels[i],
    node: Number.isNaN(value) ? constant(0) : indicator(of.node, value, levels.length),
  }));
}

/** Every product of one column from each part. As in R, the first part varies fastest. */
function interact(
  scope: Scope,
  parts: readonly (readonly NamedColumn[])[],
): readonly NamedColumn[] {
  return parts.reduce((earlier, part) => {
    scope.spend(earlier.length * part.length);
    return part.flatMap((right) =>
      earlier.map((left) => ({
        name: `${left.name}:${right.name}`,
        node: step("Multiply", left.node, right.node),
      })),
    );
  });
}

/** The columns of each variable in each term, for a model that has factors. */
function codeFactors(
  model: Model,
  frame: Frame,
  bound: readonly (NamedColumn[] | Factor)[],
): NamedColumn[][][] {
  const { scope } = frame;
  const factors = bound.flatMap((each, i): NamedFactor[] =>
    Array.isArray(each) ? [] : [{ label: model.variables[i].label, factor: each }],
  );
  settleLevels(frame, factors);
  const isFactor = bound.map((each) => !Array.isArray(each));
  const coding = codeTerms(model, isFactor);
  const columns = bound.map((each, i) =>
    Array.isArray(each) ? each : indicators(scope, model.variables[i].label, each),
  );
  const contrasts = columns.map((all, i) => (isFactor[i] && !scope.isPartial ? all.slice(1) : all));
  return model.terms.map((term, t) =>
    term.map((variable, i) => (coding[t][i] ? columns : contrasts)[variable]),
  );
}

function checkWidth(
  model: Model,
  terms: readonly (readonly (readonly NamedColumn[])[])[],
  { isPartial }: Scope,
): void {
  let width = Number(model.intercept);
  for (const parts of terms) width += parts.reduce((product, part) => product * part.length, 1);
  if (width <= MAX_COLUMNS) return;
  const counting = isPartial ? " in chunks, where every level has one" : "";
  throw new FastolsError(
    "TOO_LARGE",
    `The model has ${width} columns${counting}, and the limit is ${MAX_COLUMNS}. Use fewer terms, or factors with fewer levels.`,
  );
}

/** Interactions repeat long labels, and a summary or a saved fit would have to spell them all out. */
function checkNames(names: readonly string[]): void {
  if (names.reduce((total, name) => total + name.length, 0) <= MAX_NAME_CHARACTERS) return;
  throw new FastolsError(
    "TOO_LARGE",
    `The terms' names have over ${MAX_NAME_CHARACTERS} characters in all. Shorten the variables or their levels.`,
  );
}

function bindOffset(compiler: Compiler, frame: Frame, model: Model): Node | undefined {
  let sum: Node | undefined;
  for (const variable of model.offsets) {
    const [x] = matchArguments(compiler, variable.expression as Call, ["x"], 1);
    const node = frame.require(variable, compiler.number(x, "offset()"));
    sum = sum ? step("Add", sum, node) : node;
  }
  return sum;
}

/** A key's values. Numbers, words and a mix of them all serve. */
export function bindKey(scope: Scope, side: Side): Simple {
  const value = new Compiler(scope, side.source).simple(side.expression, true);
  checkIsExact(scope, side.label, value.node);
  return value;
}

function bindSides(frame: Frame, { weights, subset }: Sides): void {
  if (weights) {
    const node = new Compiler(frame.scope, weights.source).number(
      weights.expression,
      "The option weights",
    );
    frame.weights = frame.require(weights, node);
  }
  if (subset) {
    const compiler = new Compiler(frame.scope, subset.source);
    const value = compiler.value(subset.expression);
    const mayBeBoolean =
      value.kind === "number" &&
      (frame.scope.isPartial || !frame.scope.isLearning) &&
      isEmpty(compiler, value);
    if (value.kind !== "boolean" && !mayBeBoolean) {
      throw compiler.error(
        subset.expression,
        'A subset must be a condition, such as "signed == 1".',
        "BAD_OPTION",
      );
    }
    frame.restrict(subset, value.node);
  }
}

/** Binds a model to the scope's table. The response is left out for new data. */
export function buildDesign(model: Model, scope: Scope, sides: Sides): Design {
  const compiler = new Compiler(scope, model.source);
  const frame = new Frame(scope);
  let response: Node | undefined;
  if (scope.isLearning && model.response) {
    response = frame.require(
      model.response,
      compiler.number(model.response.expression, "The response"),
    );
  }
  const bound = model.variables.map((variable) => bind(compiler, frame, variable));
  const offset = bindOffset(compiler, frame, model);
  bindSides(frame, sides);
  if (sides.alongside) frame.include(sides.alongside);
  if (scope.grouping && scope.grouping.ends.at(-1) !== scope.rowCount)
    frame.require(GROUP_KEY, scope.gap(0));
  const keys =
    sides.keys?.map((side) => {
      const value = bindKey(scope, side);
      return { label: side.label, node: frame.require(side, value.node), value };
    }) ?? [];
  for (const { expression } of scope.isLearning ? model.removed : []) {
    if (expression.kind !== "name" || scope.table.find(expression.name)) continue;
    throw scope.unknownColumn(expression.name, model.source, expression);
  }

  const terms = bound.every(Array.isArray)
    ? model.terms.map((term) => term.map((variable) => bound[variable] as NamedColumn[]))
    : codeFactors(model, frame, bound);
  checkWidth(model, terms, frame.scope);

  const names = model.intercept ? [INTERCEPT] : [];
  const predictors: Node[] = [];
  const termOf: number[] = [];
  terms.forEach((parts, t) => {
    for (const { name, node } of interact(scope, parts)) {
      names.push(name);
      predictors.push(node);
      termOf.push(t);
    }
  });
  if (model.terms.some((term) => term.length > 1)) {
    checkNames(names);
    frame.nameOfProduct = (node) =>
      names.slice(Number(model.intercept))[predictors.findIndex((each) => nodesIn(each).has(node))];
  }
  if (response && offset) response = step("Subtract", response, offset);
  return { model, frame, names, predictors, termOf, response, offset, keys };
}
