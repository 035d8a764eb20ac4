// A fit as the plain values that reports show.

import { perColumn } from "../engine/factorisation";
import { evaluateFit } from "../engine/per-row";
import { FastolsError } from "../errors";
import { standardErrorsOf } from "../inference/covariance";
import { tCritical, tTwoSided } from "../inference/distributions";
import { overallF } from "../inference/linear";
import { quantiles } from "../data/quantiles";
import type { FitReport, TermEstimate } from "../report/record";
import { fittedRows } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { warningsOf } from "../solve/warnings";
import { fitnessOf } from "./estimator";
import { type FitState, withRows } from "./state";

const PRECISIONS = {
  plain: "double precision",
  refined: "double precision, refined",
  extended: "extended precision",
};

const MOST_NAMED = 8;

export function methodOf({ figures }: Solution): "cholesky" | "qr" {
  return figures.method.endsWith("QR") ? "qr" : "cholesky";
}

export function precisionOf({ figures }: Solution): keyof typeof PRECISIONS {
  if (figures.method.startsWith("Extended")) return "extended";
  return figures.refinements > 0 ? "refined" : "plain";
}

export function coefficientsOf({ factorisation, figures, first }: Solution): Float64Array {
  return perColumn(factorisation, "Coefficient", first, figures.size - 1);
}

/** An estimate with its t test against zero and its interval. */
export function withInterval(
  term: string,
  estimate: number,
  standardError: number,
  df: number,
  level: number,
): TermEstimate {
  const margin = tCritical(level, df) * standardError;
  const tValue = estimate / standardError;
  return {
    term,
    estimate,
    standardError,
    tValue,
    pValue: tTwoSided(tValue, df),
    lower: estimate - margin,
    upper: estimate + margin,
  };
}

/** Those of the solution, and then those of the covariance. */
export function allWarnings(state: FitState, errors: Float64Array): string[] {
  const { solution, covariance } = state;
  const warnings = state.estimator?.warnings.slice() ?? warningsOf(solution);
  const coefficients = coefficientsOf(solution);
  const unknown = solution.names.filter(
    (_, j) => Number.isNaN(errors[j]) && !Number.isNaN(coefficients[j]),
  );
  if (unknown.length === 0 || Number.isNaN(solution.figures.sigma)) return warnings;
  const named =
    unknown.slice(0, MOST_NAMED).join(", ") + (unknown.length > MOST_NAMED ? " and others" : "");
  const reason =
    state.estimator?.whyNoError ??
    (covariance.blind.length > 0
      ? "it rests on a row of leverage one, whose residual is zero whatever its variance"
      : "its variance is negative or cannot be told from zero, as happens with few clusters, a term that picks out clusters, or rows that are fitted exactly");
  return [...warnings, `There is no standard error for ${named}: ${reason}.`];
}

function residualQuartiles(state: FitState): number[] | undefined {
  try {
    return quantiles(
      evaluateFit(fittedRows(withRows(state, "The quartiles")), "weighted"),
      [0, 0.25, 0.5, 0.75, 1],
    );
  } catch (error) {
    if (
      error instanceof FastolsError &&
      (error.code === "DATA_CHANGED" || error.code === "NO_DATA")
    )
      return undefined;
    throw error;
  }
}

/** The quartiles cost a pass over the rows, and are left out if those are gone or changed. */
export function reportOf(state: FitState, level: number, withQuartiles: boolean): FitReport {
  const { solution, covariance, request, estimator } = state;
  const { figures, tally, names } = solution;
  const coefficients = coefficientsOf(solution);
  const errors = standardErrorsOf(state);
  return {
    ...fitnessOf(state),
    estimator: estimator && { title: estimator.title, ...estimator.remarks(state) },
    formula: request.formula,
    response: request.model.response?.label ?? "",
    offsets: request.model.offsets.map(({ label }) => label),
    intercept: solution.intercept,
    weights: request.weights,
    subset: request.subset,
    method: `${methodOf(solution) === "qr" ? "Householder QR" : "Cholesky"}, ${PRECISIONS[precisionOf(solution)]}`,
    covariance: covariance.name,
    level,
    terms: names.map((name, j) =>
      withInterval(name, coefficients[j], errors[j], covariance.df, level),
    ),
    nObs: tally.rows,
    dropped: { missing: tally.missing, subset: tally.outsideSubset, zeroWeight: tally.zeroWeight },
    responseMean: figures.responseMean,
    responseSd: figures.responseSd,
    fTest: overallF(state),
    residualQuartiles: withQuartiles ? residualQuartiles(state) : undefined,
    warnings: allWarnings(state, errors),
  };
}
