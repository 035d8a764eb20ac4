import { type Correlations, correlationsOf } from "../engine/correlations";
import { verifyRows } from "../engine/per-row";
import { FastolsError } from "../errors";
import { type Fit, type LevelOptions, levelIn, rowsOf } from "../fit/fit";
import { coefficientsOf, withInterval } from "../fit/report";
import { standardErrorsOf } from "../inference/covariance";
import type { TermEstimate } from "../report/record";
import { fittedRows } from "../solve/rows";
import { planRows } from "../solve/solution";

/**
 * Each coefficient but the intercept in standard deviations of the response (less any offset) for
 * one of its column, both on the fitted rows and weighted. The errors treat those as known.
 *
 * Reference: Wooldridge, Introductory Econometrics, section 6.1 (beta coefficients).
 *
 * @example
 * standardizedCoefficients(ols("y ~ x", data))[0].estimate; // the correlation of x and y
 */
export function standardizedCoefficients(fit: Fit, options: LevelOptions = {}): TermEstimate[] {
  const state = rowsOf(fit, "standardizedCoefficients");
  const level = levelIn(options);
  const { design, solution, covariance } = state;
  verifyRows(fittedRows(state));
  const { spreads } = correlationsOf(planRows(design)) as Correlations;
  const unit = spreads[design.predictors.length];
  if (unit === 0)
    throw new FastolsError(
      "NOT_APPLICABLE",
      "The response never varies, so it cannot be standardised.",
    );
  const coefficients = coefficientsOf(solution);
  const errors = standardErrorsOf(state);
  return design.predictors.map((_, column) => {
    const j = column + Number(solution.intercept);
    const spread = spreads[column];
    const [estimate, error] = [coefficients[j], errors[j]].map((value) => (value * spread) / unit);
    return withInterval(solution.names[j], estimate, error, covariance.df, level);
  });
}
