// The columns that a file of new rows must have, for the fit of any estimator.

import { type FeasibleDetails, FeasibleFit } from "../estimators/feasible-fit";
import { Lowess } from "../estimators/lowess-fit";
import type { PraisDetails } from "../estimators/prais-fit";
import { type AbsorbedDetails, AbsorbedFit } from "../fit/absorbed-fit";
import { detailsOf } from "../fit/estimator";
import { anyStateOf, type Fit } from "../fit/fit";
import type { FitState } from "../fit/state";
import type { Selection } from "../node/chunks";
import { type KnownKey, mergeSelections, selectForPrediction } from "../node/model-columns";

interface Flags {
  weights?: string | undefined;
  forecast?: boolean | undefined;
}

function key(text: string | null, levels: readonly unknown[]): KnownKey[] {
  return text === null ? [] : [{ text, levels: levels.map(String) }];
}

function keysOf(fit: Fit, state: FitState, { forecast }: Flags): KnownKey[] {
  if (fit instanceof AbsorbedFit) {
    const { effects, levels } = detailsOf<AbsorbedDetails>(state);
    return effects.flatMap(({ name }, f) => key(name, levels[f]));
  }
  if (fit instanceof FeasibleFit) {
    const { by, groups } = detailsOf<FeasibleDetails>(state);
    return key(by, groups?.map(({ group }) => group) ?? []);
  }
  if (!forecast) return [];
  const { by, ends } = detailsOf<PraisDetails>(state);
  return key(
    by,
    ends.map(({ group }) => group),
  );
}

export function selectNewRows(
  fit: Fit | Lowess,
  flags: Flags,
  header: readonly string[],
): Selection {
  if (fit instanceof Lowess) return selectForPrediction(Lowess.outlineOf(fit), undefined, header);
  const state = anyStateOf(fit, "predict");
  const variance = fit instanceof FeasibleFit ? fit.varianceModel : undefined;
  const time = flags.forecast ? detailsOf<PraisDetails>(state).time : null;
  return mergeSelections([
    selectForPrediction(state, flags.weights, header, keysOf(fit, state, flags)),
    ...(variance ? [selectForPrediction(anyStateOf(variance, "predict"), undefined, header)] : []),
    // A time is read as numbers, as weights are.
    ...(time === null ? [] : [selectForPrediction(state, time, header)]),
  ]);
}
