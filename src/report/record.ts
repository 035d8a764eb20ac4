import type { Field } from "./document.js";

/** One coefficient with its test and interval. An aliased term has NaN throughout. */
export interface TermEstimate {
  term: string;
  estimate: number;
  standardError: number;
  tValue: number;
  pValue: number;
  lower: number;
  upper: number;
}

/** What another estimator adds to a summary. */
export interface Remarks {
  /** Its settings, figures and tests, a line each. */
  facts: readonly Field[];
  notes: readonly string[];
  /** Parts of the equation that have no coefficient in the table, in place of an intercept. */
  absorbed?: readonly string[];
}

/** All that the summary of one fit shows, as plain values. */
export interface FitReport {
  formula: string;
  /** Absent for plain least squares. With it, a measure of fit that is NaN is left out. */
  estimator?: (Remarks & { title: string }) | undefined;
  /** The response as R prints it, such as `log(price)`. */
  response: string;
  /** The `offset(...)` terms. The sums of squares are those of the response less its offsets. */
  offsets: readonly string[];
  /** Without an intercept, the sums of squares, R² and F are uncentred. */
  intercept: boolean;
  weights: string | undefined;
  subset: string | undefined;
  /** How the fit was solved, in words, such as "Cholesky, extended precision". */
  method: string;
  /** The covariance behind the standard errors, in words, such as "classical". */
  covariance: string;
  /** The confidence level of the intervals. */
  level: number;
  terms: readonly TermEstimate[];
  nObs: number;
  dropped: { missing: number; subset: number; zeroWeight: number };
  /** Of the response less its offsets; weighted if the fit is. */
  responseMean: number;
  responseSd: number;
  dfModel: number;
  dfResidual: number;
  ssModel: number;
  ssResidual: number;
  sigma: number;
  /** The square root of the residual sum of squares over n. */
  rootMse: number;
  rSquared: number;
  adjustedRSquared: number;
  logLikelihood: number;
  aic: number;
  bic: number;
  /** NaN where there is no term to test. */
  fTest: { statistic: number; df: readonly number[]; pValue: number };
  /** Minimum, quartiles and maximum of the (weighted) residuals; absent without the rows. */
  residualQuartiles: readonly number[] | undefined;
  warnings: readonly string[];
}
