// The saved form of a lowess curve. docs/saved-formats.md describes it.

import type { Smoothing } from "../engine/lowess";
import { sealed } from "../fit/saved";
import { disagreement, type SavedForm } from "../fit/saved-checks";
import { having, isCount, isText, listOf, orNull } from "../fit/saved-shape";
import type { Request } from "../fit/state";
import { modelOf } from "../formula/model";
import type { Learned } from "../formula/scope";

/** The least value, the quartiles and the greatest. */
export const QUARTERS = [0, 0.25, 0.5, 0.75, 1];

/** A curve without its rows. */
export interface Outline extends Smoothing {
  readonly request: Request;
  readonly learned: Learned;
  readonly curve: { x: Float64Array; y: Float64Array };
  readonly nObs: number;
  readonly dropped: number;
  quartiles(): { x: number[]; residuals: number[] };
}

/** A lowess curve as plain JSON. */
export interface SavedLowess extends Smoothing {
  format: "fastols-lowess";
  version: number;
  formula: string;
  columns: string[] | null;
  constants: { of: string; values: number[] }[];
  nObs: number;
  dropped: number;
  curve: { x: number[]; y: number[] };
  quartiles: { x: number[]; residuals: number[] };
  checksum: string;
}

export const LOWESS_FORM: SavedForm = {
  format: "fastols-lowess",
  version: 1,
  noun: "curve",
  opener: "restoreLowess",
  remedy: "smooth the data again",
  fields() {
    const isNumbers = listOf(Number.isFinite);
    return {
      formula: isText,
      columns: orNull(listOf(isText)),
      constants: listOf(having({ of: isText, values: isNumbers })),
      nObs: isCount,
      dropped: isCount,
      f: Number.isFinite,
      iter: isCount,
      delta: Number.isFinite,
      curve: having({ x: isNumbers, y: isNumbers }),
      quartiles: having({ x: isNumbers, residuals: isNumbers }),
    };
  },
};

export function saveOutline(outline: Outline): SavedLowess {
  const { request, learned, nObs, dropped, f, iter, delta, curve } = outline;
  const content: Omit<SavedLowess, "checksum"> = {
    format: "fastols-lowess",
    version: LOWESS_FORM.version,
    formula: request.formula,
    columns: request.columns?.slice() ?? null,
    constants: [...learned.constants].map(([of, values]) => ({ of, values: [...values] })),
    nObs,
    dropped,
    f,
    iter,
    delta,
    curve: { x: [...curve.x], y: [...curve.y] },
    quartiles: outline.quartiles(),
  };
  return sealed(content);
}

export function savedOutline(saved: SavedLowess): Outline {
  const { formula, nObs, dropped, f, iter, delta, curve } = saved;
  const [columns, quartiles] = structuredClone([
    saved.columns ?? undefined,
    saved.quartiles,
  ] as const);
  const model = modelOf(formula, () => columns ?? []);
  const agrees =
    model.response !== undefined &&
    model.terms.length === 1 &&
    curve.x.length > 0 &&
    curve.x.length === curve.y.length &&
    curve.x.every((x, i) => i === 0 || x > curve.x[i - 1]) &&
    [quartiles.x, quartiles.residuals].every(({ length }) => length === QUARTERS.length);
  if (!agrees) throw disagreement(LOWESS_FORM);
  return {
    request: { formula, model, columns, weights: undefined, subset: undefined },
    learned: {
      levels: new Map(),
      constants: new Map(saved.constants.map(({ of, values }) => [of, values.slice()])),
    },
    curve: { x: Float64Array.from(curve.x), y: Float64Array.from(curve.y) },
    nObs,
    dropped,
    f,
    iter,
    delta,
    quartiles: () => structuredClone(quartiles),
  };
}
