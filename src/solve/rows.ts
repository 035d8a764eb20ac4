// Further work on the rows of a solved design.

import { constant, type Node, type Selection, step } from "../engine/graph";
import { type FittedRows, lastColumns } from "../engine/per-row";
import { schedule } from "../engine/schedule";
import { arrayNode } from "../engine/series";
import { everyRow } from "../engine/survey";
import { FastolsError } from "../errors";
import type { Design, Key } from "../formula/design";
import { not } from "../formula/operators";
import { planRows, type Solution, solvePlan } from "./solution";

/** A design with its solution. */
export interface Solved {
  readonly design: Design;
  readonly solution: Solution;
  /** Each row's leverage over its weight, beyond what the design's columns give it. */
  readonly reach?: () => Node;
  /** How many parameters clustered errors allow for, by fixest's rules, if effects were absorbed. */
  readonly clusterParameters?: (keys: readonly Key[]) => number;
}

/** The fitted rows, with any `extra` columns after the response. Those may have gaps. */
export function fittedRows({ design, solution }: Solved, extra: readonly Node[] = []): FittedRows {
  return {
    plan: planRows(design, extra),
    factorisation: solution.factorisation,
    tally: solution.tally,
  };
}

/** The same, for a pass that needs leverage. */
export function leveragedRows(solved: Solved): FittedRows {
  if (solved.reach === undefined) return fittedRows(solved);
  return { ...fittedRows(solved, [solved.reach()]), hasReach: true };
}

/** Each node's values on the fitted rows, with NaN in the other rows of the table. */
export function onFittedRows(solved: Solved, nodes: readonly Node[]): Float64Array[] {
  return lastColumns(fittedRows(solved, nodes), nodes.length);
}

/** Another regression on a design's rows. */
export interface Auxiliary {
  readonly response: Node;
  readonly predictors: readonly Node[];
  /** True unless set. */
  readonly intercept?: boolean;
  /** Whether the design's weights apply; true unless set. */
  readonly weighted?: boolean;
  /** Only the fitted rows where this is true. */
  readonly subset?: Node;
}

/**
 * Solves a regression on the design's rows, less those where one of its own columns is missing,
 * or returns undefined if none is left. It does not check that the data is unchanged, so callers
 * first make a pass that does, such as the residuals.
 */
export function regress({ frame }: Design, model: Auxiliary): Solution | undefined {
  const { response, predictors, intercept = true, weighted = true } = model;
  const columns = [...predictors, response];
  const conditions = [
    frame.subset,
    model.subset,
    !weighted && frame.weights && not(step("Equal", frame.weights, constant(0))),
  ];
  const selection: Selection = {
    rowCount: frame.rowCount,
    required: [...frame.required, ...columns],
    subset: conditions.reduce<Node | undefined>(
      (all, each) => (all && each ? step("And", all, each) : all || each || undefined),
      undefined,
    ),
    weights: weighted ? frame.weights : undefined,
    fault: (_, row) =>
      new FastolsError(
        "NOT_FINITE",
        `A square or product of the data overflows in row ${row + 1}. Rescale the columns.`,
      ),
  };
  const names = Array.from(
    { length: predictors.length + Number(intercept) },
    (_, j) => `column ${j + 1}`,
  );
  return solvePlan(schedule(selection, columns), names, intercept, "auto");
}

/** Regresses one finite array on others, with no intercept. */
export function regressArrays(
  predictors: readonly Float64Array[],
  response: Float64Array,
): Solution {
  const plan = everyRow(
    response.length,
    ...[...predictors, response].map((each) => arrayNode(each)),
  );
  return solvePlan(
    plan,
    predictors.map((_, j) => `column ${j + 1}`),
    false,
    "auto",
  ) as Solution;
}
