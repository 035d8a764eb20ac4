import type { Tally } from "../engine/blocks";
import {
  type Factorisation,
  type Figures,
  figuresOf,
  firstOutOfRange,
} from "../engine/factorisation";
import type { Node } from "../engine/graph";
import type { Method } from "../engine/core";
import { type Schedule, schedule } from "../engine/schedule";
import { leastSquares, seemsIllConditioned } from "../engine/solver";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";

export const METHOD_CHOICES = ["auto", "cholesky", "qr"] as const;

/** `"auto"` takes the cheapest way that keeps the accuracy promise. */
export type MethodChoice = (typeof METHOD_CHOICES)[number];

/** Up to this many rows times columns squared, extended precision costs only microseconds. */
const SMALL_PROBLEM = 20_000;

/** From this many rows, and up to this many columns, a trial on a sample costs about 1% of a fit. */
const SAMPLED_ROWS = 300_000;
const SAMPLED_COLUMNS = 40;

/** A solved least-squares problem. It holds no rows. */
export interface Solution {
  /** The design's columns. Column j is column j + `first` of the factorisation. */
  readonly names: readonly string[];
  readonly intercept: boolean;
  readonly first: 0 | 1;
  readonly factorisation: Factorisation;
  readonly figures: Figures;
  readonly tally: Tally;
}

export function startingMethod(choice: MethodChoice, plan: Schedule, intercept: boolean): Method {
  const { rowCount } = plan.selection;
  const width = plan.columns.length;
  const isSmall = rowCount * (width + 1) ** 2 <= SMALL_PROBLEM;
  if (choice === "qr") return isSmall ? "ExtendedQR" : "QR";
  // Extended sums keep more digits than reflections do, for less work, so "auto" never takes QR.
  const isSampled = rowCount >= SAMPLED_ROWS && width <= SAMPLED_COLUMNS;
  return isSmall || (isSampled && seemsIllConditioned(plan, intercept))
    ? "ExtendedCholesky"
    : "Cholesky";
}

/** The work that gives a design's predictors and response, then any `extra` columns. */
export function planRows(design: Design, extra: readonly Node[] = []): Schedule {
  const columns = design.predictors.slice();
  if (design.response) columns.push(design.response);
  for (const node of extra) columns.push(node);
  return schedule(design.frame, columns, extra);
}

/** Regresses a schedule's last column on the others, or returns undefined if it selects no row. */
export function solvePlan(
  plan: Schedule,
  names: readonly string[],
  intercept: boolean,
  choice: MethodChoice,
): Solution | undefined {
  const { factorisation, tally } = leastSquares(
    plan,
    intercept,
    startingMethod(choice, plan, intercept),
  );
  return factorisation && plainSolution(names, intercept, factorisation, tally);
}

function plainSolution(
  names: readonly string[],
  intercept: boolean,
  factorisation: Factorisation,
  tally: Tally,
): Solution {
  return {
    names,
    intercept,
    first: intercept ? 0 : 1,
    factorisation,
    figures: figuresOf(factorisation),
    tally,
  };
}

function checkRange(solution: Solution): Solution {
  const column = firstOutOfRange(solution.factorisation);
  if (column < 0) return solution;
  throw new FastolsError(
    "NOT_FINITE",
    `The coefficient of ${solution.names[column - solution.first]} is beyond the range of a double. Rescale that column or the response.`,
  );
}

/** A solution from a factorisation that was found without `solve`. */
export function solutionOf(...parts: Parameters<typeof plainSolution>): Solution {
  return checkRange(plainSolution(...parts));
}

export function solve(design: Design, choice: MethodChoice): Solution {
  const solution = solvePlan(planRows(design), design.names, design.model.intercept, choice);
  if (solution === undefined) throw design.frame.noRows();
  return checkRange(solution);
}
