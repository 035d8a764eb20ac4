import { perColumn } from "../engine/factorisation";
import { type Fit, stateOf } from "../fit/fit";
import type { FitState } from "../fit/state";
import { whitenedCoefficients } from "../inference/covariance";
import { normalise } from "../inference/dense";
import { checkKeys, choiceOf } from "../options";
import { aliasedColumns } from "../solve/warnings";
import {
  axis,
  complement,
  keptColumns,
  locate,
  orthonormal,
  project,
  testSubspace,
} from "./subspaces";

/** The options of `anova`. */
export interface AnovaOptions {
  /** Each term after those before it (the default), or after all that do not contain it. */
  readonly type?: "sequential" | "II" | undefined;
}

/** A term's line, or the last one, "Residuals", whose `statistic` and `pValue` are NaN. */
export interface AnovaRow {
  term: string;
  df: number;
  sumOfSquares: number;
  meanSquare: number;
  /** F, under the fit's covariance. */
  statistic: number;
  pValue: number;
}

type Directions = (term: number) => { tested: Float64Array[]; given?: Float64Array[] };

/** An aliased column is freed when it keeps this share of its spread, and more than rounding. */
const FREED = 1e-8;
const ROUNDING = 1e-14;

function sequential({ solution, termOf }: FitState): Directions {
  const kept = keptColumns(solution);
  return (term) => ({
    tested: kept.filter((j) => termOf[j - 1] === term).map((j) => axis(solution, j)),
  });
}

function marginal({ solution, termOf, request }: FitState): Directions {
  const { terms } = request.model;
  const coefficients = whitenedCoefficients(solution);
  // From the last column back, the directions are triangular and little cancels.
  const kept = keptColumns(solution).reverse();
  const aliased = aliasedColumns(solution);
  const places = locate(solution, aliased);
  const spreads = perColumn(solution.factorisation, "ShiftedNorm");
  const norms = perColumn(solution.factorisation, "Norm");

  /** What the model loses with some terms. An aliased column of another term may make up for it. */
  const lostWith = (dropped: ReadonlySet<number>) => {
    const lost = orthonormal(
      kept
        .filter((j) => dropped.has(termOf[j - 1]))
        .map((j) => coefficients[j - solution.first].direction),
    );
    const regained: Float64Array[] = [];
    aliased.forEach((j, at) => {
      if (dropped.has(termOf[j - 1]) || regained.length === lost.length) return;
      const outside = project(places[at].slice(), lost);
      const inside = places[at].map((value, i) => value - outside[i]);
      const { direction, length } = normalise(project(inside, regained), 1);
      if (length > FREED * spreads[j] + ROUNDING * norms[j]) regained.push(direction);
    });
    return complement(lost, regained);
  };

  return (term) => {
    const containing = [...terms.keys()].filter((other) =>
      terms[term].every((variable) => terms[other].includes(variable)),
    );
    const given = lostWith(new Set(containing.filter((other) => other !== term)));
    return { tested: complement(lostWith(new Set(containing)), given), given };
  };
}

/**
 * The analysis of variance: what each term adds to the sum of squares, and its F test.
 *
 * The sums of squares do not depend on the covariance. Under a robust one, each F is the Wald test
 * of the same hypothesis with the whole model's covariance, and no longer a ratio of mean squares.
 * F is NaN where that is singular, for a term that adds no column, and in a perfect fit.
 *
 * Reference: Fox, Applied Regression Analysis, chapter 8; R's `anova` and `car::Anova`.
 *
 * @example
 * console.table(anova(ols("y ~ g * x", data), { type: "II" })); // g, x, g:x and Residuals
 */
export function anova(fit: Fit, options: AnovaOptions = {}): AnovaRow[] {
  const state = stateOf(fit, "anova");
  checkKeys(options, ["type"]);
  const type = choiceOf("type", options.type, ["sequential", "II"]);
  const directionsOf = type === "II" ? marginal(state) : sequential(state);
  const { factorisation, figures, tally } = state.solution;
  const { terms, variables } = state.request.model;
  const scales = perColumn(factorisation, "Scale");
  const unscale = (root: number) => root / scales[figures.size - 1] / scales[0];
  const line = (term: string, df: number, squares: number): AnovaRow => {
    const sumOfSquares = unscale(unscale(squares));
    return { term, df, sumOfSquares, meanSquare: sumOfSquares / df, statistic: NaN, pValue: NaN };
  };
  const rows = terms.map((members, term) => {
    const label = members.map((variable) => variables[variable].label).join(":");
    const { tested, given } = directionsOf(term);
    const { test, squares } = testSubspace(state, label, tested, given);
    const row = line(label, tested.length, squares);
    const { statistic, pValue } = test;
    return figures.residualSquares > 0 ? { ...row, statistic, pValue } : row;
  });
  return [...rows, line("Residuals", tally.rows - figures.rank, figures.residualSquares)];
}
