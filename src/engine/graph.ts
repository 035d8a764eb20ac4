import type { Op } from "./core";

/** A column outside the workspace, which hands over its rows on request. */
export interface Source {
  /** Whether its values lie row by row among those of other sources. */
  readonly isByRow?: boolean;
  /** Writes rows [start, start + count) to `target` from `offset`, with NaN where missing. */
  read(start: number, count: number, target: Float64Array, offset: number): void;
}

/**
 * A column as a recipe, worked out a block of rows at a time. In its values NaN means missing and
 * an infinity means faulty.
 */
export type Node =
  | { readonly kind: "source"; readonly source: Source; readonly lag: number }
  | { readonly kind: "constant"; readonly value: number }
  | { readonly kind: "table"; readonly values: ArrayLike<number> }
  | {
      readonly kind: "step";
      readonly op: Op;
      readonly a: Node;
      readonly b: Node;
      readonly c: Node;
      /** For an indicator of a factor with many levels: the value of `a` that makes it 1. */
      readonly level?: number;
    }
  | {
      readonly kind: "kernel";
      readonly inputs: readonly Node[];
      /** Called once in a job, with the inputs' addresses. The result fills each block's rows. */
      open(addresses: number[]): (out: number, rows: number) => void;
    };

/** A source's values from `lag` rows earlier, or later if it is negative. */
export function source(from: Source, lag = 0): Node {
  return { kind: "source", source: from, lag };
}

export function constant(value: number): Node {
  return { kind: "constant", value };
}

export function step(op: Op, a: Node, b = a, c = a): Node {
  return { kind: "step", op, a, b, c };
}

/** A column times a number. Missing values stay missing, even if the number is zero. */
export function times(node: Node, value: number): Node {
  if (node.kind === "constant") return constant(node.value * value);
  return step("Multiply", node, constant(value));
}

/** Below this many levels, indicator columns cost less than sums by level. */
const MANY_LEVELS = 16;

/** 1 where the codes of a factor with `levels` levels have the value `level`, and else 0. */
export function indicator(codes: Node, level: number, levels: number): Node {
  if (levels < MANY_LEVELS) return step("Equal", codes, constant(level));
  return { kind: "step", op: "Equal", a: codes, b: constant(level), c: codes, level };
}

/** `values[index]`, for a column of whole numbers that are all in range. */
export function lookup(index: Node, values: ArrayLike<number>): Node {
  return step("Lookup", index, { kind: "table", values });
}

/** Which of a table's rows a job uses. */
export interface Selection {
  readonly rowCount: number;
  /** A row is dropped if any of these is missing in it. The weights must be among them. */
  readonly required: readonly Node[];
  readonly subset: Node | undefined;
  readonly weights: Node | undefined;
  /** The error for a row that would be kept, but where `node` is faulty or a negative weight. */
  fault(node: Node, row: number, value: number): Error;
}
