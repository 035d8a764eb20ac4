import { figuresOf, pack } from "../engine/factorisation";
import { kernels, type Method } from "../engine/core";
import { modelOf } from "../formula/model";
import { FORMAT, type SavedFit, type SavedNumber, VERSION } from "./saved";
import { disagreement, type SavedForm } from "./saved-checks";
import {
  type Fields,
  having,
  isCount,
  isNumber,
  isText,
  listOf,
  orNull,
  recordOf,
} from "./saved-shape";
import type { FitState } from "./state";

function fields(): Fields<Omit<SavedFit, "estimator">> {
  const isNumbers = listOf(isNumber);
  return {
    formula: isText,
    columns: orNull(listOf(isText)),
    weights: orNull(isText),
    subset: orNull(isText),
    terms: listOf(isText),
    termOf: listOf(isCount),
    levels: listOf(having({ of: isText, values: listOf(isText) })),
    constants: listOf(having({ of: isText, values: isNumbers })),
    rows: having({
      fitted: isCount,
      missing: isCount,
      outsideSubset: isCount,
      zeroWeight: isCount,
      logWeights: Number.isFinite,
    }),
    method: isText,
    figures: recordOf(isNumber),
    perColumn: recordOf(isNumbers),
    relations: isNumbers,
    covariance: having({
      name: isText,
      df: (df) => isCount(df) || df === "NaN",
      meat: orNull(isNumbers),
      blind: isNumbers,
    }),
    farthest: isNumber,
    smearing: isNumber,
  };
}

export const FIT_FORM: SavedForm = {
  format: FORMAT,
  version: VERSION,
  noun: "fit",
  opener: "restoreFit",
  remedy: "fit the model again",
  fields,
};

/** A symmetric matrix from its lower triangle, by rows. */
function readTriangle(values: readonly SavedNumber[], width: number): Float64Array {
  return Float64Array.from({ length: width * width }, (_, at) => {
    const [i, j] = [Math.floor(at / width), at % width];
    return Number(values[i < j ? (j * (j + 1)) / 2 + i : (i * (i + 1)) / 2 + j]);
  });
}

export function savedState(saved: SavedFit, isAbsorbed: boolean): FitState {
  const { formula, terms, rows, covariance } = saved;
  const columns = saved.columns?.slice();
  const model = modelOf(formula, () => columns ?? []);
  const intercept = model.intercept && !isAbsorbed;
  const first = intercept ? 0 : 1;
  const width = terms.length + first;
  const method = kernels().Method[saved.method as Method];
  const factorisation = pack(width + 1, {
    ...saved,
    figures: { ...saved.figures, Method: typeof method === "number" ? method : undefined },
  });
  const agrees =
    saved.termOf.length === width - 1 &&
    saved.termOf.every((term) => term < model.terms.length) &&
    saved.figures.Rows === rows.fitted &&
    (covariance.meat === null || covariance.meat.length === (width * (width + 1)) / 2) &&
    covariance.blind.length % width === 0;
  if (factorisation === undefined || !agrees || model.response === undefined)
    throw disagreement(FIT_FORM);
  const meat = covariance.meat ? readTriangle(covariance.meat, width) : undefined;
  const blind = Float64Array.from(covariance.blind, Number);
  const { fitted, ...dropped } = rows;
  return {
    request: {
      formula,
      model,
      columns,
      weights: saved.weights ?? undefined,
      subset: saved.subset ?? undefined,
    },
    solution: {
      names: terms.slice(),
      intercept,
      first,
      factorisation,
      figures: figuresOf(factorisation),
      tally: { ...dropped, rows: fitted, checksum: NaN, blockRows: NaN },
    },
    covariance: { name: covariance.name, df: Number(covariance.df), meat, blind },
    learned: {
      levels: new Map(saved.levels.map(({ of, values }) => [of, values.slice()])),
      constants: new Map(saved.constants.map(({ of, values }) => [of, values.map(Number)])),
    },
    termOf: saved.termOf.slice(),
    design: undefined,
    experience: { farthest: Number(saved.farthest), smearing: Number(saved.smearing) },
  };
}
