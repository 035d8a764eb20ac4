// The saved form of an accumulator. docs/saved-formats.md describes it; a change needs a new version.

import type { GroupKey } from "../bulk/grouping";
import { sealed } from "../fit/saved";
import type { RowCounts, SeenVariable, Specification, State } from "./state";

export const FORMAT = "fastols-accumulator";
export const VERSION = 2;

/** An accumulator as plain JSON. Only `format` and `version` are meant to be read by other programs. */
export interface SavedAccumulator {
  format: typeof FORMAT;
  version: number;
  formula: string;
  weights: string | null;
  subset: string | null;
  by: string[] | null;
  columns: string[] | null;
  constants: { of: string; values: number[] }[];
  variables: { of: string; kind: SeenVariable["kind"]; levels: string[]; counts: number[] }[];
  groups: {
    key: GroupKey | null;
    counts: RowCounts;
    columns: string[];
    merges: number;
    sums: number[] | null;
  }[];
  checksum: string;
}

export function saveState(
  { formula, weights, subset, by }: Specification,
  state: State,
): SavedAccumulator {
  const content: Omit<SavedAccumulator, "checksum"> = {
    format: FORMAT,
    version: VERSION,
    formula,
    weights: weights ?? null,
    subset: subset ?? null,
    by: by?.slice() ?? null,
    columns: state.dot?.slice() ?? null,
    constants: [...state.constants].map(([of, values]) => ({ of, values: values.slice() })),
    variables: [...state.variables].map(([of, { kind, levels, counts }]) => ({
      of,
      kind,
      levels: levels.slice(),
      counts: counts.slice(),
    })),
    groups: [...state.groups.values()].map(({ key, counts, columns, sums }) => ({
      key: Array.isArray(key) ? key.slice() : (key ?? null),
      counts: { ...counts },
      columns: columns.slice(),
      merges: sums?.merges ?? 0,
      sums: sums ? Array.from(sums.values, (value) => value + 0) : null,
    })),
  };
  return sealed(content);
}
