// The powers and products that might mend a model's form.

import { perColumn } from "../engine/factorisation";
import { constant, type Node, step } from "../engine/graph";
import { deparse } from "../formula/deparse";
import type { Expression } from "../formula/syntax";
import type { Residuals } from "./residuals";

/** Every pair of ten variables. So the search costs a few fits, however wide the model. */
export const MOST_CANDIDATES = 45;

/** A factor with more dummies is not crossed with other terms. */
const MOST_DUMMIES = 5;

/** The powers of a column whose mean is this many times its spread lose digits unless it is centred. */
const FAR_FROM_ZERO = 1e3;

/** A numeric variable that is a term of its own, with the highest power of it in the model. */
interface Curve {
  readonly label: string;
  readonly base: string;
  readonly node: Node;
  readonly degree: number;
}

export interface Candidate {
  readonly terms: string[];
  /** The search judges it by the last. */
  readonly columns: Node[];
}

function unwrapped(expression: Expression): Expression {
  if (expression.kind === "group") return unwrapped(expression.inner);
  const isWrapped = expression.kind === "call" && expression.name === "I";
  return isWrapped ? unwrapped(expression.args[0].value) : expression;
}

function asBase(expression: Expression): string {
  const text = deparse(expression);
  return expression.kind === "name" || expression.kind === "call" ? text : `(${text})`;
}

export function curvesOf(residuals: Residuals): Curve[] {
  const { design, solution, learned } = residuals.state;
  const { model, termOf } = design;
  const [norms, remainders, scales, shifts] = (
    ["Norm", "Remainder", "Scale", "Shift"] as const
  ).map((which) => perColumn(solution.factorisation, which));
  const written = new Set(model.variables.map(({ expression }) => deparse(unwrapped(expression))));
  const curves: Curve[] = [];
  for (const [t, term] of model.terms.entries()) {
    const { label, expression } = model.variables[term[0]];
    const j = termOf.indexOf(t);
    if (term.length > 1 || learned.levels.has(label) || !(remainders[j + 1] > 0)) continue;
    const inner = unwrapped(expression);
    if (inner.kind === "call" && inner.name === "ns") continue;
    const isPower = inner.kind === "binary" && inner.operator === "^";
    if (isPower && written.has(deparse(unwrapped(inner.left)))) continue;
    const isPoly = inner.kind === "call" && inner.name === "poly";
    const plain = asBase(isPoly ? unwrapped(inner.args[0].value) : inner);
    let degree = termOf.lastIndexOf(t) - j + 1;
    while (written.has(`${plain}^${degree + 1}`)) degree++;
    const isFar = model.intercept && norms[j + 1] > FAR_FROM_ZERO * Math.sqrt(remainders[j + 1]);
    // The solver's own scale and shift keep the powers finite and far from collinear.
    const scaled = step("Multiply", design.predictors[j], constant(scales[j + 1]));
    const node = model.intercept ? step("Subtract", scaled, constant(shifts[j + 1])) : scaled;
    if (
      curves.push({ label, base: isFar ? `scale(${plain})` : plain, node, degree }) ===
      MOST_CANDIDATES
    )
      break;
  }
  return curves;
}

export function nextPowers({ base, node, degree }: Curve, count: number): Candidate {
  const powers = Array.from({ length: count }, (_, i) => degree + 1 + i);
  return {
    terms: powers.map((power) => `I(${base}^${power})`),
    columns: powers.map((power) =>
      Array<Node>(power)
        .fill(node)
        .reduce((a, b) => step("Multiply", a, b)),
    ),
  };
}

/** The interactions that the model lacks. A factor's is listed once for each of its columns. */
export function productsOf({ state }: Residuals, curves: readonly Curve[]): Candidate[] {
  const { model, termOf, predictors } = state.design;
  const labelsOf = (term: readonly number[]) => term.map((v) => model.variables[v].label);
  const factors = model.terms.flatMap((term, t) => {
    const [label] = labelsOf(term);
    if (term.length > 1 || !state.learned.levels.has(label)) return [];
    // With no intercept a factor may have a dummy for every level, and their products repeat a term.
    const nodes = predictors.filter((_, j) => termOf[j] === t);
    const count = (state.learned.levels.get(label) ?? []).length - 1;
    return count <= MOST_DUMMIES ? { label, nodes: nodes.slice(-count) } : [];
  });
  const parts = [...curves.map(({ label, node }) => ({ label, nodes: [node] })), ...factors];
  const pairs = model.terms.filter((term) => term.length === 2).map(labelsOf);
  return parts.slice(0, MOST_CANDIDATES).flatMap((b, j) =>
    parts.slice(0, j).flatMap((a) => {
      if (pairs.some((pair) => pair.includes(a.label) && pair.includes(b.label))) return [];
      const columns = a.nodes.flatMap((p) => b.nodes.map((q) => step("Multiply", p, q)));
      return columns.map((last) => ({
        terms: [`${a.label}:${b.label}`],
        columns: [...columns.filter((other) => other !== last), last],
      }));
    }),
  );
}
