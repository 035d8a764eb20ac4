import type { AbsorbedDetails } from "../fit/absorbed-fit";
import { having, isCount, isFigure, isText, listOf, type Test } from "../fit/saved-shape";
import type { FitState } from "../fit/state";

/** Whether the saved details of an absorbed fit have every table, each of the right length. */
export function isAbsorbedDetails(details: unknown, { solution }: FitState): boolean {
  const isFigures = listOf(isFigure);
  const { effects, levels, between, dependencies } = details as AbsorbedDetails;
  const isTables: Test = (tables) =>
    listOf(isFigures)(tables) &&
    `${(tables as number[][]).map(({ length }) => length)}` ===
      `${levels.map(({ length }) => length)}`;
  const terms = solution.names.length;
  return (
    having({
      effects: listOf(having({ name: isText, position: isCount, isText: (is) => is === !!is })),
      levels: listOf(listOf(isText)),
      weights: isTables,
      between: listOf(having({ shift: isFigure, tables: isTables })),
      dependencies: listOf(having({ multiples: isFigures, slack: isFigure })),
      cancelling: (tables) => tables === undefined || isTables(tables),
      withinRSquared: isFigure,
    })(details) &&
    effects.length > 0 &&
    effects.length === levels.length &&
    effects.every((_, i) => effects.some(({ position }) => position === i)) &&
    levels.every((own) => own.length > 0 && new Set(own).size === own.length) &&
    between.length === terms + 1 &&
    dependencies.every(({ multiples }) => multiples.length >= 1 && multiples.length <= terms)
  );
}
