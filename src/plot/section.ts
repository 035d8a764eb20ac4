// A fit along one of its inputs, with all else held at its mean.
// It works on the recipes of the design, so that a term such as I(x^2) or ns(x, 3) moves with x.

import { foldUp, inOrder, plus, times, ZERO } from "../analysis/calculus";
import { constant, type Node, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import { everyRow, totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { Fit } from "../fit/fit";
import type { FitState } from "../fit/state";
import { Compiler } from "../formula/compiler";
import { deparse } from "../formula/deparse";
import type { Design, Side } from "../formula/design";
import { sideOf } from "../formula/model";
import type { Expression } from "../formula/syntax";
import { childrenOf } from "../formula/walk";
import { designForNewRows, predictRows } from "../inference/predict";
import { badOption } from "../options";
import { type Column, columnOf } from "./columns";
import type { Subject } from "./subject";

/** An expression, and then each of its parts: ns(log(x), 3), log(x), x. */
function inward(expression: Expression): Expression[] {
  return [expression, ...childrenOf(expression).flatMap(inward)];
}

export class Section {
  readonly #subject: Subject;
  readonly #state: FitState;
  /** The model on the user's own columns, whatever the estimator did to them. */
  readonly #design: Design;
  /** The columns and then the offset, and what each is multiplied by. */
  readonly #roots: Node[];
  readonly #slopes: number[];
  /** The intercept, or the mean of any absorbed effects. */
  readonly #level: number;
  /** Whether the fitted values hold more than the terms, as with absorbed effects. */
  readonly hasEffects: boolean;
  readonly #means = new Map<Node, number>();
  readonly #shapes = new Map<string, number>();
  readonly #sources = new Map<unknown, number>();

  constructor(subject: Subject, fit: Fit) {
    this.#subject = subject;
    this.#state = Fit.stateOf(fit) as FitState;
    const { request, learned } = this.#state;
    const { scope } = subject.design.frame;
    if (scope.wasReplaced())
      throw new FastolsError(
        "DATA_CHANGED",
        "The table's columns have been replaced since the fit. Fit again.",
      );
    // As weights, these leave out the dropped rows, which may hold levels that were never fitted.
    const isFitted = valuesOf(
      subject.residuals.length,
      step("IsFinite", arrayNode(subject.residuals)),
    );
    const design = designForNewRows(request.model, learned, scope.table, isFitted);
    this.#design = design;
    this.#roots = [...design.predictors, design.offset ?? ZERO];
    const estimates = new Map(fit.terms.map((term, j) => [term, fit.coefficients[j]]));
    const names = design.names.slice(Number(request.model.intercept));
    this.#slopes = [...names.map((name) => estimates.get(name) || 0), 1];
    const [fitted, terms] = [arrayNode(subject.fitted), this.#sum(this.#roots)];
    const rest = step("Subtract", fitted, terms);
    this.#level = this.#mean(rest);
    const peakOf = (node: Node) => totals(subject.residuals.length, this.#onRows(node)).peak;
    this.hasEffects =
      !subject.plain &&
      peakOf(step("Subtract", rest, constant(this.#level))) >
        1e-9 * (peakOf(fitted) + peakOf(terms));
  }

  /** The column that an option names. */
  column(name: string, option: unknown): Column {
    if (typeof option !== "string")
      throw badOption(name, "a column's name or an expression", option);
    const { table } = this.#design.frame.scope;
    const column = this.#columnOf(sideOf(option, (text) => table.find(text) !== undefined));
    if (column) return column;
    throw badOption(name, "a single column", option);
  }

  /** The model's first numeric input, in the outermost form that all of its uses share. */
  firstInput(): Column {
    const { source, variables } = this.#design.model;
    const isFactor = ({ label }: { label: string }) => this.#state.learned.levels.has(label);
    const variable = variables.find((each) => !isFactor(each)) ?? variables[0];
    let first: Column | undefined;
    for (const expression of variable ? inward(variable.expression) : []) {
      if (expression.kind !== "name" && childrenOf(expression).length === 0) continue;
      if (expression.kind === "call" && expression.name === "c") continue;
      const column = this.#columnOf({ source, expression, label: deparse(expression) });
      if (!column || !this.uses(column)) continue;
      first ??= column;
      const own = new Set(inOrder([column.value.node]).filter((node) => this.#isColumn(node)));
      const others = inOrder(this.#replace([[column, ZERO]], (node) => node));
      if (!others.some((node) => own.has(node))) return column;
    }
    if (first) return first;
    throw new FastolsError("NOT_APPLICABLE", "plotFit() needs a model with a predictor.");
  }

  /** The model's only factor, if it has just one. */
  onlyFactor(): Column | undefined {
    const { source, variables } = this.#design.model;
    const factors = variables.filter(({ label }) => this.#state.learned.levels.has(label));
    return factors.length === 1 ? this.#columnOf({ source, ...factors[0] }) : undefined;
  }

  uses({ value }: Column): boolean {
    const [shape] = this.#shapesOf([value.node]);
    return this.#shapesOf(inOrder(this.#roots)).includes(shape);
  }

  /** Each row's residual, added to the curve at its own values of the `free` columns. */
  points(free: readonly Column[]): { y: Float64Array; isAdjusted: boolean } {
    let isAdjusted = this.hasEffects;
    const columns = this.#replace(
      free.map((column) => [column, column.value.node]),
      (node) => {
        isAdjusted = true;
        return constant(this.#mean(node));
      },
    );
    const { residuals } = this.#subject;
    const curve = plus(this.#sum(columns), constant(this.#level));
    return { y: valuesOf(residuals.length, plus(curve, arrayNode(residuals))), isAdjusted };
  }

  /**
   * The curve where each of some columns has the given values, and the errors of predicting there.
   * With `changes` to the coefficients, also the curve that those give.
   */
  curve(at: readonly [Column, Float64Array][], hasErrors: boolean, changes?: Float64Array) {
    const count = at[0][1].length;
    const columns = this.#replace(
      at.map(([column, values]) => [column, arrayNode(values)]),
      (node) => constant(this.#mean(node)),
    );
    const y = valuesOf(count, plus(this.#sum(columns), constant(this.#level)));
    const terms = this.#state.solution.intercept ? [constant(1), ...columns] : columns;
    const change = (sum: Node, value: number, j: number) =>
      plus(sum, times(terms[j], constant(value)));
    const moved = changes && valuesOf(count, changes.reduce(change, arrayNode(y)));
    if (!hasErrors) return { y, moved };
    const settings = { hasOffset: false, ofNewCase: false, level: 0.95, farthest: Infinity };
    const plan = everyRow(count, ...columns.slice(0, -1));
    const { meanError, forecastError } = predictRows(this.#state, plan, settings);
    return { y, moved, meanError, forecastError };
  }

  #columnOf({ source, expression, label }: Side): Column | undefined {
    const { scope } = this.#design.frame;
    const made = new Compiler(scope, source).value(expression, true);
    if (made.kind === "matrix") return undefined;
    const name = expression.kind === "name" ? expression.name : label;
    return columnOf(scope, name, made.kind === "factor" ? made.of : made, this.#subject.residuals);
  }

  /** The other sources only mark the rows that a lag leaves missing. */
  #isColumn(node: Node): boolean {
    return node.kind === "source" && this.#design.frame.scope.inputsOf(node).length > 0;
  }

  #sum(columns: readonly Node[]): Node {
    return columns.reduce(
      (sum, node, j) => plus(sum, times(node, constant(this.#slopes[j]))),
      ZERO,
    );
  }

  #onRows(node: Node): Node {
    return step("IfElse", arrayNode(this.#subject.residuals), node, node);
  }

  #mean(node: Node): number {
    if (!this.#means.has(node)) {
      const { sum, count } = totals(this.#subject.residuals.length, this.#onRows(node));
      this.#means.set(node, sum / count);
    }
    return this.#means.get(node) as number;
  }

  /** A number for each recipe, which is the same for two that compute the same way. */
  #shapesOf(nodes: readonly Node[]): number[] {
    const numbered = <Name>(known: Map<Name, number>, name: Name) =>
      known.get(name) ?? known.set(name, known.size).size - 1;
    const leafName = (node: Node) => {
      if (node.kind === "source")
        return this.#isColumn(node)
          ? `${numbered(this.#sources, node.source)} lag ${node.lag}`
          : "gap";
      return node.kind === "table" ? `[${Array.from(node.values)}]` : JSON.stringify(node);
    };
    return foldUp(
      nodes,
      new Map(),
      (node) => numbered(this.#shapes, leafName(node)),
      ({ op }, a, b, c) => numbered(this.#shapes, `${op} ${a} ${b} ${c}`),
    );
  }

  /** The roots with some columns replaced, and each largest part that they do not move held. */
  #replace(moved: readonly [Column, Node][], hold: (node: Node) => Node): Node[] {
    const all = inOrder(this.#roots);
    const shapes = this.#shapesOf(all);
    const wanted = this.#shapesOf(moved.map(([{ value }]) => value.node));
    type Part = { node: Node; varies: "with" | "apart" | "never" };
    const known = new Map<Node, Part>();
    all.forEach((node, i) => {
      const which = wanted.indexOf(shapes[i]);
      if (which >= 0) known.set(node, { node: moved[which][1], varies: "with" });
    });
    const settled = ({ node, varies }: Part) => (varies === "apart" ? hold(node) : node);
    return foldUp<Part>(
      this.#roots,
      known,
      (node) => ({ node, varies: node.kind === "source" ? "apart" : "never" }),
      (node, ...parts) => {
        const has = (varies: Part["varies"]) => parts.some((part) => part.varies === varies);
        if (!has("with")) return { node, varies: has("apart") ? "apart" : "never" };
        const [a, b, c] = parts.map(settled);
        return { node: step(node.op, a, b, c), varies: "with" };
      },
    ).map(settled);
  }
}
