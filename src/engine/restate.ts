// A factorisation for an estimator whose coefficients or degrees of freedom are not those of the
// regression that gives its covariance.

import { type Factorisation, figuresOf, perColumn, relationOf, startOf } from "./factorisation";
import { loadingsOf } from "./loadings";
import { kernels } from "./core";

/** A copy with another rank or residual sum of squares, and the sigma and errors that follow. */
export function withErrorVariance(
  packed: Factorisation,
  { rank, residualSquares }: { rank: number; residualSquares: number },
): Factorisation {
  const { Figure } = kernels();
  const copy = packed.slice();
  const response = copy[Figure.Size] - 1;
  const [scales, variances, coefficients] = (["Scale", "Variance", "Coefficient"] as const).map(
    (which) => perColumn(packed, which),
  );
  const df = copy[Figure.Rows] - rank;
  const sigma = df > 0 ? Math.sqrt(residualSquares / df) : NaN;
  copy[Figure.Rank] = rank;
  copy[Figure.ResidualSquares] = df > 0 ? residualSquares : 0;
  copy[Figure.Sigma] = sigma / scales[response] / scales[0];
  for (let j = 0; j < response; j++) {
    copy[startOf(packed, "StandardError") + j] = Number.isNaN(coefficients[j])
      ? NaN
      : sigma * Math.sqrt(variances[j]) * ((j === 0 ? 1 : scales[j]) / scales[response]);
  }
  return copy;
}

/** A copy that reports the mean and spread of another factorisation's response. */
export function withResponseOf(packed: Factorisation, other: Factorisation): Factorisation {
  const { ResponseMean, ResponseSd } = kernels().Figure;
  const copy = packed.slice();
  for (const figure of [ResponseMean, ResponseSd]) copy[figure] = other[figure];
  return copy;
}

/**
 * A copy of `bread` with the coefficients of `source`, to their full precision, and with `sigma`
 * in the user's units. The two must be of the same columns, and `source` must have no coefficient
 * for a column that is aliased in `bread`.
 */
export function withCoefficients(
  bread: Factorisation,
  source: Factorisation,
  sigma: number,
): Factorisation {
  const copy = bread.slice();
  const { size, rank } = figuresOf(bread);
  const response = size - 1;
  const [scales, theirs] = [bread, source].map((each) => perColumn(each, "Scale").fill(1, 0, 1));
  const relation = startOf(bread, "Count") + response * size;
  for (let at = 0; at < 2 * response; at++) {
    const j = at >> 1;
    copy[relation + at] =
      source[relation + at] * (theirs[j] / scales[j]) * (scales[response] / theirs[response]);
  }
  copy.set(perColumn(source, "Coefficient"), startOf(bread, "Coefficient"));

  const remainders = perColumn(bread, "Remainder");
  const slopes = [...remainders.keys()].filter((j) => j > 0 && remainders[j] !== 0);
  const loadings = loadingsOf(bread, slopes);
  const negated = relationOf(copy, response);
  slopes.forEach((column, l) => {
    copy[startOf(bread, "Effect") + column] = slopes.reduce(
      (sum, j, i) => sum - negated[j] * loadings[i][l],
      0,
    );
  });
  const scaled = sigma * scales[response] * perColumn(bread, "Scale")[0];
  const df = bread[kernels().Figure.Rows] - rank;
  return withErrorVariance(copy, { rank, residualSquares: scaled * scaled * df });
}
