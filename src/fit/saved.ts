// The saved form of a fit. docs/saved-formats.md describes it; a change needs a new version there.

import { unpack } from "../engine/factorisation";
import { centredOnMeans } from "../engine/forecast";
import { FastolsError } from "../errors";
import { isRecord } from "../options";
import { saveEstimator } from "./saved-estimator";
import { type FitState, farthestOf, smearingOf } from "./state";

export const FORMAT = "fastols-fit";
/** Version 2 adds `estimator`. A plain fit is written as version 1, which every release reads. */
export const VERSION = 2;

/** JSON has no NaN or infinity, so those are written as strings. */
export type SavedNumber = number | string;

/** A fit as plain JSON. Only `format` and `version` are meant to be read by other programs. */
export interface SavedFit {
  format: typeof FORMAT;
  version: number;
  formula: string;
  columns: string[] | null;
  weights: string | null;
  subset: string | null;
  terms: string[];
  termOf: number[];
  levels: { of: string; values: string[] }[];
  constants: { of: string; values: SavedNumber[] }[];
  rows: {
    fitted: number;
    missing: number;
    outsideSubset: number;
    zeroWeight: number;
    logWeights: number;
  };
  method: string;
  figures: Record<string, SavedNumber>;
  perColumn: Record<string, SavedNumber[]>;
  relations: SavedNumber[];
  covariance: { name: string; df: SavedNumber; meat: SavedNumber[] | null; blind: SavedNumber[] };
  farthest: SavedNumber;
  smearing: SavedNumber;
  estimator?: object;
  checksum: string;
}

function write(value: number): SavedNumber {
  return Number.isFinite(value) ? value + 0 : String(value);
}

function writeAll(values: ArrayLike<number>): SavedNumber[] {
  return Array.from(values, write);
}

function mapValues<From, To>(
  record: Record<string, From>,
  change: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** FNV-1a of the content with its keys sorted, so that a database may reorder or respace it. */
export function checksumOf(content: object): string {
  const text = JSON.stringify(content, (_, value: unknown) =>
    isRecord(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

export function sealed<Content extends object>(content: Content): Content & { checksum: string } {
  try {
    return { ...content, checksum: checksumOf(content) };
  } catch {
    // Plain data fails to be written only where it is longer than a string can be.
    throw new FastolsError(
      "TOO_LARGE",
      "This is too large to save as one JSON text. Use fewer terms or groups.",
    );
  }
}

export function save(state: FitState): SavedFit {
  const { request, solution, covariance, learned, estimator } = state;
  const { rows, missing, outsideSubset, zeroWeight, logWeights } = solution.tally;
  const { figures, perColumn, relations } = unpack(centredOnMeans(solution.factorisation));
  // The method goes by its name, since the kernels may number it differently one day.
  delete figures.Method;
  const { meat } = covariance;
  const width = solution.figures.size - 1;
  const content: Omit<SavedFit, "checksum"> = {
    format: FORMAT,
    version: estimator ? VERSION : 1,
    formula: request.model.source,
    columns: request.columns?.slice() ?? null,
    weights: request.weights ?? null,
    subset: request.subset ?? null,
    terms: solution.names.slice(),
    termOf: state.termOf.slice(),
    levels: [...learned.levels].map(([of, values]) => ({ of, values: values.slice() })),
    constants: [...learned.constants].map(([of, values]) => ({ of, values: writeAll(values) })),
    rows: { fitted: rows, missing, outsideSubset, zeroWeight, logWeights },
    method: solution.figures.method,
    figures: mapValues(figures, write),
    perColumn: mapValues(perColumn, writeAll),
    relations: writeAll(relations),
    covariance: {
      name: covariance.name,
      df: write(covariance.df),
      meat: meat ? writeAll(meat.filter((_, at) => at % width <= at / width)) : null,
      blind: writeAll(covariance.blind),
    },
    farthest: write(farthestOf(state)),
    smearing: write(smearingOf(state)),
    ...(estimator && { estimator: saveEstimator(state, estimator) }),
  };
  return sealed(content);
}
