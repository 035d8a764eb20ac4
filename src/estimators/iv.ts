// Two-stage least squares. With V the first-stage residuals, y - V b regressed on X - V has the
// two-stage coefficients b and the structural residuals y - X b. So that one plain regression
// gives the estimates, their errors and every sandwich.

import { columnsOf, type Table } from "../data/table";
import { perColumn } from "../engine/factorisation";
import { constant, type Node, step } from "../engine/graph";
import { originsOf, withOrigins } from "../engine/origins";
import { remainderNode } from "../engine/remainders";
import { withResponseOf } from "../engine/restate";
import type { Estimator } from "../fit/estimator";
import type { RowOptions } from "../fit/request";
import { type FitState, newState, withRows } from "../fit/state";
import type { Design } from "../formula/design";
import type { Covariance } from "../inference/covariance";
import { goodnessOf } from "../inference/goodness";
import { estimateCovariance, readVcov, type Vcov } from "../inference/robust";
import { checkKeys } from "../options";
import { formatNumber, formatTest } from "../report/numbers";
import { regress, type Solved } from "../solve/rows";
import { type Solution, solutionOf, solve } from "../solve/solution";
import { aliasedColumns, dependencyOf, warningsOf } from "../solve/warnings";
import { type Endogenous, type FirstStage, firstStage, underIdentified } from "./first-stage";
import { bindInstruments } from "./instruments";
import { IV, type IvDetails, type IvFit, type IvTests } from "./iv-fit";
import { testsOf } from "./iv-tests";

/** The options of `iv`. */
export interface IvOptions extends RowOptions {
  /** The covariance behind errors, tests and intervals; `"classical"` unless set. */
  readonly vcov?: Vcov | undefined;
}

/** Staiger and Stock's (1997) rule of thumb. */
const WEAK = 10;

/** A step this small, in standard errors, moves no digit of the residuals that is promised. */
const SETTLED = 1e-9;
const MOST_STEPS = 3;

/**
 * x'(X̂'X̂)⁻¹x̂ less x̂'(X̂'X̂)⁻¹x̂, so that leverage is the diagonal of the matrix that gives the fitted
 * values. Entry j of (X̂'X̂)⁻¹x̂ is x̂[j]'s residual on the other columns, over its sum of squares.
 */
function reachOf(design: Design, endogenous: readonly Endogenous[]): Node {
  return endogenous.reduce((sum, { column, residual }) => {
    const response = design.predictors[column];
    const predictors = design.predictors.filter((_, j) => j !== column);
    const { intercept } = design.model;
    const solution = regress(design, { response, predictors, intercept }) as Solution;
    const own = remainderNode(solution.factorisation, [...predictors, response]);
    const norm = constant(goodnessOf(solution).rootMse * Math.sqrt(solution.tally.rows));
    const product = step("Multiply", step("Divide", own, norm), step("Divide", residual, norm));
    return step("Add", sum, product);
  }, constant(0));
}

/** node - Σ multiple × residual. */
function less(node: Node, parts: readonly { residual: Node; multiple: number }[]): Node {
  return parts.reduce(
    (sum, { residual, multiple }) =>
      step(
        "Subtract",
        sum,
        multiple === 1 ? residual : step("Multiply", residual, constant(multiple)),
      ),
    node,
  );
}

function secondStage(plain: Solved, { endogenous }: FirstStage, origins: Float64Array): Solved {
  const centred = [...plain.design.predictors, plain.design.response as Node].map((node, j) =>
    origins[j] === 0 ? node : step("Subtract", node, constant(origins[j])),
  );
  const observed = centred.pop() as Node;
  const aliased = aliasedColumns(plain.solution);
  const residuals = new Map(endogenous.map(({ column, residual }) => [column + 1, residual]));
  // An aliased column is projected as its parts are, so that it stays aliased.
  let predictors = centred.map((node, j) => {
    const parts = aliased.includes(j + 1)
      ? dependencyOf(plain.solution.factorisation, j + 1)
      : [{ column: j + 1, multiple: 1 }];
    return less(
      node,
      parts.flatMap(({ column, multiple }) => {
        const residual = residuals.get(column);
        return residual ? { residual, multiple } : [];
      }),
    );
  });
  let estimates = endogenous.map(({ estimate }) => estimate);
  for (let steps = 1; ; steps++) {
    const response = less(
      observed,
      endogenous.map(({ residual }, i) => ({ residual, multiple: estimates[i] })),
    );
    const design = { ...plain.design, predictors, response };
    const solution = solve(design, "auto");
    const [found, errors] = (["Coefficient", "StandardError"] as const).map((which) =>
      perColumn(solution.factorisation, which),
    );
    const lost = aliasedColumns(solution).find((j) => !aliased.includes(j));
    if (lost !== undefined) {
      throw underIdentified(
        `what the instruments explain of ${design.names[lost - solution.first]} is a combination of the other regressors.`,
      );
    }
    // With weak instruments, the rounding of the projection can pass for a column of its own.
    const revived = aliased.filter((j) => !Number.isNaN(found[j]));
    predictors = predictors.map((node, j) => (revived.includes(j + 1) ? constant(0) : node));
    if (revived.length > 0) continue;
    const isSettled = endogenous.every(
      ({ column }, i) => Math.abs(found[column + 1] - estimates[i]) <= SETTLED * errors[column + 1],
    );
    if (isSettled || steps >= MOST_STEPS)
      return { design, solution, reach: () => reachOf(design, endogenous) };
    estimates = endogenous.map(({ column }) => found[column + 1]);
  }
}

