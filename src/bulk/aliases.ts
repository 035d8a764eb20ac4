// Which of a table's aliased columns are aliased in every choice of its rows.

import { type Factorisation, perColumn, relationOf } from "../engine/factorisation";
import { constant, type Node, step, times } from "../engine/graph";
import { distinctValues } from "../engine/survey";
import type { Design } from "../formula/design";
import { dependencyOf } from "../solve/warnings";

/** A little over the solver's tolerance, which is for the root mean square and not the worst row. */
const ROW_TOLERANCE = 1e-13;

/** Adds in pairs, so that a long sum is not a deep recipe. */
function sumOf(nodes: readonly Node[]): Node {
  const half = nodes.length >> 1;
  return half ? step("Add", sumOf(nodes.slice(0, half)), sumOf(nodes.slice(half))) : nodes[0];
}

/**
 * Whether aliased column j's dependency holds in each selected row, relative to that row's own
 * terms. A dummy trap's does. One that a spike or an extreme weight makes does not.
 */
export function holdsInEveryRow(design: Design, whole: Factorisation, j: number): boolean {
  const relation = relationOf(whole, j);
  const scales = perColumn(whole, "Scale");
  const holdsAmong = (earlier: number[]) => {
    const terms = [...earlier, j].map((i) => {
      if (i === 0) return constant(relation[0]);
      return times(times(design.predictors[i - 1], scales[i]), relation[i]);
    });
    const size = sumOf(terms.map((term) => step("Abs", term)));
    const allowed = times(size, ROW_TOLERANCE);
    const holds = step("LessOrEqual", step("Abs", sumOf(terms)), allowed);
    return !distinctValues(design.frame, [holds], 2)[0].includes(0);
  };
  // Multiples that are noise spoil a row of zeros, but among correlated columns they offset each other.
  return (
    holdsAmong(dependencyOf(whole, j).map(({ column }) => column)) ||
    holdsAmong([...relation.keys()].filter((i) => i < j && relation[i] !== 0))
  );
}
