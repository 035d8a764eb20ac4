import type { FitTable } from "../bulk/fit-table";
import type { GroupKey } from "../bulk/grouping";
import { areSound, widenSums } from "../engine/bulk/sums";
import type { Fit } from "../fit/fit";
import { disagreement, openSaved, type SavedForm } from "../fit/saved-checks";
import {
  type Fields,
  having,
  isCount,
  isText,
  listOf,
  orNull,
  type Test,
} from "../fit/saved-shape";
import { modelOf } from "../formula/model";
import { MAX_COLUMNS } from "../limits";
import { Accumulator } from "./accumulator";
import { FORMAT, type SavedAccumulator, VERSION } from "./saved";
import { type GroupState, groupId, KINDS } from "./state";

const isKeyValue: Test = (value) =>
  isText(value) || typeof value === "boolean" || Number.isFinite(value);

function fields(): Fields<SavedAccumulator> {
  const isTexts = listOf(isText);
  const isNumbers = listOf(Number.isFinite);
  return {
    formula: isText,
    weights: orNull(isText),
    subset: orNull(isText),
    by: orNull(isTexts),
    columns: orNull(isTexts),
    constants: listOf(having({ of: isText, values: isNumbers })),
    variables: listOf(
      having({
        of: isText,
        kind: (kind) => KINDS.some((each) => each === kind),
        levels: isTexts,
        counts: listOf(isCount),
      }),
    ),
    groups: listOf(
      having({
        key: orNull((key) => isKeyValue(key) || listOf(isKeyValue)(key)),
        counts: having({
          rows: isCount,
          missing: isCount,
          outsideSubset: isCount,
          zeroWeight: isCount,
          logWeights: Number.isFinite,
        }),
        columns: isTexts,
        merges: isCount,
        sums: orNull(isNumbers),
      }),
    ),
  };
}

const FORM: SavedForm = {
  format: FORMAT,
  version: VERSION,
  noun: "accumulator",
  opener: "restoreAccumulator",
  remedy: "add its rows again",
  fields,
};

function groupFrom(
  saved: SavedAccumulator["groups"][number],
  keyCount: number,
  version: number,
): GroupState {
  const { key, counts, columns, merges } = saved;
  const width = columns.length + 1;
  const values =
    saved.sums && (version === 1 ? widenSums(saved.sums, width) : Float64Array.from(saved.sums));
  const sums = values ? { values, width, merges } : undefined;
  const agrees =
    (key === null ? 0 : [key].flat().length) === keyCount &&
    new Set(columns).size === columns.length &&
    columns.length <= MAX_COLUMNS &&
    (sums ? areSound(sums, counts.rows) : counts.rows === 0);
  if (!agrees) throw disagreement(FORM);
  return {
    key: Array.isArray(key) ? key.slice() : (key ?? undefined),
    counts: { ...counts },
    columns: columns.slice(),
    sums,
  };
}

function accumulatorFrom<Result extends Fit | FitTable<GroupKey>>(
  saved: SavedAccumulator,
): Accumulator<Result> {
  const { formula, by } = saved;
  const dot = saved.columns?.slice();
  const groups = new Map(
    saved.groups.map((group) => [
      groupId(group.key ?? undefined),
      groupFrom(group, by?.length ?? 0, saved.version),
    ]),
  );
  const variables = new Map(
    saved.variables.map(({ of, kind, levels, counts }) => [
      of,
      { kind, levels: levels.slice(), counts: counts.slice() },
    ]),
  );
  const model = modelOf(formula, () => dot ?? []);
  const agrees =
    model.response !== undefined &&
    by?.length !== 0 &&
    saved.variables.every(
      ({ levels, counts }) =>
        new Set(levels).size === levels.length && counts.length === levels.length,
    ) &&
    groups.size === saved.groups.length &&
    (saved.groups.every(({ sums }) => sums === null) ||
      model.variables.every(({ label }) => variables.has(label)));
  if (!agrees) throw disagreement(FORM);
  return new Accumulator(
    {
      formula,
      weights: saved.weights ?? undefined,
      subset: saved.subset ?? undefined,
      by: by?.slice(),
    },
    {
      dot,
      constants: new Map(saved.constants.map(({ of, values }) => [of, values.slice()])),
      variables,
      groups,
    },
  );
}

/**
 * Opens a saved accumulator, which then adds, merges and fits as the original would, to the last
 * bit. For one that was made with `by`, give `FitTable<GroupKey>` as the type argument.
 *
 * @param json What `accumulator.toJSON()` gave, or its JSON text.
 * @example
 * states.map((text) => restoreAccumulator(text)).reduce((a, b) => a.merge(b)).fit();
 */
export function restoreAccumulator<Result extends Fit | FitTable<GroupKey> = Fit>(
  json: SavedAccumulator | string,
): Accumulator<Result> {
  return openSaved(FORM, json, accumulatorFrom<Result>);
}
