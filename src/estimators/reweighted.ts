// A design solved again under weights that an estimator found.

import { perColumn, relationOf } from "../engine/factorisation";
import { constant, type Node, step } from "../engine/graph";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import { widened } from "../formula/widen";
import { goodnessOf } from "../inference/goodness";
import type { Solved } from "../solve/rows";
import { type Solution, solve } from "../solve/solution";
import { aliasedColumns, dependencyOf } from "../solve/warnings";

/** The share of its terms' size by which rounding the data can upset an exact equation. */
const ROUNDING = 4e-16;

/** These take a fit's columns alone. */
export const COLLINEARITY = ["vif", "conditionNumber"];

/** These take a weighted regression whose errors should be independent and of one variance. */
export const INFLUENCE = ["influence", "outliers"];
export const SERIAL = ["durbinWatson", "breuschGodfrey", "ljungBox", "autocorrelations"];

/** The weighted residual that rounding alone could leave in a typical row. */
export function roundingOf({ factorisation, figures, tally }: Solution): number {
  const response = figures.size - 1;
  const [norms, scales] = [perColumn(factorisation, "Norm"), perColumn(factorisation, "Scale")];
  // The response's own norm is left out, since one wild value would swamp it.
  const size = relationOf(factorisation, response)
    .subarray(0, response)
    .reduce((sum, u, j) => sum + Math.abs(u) * norms[j], 0);
  return (2 * ROUNDING * size) / Math.sqrt(tally.rows) / scales[response] / scales[0];
}

/** Whether the residuals are no more than rounding. */
export function isExact(solution: Solution): boolean {
  return goodnessOf(solution).rootMse <= roundingOf(solution);
}

/** `what` is to be estimated from the residuals. */
export function checkImperfect(solution: Solution, what: string): void {
  if (!isExact(solution)) return;
  throw new FastolsError(
    "NOT_APPLICABLE",
    `The model fits its rows exactly, so there are no residuals to estimate ${what} from. Use ols.`,
  );
}

/** Columns in place of a solution's, with each aliased one made from the others so that it stays so. */
export function keepingAliases(solution: Solution, columns: readonly Node[]): Node[] {
  const kept = columns.slice();
  for (const j of aliasedColumns(solution)) {
    kept[j - 1] = dependencyOf(solution.factorisation, j).reduce(
      (sum, { column, multiple }) =>
        step("Add", sum, step("Multiply", constant(multiple), kept[column - 1] ?? constant(1))),
      constant(0),
    );
  }
  return kept;
}

/** Multiplies a design's weights by `factor`, and solves it. `more` are other new columns in it. */
export function reweighted(design: Design, factor: Node, more: readonly Node[] = []): Solved {
  const { weights } = design.frame;
  const product = weights ? step("Multiply", weights, factor) : factor;
  const frame = widened(design.frame, [product, ...more]);
  frame.weights = product;
  const weighted = { ...design, frame };
  return { design: weighted, solution: solve(weighted, "auto") };
}

/** The name of the first term that has an estimate in `before` and none in `after`. */
export function lostTerm(before: Solution, after: Solution): string | undefined {
  const aliased = aliasedColumns(before);
  const lost = aliasedColumns(after).find((j) => !aliased.includes(j));
  return lost === undefined ? undefined : before.names[lost - before.first];
}
