import { numberIn } from "../data/number-text";
import { describe } from "../describe";
import { constant, lookup, type Node, step } from "../engine/graph";
import { totals } from "../engine/survey";
import type { FastolsError } from "../errors";
import type { Compiler } from "./compiler";
import { excerpt } from "./source-error";
import type { Expression, Span } from "./syntax";
import {
  labelAt,
  labelOf,
  logical,
  numeric,
  onSharedLabels,
  type Simple,
  type Value,
} from "./values";

type Binary = Extract<Expression, { kind: "binary" }>;

const ARITHMETIC = {
  "+": "Add",
  "-": "Subtract",
  "*": "Multiply",
  "/": "Divide",
  "%%": "Modulo",
} as const;

const ISO_DATE = /^\d{4}-\d\d-\d\d(?:T[\d:.]+(?:Z|[+-]\d\d:\d\d))?$/;

const LOOKS_LIKE_DATE = /^\d{1,4}[-/]\d\d?[-/]\d/;

/** The number that a quoted literal stands for beside numbers, dates or booleans; else NaN. */
function numberFor(text: string): number {
  if (text === "TRUE" || text === "FALSE") return Number(text === "TRUE");
  if (!ISO_DATE.test(text)) return numberIn(text) ?? NaN;
  // Date.parse may carry 31 February over into March.
  const isReal = new Date(text.slice(0, 10)).getUTCDate() === Number(text.slice(8, 10));
  return isReal ? Date.parse(text) : NaN;
}

export function not(node: Node): Node {
  return step("Equal", node, constant(0));
}

export function power(base: Node, exponent: Node): Node {
  if (exponent.kind === "constant" && exponent.value === 1) return base;
  if (exponent.kind === "constant" && exponent.value === 2) return step("Multiply", base, base);
  const isWhole = exponent.kind === "constant" && Number.isInteger(exponent.value);
  const isSmall = isWhole && exponent.value > 2 && exponent.value <= 16;
  return step(isSmall ? "WholePower" : "Power", base, exponent);
}

/** Whether a value is one of the labels. As in R, a missing value is not. */
export function isAmong(value: Simple, labels: readonly string[]): Node {
  let found: Node;
  if (value.kind === "text") {
    const wanted = new Set(labels);
    found = lookup(
      value.node,
      value.labels.map((label) => Number(wanted.has(label))),
    );
  } else {
    found = labels
      .map(numberFor)
      .filter(Number.isFinite)
      .reduce(
        (any, member) => step("Add", any, step("Equal", value.node, constant(member))),
        constant(0),
      );
    found = step("Less", constant(0), found);
  }
  return step("And", not(step("IsMissing", value.node)), found);
}

/** A literal in the form of what it is compared with: a date or number for text, or the reverse. */
function adapt(value: Simple, other: Simple): Simple {
  if (value.node.kind !== "constant" || (value.kind === "text") === (other.kind === "text"))
    return value;
  if (value.kind !== "text") {
    const { node } = value;
    return {
      kind: "text",
      node: Number.isNaN(node.value) ? node : constant(0),
      labels: [labelAt(value, node.value)],
    };
  }
  const number = numberFor(value.labels[0]);
  return Number.isFinite(number) ? numeric(constant(number)) : value;
}

/** The error for a quoted literal beside a column of numbers, which it could never equal. */
function notANumber(compiler: Compiler, span: Span, column: Span, text: string): FastolsError {
  const message = LOOKS_LIKE_DATE.test(text)
    ? `${describe(text)} cannot be read as a date. Write it as "2020-01-31", or with a time and its zone, as "2020-01-31T09:30Z".`
    : `${excerpt(compiler.source, column)} is not text, so it cannot be compared with ${describe(text)}.`;
  return compiler.error(span, message, "BAD_DATA");
}

/** A column with nothing in it has no kind of its own. */
export function isEmpty(compiler: Compiler, value: Simple): boolean {
  return totals(compiler.scope.rowCount, value.node).count === 0;
}

function membership(compiler: Compiler, expression: Binary): Node {
  const members = compiler.literals(expression.right);
  const texts = members.filter((member) => typeof member === "string");
  const value = compiler.simple(expression.left, texts.length > 0);
  const word = texts.find((text) => Number.isNaN(numberFor(text)));
  if (word !== undefined && value.kind !== "text" && !isEmpty(compiler, value))
    throw notANumber(compiler, expression, expression.left, word);
  return isAmong(value, members.map(labelOf));
}

function compare(compiler: Compiler, expression: Binary): Node {
  const { operator } = expression;
  const isOrdering = operator !== "==" && operator !== "!=";
  let left = compiler.simple(expression.left, !isOrdering && expression.right.kind === "string");
  let right = compiler.simple(expression.right, !isOrdering && expression.left.kind === "string");
  // Ordering text against a number, as R does, would put "10" before "9".
  if (!isOrdering || right.kind === "text") right = adapt(right, left);
  if (!isOrdering || left.kind === "text") left = adapt(left, right);
  if (left.kind === "text" && right.kind === "text") [left, right] = onSharedLabels(left, right);
  else if (left.kind === "text" || right.kind === "text") {
    const other = left.kind === "text" ? right : left;
    if (isEmpty(compiler, other)) return other.node;
    const sides = [expression.left, expression.right];
    const [text, number] = other === right ? sides : sides.reverse();
    if (text.kind === "string") throw notANumber(compiler, expression, number, text.value);
    const name = excerpt(compiler.source, text);
    throw compiler.error(
      expression,
      `This compares text, ${name}, with a number. To read text as numbers, use numeric().`,
      "BAD_DATA",
    );
  }
  const [a, b] = operator.startsWith(">") ? [right.node, left.node] : [left.node, right.node];
  if (isOrdering) return step(operator.endsWith("=") ? "LessOrEqual" : "Less", a, b);
  return operator === "==" ? step("Equal", a, b) : not(step("Equal", a, b));
}

export function compileBinary(compiler: Compiler, expression: Binary): Value {
  const { operator, left, right } = expression;
  switch (operator) {
    case "+":
    case "-":
    case "*":
    case "/":
    case "%%":
      return numeric(step(ARITHMETIC[operator], compiler.number(left), compiler.number(right)));
    case "^":
      return numeric(power(compiler.number(left), compiler.number(right)));
    case "%/%": {
      const [a, b] = [compiler.number(left), compiler.number(right)];
      return numeric(step("Round", step("Divide", step("Subtract", a, step("Modulo", a, b)), b)));
    }
    case "&":
    case "|":
      return logical(
        step(
          operator === "&" ? "And" : "Or",
          compiler.number(left, "Logic"),
          compiler.number(right, "Logic"),
        ),
      );
    case "%in%":
      return logical(membership(compiler, expression));
    case ":":
      throw compiler.error(
        expression,
        'Inside a function, ":" is not an interaction. To multiply, use "*".',
      );
    default:
      return logical(compare(compiler, expression));
  }
}
