import { describeRow } from "../describe";
import type { Node } from "../engine/graph";
import { FastolsError } from "../errors";
import { type Fit, rowsOf } from "../fit/fit";
import type { TestResult } from "../inference/linear";
import { onFittedRows, regress, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { minus, ONE, ZERO } from "./calculus";
import { checkHasError, nonsingular } from "./estimate";
import {
  axis,
  complement,
  effectsOf,
  keptColumns,
  locate,
  orthonormal,
  responseScale,
  testSubspace,
} from "./subspaces";

function refusal(message: string): FastolsError {
  return new FastolsError("NOT_APPLICABLE", message);
}

/** The first row that only one of two columns has, and the first where both have values that differ. */
function differences(a: Float64Array, b: Float64Array): { lone: number; unequal: number } {
  let [lone, unequal] = [-1, -1];
  for (let i = a.length - 1; i >= 0; i--) {
    if (a[i] === b[i]) continue;
    if (Number.isNaN(a[i]) !== Number.isNaN(b[i])) lone = i;
    else if (!Number.isNaN(a[i])) unequal = i;
  }
  return { lone, unequal };
}

function checkSameSample(smaller: Solved, larger: Solved): void {
  const isWeighted = [smaller, larger].some(({ design }) => design.frame.weights);
  const [a, b] = [smaller, larger].map((solved) => {
    const { required, weights } = solved.design.frame;
    // The first required value is the response before any offset is taken from it.
    return onFittedRows(solved, isWeighted ? [required[0], weights ?? ONE] : [required[0]]);
  });
  if (a[0].length !== b[0].length) {
    throw refusal(
      `The fits are on different rows: their tables have ${a[0].length} and ${b[0].length}. Fit both to one table.`,
    );
  }
  const found = a.map((column, j) => differences(column, b[j]));
  const [{ lone }] = found;
  if (lone >= 0) {
    throw refusal(
      `The fits are on different rows: ${describeRow(lone)} is in only one. Give both the same subset, such as "!is.na(x)".`,
    );
  }
  ["responses", "weights"].forEach((what, j) => {
    const row = found[j]?.unequal ?? -1;
    if (row >= 0) throw refusal(`The fits have different ${what}, first in ${describeRow(row)}.`);
  });
}

/**
 * Tests whether a larger model fits better than one nested in it, by F under the larger's
 * covariance: with a robust one, it is the Wald test of the restrictions that give the smaller.
 * Nesting is judged from the columns' values, so `I(a + b)` and `offset(a)` are within `a + b`.
 *
 * Reference: Greene, Econometric Analysis, chapter 5; R's `anova` and `lmtest::waldtest`.
 *
 * @example
 * nestedTest(ols("y ~ x", data), ols("y ~ poly(x, 3)", data)); // { statistic, df: [2, 46], ... }
 */
export function nestedTest(smaller: Fit, larger: Fit): TestResult {
  const [small, large] = [rowsOf(smaller, "nestedTest"), rowsOf(larger, "nestedTest")];
  checkSameSample(small, large);
  const isClassical = large.covariance.meat === undefined;
  if (isClassical && small.covariance.meat !== undefined) {
    throw refusal(
      `The test uses the larger fit's covariance, which is classical, while the smaller's is ${small.covariance.name}. Give the larger that vcov too.`,
    );
  }
  const { solution, design } = large;
  const own = keptColumns(small.solution);
  const added = own.map((j) => (j === 0 ? ONE : small.design.predictors[j - 1]));
  const offset = minus(small.design.offset ?? ZERO, design.offset ?? ZERO);
  const width = solution.figures.size - 1;
  // The smaller model is nested just when all its columns are aliased after the larger's.
  const joint = regress(design, {
    response: small.design.response as Node,
    predictors: [...design.predictors, ...added, offset],
    intercept: solution.intercept,
  }) as Solution;
  const outside = keptColumns(joint).find((j) => j >= width);
  if (outside !== undefined) {
    const name = small.solution.names[own[outside - width] - small.solution.first];
    const advice = own.length > solution.figures.rank ? " Pass the smaller fit first." : "";
    throw refusal(
      `The models are not nested: the second cannot reproduce the first's ${name ?? "offset"}.${advice}`,
    );
  }
  if (own.length >= solution.figures.rank)
    throw refusal("The two fits are the same model, so there is no restriction to test.");
  checkHasError(solution, "The larger model");

  const places = locate(
    joint,
    added.map((_, i) => width + i),
  );
  const tested = complement(
    keptColumns(solution).map((j) => axis(solution, j)),
    orthonormal(places.map((place) => place.subarray(0, width))),
  );
  const unit = responseScale(solution) / responseScale(joint);
  const effects = effectsOf(joint).map((effect) => effect * unit);
  const name = isClassical ? "F test of nested models" : "Wald test of nested models";
  return nonsingular(large, testSubspace(large, name, tested, [], effects).test);
}
