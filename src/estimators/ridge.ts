import { isColumn } from "../data/cells";
import { columnsOf, type Table } from "../data/table";
import { perColumn } from "../engine/factorisation";
import { penalised, type Spectrum, spectrumOf } from "../engine/ridge";
import type { Estimator } from "../fit/estimator";
import { coefficientsOf } from "../fit/report";
import { bindRequest, type RowOptions } from "../fit/request";
import { newState } from "../fit/state";
import { classical } from "../inference/covariance";
import { badOption, checkKeys } from "../options";
import { formatNumber } from "../report/numbers";
import { type Solution, solutionOf, solve } from "../solve/solution";
import { aliasedColumns, dependencyOf } from "../solve/warnings";
import { RIDGE, type RidgeDetails, type RidgeFit } from "./ridge-fit";
import { bestOf, minimise, pathPenalties, type Score, scorerOf } from "./ridge-penalty";

/** The options of `ridge`. */
export interface RidgeOptions extends RowOptions {
  /** The penalty, or a list to choose from. Unless it is set, it is the one with the least GCV. */
  readonly lambda?: number | ArrayLike<number> | undefined;
}

const ENDS = {
  low: "GCV is least with next to no penalty, where the fit passes through every row. With so few rows it may mislead: check it on other rows, or set lambda.",
  high: "GCV is least with every slope shrunk to nothing: the terms do not seem to predict the response.",
};

function lambdasIn(lambda: unknown): number[] | undefined {
  if (lambda === undefined) return undefined;
  const list = isColumn(lambda) ? Array.from(lambda) : [lambda];
  if (list.length > 0 && list.every((each) => Number.isFinite(each) && Number(each) >= 0))
    return list as number[];
  throw badOption("lambda", "a number of 0 or more, or a list of them", lambda);
}

/** The columns that cannot be standardised: zero, or constant beside an intercept. */
function flatColumns(solution: Solution): number[] {
  return aliasedColumns(solution).filter((j) =>
    dependencyOf(solution.factorisation, j).every(({ column }) => column === 0),
  );
}

function solutionAt(plain: Solution, spectrum: Spectrum, penalty: number): Solution {
  const factorisation = penalised(plain.factorisation, spectrum, penalty);
  return solutionOf(plain.names, plain.intercept, factorisation, plain.tally);
}

/** A root of a sum of squares, in the user's units. */
function unscaled({ factorisation }: Solution, squares: number): number {
  const scales = perColumn(factorisation, "Scale");
  return Math.sqrt(squares) / scales[scales.length - 1] / scales[0];
}

function fitnessOf(plain: Solution, { squares, dfResidual }: Score): Estimator["fitness"] {
  return {
    dfResidual,
    sigma: unscaled(plain, squares / dfResidual),
    rootMse: unscaled(plain, squares / plain.tally.rows),
    rSquared: 1 - squares / (plain.figures.modelSquares + plain.figures.residualSquares),
  };
}

/**
 * Least squares with a penalty of `lambda` times the sum of the squared slopes, each measured on
 * its column scaled to a mean square of 1. It trades a little bias for much less variance when the
 * columns are collinear, and works when they outnumber the rows. The intercept is not penalised.
 *
 * Reference: Hoerl and Kennard (1970); Golub, Heath and Wahba (1979); R's `MASS::lm.ridge`.
 *
 * @example
 * const fit = ridge("mpg ~ .", cars);
 * fit.lambda; // chosen by generalised cross-validation
 */
export function ridge(formula: string, data: Table, options: RidgeOptions = {}): RidgeFit {
  checkKeys(options, ["weights", "subset", "lambda"]);
  const lambdas = lambdasIn(options.lambda);
  const { request, design } = bindRequest(formula, columnsOf(data), options, {});
  const plain = solve(design, "auto");
  const n = plain.tally.rows;
  const flat = flatColumns(plain);
  const varying = design.predictors.map((_, j) => j + 1).filter((j) => !flat.includes(j));
  const spectrum = spectrumOf(plain.factorisation, varying);
  const score = scorerOf(plain, spectrum);
  const given = lambdas?.map((lambda) => ({ ...score(lambda / n), lambda }));
  const best: Score & { end?: "low" | "high" } = given ? bestOf(given) : minimise(score, spectrum);
  const figuresOf = ({ penalty, effectiveDf, gcv, lambda }: Score & { lambda?: number }) => ({
    lambda: lambda ?? penalty * n,
    effectiveDf,
    gcv: unscaled(plain, gcv) ** 2,
  });
  const hasList = isColumn(options.lambda);
  let path: RidgeDetails["path"] | undefined;
  const details: RidgeDetails = {
    ...figuresOf(best),
    get path() {
      path ??= (given && hasList ? given : pathPenalties(spectrum).map(score)).map((step) => ({
        ...figuresOf(step),
        coefficients: coefficientsOf(solutionAt(plain, spectrum, step.penalty)),
      }));
      return path;
    },
  };
  const source = given && !hasList ? "as given" : "by generalised cross-validation";
  const estimator: Estimator = {
    ...RIDGE,
    title: "ridge regression",
    fitness: fitnessOf(plain, best),
    warnings: [
      ...flat.map(
        (j) =>
          `${plain.names[j - plain.first]} is the same on every row fitted, so its coefficient cannot be estimated.`,
      ),
      ...(best.end ? [ENDS[best.end]] : []),
    ],
    details: () => details,
    remarks: () => ({
      facts: [
        { label: "Lambda", text: `${formatNumber(details.lambda)}, ${source}` },
        { label: "Effective DF", text: formatNumber(details.effectiveDf) },
        { label: "GCV", text: formatNumber(details.gcv) },
      ],
      notes: ["The slopes are biased towards zero, so there are no errors, tests or intervals."],
    }),
  };
  const solution = solutionAt(plain, spectrum, best.penalty);
  const covariance = { ...classical(solution), name: "none", df: NaN };
  return RIDGE.wrap({ ...newState(request, design, solution, covariance), estimator }) as RidgeFit;
}
