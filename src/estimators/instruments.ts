// A formula with instruments, bound to a table.

import type { Columns } from "../data/table";
import { constant, type Node } from "../engine/graph";
import { bindRequest, type RowOptions } from "../fit/request";
import type { Request } from "../fit/state";
import { buildDesign, type Design, INTERCEPT } from "../formula/design";
import { modelOf } from "../formula/model";
import { parseFormula } from "../formula/parse";
import { errorAt } from "../formula/source-error";
import type { Expression } from "../formula/syntax";
import { childrenOf } from "../formula/walk";

export interface Instrumented {
  readonly request: Request;
  readonly design: Design;
  /** Indices into the design's predictors. */
  readonly exogenous: readonly number[];
  readonly endogenous: readonly number[];
  /** The instruments that are not in the model. */
  readonly excluded: readonly { name: string; node: Node }[];
}

/** A sum of thousands of terms is too deep for recursion. */
function dotsIn(root: Expression): Expression[] {
  const nodes = [root];
  for (const node of nodes) for (const child of childrenOf(node)) nodes.push(child);
  return nodes.filter(({ kind }) => kind === "dot");
}

/** The model's formula and the instruments' one-sided formula, in which a dot is the model's terms. */
export function splitInstruments(formula: string): [model: string, instruments: string] {
  const { right } = parseFormula(formula);
  const isSplit = (node: Expression) => node.kind === "binary" && node.operator === "|";
  if (right.kind !== "binary" || !isSplit(right) || isSplit(right.left)) {
    const message =
      "iv() needs one | between the regressors and all the instruments, as in y ~ x + w | z + w.";
    throw errorAt("BAD_FORMULA", formula, right, message);
  }
  const text = (start: number, end: number) => formula.slice(start, end);
  const { left: terms, right: instruments } = right;
  const [dot, otherDot] = dotsIn(instruments);
  const [ownDot] = dotsIn(terms);
  if (otherDot) throw errorAt("BAD_FORMULA", formula, otherDot, "The instruments take one dot.");
  if (ownDot) {
    const message = "Name the regressors. A dot here would take the instruments for regressors.";
    throw errorAt("BAD_FORMULA", formula, ownDot, message);
  }
  const listed = dot
    ? `${text(instruments.start, dot.start)}(${text(terms.start, terms.end)})${text(dot.end, instruments.end)}`
    : text(instruments.start, instruments.end);
  return [text(0, terms.end), `~ ${listed}`];
}

/** The same column whichever way round an interaction was written. */
function identity(name: string): string {
  return name.split(":").sort().join(":");
}

export function bindInstruments(
  formula: string,
  columns: Columns,
  options: RowOptions,
  keys: readonly unknown[] | undefined,
): Instrumented {
  // What is not text gets the message that ols gives.
  const [modelText, listed] = typeof formula === "string" ? splitInstruments(formula) : [formula];
  let instruments!: Design;
  const { request, design } = bindRequest(modelText, columns, options, {
    keys,
    alongside(scope) {
      instruments = buildDesign(
        modelOf(listed as string, () => []),
        scope,
        {},
      );
      return instruments.frame;
    },
  });
  const { model } = instruments;
  if (model.offsets.length > 0 || (design.model.intercept && !model.intercept)) {
    const message =
      model.offsets.length > 0
        ? "An offset is not an instrument. Write it before the |."
        : "The model has an intercept, so its instruments must have one too.";
    throw errorAt("BAD_FORMULA", model.source, { start: 2, end: model.source.length }, message);
  }
  const namesOf = ({ names, model }: Design) => names.slice(Number(model.intercept));
  const all = namesOf(instruments).map((name, j) => ({ name, node: instruments.predictors[j] }));
  if (model.intercept && !design.model.intercept) all.push({ name: INTERCEPT, node: constant(1) });
  const regressors = namesOf(design).map(identity);
  const inModel = new Set(regressors);
  const listedNames = new Set(all.map(({ name }) => identity(name)));
  const indices = [...regressors.keys()];
  return {
    request: { ...request, formula },
    design,
    exogenous: indices.filter((j) => listedNames.has(regressors[j])),
    endogenous: indices.filter((j) => !listedNames.has(regressors[j])),
    excluded: all.filter(({ name }) => !inModel.has(identity(name))),
  };
}
