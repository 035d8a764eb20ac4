// How many independent columns the indicators of some effects would have.

import type { Levels } from "../engine/absorber";
import { perColumn } from "../engine/factorisation";
import { FastolsError } from "../errors";
import { regressArrays } from "./rows";

/** Probes have entries near 1, and are solved to far less than this. */
const LEAST_NEW = 1e-6;
const MOST_PROBES = 1024;

/** The same draws every time (Park and Miller 1988), so that a fit repeats to the bit. */
export function probeDraws(): () => number {
  let state = 1;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2 ** 30 - 1;
  };
}

/**
 * Dependencies that involve the third effect or a later one. Each probe is a random one of them, so
 * their number is the rank at which more probes add nothing.
 */
function laterDependencies(levels: Levels, effects: readonly number[]): number {
  const absorber = levels.absorber(effects, false);
  const draw = probeDraws();
  const probes: Float64Array[] = [];
  for (let wanted = effects.length - 1; wanted <= MOST_PROBES; wanted = 2 * probes.length) {
    while (probes.length < wanted) {
      for (const tables of absorber.cancellingEffects(2, draw))
        probes.push(Float64Array.from(tables.slice(2).flatMap((table) => [...table])));
    }
    const { factorisation } = regressArrays(probes, probes[0]);
    const scales = perColumn(factorisation, "Scale", 1);
    const found = perColumn(factorisation, "Remainder", 1, probes.length + 1).findIndex(
      (remainder, j) => Math.sqrt(remainder) / scales[j] < LEAST_NEW,
    );
    if (found >= 0) return found;
  }
  throw new FastolsError(
    "TOO_LARGE",
    `The absorbed effects repeat each other in more than ${MOST_PROBES} ways, too many to count their degrees of freedom. Leave out one that the others nearly determine.`,
  );
}

/** `effects` are in order of falling size. */
export function absorbedRank(levels: Levels, effects: readonly number[]): number {
  const size = (f: number) => levels.keys[f].length;
  // An effect that is constant within the levels of a larger one adds nothing.
  const kept = effects.filter((f, i) =>
    effects.slice(0, i).every((larger) => levels.components(larger, f) < size(f)),
  );
  const total = kept.reduce((sum, f) => sum + size(f), 0);
  if (kept.length === 1) return total;
  const later = kept.length > 2 ? laterDependencies(levels, kept) : 0;
  return total - levels.components(kept[0], kept[1]) - later;
}
