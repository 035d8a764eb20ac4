// The tests that go with two-stage least squares, as AER's `summary.ivreg` defines them.

import { axis, keptColumns, testSubspace } from "../analysis/subspaces";
import type { Node } from "../engine/graph";
import { remainderNode } from "../engine/remainders";
import { verifyRows } from "../engine/per-row";
import type { StateWithRows } from "../fit/state";
import { chiSquareUpperTail } from "../inference/distributions";
import { goodnessOf } from "../inference/goodness";
import type { TestResult } from "../inference/linear";
import { estimateCovariance } from "../inference/robust";
import { fittedRows, regress, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";
import type { FirstStage } from "./first-stage";
import type { IvTests } from "./iv-fit";

/** The F test of a regression's last `count` columns, under the fit's kind of covariance. */
function testOfLast(
  { design, covariance }: StateWithRows,
  name: string,
  response: Node,
  predictors: readonly Node[],
  count: number,
): TestResult {
  const { intercept } = design.model;
  const solution = regress(design, { response, predictors, intercept }) as Solution;
  const solved = { design: { ...design, response, predictors }, solution };
  const { choice = { kind: "classical" }, clusters = [] } = covariance;
  const tested = keptColumns(solution)
    .filter((j) => j > predictors.length - count)
    .map((j) => axis(solution, j));
  const estimates = { solution, covariance: estimateCovariance(solved, choice, clusters) };
  return testSubspace(estimates, name, tested).test;
}

function sargan({ design, solution }: StateWithRows, stage: FirstStage): TestResult {
  const df = stage.excluded.length - stage.endogenous.length;
  const result = { name: "Sargan test", statistic: NaN, df: [df], pValue: NaN };
  if (df === 0 || solution.figures.residualSquares === 0) return result;
  const columns = [...design.predictors, design.response as Node];
  const auxiliary = regress(design, {
    response: remainderNode(solution.factorisation, columns),
    predictors: stage.instruments,
    intercept: design.model.intercept,
  }) as Solution;
  const statistic = solution.tally.rows * goodnessOf(auxiliary).rSquared;
  return { ...result, statistic, pValue: chiSquareUpperTail(statistic, df) };
}

/** `second` is the second stage, whose rows show whether the instruments have changed. */
export function testsOf(state: StateWithRows, stage: FirstStage, second: Solved): IvTests {
  verifyRows(fittedRows(second));
  const { predictors, response } = state.design;
  const { endogenous, instruments, excluded } = stage;
  return {
    firstStage: endogenous.map(({ column, name }) => ({
      term: name,
      ...testOfLast(state, "First-stage F test", predictors[column], instruments, excluded.length),
    })),
    // A fitted value is aliased where its residual would be rounding, which would pass for data.
    wuHausman: testOfLast(
      state,
      "Wu-Hausman test",
      response as Node,
      [...predictors, ...endogenous.map(({ column }) => second.design.predictors[column])],
      endogenous.length,
    ),
    sargan: sargan(state, stage),
  };
}
