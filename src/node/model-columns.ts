import { columnsUsed } from "../fit/columns";
import type { FitState } from "../fit/state";
import { quoteName } from "../formula/deparse";
import { modelOf, sideOf } from "../formula/model";
import type { Expression } from "../formula/syntax";
import { childrenOf } from "../formula/walk";
import type { Selection } from "./chunks";
import { nameKey } from "./header";

type ModelOptions = Parameters<typeof columnsUsed>[1] & {
  /** The columns of groups and of time, which a dot leaves out. */
  readonly by?: readonly string[];
  readonly time?: string | undefined;
};

/** A formula takes these for constants where no column has the name. */
const CONSTANTS = ["pi", "T", "F"];
/** The calls whose levels are the values of their first argument. */
const KEEPS_LEVELS = ["factor", "as.factor", "relevel", "I", "lag"];

function lacks(header: readonly string[], name: string): boolean {
  return !header.some((each) => nameKey(each) === nameKey(name));
}

function hasDot(formula: string): boolean {
  let isAsked = false;
  modelOf(formula, () => {
    isAsked = true;
    return [];
  });
  return isAsked;
}

/** The columns of a file that a model needs, spelled as the model spells them. */
export function selectForModel(
  formula: string,
  { by = [], time, ...rows }: ModelOptions,
  header: readonly string[],
): Selection {
  const times = time === undefined ? [] : [time];
  // A dot must not claim a key, or codes such as 007 would be read as numbers.
  const reserved = [...by, ...times];
  const respelt = reserved.filter((name) => !header.includes(name));
  const others = header.filter((name) => !reserved.includes(name) && lacks(respelt, name));
  const groups = by.map((name) => (lacks(header, name) ? name : quoteName(name)));
  const options = { ...rows, keys: [...groups, ...(rows.keys ?? [])] };
  const exact = new Set(others);
  const inexact = columnsUsed(formula, options, others).names.filter((name) => !exact.has(name));
  const spellings = new Map(inexact.map((name) => [nameKey(name), name]));
  // Otherwise the dot in "price ~ ." would take the file's "Price" for a predictor.
  const respelled = others.map((name) => spellings.get(nameKey(name)) ?? name);
  const { names, asText } = columnsUsed(formula, options, respelled);
  const isColumn = (name: string) => !(CONSTANTS.includes(name) && lacks(header, name));
  return {
    names: [...names.filter(isColumn), ...times],
    asText: asText.filter(isColumn),
    latecomers: hasDot(formula) ? "all" : names.filter((name) => !isColumn(name)),
  };
}

/** The columns of several selections. One is read as text only if none needs it as numbers. */
export function mergeSelections(selections: readonly Selection[]): Selection {
  const names = [...new Set(selections.flatMap((each) => each.names))];
  const isText = (name: string) =>
    selections.every((each) => !each.names.includes(name) || each.asText?.includes(name));
  const levels = new Map(selections.flatMap((each) => [...(each.levels ?? [])]));
  return {
    ...selections[0],
    names,
    asText: names.filter(isText),
    ...(levels.size > 0 && { levels }),
  };
}

/** The column whose values are a factor's levels, if they are not computed. */
function columnOfLevels(node: Expression | undefined): string | undefined {
  if (node?.kind === "name") return node.name;
  if (node?.kind === "group") return columnOfLevels(node.inner);
  if (node?.kind !== "call" || !KEEPS_LEVELS.includes(node.name)) return undefined;
  const first = node.args.find(({ name }) => name === "x") ?? node.args.find(({ name }) => !name);
  return columnOfLevels(first?.value);
}

/** The T of `raw = T` is a setting, and never a column. */
function columnsIn(node: Expression): string[] {
  if (node.kind === "name") return [node.name];
  const isSwitch = (child: Expression) =>
    node.kind === "call" &&
    child.kind === "name" &&
    ["T", "F"].includes(child.name) &&
    node.args.some(({ name, value }) => value === child && name !== undefined && name !== "x");
  return childrenOf(node).flatMap((child) => (isSwitch(child) ? [] : columnsIn(child)));
}

function stringsIn(node: Expression): string[] {
  return node.kind === "string" ? [node.value] : childrenOf(node).flatMap(stringsIn);
}

/** Each column that is compared with text, as in `g == "a"` or `g %in% c("a", "b")`, with that text. */
function comparisonsIn(node: Expression): [string, string[]][] {
  const children = childrenOf(node);
  const own = children.flatMap((child): [string, string[]][] =>
    node.kind === "binary" && child.kind === "name" ? [[child.name, stringsIn(node)]] : [],
  );
  return [...own, ...children.flatMap(comparisonsIn)];
}

/** Whether a factor with these levels may have been made from numbers or from TRUE and FALSE. */
function mayBeValues(levels: readonly string[]): boolean {
  return levels.every((level) => /^(TRUE|FALSE)$/.test(level) || String(Number(level)) === level);
}

/** An option's column that new rows must have too, with the levels that the fit found in it. */
export interface KnownKey {
  readonly text: string;
  readonly levels: readonly string[];
}

/** The columns of a file of new rows that a fit needs, with the levels that it found in them. */
export function selectForPrediction(
  { request, learned }: Pick<FitState, "request" | "learned">,
  weights: string | undefined,
  header: readonly string[],
  keys: readonly KnownKey[] = [],
): Selection {
  const { model, columns = [] } = request;
  const sides = weights === undefined ? [] : [sideOf(weights, (name) => !lacks(header, name))];
  const keySides = keys.map(({ text }) => sideOf(text, (name) => !lacks(header, name)));
  const used = [...model.variables, ...model.offsets, ...sides, ...keySides];
  const names = [...new Set(used.flatMap(({ expression }) => columnsIn(expression)))].filter(
    (name) => !learned.constants.has(name),
  );
  const asText = columnsUsed(
    model.source,
    { weights: sides[0]?.source, keys: keySides.map(({ source }) => source) },
    columns,
  ).asText.filter((name) => names.includes(name));
  const levels = new Map<string, readonly string[]>();
  const add = (name: string, found: readonly string[]) =>
    levels.set(name, [...(levels.get(name) ?? []), ...found]);
  for (const [name, found] of used.flatMap(({ expression }) => comparisonsIn(expression)))
    if (asText.includes(name) && !mayBeValues(found)) add(name, found);
  const factors = [
    ...model.variables.map(({ label, expression }) => ({
      expression,
      found: learned.levels.get(label),
    })),
    ...keySides.map(({ expression }, i) => ({ expression, found: keys[i].levels })),
  ];
  for (const { expression, found } of factors) {
    const name = columnOfLevels(expression);
    if (name === undefined || found === undefined) continue;
    // In factor(cyl) + log(cyl), the column must stay numbers.
    if (asText.includes(name) || !mayBeValues(found)) add(name, found);
  }
  return { names, asText, levels, keepRows: true };
}
