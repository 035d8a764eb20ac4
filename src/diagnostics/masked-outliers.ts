// Several gross outliers inflate s and tilt the fit, so that none stands out when left out alone.

import { evaluateFit } from "../engine/per-row";
import { present } from "../engine/series";
import { fUpperTail } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { quantiles } from "../data/quantiles";
import { fittedRows } from "../solve/rows";
import { refitWithout } from "./influence";
import { largestAt } from "./outliers";
import type { Residuals } from "./residuals";

/** A normal standard deviation over the median distance from the median. */
const MAD_TO_SD = 1.4826;

/** Rows this many robust deviations out are set aside while the others are fitted. */
const SUSPECT = 2.5;

/** The suspects of normal errors hold a tenth of the squares, and are not worth a refit. */
const LEAST_SUSPECT_SHARE = 0.2;

/** Gross outliers are at least this many times as far out as any other row, unlike a long tail. */
const GAP = 3;

const MOST_SHARE_OF_ROWS = 0.25;

/** A second refit finds outliers that still tilted the first. On this many rows it costs too much. */
const MANY_ROWS = 100_000;

/** Enough rows to judge a scale by, and few enough to sort. */
const SCALE_ROWS = 4000;

export interface GrossOutliers {
  /** The furthest first. */
  readonly rows: number[];
  /** Of the residual sum of squares, which leaving them out removes. */
  readonly share: number;
  /** The nearest one's distance from the other rows' fit, over that fit's s. */
  readonly distance: number;
  readonly test: TestResult;
}

/** Rows spread by the golden ratio, which no period in the table can match. */
function thinned(values: Float64Array): Float64Array {
  if (values.length <= SCALE_ROWS) return values;
  const placeOf = (i: number) => Math.floor(((i * 0.6180339887498949) % 1) * values.length);
  return new Float64Array(SCALE_ROWS).map((_, i) => values[placeOf(i)]);
}

function suspectsIn(errors: Float64Array): number[] {
  const sample = thinned(present(errors));
  const [centre] = quantiles(sample, [0.5]);
  const [mad] = quantiles(
    sample.map((error) => Math.abs(error - centre)),
    [0.5],
  );
  const rows = [];
  for (let row = 0; row < errors.length; row++)
    if (Math.abs(errors[row] - centre) > SUSPECT * MAD_TO_SD * mad) rows.push(row);
  return rows;
}

/** The fit without some rows, and every row's weighted error from it, unless it loses a term. */
function fitWithout({ state, n }: Residuals, rows: readonly number[]) {
  const { rank } = state.solution.figures;
  const solution = n - rows.length > rank + 1 ? refitWithout(state, rows) : undefined;
  // The rarer value of a 0/1 response is no outlier.
  if (solution?.figures.rank !== rank || solution.figures.responseSd === 0) return undefined;
  const { factorisation, figures } = solution;
  const errors = evaluateFit({ ...fittedRows(state), factorisation }, "weighted");
  return { sigma: figures.sigma, errors };
}

/** Those of the suspects that lie beyond the last gap in the errors' sizes, the furthest first. */
function beyondGap(errors: Float64Array, suspects: readonly number[], most: number): number[] {
  const sizes = errors.map(Math.abs);
  const ranked = suspects.toSorted((a, b) => sizes[b] - sizes[a]);
  const steps = ranked.map((row) => sizes[row]);
  for (const row of suspects) sizes[row] = 0;
  const rest = sizes[largestAt(sizes)];
  const count = steps.findLastIndex(
    (size, i) => i < most && size > GAP * Math.max(steps[i + 1] ?? 0, rest),
  );
  return ranked.slice(0, count + 1);
}

/**
 * Two or more rows that stand far apart from the fit of the others, found by judging the residuals
 * against their median deviation and refitting (Rousseeuw and Leroy 1987). The F test of leaving
 * them out allows for every set of that many rows that might have been chosen.
 */
export function grossOutliers(residuals: Residuals): GrossOutliers | undefined {
  const { scaled, n, state } = residuals;
  let suspects = suspectsIn(scaled);
  if (suspects.reduce((sum, row) => sum + scaled[row] ** 2, 0) < LEAST_SUSPECT_SHARE * n)
    return undefined;
  let errors = scaled;
  for (let round = 0; round < (n < MANY_ROWS ? 2 : 1); round++) {
    const refit = fitWithout(residuals, suspects);
    if (refit === undefined) break;
    errors = refit.errors;
    suspects = suspectsIn(errors);
  }
  const rows = beyondGap(errors, suspects, Math.floor(MOST_SHARE_OF_ROWS * n));
  const clean = rows.length > 1 ? fitWithout(residuals, rows) : undefined;
  if (clean === undefined) return undefined;
  const { sigma, rank } = state.solution.figures;
  const df = [rows.length, n - rank - rows.length];
  const left = ((clean.sigma / sigma) ** 2 * df[1]) / (n - rank);
  const statistic = (1 - left) / df[0] / (left / df[1]);
  const logSets = rows.reduce((sum, _, i) => sum + Math.log((n - i) / (i + 1)), 0);
  const pValue = Math.min(1, Math.exp(logSets + Math.log(fUpperTail(statistic, df[0], df[1]))));
  return {
    rows,
    share: 1 - left,
    distance: Math.abs(clean.errors[rows[rows.length - 1]]) / clean.sigma,
    test: { name: "Bonferroni F test of leaving them out", statistic, df, pValue },
  };
}
