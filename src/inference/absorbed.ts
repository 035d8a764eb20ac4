// What absorbed effects add to leverage, and to the count of parameters behind clustered errors.

import { Levels } from "../engine/absorber";
import { perColumn } from "../engine/factorisation";
import { forecastRows } from "../engine/forecast";
import { constant, lookup, type Node, step } from "../engine/graph";
import { withErrorVariance } from "../engine/restate";
import { withWorkspace } from "../engine/core";
import { arrayNode } from "../engine/series";
import { everyRow } from "../engine/survey";
import { FastolsError } from "../errors";
import type { Key } from "../formula/design";
import { type Absorbed, absorb, within } from "../solve/absorb";

/** Leverage takes the smaller effects as indicators, at a cost that grows with their square. */
const MOST_INDICATORS = 1000;

/** d'(D'WD)⁻d for each of some rows, given their levels and how many rows there are. */
export type Reach = (levels: readonly Node[], rowCount: number) => Node;

export function reachOfOne(weights: Float64Array, level: Node): Node {
  return step("Divide", constant(1), lookup(level, weights));
}

export function reachOf(absorbed: Absorbed): Reach {
  const { design, keys, weights } = absorbed;
  if (keys.length === 1) return ([level]) => reachOfOne(weights[0], level);
  const count = keys.slice(1).reduce((sum, { length }) => sum + length, 0);
  const indicators = (levels: readonly Node[]) =>
    keys.flatMap((own, f) =>
      f === 0
        ? []
        : Array.from(own.subarray(1), (_, l) => step("Equal", levels[f], constant(l + 1))),
    );
  let inner: Absorbed | undefined;
  return (levels, rowCount) => {
    if (count > MOST_INDICATORS) {
      throw new FastolsError(
        "TOO_LARGE",
        `Leverage, HC2, HC3 and intervals for predictions allow ${MOST_INDICATORS} levels beside those of the largest absorbed effect, and there are ${count}. HC1 and clustered errors have no limit.`,
      );
    }
    const predictors = indicators(absorbed.levels);
    const names = predictors.map(() => "");
    inner ??= absorb(
      { ...design, names, predictors, response: constant(0) },
      [absorbed.levels[0]],
      "auto",
    );
    const { solution, between, design: reduced } = inner;
    const columns = indicators(levels).map((node, j) =>
      reduced.predictors[j].kind === "constant" ? constant(0) : within(node, between[j], levels),
    );
    // With an error variance of 1, a mean's squared error is its reach.
    const residualSquares = solution.tally.rows;
    const factorisation = withErrorVariance(solution.factorisation, { rank: 0, residualSquares });
    const scales = perColumn(factorisation, "Scale");
    const { meanError } = forecastRows(everyRow(rowCount, ...columns), {
      factorisation,
      meat: undefined,
      blind: new Float64Array(0),
      critical: 0,
      ofNewCase: false,
      hasOffset: false,
      edge: Infinity,
    });
    const root = step(
      "Multiply",
      arrayNode(meanError),
      constant(scales[0] * scales[columns.length + 1]),
    );
    return step("Add", reachOfOne(weights[0], levels[0]), step("Multiply", root, root));
  };
}

/**
 * As in fixest: the slopes, an intercept, and all but one level of each effect that is not nested
 * in a cluster.
 */
export function clusterParameters(absorbed: Absorbed, clusters: readonly Key[]): number {
  const { design, solution, keys, levels } = absorbed;
  const slopes = perColumn(solution.factorisation, "Remainder").filter((each) => each > 0).length;
  return withWorkspace(() => {
    const found = new Levels(
      design.frame,
      [...clusters.map(({ node }) => node), ...levels],
      solution.tally.rows,
    );
    const isNested = (f: number) =>
      clusters.some((_, c) => found.components(c, clusters.length + f) === found.keys[c].length);
    return keys.reduce((sum, { length }, f) => sum + (isNested(f) ? 0 : length - 1), slopes + 1);
  });
}