function weakness({ endogenous }: FirstStage): string[] {
  const statistic = endogenous.length > 1 ? "F given the other endogenous regressors" : "F";
  return endogenous
    .filter(({ strength }) => !(strength >= WEAK))
    .map(
      ({ name, strength }) =>
        `The instruments for ${name} are weak: the classical first-stage ${statistic} is ${formatNumber(strength, 3)}, below ${WEAK}. The estimates lean towards least squares, and the intervals may be far too narrow.`,
    );
}

/** The structural residuals' sum of squares over the total. Each solution has scales of its own. */
function unexplained(second: Solution, plain: Solution): number {
  const [own, theirs] = [second, plain].map(({ factorisation }) =>
    perColumn(factorisation, "Scale"),
  );
  const last = own.length - 1;
  const units = (theirs[0] / own[0]) * (theirs[last] / own[last]);
  const { modelSquares, residualSquares } = plain.figures;
  return (second.figures.residualSquares / (modelSquares + residualSquares)) * units * units;
}

function estimatorOf(plain: Solution, stage: FirstStage, second: Solved): Estimator {
  const own = goodnessOf(second.solution);
  const share = unexplained(second.solution, plain);
  const known = new WeakMap<Covariance, IvTests>();
  const details = (state: FitState): IvDetails => ({
    endogenous: stage.endogenous.map(({ name }) => name),
    instruments: stage.excluded.slice(),
    get tests() {
      const tests =
        known.get(state.covariance) ?? testsOf(withRows(state, "The tests"), stage, second);
      known.set(state.covariance, tests);
      return tests;
    },
  });
  return {
    ...IV,
    title: "two-stage least squares",
    fitness: {
      sigma: second.solution.figures.sigma,
      rootMse: own.rootMse,
      rSquared: 1 - share,
      adjustedRSquared: 1 - (share * (own.dfModel + own.dfResidual)) / own.dfResidual,
    },
    warnings: [...warningsOf(plain), ...weakness(stage)],
    covariance: (_, choice, keys) => estimateCovariance(second, choice, keys),
    details,
    remarks(state) {
      const { endogenous, instruments, tests } = details(state);
      return {
        facts: [
          { label: "Endogenous", text: endogenous.join(", ") || "none" },
          { label: "Instruments", text: instruments.join(", ") || "none" },
          ...tests.firstStage.map((test) => ({
            label: "First stage",
            text: `${test.term}: ${formatTest("F", test)}`,
          })),
          { label: "Wu-Hausman", text: formatTest("F", tests.wuHausman) },
          { label: "Sargan", text: formatTest("chi-square", tests.sargan) },
        ],
        notes: ["The residuals are those of the regressors themselves, so R² may be negative."],
      };
    },
  };
}

/**
 * Two-stage least squares, for regressors that are correlated with the error through a third
 * cause, simultaneity or errors of measurement. After the `|` come all the instruments, the
 * exogenous regressors among them. It warns of weak instruments, and throws `UNDER_IDENTIFIED` if
 * there are too few.
 *
 * Reference: Wooldridge, Introductory Econometrics, chapter 15; R's `AER::ivreg`.
 *
 * @example
 * const fit = iv("log(wage) ~ educ + exper | fatheduc + motheduc + exper", data);
 * fit.firstStage[0].statistic; // the F of the instruments for educ
 */
export function iv(formula: string, data: Table, options: IvOptions = {}): IvFit {
  checkKeys(options, ["weights", "subset", "vcov"]);
  const vcov = readVcov(options.vcov);
  const keys = vcov.kind === "cluster" ? vcov.keys : undefined;
  const model = bindInstruments(formula, columnsOf(data), options, keys);
  const { request, design } = model;
  const plain = solve(design, "auto");
  const remainders = perColumn(plain.factorisation, "Remainder", 1);
  const stage = firstStage(
    model,
    Array.from(remainders, (remainder) => remainder === 0),
  );
  const origins = originsOf(plain.factorisation);
  const second = secondStage({ design, solution: plain }, stage, origins);
  // The fit's rows are the user's own columns, which the plain regression took the checksum of.
  const factorisation = withResponseOf(
    withOrigins(second.solution.factorisation, origins),
    plain.factorisation,
  );
  const solution = solutionOf(design.names, plain.intercept, factorisation, plain.tally);
  const covariance = estimateCovariance(second, vcov, design.keys);
  const estimator = estimatorOf(plain, stage, second);
  return IV.wrap({ ...newState(request, design, solution, covariance), estimator }) as IvFit;
}
