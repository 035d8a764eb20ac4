import { columnsOf, type Table } from "../data/table";
import { constant, step } from "../engine/graph";
import { withCoefficients } from "../engine/restate";
import { arrayNode } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { NORMALITY } from "../fit/estimator";
import { bindRequest, type RowOptions } from "../fit/request";
import { newState } from "../fit/state";
import { classical } from "../inference/covariance";
import { badOption, checkKeys, choiceOf } from "../options";
import { formatCount } from "../report/numbers";
import { type Solution, solutionOf, solve } from "../solve/solution";
import { warningsOf } from "../solve/warnings";
import { limitOf, progressFact, progressWarnings } from "./iteration";
import { lostTerm } from "./reweighted";
import { ROBUST, type RobustDetails, type RobustEstimator, type RobustFit } from "./robust-fit";
import { type Found, search } from "./robust-search";

/** The options of `robustRegression`. */
export interface RobustOptions extends RowOptions {
  /** `"huber"`, the default, limits an outlier's pull. `"bisquare"` ignores far ones altogether. */
  readonly psi?: "huber" | "bisquare" | undefined;
  /** In scales: where Huber's weights start to fall (1.345), or the bisquare's reach zero (4.685). */
  readonly tuning?: number | undefined;
  /** 500 unless set. */
  readonly maxIterations?: number | undefined;
}

/** Each default loses 5% of the efficiency of least squares if the errors are normal. */
const PSI = {
  huber: { name: "Huber", tuning: 1.345 },
  bisquare: { name: "Bisquare", tuning: 4.685 },
} as const;

/** Far beyond any use, and small enough that its square costs no range. */
const MOST_TUNING = 1e6;

function withSpread(plain: Solution, found: Found, spread: number): Solution {
  const factorisation = withCoefficients(plain.factorisation, found.solution.factorisation, spread);
  return solutionOf(plain.names, plain.intercept, factorisation, plain.tally);
}

function scaleWarnings({ scale, spread }: Found, { tally, figures }: Solution): string[] {
  if (!Number.isNaN(spread) || tally.rows === figures.rank) return [];
  return [
    scale === 0
      ? "More than half of the rows are fitted exactly, so the scale is zero, the other rows have no weight, and there are no standard errors."
      : "So few residuals are within the tuning constant that there are no standard errors. Raise it.",
  ];
}

function estimatorOf(plain: Solution, found: Found, details: RobustDetails): RobustEstimator {
  const { weights, scale } = found;
  const below = (bound: number) =>
    formatCount(totals(weights.length, step("Less", arrayNode(weights), constant(bound))).sum);
  return {
    ...ROBUST,
    title: `robust regression (${details.psi === "huber" ? "Huber" : "bisquare"})`,
    fitness: { sigma: plain.tally.rows > plain.figures.rank ? scale : NaN },
    warnings: [...warningsOf(plain), ...progressWarnings(found), ...scaleWarnings(found, plain)],
    weights,
    // These tests take sigma as the unit of the residuals, and need one that the outliers count in.
    seenBy: (state, caller) =>
      NORMALITY.includes(caller)
        ? { ...state, solution: withSpread(plain, found, plain.figures.sigma) }
        : state,
    details: () => details,
    remarks: () => ({
      facts: [
        { label: "Tuning", text: `${details.tuning}` },
        { label: "Row weights", text: `${below(0.5)} below 0.5, ${below(0.1)} below 0.1` },
        progressFact(found),
      ],
      notes: ["s is the median absolute residual over 0.6745, which outliers do not inflate."],
    }),
  };
}

/**
 * A regression that outlying responses and heavy tails cannot drag far. Rows with large residuals
 * get less weight, and the fit is repeated until the weights settle. It gives no protection against
 * rows whose predictors are outlying.
 *
 * Reference: Huber (1981), Robust Statistics, chapter 7; R's `MASS::rlm`.
 *
 * @example
 * const fit = robustRegression("stackloss ~ airflow + watertemp + acidconc", plant);
 * fit.weights(); // below 1 in the rows that it doubts
 */
export function robustRegression(
  formula: string,
  data: Table,
  options: RobustOptions = {},
): RobustFit {
  checkKeys(options, ["weights", "subset", "psi", "tuning", "maxIterations"]);
  const psi = choiceOf("psi", options.psi, ["huber", "bisquare"]);
  const { tuning = PSI[psi].tuning } = options;
  if (!(Number.isFinite(tuning) && tuning > 0 && tuning <= MOST_TUNING))
    throw badOption("tuning", `a positive number up to ${MOST_TUNING}`, tuning);
  const limit = limitOf(options.maxIterations);
  const { request, design } = bindRequest(formula, columnsOf(data), options, {});
  const plain = solve(design, "auto");
  const found = search({ design, solution: plain }, { psi: PSI[psi].name, tuning, limit });
  const lost = lostTerm(plain, found.solution);
  if (lost !== undefined) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `The rows that determine ${lost} all count as outliers, so it has no robust estimate. Drop the term, raise tuning, or use psi: "huber".`,
    );
  }
  const solution = withSpread(plain, found, found.spread);
  const covariance = { ...classical(solution), name: "Huber (1981)" };
  const { iterations, converged } = found;
  const estimator = estimatorOf(plain, found, { psi, tuning, iterations, converged });
  return ROBUST.wrap({
    ...newState(request, design, solution, covariance),
    estimator,
  }) as RobustFit;
}
