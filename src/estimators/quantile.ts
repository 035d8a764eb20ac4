// Quantile regression. Least squares on the same design settles which terms are aliased, and gives
// the coordinates in which the search runs and the covariance is kept.

import { columnsOf, type Table } from "../data/table";
import { perColumn } from "../engine/factorisation";
import { type DensitySandwich, solveQuantile } from "../engine/quantile";
import { withCoefficients } from "../engine/restate";
import { FastolsError } from "../errors";
import type { Estimator } from "../fit/estimator";
import { bindRequest, type RowOptions } from "../fit/request";
import { newState } from "../fit/state";
import type { Covariance } from "../inference/covariance";
import { normalQuantile } from "../inference/distributions";
import { badOption, checkKeys } from "../options";
import { formatCounted, formatNumber, formatRSquared } from "../report/numbers";
import { fittedRows } from "../solve/rows";
import { type Solution, solutionOf, solve } from "../solve/solution";
import { warningsOf } from "../solve/warnings";
import { QUANTILE, type QuantileDetails, type QuantileFit } from "./quantile-fit";

/** The options of `quantileRegression`. */
export interface QuantileOptions extends RowOptions {
  /** Which quantile, between 0 and 1; the median, 0.5, unless set. */
  readonly tau?: number | undefined;
}

/** Nearer to 0 or 1 than this, the slopes on one side of the objective drown in rounding. */
const LEAST_TAU = 1e-6;

/** A search takes about 5 to 20 pivots for each coefficient. */
const PIVOTS_PER_TERM = 1000;

/** The square of a smaller error, in the factorisation's units, would underflow. */
const LEAST_SCALED_ERROR = 1e-140;

function tauOf(value: unknown = 0.5): number {
  if (typeof value === "number" && value >= LEAST_TAU && value <= 1 - LEAST_TAU) return value;
  throw badOption("tau", `a number between 0 and 1, and at least ${LEAST_TAU} from both`, value);
}

/** Hall and Sheather's (1988) bandwidth for 95% intervals, halved until it fits on both sides. */
function bandwidthFor(tau: number, rows: number): number {
  const z = normalQuantile(tau);
  const densitySquared = Math.exp(-z * z) / (2 * Math.PI);
  let width = Math.cbrt(
    (1.5 * densitySquared * normalQuantile(0.975) ** 2) / (2 * z * z + 1) / rows,
  );
  while (width >= Math.min(tau, 1 - tau)) width /= 2;
  return width;
}

/** The covariance over all of the factorisation's columns, and a sigma of the same size. */
function covarianceFrom(
  { factorisation, figures, tally }: Solution,
  sandwich: DensitySandwich,
  multiple: number,
): { covariance: Covariance; sigma: number } {
  const { rank } = figures;
  const width = figures.size - 1;
  const remainders = perColumn(factorisation, "Remainder", 0, width);
  const kept = [...remainders.keys()].filter((j) => remainders[j] !== 0);
  const scales = perColumn(factorisation, "Scale");
  const sigma = sandwich.unit * multiple;
  const scaled = sigma * scales[width];
  if (sigma > 0 && scaled < LEAST_SCALED_ERROR) {
    throw new FastolsError(
      "NOT_FINITE",
      "Some responses are over 1e140 times the spread of the rest. Move them closer: a quantile depends only on which side of it they are.",
    );
  }
  const meat = new Float64Array(width * width);
  const blind = new Float64Array((sandwich.blind.length / (rank || 1)) * width);
  const place = (at: number) => kept[at % rank];
  sandwich.matrix.forEach((value, at) => {
    meat[kept[Math.floor(at / rank)] * width + place(at)] = value * scaled * scaled;
  });
  sandwich.blind.forEach((value, at) => {
    blind[Math.floor(at / rank) * width + place(at)] = value;
  });
  const name = "nid (local densities)";
  return { covariance: { name, df: tally.rows - rank, meat, blind }, sigma: sigma / scales[0] };
}

function warningsFor({ converged, unique }: QuantileDetails, crossings: number): string[] {
  const warnings = [];
  if (!converged) {
    warnings.push(
      "The search did not converge, so the coefficients or their standard errors may not be those of the minimum.",
    );
  } else if (!unique) {
    warnings.push(
      "The solution is not unique: other coefficients fit this quantile equally well, as happens with ties and factors.",
    );
  }
  if (crossings > 0) {
    warnings.push(
      `The fits at the quantiles on either side meet or cross at ${formatCounted(crossings, "row")}, where the standard errors take the density as zero.`,
    );
  }
  return warnings;
}

function estimatorOf(details: QuantileDetails, warnings: string[]): Estimator {
  return {
    ...QUANTILE,
    title: `quantile regression at tau ${details.tau}`,
    fitness: {},
    warnings,
    details: () => details,
    remarks: () => ({
      facts: [
        { label: "Quantile (tau)", text: `${details.tau}` },
        { label: "Objective", text: formatNumber(details.objective) },
        { label: "Pseudo R²", text: formatRSquared(details.pseudoRSquared) },
        { label: "Bandwidth", text: formatNumber(details.bandwidth) },
      ],
      notes: [],
    }),
  };
}

/** `quantileRegression`, with a limit on the pivots of each search for each coefficient. */
export function fitQuantile(
  formula: string,
  data: Table,
  options: QuantileOptions,
  pivotsPerTerm: number,
): QuantileFit {
  checkKeys(options, ["tau", "weights", "subset"]);
  const tau = tauOf(options.tau);
  const { request, design } = bindRequest(formula, columnsOf(data), options, {});
  const plain = solve(design, "auto");
  const bandwidth = bandwidthFor(tau, plain.tally.rows);
  const { sandwich, objective, baseline, unique, converged, ...found } = solveQuantile(
    fittedRows({ design, solution: plain }),
    { intercept: plain.intercept, tau, bandwidth, mostPivots: pivotsPerTerm * plain.figures.rank },
  );
  const multiple = Math.sqrt(tau * (1 - tau)) / (2 * bandwidth);
  const { covariance, sigma } = covarianceFrom(plain, sandwich, multiple);
  const factorisation = withCoefficients(plain.factorisation, found.factorisation, sigma);
  const solution = solutionOf(design.names, plain.intercept, factorisation, plain.tally);
  const details: QuantileDetails = {
    tau,
    objective,
    pseudoRSquared: baseline > 0 ? Math.max(1 - objective / baseline, 0) : NaN,
    bandwidth,
    unique,
    converged,
  };
  const warnings = [...warningsOf(plain), ...warningsFor(details, sandwich.crossings)];
  const estimator = estimatorOf(details, warnings);
  return QUANTILE.wrap({
    ...newState(request, design, solution, covariance),
    estimator,
  }) as QuantileFit;
}

/**
 * Fits a quantile of the response, by default the median, by minimising absolute residuals that
 * count `tau` above the line and 1 - `tau` below it. Outliers in the response do not sway it. The
 * solution is exact, ties included, and the standard errors allow for unequal variance.
 *
 * Reference: Koenker, Quantile Regression (2005); R's `quantreg::rq` with `se = "nid"`.
 *
 * @example
 * const fit = quantileRegression("foodexp ~ income", engel, { tau: 0.9 });
 * fit.coefficients; // [67.351, 0.6863]
 */
export function quantileRegression(
  formula: string,
  data: Table,
  options: QuantileOptions = {},
): QuantileFit {
  return fitQuantile(formula, data, options, PIVOTS_PER_TERM);
}
