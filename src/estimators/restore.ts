import { ABSORB } from "../fit/absorbed-fit";
import type { EstimatorKind } from "../fit/estimator";
import { Fit } from "../fit/fit";
import { FIT_FORM, savedState } from "../fit/restore";
import type { SavedFit } from "../fit/saved";
import { disagreement, openSaved } from "../fit/saved-checks";
import { readEstimator, type SavedEstimator } from "../fit/saved-estimator";
import { having, isFigure, isText, listOf, recordOf, type Test } from "../fit/saved-shape";
import type { FitState } from "../fit/state";
import { estimateCovariance } from "../inference/robust";
import { isAbsorbedDetails } from "./absorbed-shape";
import { FEASIBLE, isFeasibleDetails } from "./feasible-fit";
import { IV, isIvDetails } from "./iv-fit";
import { isQuantileDetails, QUANTILE } from "./quantile-fit";
import { isPraisDetails, PRAIS } from "./prais-fit";
import { isRidgeDetails, RIDGE } from "./ridge-fit";
import { isRobustDetails, ROBUST } from "./robust-fit";

/** Each estimator, with the test of its saved details. */
function kinds(): [EstimatorKind, (details: unknown, state: FitState) => boolean][] {
  return [
    [ABSORB, isAbsorbedDetails],
    [FEASIBLE, isFeasibleDetails],
    [IV, isIvDetails],
    [QUANTILE, isQuantileDetails],
    [PRAIS, isPraisDetails],
    [RIDGE, isRidgeDetails],
    [ROBUST, isRobustDetails],
  ];
}

function isSavedEstimator(): Test {
  const isTexts = listOf(isText);
  return having({
    title: isText,
    formula: isText,
    fitness: recordOf(isFigure),
    warnings: isTexts,
    remarks: having({
      facts: listOf(having({ label: isText, text: isText })),
      notes: isTexts,
      absorbed: (value) => value === undefined || isTexts(value),
    }),
  });
}

function fitFrom(saved: SavedFit): Fit {
  if (saved.version === 1) return new Fit(savedState(saved, false));
  const estimator = readEstimator(saved.estimator as object) as SavedEstimator;
  const state = savedState(saved, estimator.kind === ABSORB.kind);
  const [kind, isDetails] = kinds().find(([{ kind }]) => kind === estimator.kind) ?? [];
  if (!(kind && isSavedEstimator()(estimator) && isDetails?.(estimator.details, state)))
    throw disagreement(FIT_FORM);
  const { formula, title, fitness, warnings, remarks, details } = estimator;
  return kind.wrap({
    ...state,
    request: { ...state.request, formula },
    estimator: {
      ...kind,
      title,
      fitness,
      warnings,
      // With no rows this is never reached, but a user is told that rows are what is lacking.
      ...([QUANTILE, RIDGE, ROBUST].includes(kind) ? {} : { covariance: estimateCovariance }),
      remarks: () => remarks,
      details: () => details,
    },
  });
}

/**
 * Opens a saved fit of any estimator. It predicts, summarises and tests its coefficients as the
 * original did, but has no rows, and so no residuals.
 *
 * @param json What `fit.toJSON()` gave, or its JSON text.
 * @example
 * restoreFit(JSON.stringify(fit)).predict([{ x: 3 }]);
 */
export function restoreFit(json: SavedFit | string): Fit {
  return openSaved(FIT_FORM, json, fitFrom);
}
