import { isColumn } from "../data/cells";
import type { Table } from "../data/table";
import { constant, type Node, step } from "../engine/graph";
import { groupMeans } from "../engine/group-means";
import { numberKeys } from "../engine/number-keys";
import { arrayNode, present, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import type { LevelOptions } from "../fit/fit";
import type { Literal, Simple } from "../formula/values";
import { tCritical } from "../inference/distributions";
import { badOption, checkKeys, levelOf } from "../options";
import { over, plus, ZERO } from "./calculus";
import { unitNear } from "./sample";
import { type TableOptions, TableRows } from "./table-rows";

/** The options of `conditionalMeans`. */
export interface MeansOptions extends TableOptions, LevelOptions {
  /** Names or expressions. */
  readonly y: string;
  readonly x: string;
  /** How many bins of equal width, or their ascending edges. Unless set, each value is a group. */
  readonly bins?: number | ArrayLike<number> | undefined;
}

/** The mean of `y`, with its interval, at one value of `x` or in one bin. */
export interface ConditionalMean {
  /** A bin holds its `from` and, if it is the last, its `to`. */
  from?: number;
  to?: number;
  /** The value of x, or its mean in the bin. */
  value: Literal;
  count: number;
  mean: number;
  /** From the group's own rows, as is the t interval for its mean. NaN for a single row. */
  standardDeviation: number;
  standardError: number;
  lower: number;
  upper: number;
}

const MAX_BINS = 1000;

/** The shortest decimal within `slack` of a value, such as 0.3 for 0.30000000000000004. */
function rounded(value: number, slack: number): number {
  const decimals = Array.from({ length: 12 }, (_, i) => Number(value.toPrecision(i + 1)));
  return [0, ...decimals].find((decimal) => Math.abs(decimal - value) <= slack) ?? value;
}

/** A value no more than `slack` below an inner edge is on it, but for rounding. */
function edgesOf(bins: unknown, x: Float64Array): { edges: number[]; slack: number } {
  if (typeof bins === "number" && Number.isInteger(bins) && bins >= 1 && bins <= MAX_BINS) {
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < x.length; i++) {
      if (x[i] < least) least = x[i];
      if (x[i] > most) most = x[i];
    }
    const width = most / bins - least / bins;
    const slack = Math.min(4 * Number.EPSILON * Math.max(-least, most), width / 1000);
    const inner = Array.from({ length: bins - 1 }, (_, i) =>
      Math.min(rounded(least + (i + 1) * width, slack), most),
    );
    return { edges: [least, ...inner, most], slack };
  }
  if (isColumn(bins) && bins.length >= 2 && bins.length <= MAX_BINS + 1) {
    const edges = Array.from(
      bins,
      (edge) => (edge instanceof Date ? Number(edge) : edge) as number,
    );
    if (edges.every((edge, i) => typeof edge === "number" && (i === 0 || edge > edges[i - 1])))
      return { edges, slack: 0 };
  }
  throw badOption("bins", `a count from 1 to ${MAX_BINS}, or as many bins' ascending edges`, bins);
}

/** Each row's bin, which is missing outside the edges. */
function binOf(x: Node, edges: readonly number[], slack: number): Node {
  // In a recipe an infinity is a fault.
  const bounds = edges
    .map((edge, i) => (i < edges.length - 1 ? edge - slack : edge))
    .map((edge) => constant(Math.max(-Number.MAX_VALUE, Math.min(edge, Number.MAX_VALUE))));
  const passed = bounds.map((bound) => step("LessOrEqual", bound, x));
  const isInside = step("And", passed[0], step("LessOrEqual", x, bounds[bounds.length - 1]));
  return step("IfElse", isInside, passed.slice(1, -1).reduce(plus, ZERO), constant(NaN));
}

function literalOf(of: Simple, key: number): Literal {
  if (of.kind === "text") return of.labels[key];
  return of.kind === "boolean" ? key !== 0 : key;
}

/**
 * The mean of y at each value of x, or in each bin of it, in ascending order: the regression of y
 * on x with no form assumed. Rows that lack either, or lie outside the bins, are left out, and so
 * are empty bins.
 *
 * Reference: Goldberger, A Course in Econometrics, chapter 1.
 *
 * @example
 * conditionalMeans({ x: [1, 1, 2], y: [3, 5, 9] }, { y: "y", x: "x" })[0]; // { value: 1, mean: 4, ... }
 */
export function conditionalMeans(data: Table, options: MeansOptions): ConditionalMean[] {
  checkKeys(options, ["y", "x", "bins", "subset", "level"]);
  const level = levelOf(options.level);
  const table = new TableRows(data, options.subset);
  const y = table.number("y", options.y);
  const isBinned = options.bins !== undefined;
  const x: Simple = isBinned
    ? { kind: "number", node: table.number("x", options.x) }
    : table.key("x", options.x);
  const sample = table.sample();
  const { rowCount } = sample;
  const xs = valuesOf(rowCount, sample.only(x.node));
  const { edges, slack = 0 } = isBinned ? edgesOf(options.bins, xs) : {};
  const groups = edges ? valuesOf(rowCount, binOf(arrayNode(xs), edges, slack)) : xs;
  const { ids, keys } = numberKeys(present(groups));
  if (keys.length === 0) throw new FastolsError("NO_ROWS", "No complete row lies within the bins.");

  const momentsOf = (node: Node) => {
    const inside = step("IfElse", arrayNode(groups), node, node);
    const unit = unitNear(totals(rowCount, inside).peak);
    const values = present(valuesOf(rowCount, over(inside, constant(unit))));
    return groupMeans(values, ids, keys.length).map(({ rows, mean, squares }) => ({
      count: rows,
      mean: mean * unit,
      standardDeviation: Math.sqrt(squares / (rows - 1)) * unit,
    }));
  };
  const centres = edges && momentsOf(x.node);
  const means = momentsOf(y).map(({ count, mean, standardDeviation }, g): ConditionalMean => {
    const key = keys[g];
    const value = centres ? centres[g].mean : literalOf(x, key);
    const standardError = standardDeviation / Math.sqrt(count);
    const margin = tCritical(level, count - 1) * standardError;
    const [lower, upper] = [mean - margin, mean + margin];
    const row = { value, count, mean, standardDeviation, standardError, lower, upper };
    return edges ? { from: edges[key], to: edges[key + 1], ...row } : row;
  });
  return means.sort((a, b) => (a.value < b.value ? -1 : 1));
}
