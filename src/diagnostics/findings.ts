// What the checks behind `diagnose` share.

import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import type { FitState, StateWithRows } from "../fit/state";
import type { TestResult } from "../inference/linear";
import { formatCount, formatNumber } from "../report/numbers";

/** Each check's level. Half a dozen of them leave some 95% of sound models with no finding. */
export const LEVEL = 0.01;

const MOST_NAMED = 5;

/** With fewer groups, clustered errors are themselves unreliable. */
export const LEAST_CLUSTERS = 10;

/** The stable name of each check that `diagnose` makes. */
export type FindingKind =
  | "perfect-fit"
  | "aliased"
  | "collinearity"
  | "leverage"
  | "curvature"
  | "outlier"
  | "influence"
  | "unequal-variance"
  | "group-spread"
  | "group-correlation"
  | "autocorrelation"
  | "row-order"
  | "non-normality";

/** A note is worth knowing, a warning is worth acting on, and a serious fault misleads. */
export type Severity = "note" | "warning" | "serious";

/** Another estimator that cures what was found: why, and as code. */
export interface Remedy {
  reason: string;
  call: string;
}

/** One fault that `diagnose` found, with what to do about it. */
export interface Finding {
  kind: FindingKind;
  severity: Severity;
  /** What looks wrong, and how badly. */
  message: string;
  /** What to do, in words, and as code in which `fit` is the fit and `data` its table. */
  advice: string;
  call: string;
  remedy?: Remedy;
  /** Absent where the finding is a fact of the design. */
  test?: TestResult;
  /** The indices into the data, or the terms, that it concerns. */
  rows?: number[];
  terms?: string[];
}

/** A check that gave no finding. */
export interface Check {
  kind: FindingKind;
  message: string;
  test?: TestResult;
}

export type Outcome = Finding | (Check & { status: "passed" | "allowed" | "skipped" });

export interface Subject {
  readonly fit: Fit;
  readonly state: StateWithRows;
}

/** For each predictor, how many columns its term has if that holds a factor, and otherwise 0. */
export function dummyCounts({ request: { model }, learned, termOf }: FitState): number[] {
  const counts = model.terms.map(() => 0);
  for (const t of termOf)
    if (model.terms[t].some((v) => learned.levels.has(model.variables[v].label))) counts[t]++;
  return termOf.map((t) => counts[t]);
}

/** Whether a term with so many dummies stands for groups, such as a panel's fixed effects. */
export function areGroupEffects(dummies: number): boolean {
  return dummies >= LEAST_CLUSTERS - 1;
}

export function isFinding(outcome: Outcome): outcome is Finding {
  return "severity" in outcome;
}

/** A test without its extras, which may be as long as the list of groups. */
export function bare({ name, statistic, df, pValue }: TestResult): TestResult {
  return { name, statistic, df, pValue };
}

export function passed(kind: FindingKind, message: string, test?: TestResult): Outcome {
  return { status: "passed", kind, message, ...(test && { test: bare(test) }) };
}

/** For a fault that is there, but that the fit's covariance deals with. */
export function allowed(kind: FindingKind, { fit }: Subject, test: TestResult): Outcome {
  const message = `Present, but allowed for by the standard errors: ${fit.vcov}.`;
  return { status: "allowed", kind, message, test: bare(test) };
}

export function isPresent(outcome: Outcome): boolean {
  return isFinding(outcome) || outcome.status === "allowed";
}

export function skipped(kind: FindingKind, message: string): Outcome {
  return { status: "skipped", kind, message };
}

/** For a test that found nothing, or on a large sample something too slight to matter. */
export function quiet(kind: FindingKind, test: TestResult, level = LEVEL): Outcome {
  const message = test.pValue < level ? "Detectable, but too slight to matter." : "No clear sign.";
  return passed(kind, message, test);
}

/** The result of some work, or why it has no meaning for this fit. */
export function attempt<Result extends object>(work: () => Result): Result | string {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof FastolsError) || error.code === "DATA_CHANGED") throw error;
    return error.message.replace(/^diagnose\(\)/, "It");
  }
}

/** Two significant digits, which is all that the size of a fault deserves. */
export function about(value: number): string {
  return value >= 1000 && value < 1e9 ? formatCount(Math.round(value)) : formatNumber(value, 2);
}

export function percent(share: number): string {
  return share > 0.995 ? "over 99%" : `${about(100 * share)}%`;
}

export function listed(items: readonly string[], count = items.length): string {
  const shown = items.slice(0, MOST_NAMED);
  const last = count > shown.length ? `${formatCount(count - shown.length)} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} and ${last}` : `${last}`;
}
