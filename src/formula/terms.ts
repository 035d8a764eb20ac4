import type { FastolsError } from "../errors";
import { MAX_COLUMNS } from "../limits";
import { deparse, quoteName } from "./deparse";
import type { ParsedFormula } from "./parse";
import { errorAt, excerpt } from "./source-error";
import type { Expression, Model, Span, Variable } from "./syntax";
import {
  MAX_VARIABLES,
  type Term,
  TermAlgebra,
  type Terms,
  termOf,
  tooManyTerms,
  variablesOf,
} from "./term-algebra";
import { checkDepth, namesIn } from "./walk";

type Binary = Extract<Expression, { kind: "binary" }>;

const FORMULA_OPERATORS = new Set(["+", "-", ":", "*", "/", "^", "%in%"]);

/** One reading of a formula's right side, from left to right. */
class Expansion {
  private readonly source: string;
  private readonly algebra: TermAlgebra;
  private readonly columnNames: () => readonly string[];
  private readonly response: Variable | undefined;
  /** Every variable met, in order. The response leads, as it does in R's interactions. */
  private readonly variables: Variable[] = [];
  private readonly indexOfLabel = new Map<string, number>();
  private readonly written = new Set<number>();
  private readonly offsets: Variable[] = [];
  private dotTerms: readonly Term[] | undefined;
  private lastDotStart = -1;
  private intercept = true;

  constructor({ source, left }: ParsedFormula, columnNames: () => readonly string[]) {
    this.source = source;
    this.algebra = new TermAlgebra(source);
    this.columnNames = columnNames;
    if (left?.kind === "dot") throw this.error(left, "Name the response: a dot cannot be one.");
    this.response = left && this.variable(left);
    if (this.response) this.register(this.response);
  }

  model(right: Expression): Model {
    const { source, response } = this;
    const sum = this.expand(right, false);
    if (response) sum.delete(termOf(0));
    if (sum.size + Number(this.intercept) > MAX_COLUMNS) throw tooManyTerms(source, right);

    const terms = Array.from(sum, variablesOf).sort((a, b) => a.length - b.length);
    const isUsed = this.variables.map(() => false);
    for (const term of terms) for (const index of term) isUsed[index] = true;
    const variables: Variable[] = [];
    const removed: Variable[] = [];
    const newIndex = this.variables.map((variable, index) => {
      if (isUsed[index]) return variables.push(variable) - 1;
      if (this.written.has(index) && variable !== response) removed.push(variable);
      return -1;
    });
    return {
      source,
      response,
      intercept: this.intercept,
      variables,
      terms: terms.map((term) => term.map((index) => newIndex[index])),
      offsets: Array.from(new Map(this.offsets.map((each) => [each.label, each])).values()),
      removed,
    };
  }

  /**
   * The terms of `node`, in a set that the caller may change. `negated` says that it stands under
   * an odd number of minus signs, where 0 and 1 trade meanings.
   */
  private expand(node: Expression, negated: boolean): Terms {
    // A long sum leans left, too deep for recursion.
    const chain: Binary[] = [];
    let first = node;
    while (first.kind === "binary" && FORMULA_OPERATORS.has(first.operator)) {
      chain.push(first);
      first = first.left;
    }
    let terms = this.expandOperand(first, negated);
    for (const link of chain.reverse()) terms = this.combine(terms, link, negated);
    return terms;
  }

  private expandOperand(node: Expression, negated: boolean): Terms {
    if (node.kind === "group") return this.expand(node.inner, negated);
    if (node.kind === "dot") return this.expandDot(node);
    if (node.kind === "unary" && node.operator === "+") return this.expand(node.operand, negated);
    if (node.kind === "unary" && node.operator === "-") {
      return this.subtract(new Set(), node.operand, negated);
    }
    if (node.kind === "number" && (node.value === 0 || node.value === 1)) {
      this.intercept = (node.value === 1) !== negated;
      return new Set();
    }
    if (node.kind === "call" && node.name === "offset") {
      this.offsets.push(this.variable(node));
      return new Set();
    }
    if (node.kind !== "name" && node.kind !== "call") throw this.notATerm(node);
    const index = this.register(this.variable(node));
    this.written.add(index);
    return new Set<Term>().add(termOf(index));
  }

  private expandDot(dot: Span): Terms {
    const { start, end } = dot;
    this.lastDotStart = start;
    if (!this.dotTerms) {
      const taken = this.response && namesIn(this.response.expression);
      this.dotTerms = this.columnNames()
        .filter((name) => !taken?.has(name))
        .map((name) => termOf(this.register(this.variable({ kind: "name", name, start, end }))));
    }
    return this.algebra.add(new Set(), this.dotTerms, dot);
  }

