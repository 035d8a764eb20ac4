// What every bulk job shares: its options, its progress, and the columns that it can estimate.

import type { ErrorKind, FitArrays, FitShape } from "../engine/bulk/results";
import { type BulkTask, runTask } from "../engine/bulk/tasks";
import { type Factorisation, perColumn } from "../engine/factorisation";
import { constant } from "../engine/graph";
import { kernels } from "../engine/runtime";
import type { RowOptions } from "../fit/request";
import type { Design } from "../formula/design";
import { badOption, choiceOf } from "../options";
import { planRows, solvePlan } from "../solve/solution";
import { holdsInEveryRow } from "./aliases";

/** The option that follows a long job. */
export interface ProgressOptions {
  /** Called now and then with how many fits are done, and last with all of them. */
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

const BULK_VCOVS = ["classical", "HC0", "HC1", "HC2", "HC3"] as const;

export type BulkVcov = (typeof BULK_VCOVS)[number];

export interface BulkOptions extends RowOptions, ProgressOptions {
  /** `"classical"` unless set. */
  readonly vcov?: BulkVcov | undefined;
}

export const BULK_OPTIONS = ["weights", "subset", "vcov", "onProgress"];

export function errorKindOf(vcov: unknown): ErrorKind {
  const choice = choiceOf("vcov", vcov, BULK_VCOVS);
  return choice === "classical" ? "Classical" : choice;
}

export function reporter({ onProgress }: ProgressOptions, total: number): (done: number) => void {
  if (onProgress !== undefined && typeof onProgress !== "function")
    throw badOption("onProgress", "a function", onProgress);
  // A job that runs again does not count back.
  let reported = 0;
  return (done) => {
    if (done <= reported) return;
    reported = done;
    onProgress?.(done, total);
  };
}

/** A whole number option, of at least `least`. */
export function countOf(name: string, value: unknown, least = 1): number {
  if (typeof value === "number" && Number.isSafeInteger(value) && value >= least) return value;
  throw badOption(name, `a whole number of at least ${least}`, value);
}

/** A design with the shape of its fits. */
export interface Shaped {
  readonly design: Design;
  readonly shape: FitShape;
}

export function shaped(design: Design, errors: ErrorKind): Shaped {
  const terms = design.names.length;
  return { design, shape: { intercept: design.model.intercept, terms, fullRank: terms, errors } };
}

/**
 * Empties the columns that are aliased in the whole table and in any choice of its rows, or with
 * `usesAllRows` in the whole table alone. The other terms then mean what they do in `ols`, and only
 * a dependency of one fit's own makes that fit singular.
 */
export function withoutAliased(
  { design, shape }: Shaped,
  whole: Factorisation,
  usesAllRows = false,
): Shaped {
  const remainders = perColumn(whole, "Remainder");
  let fullRank = shape.terms;
  const predictors = design.predictors.map((node, j) => {
    if (remainders[j + 1] !== 0 || !(usesAllRows || holdsInEveryRow(design, whole, j + 1)))
      return node;
    fullRank--;
    return constant(0);
  });
  return { design: { ...design, predictors }, shape: { ...shape, fullRank } };
}

/**
 * The model to run again, if any. Only if no fit came out whole is the whole table fitted, to see
 * whether the fault is the model's, in which case its aliased columns are emptied.
 */
export function reducedModel(model: Shaped, arrays: FitArrays | undefined): Shaped | undefined {
  if (arrays?.status.includes(kernels().Status.Ok)) return undefined;
  const { design } = model;
  const plan = planRows({ ...design, response: design.response ?? constant(0) });
  const whole = solvePlan(plan, design.names, model.shape.intercept, "auto");
  if (whole === undefined) throw design.frame.noRows();
  const estimable = withoutAliased(model, whole.factorisation);
  return estimable.shape.fullRank < model.shape.fullRank ? estimable : undefined;
}

/** A checked request for many fits, which may be run here or on a pool. */
export interface BulkJob<Result> {
  readonly model: Shaped;
  readonly report: (done: number) => void;
  taskFor(model: Shaped): BulkTask;
  finish(arrays: FitArrays): Result;
}

export function runBulk<Result>({ model, report, taskFor, finish }: BulkJob<Result>): Result {
  const first = runTask(taskFor(model), report);
  const reduced = reducedModel(model, first);
  const arrays = reduced ? runTask(taskFor(reduced), report) : first;
  if (arrays === undefined) throw model.design.frame.noRows();
  return finish(arrays);
}
