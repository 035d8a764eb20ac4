// What absorbed effects hide from the effect of a variable.

import { type Node, step } from "../engine/graph";
import { FastolsError } from "../errors";
import { ABSORB, type AbsorbedDetails, type AbsorbedRows } from "../fit/absorbed-fit";
import { detailsOf } from "../fit/estimator";
import type { StateWithRows } from "../fit/state";
import type { Sample } from "./sample";

/** A sum below this share of its parts is zero, to the accuracy that the effects are solved to. */
const CANCELLED = 1e-8;

export interface Absorption {
  /** The terms' own columns. */
  readonly predictors: readonly Node[];
  /** Whether a variable's effect, with this gradient, would need the absorbed effects to move. */
  hides(variable: Node, gradient: readonly number[]): boolean;
}

export function absorptionOf(state: StateWithRows, sample: Sample): Absorption | undefined {
  if (state.estimator?.kind !== ABSORB.kind) return undefined;
  const { predictors, levels } = state.estimator as unknown as AbsorbedRows;
  const { frame, keys } = state.design;
  const columnsIn = (node: Node) => frame.scope.inputsOf(node).map(({ column }) => column.name);
  const absorbed = keys.slice(-levels.length).flatMap(({ node }) => columnsIn(node));
  const spreadOf = (j: number) => sample.mean(step("Abs", state.design.predictors[j]));
  // A column that takes no part in a dependency still has rounding for its multiple.
  const dependencies = detailsOf<AbsorbedDetails>(state).dependencies.map(({ multiples, slack }) =>
    multiples.map((multiple, j) =>
      j === multiples.length - 1 || Math.abs(multiple) * spreadOf(j) > slack ? multiple : 0,
    ),
  );
  return {
    predictors,
    hides: (variable, gradient) =>
      columnsIn(variable).some((name) => absorbed.includes(name)) ||
      dependencies.some((multiples) => {
        const parts = Array.from(multiples, (multiple, j) => multiple * gradient[j]);
        const size = parts.reduce((sum, part) => sum + Math.abs(part), 0);
        return Math.abs(parts.reduce((sum, part) => sum + part)) > CANCELLED * size;
      }),
  };
}

export function needsLevels(): FastolsError {
  return new FastolsError(
    "NOT_APPLICABLE",
    'This depends on the level of the response, and so on the absorbed effects and their errors. With a logged response use elasticities() or scale: "log", or else fit the effects as factor() terms.',
  );
}