  private combine(left: Terms, node: Binary, negated: boolean): Terms {
    const { algebra } = this;
    if (node.operator === "-") return this.subtract(left, node.right, negated);
    if (node.operator === "^") return this.raise(left, node);
    const right = this.expand(node.right, negated);
    if (node.operator === "+") return algebra.add(left, right, node.right);

    this.refuseOffsetIn(node, "be part of an interaction. Add it as a term of its own");
    // R would quietly read 1/x, or 1 * x, as no term at all.
    if (left.size === 0 || right.size === 0) {
      throw this.notArithmetic(node, `In a formula, ${node.operator} needs terms on both sides.`);
    }
    if (node.operator === ":") return algebra.interact(left, right, node);
    if (node.operator === "%in%") return algebra.interact(left, algebra.merge(right, node), node);
    if (node.operator === "/") {
      return algebra.add(left, algebra.interact(algebra.merge(left, node), right, node), node);
    }
    const products = algebra.interact(left, right, node);
    return algebra.add(algebra.add(left, right, node), products, node);
  }

  private subtract(terms: Terms, node: Expression, negated: boolean): Terms {
    for (const term of this.expand(node, !negated)) terms.delete(term);
    this.refuseOffsetIn(node, "be subtracted. Change its sign inside, as in + offset(-x)");
    return terms;
  }

  private raise(base: Terms, node: Binary): Terms {
    this.refuseOffsetIn(node, "be part of an interaction. Add it as a term of its own");
    // How many columns a dot stands for is not the formula's fault.
    const hasDot = this.lastDotStart >= node.start;
    if (!hasDot && base.size <= 1 && Array.from(base).join("").length <= 1) {
      throw this.notArithmetic(node, "In a formula, ^ crosses terms, as in (a + b)^2.");
    }
    const exponent = node.right;
    if (exponent.kind !== "number" || !Number.isInteger(exponent.value) || exponent.value < 1) {
      throw this.notArithmetic(node, "In a formula, ^ takes a whole number, as in (a + b)^2.");
    }
    return this.algebra.power(base, exponent.value, node);
  }

  /** Call it just after expanding `node`: any offset within it is then the latest one. */
  private refuseOffsetIn(node: Span, complaint: string): void {
    const offset = this.offsets.at(-1)?.expression;
    if (offset && offset.start >= node.start) {
      throw this.error(offset, `An offset cannot ${complaint}.`);
    }
  }

  private variable(expression: Expression): Variable {
    checkDepth(this.source, expression);
    return { label: deparse(expression), expression };
  }

  private register(variable: Variable): number {
    let index = this.indexOfLabel.get(variable.label);
    if (index === undefined) {
      index = this.variables.push(variable) - 1;
      if (index >= MAX_VARIABLES) throw tooManyTerms(this.source, variable.expression);
      this.indexOfLabel.set(variable.label, index);
    }
    return index;
  }

  private notATerm(node: Expression): FastolsError {
    const text = excerpt(this.source, node);
    if (node.kind === "unary" || node.kind === "binary") {
      const advice = `To use the result as a variable, wrap it in I(), as in I(${text}).`;
      const message =
        node.operator === "|"
          ? "| is not a formula operator here. Use iv() for instruments, the option absorb for fixed effects, or I(a | b) for a logical or."
          : `${node.operator} is not a formula operator. ${advice}`;
      return this.error(node, message);
    }
    if (node.kind === "number") {
      const advice = "Put arithmetic inside I(), as in I(2 * x), and a column name in backticks.";
      return this.error(
        node,
        `${text} is not a term: only 0 and 1 are, for the intercept. ${advice}`,
      );
    }
    const name = quoteName(node.kind === "string" ? node.value : text);
    const shown = excerpt(name, { start: 0, end: name.length });
    return this.error(node, `${text} is a value, not a term. For a column, write ${shown}.`);
  }

  private notArithmetic(node: Expression, reason: string): FastolsError {
    return this.error(node, `${reason} For arithmetic, write I(${excerpt(this.source, node)}).`);
  }

  private error(span: Span, message: string): FastolsError {
    return errorAt("BAD_FORMULA", this.source, span, message);
  }
}

/**
 * Multiplies out a formula's operators as R's `terms()` does: `y ~ a * b` has the terms `a`, `b`
 * and `a:b`. `columnNames` is called only if there is a dot; otherwise the model suits any table.
 */
export function expandFormula(parsed: ParsedFormula, columnNames: () => readonly string[]): Model {
  return new Expansion(parsed, columnNames).model(parsed.right);
}
