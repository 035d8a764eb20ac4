// Generalised cross-validation, in the factorisation's units and for columns of unit length.

import type { Spectrum } from "../engine/ridge";
import type { Solution } from "../solve/solution";

/** The search reaches this factor beyond the squared singular values, where nothing changes more. */
const SEARCH_MARGIN = 1e6;
const SEARCH_STEPS_PER_DECADE = 20;

const PATH_MARGIN = 100;
const PATH_POINTS = 50;

export interface Score {
  readonly penalty: number;
  /** The trace of the matrix that gives the fitted values, and the rows less that. */
  readonly effectiveDf: number;
  readonly dfResidual: number;
  readonly squares: number;
  readonly gcv: number;
  /** Whether a larger penalty has a larger GCV. */
  readonly isRising: boolean;
}

export type Scorer = (penalty: number) => Score;

export function scorerOf({ figures, tally, intercept }: Solution, spectrum: Spectrum): Scorer {
  return (penalty) => {
    let [squares, dfResidual] = [figures.residualSquares, tally.rows - figures.rank];
    let [effectiveDf, squaresSlope, dfSlope] = [Number(intercept), 0, 0];
    spectrum.squares.forEach((square, l) => {
      const [lost, kept] = [penalty / (square + penalty), square / (square + penalty)];
      const missed = (lost * spectrum.effects[l]) ** 2;
      squares += missed;
      dfResidual += lost;
      effectiveDf += kept;
      squaresSlope += missed * kept;
      dfSlope += lost * kept;
    });
    const gcv = (tally.rows * squares) / dfResidual ** 2;
    const isRising = squaresSlope * dfResidual > dfSlope * squares;
    return { penalty, effectiveDf, dfResidual, squares, gcv, isRising };
  };
}

function gridOf({ squares }: Spectrum, margin: number, count: (decades: number) => number) {
  if (squares.length === 0) return [0];
  const low = Math.log10(Math.min(...squares) / margin);
  const decades = Math.log10(Math.max(...squares) * margin) - low;
  const length = count(decades);
  return Array.from({ length }, (_, i) => 10 ** (low + (decades * i) / (length - 1)));
}

/** Penalties from next to none to next to total, in equal ratios. */
export function pathPenalties(spectrum: Spectrum): number[] {
  return gridOf(spectrum, PATH_MARGIN, () => PATH_POINTS);
}

/** The first with the least GCV. One that has none comes last. */
export function bestOf(scores: readonly Score[]): Score {
  return scores.reduce((best, each) =>
    each.gcv < best.gcv || Number.isNaN(best.gcv) ? each : best,
  );
}

/** The least of GCV's local minima. `end` is set if that is where the search stops. */
export function minimise(score: Scorer, spectrum: Spectrum): Score & { end?: "low" | "high" } {
  const count = (decades: number) => Math.ceil(decades * SEARCH_STEPS_PER_DECADE);
  const grid = gridOf(spectrum, SEARCH_MARGIN, count).map(score);
  if (grid.length === 1) return grid[0];
  const minima = grid.slice(1).flatMap((above, i) => {
    if (grid[i].isRising || !above.isRising) return [];
    let [low, high] = [grid[i].penalty, above.penalty];
    for (let middle = (low + high) / 2; middle > low && middle < high; middle = (low + high) / 2) {
      if (score(middle).isRising) high = middle;
      else low = middle;
    }
    return score(high);
  });
  const [first, last] = [grid[0], grid[grid.length - 1]];
  // With residual degrees of freedom to spare, GCV falls from no penalty, if only for a short way.
  const lowest = score(0).dfResidual > 0 ? score(0) : { ...first, end: "low" as const };
  const highest = { ...last, end: "high" as const };
  return bestOf([...minima, lowest, highest]);
}
