// Text about the coefficients, compiled as a formula is, over a table whose one row holds them.

import { columnsOf } from "../data/table";
import { describe } from "../describe";
import type { Node } from "../engine/graph";
import { valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { Compiler } from "../formula/compiler";
import { deparse } from "../formula/deparse";
import { type Equation, parseEquation } from "../formula/parse";
import { Scope } from "../formula/scope";
import { errorAt, excerpt } from "../formula/source-error";
import type { Expression } from "../formula/syntax";
import type { Solution } from "../solve/solution";
import { didYouMean } from "../suggest";
import { lazyPattern } from "../unicode";
import { derivatives, isLinear, minus, ZERO } from "./calculus";
import { checkEstimated } from "./estimate";
import { onlyIndex, quoteTerms } from "./term-names";

/** A number that is followed by a name or a bracket, as in 2x. */
const BARE_FACTOR = lazyPattern(
  "((?:^|[-+*/=(,;&])\\s*\\d*\\.?\\d+)(?![eE][-+]?\\d)\\s*(?=[\\p{L}`(])",
  "g",
);

const MAX_LENGTH = 100_000;
const MAX_RESPELLED = 1000;
const OPERATORS = ["+", "-", "*", "/", "^"];

/** Any other call, such as I(x^2), can only be meant as a term. */
const FUNCTION =
  /^(?:exp|expm1|log|log2|log10|log1p|sqrt|abs|a?(?:sin|cos|tan)|sinh|cosh|tanh|atan2)$/;

/** The left side of some text less its right side, at given values of the coefficients. */
export interface Evaluated {
  readonly value: number;
  /** In the order of the terms. */
  readonly gradient: Float64Array;
  readonly isLinear: boolean;
  readonly isEquation: boolean;
}

/** A mended spelling, if the text parses once a habit from algebra or from lists is undone. */
function respelling(text: string, names: readonly string[]): string | undefined {
  const parses = (each: string) => {
    try {
      return Boolean(parseEquation(quoteTerms(each, names)));
    } catch (error) {
      if (error instanceof FastolsError) return false;
      throw error;
    }
  };
  const starred = text.replace(BARE_FACTOR(), "$1*");
  if (parses(starred)) return `Write a product with *, as in ${describe(starred)}.`;
  const parts = starred.split(/[,;&](?![^(]*\))&?|\sand\s/).map((part) => part.trim());
  if (parts.length > 1 && parts.every(parses))
    return `Give several restrictions as an array, such as [${parts
      .slice(0, 3)
      .map((part) => describe(part))
      .join(", ")}].`;
  return undefined;
}

function parse(text: string, names: readonly string[]): Equation & { source: string } {
  if (text.length > MAX_LENGTH)
    throw new FastolsError("TOO_LARGE", `The text is over ${MAX_LENGTH} characters. Give weights.`);
  try {
    const source = quoteTerms(text, names);
    return { source, ...parseEquation(source) };
  } catch (error) {
    if (!(error instanceof FastolsError && error.code === "BAD_FORMULA")) throw error;
    const advice =
      (text.length <= MAX_RESPELLED && respelling(text, names)) ||
      `Name terms as in fit.terms.${didYouMean(text, names)}`;
    throw new FastolsError("BAD_HYPOTHESIS", `${error.message}\n${advice}`);
  }
}

export function evaluateText(solution: Solution, text: string, at: ArrayLike<number>): Evaluated {
  const { names } = solution;
  const { source, left, right } = parse(text, names);
  const used = new Set<number>();

  const asTerm = (node: Expression, name: string): Expression => {
    const j = onlyIndex(names, name);
    used.add(j);
    return { kind: "name", name: `b${j}`, start: node.start, end: node.end };
  };
  const resolve = (node: Expression): Expression => {
    if (node.kind === "number" && Number.isFinite(node.value)) return node;
    if (node.kind === "name")
      return node.name === "pi" && !names.includes("pi") ? node : asTerm(node, node.name);
    if (node.kind === "group") return { ...node, inner: resolve(node.inner) };
    if (node.kind === "unary" && node.operator !== "!")
      return { ...node, operand: resolve(node.operand) };
    if (node.kind === "binary" && OPERATORS.includes(node.operator))
      return { ...node, left: resolve(node.left), right: resolve(node.right) };
    if (node.kind === "call" && FUNCTION.test(node.name) && !names.includes(deparse(node)))
      return { ...node, args: node.args.map((each) => ({ ...each, value: resolve(each.value) })) };
    if (node.kind === "call" || (node.kind === "binary" && node.operator === ":"))
      return asTerm(node, deparse(node));
    const message = `Expected terms, finite numbers and arithmetic, but found ${excerpt(source, node)}.`;
    throw errorAt("BAD_HYPOTHESIS", source, node, message);
  };

  const sides = [resolve(left), right && resolve(right)];
  checkEstimated(solution, used);
  const scope = new Scope(columnsOf(Object.fromEntries([...used].map((j) => [`b${j}`, [at[j]]]))));
  const compiler = new Compiler(scope, source);
  const [a, b] = sides.map((side) => (side ? compiler.number(side) : ZERO));
  const root = minus(a, b);
  const gradient = new Float64Array(names.length);
  for (const j of used) {
    const coefficient = scope.find(`b${j}`, 0, false)?.node as Node;
    gradient[j] = valuesOf(1, derivatives([root], [coefficient])[0])[0];
  }
  const value = valuesOf(1, root)[0];
  return { value, gradient, isLinear: isLinear(root), isEquation: right !== undefined };
}

/** Text as Σ gradient[j] coefficient[j] + value. */
export function linearText(solution: Solution, text: string): Evaluated {
  const form = evaluateText(solution, text, new Float64Array(solution.names.length));
  if (form.isLinear && Number.isFinite(form.value) && form.gradient.every(Number.isFinite))
    return form;
  throw new FastolsError(
    "BAD_HYPOTHESIS",
    form.isLinear
      ? `${describe(text)} has a number that is not finite.`
      : `${describe(text)} is not linear in the coefficients. For such a function, use deltaMethod.`,
  );
}
