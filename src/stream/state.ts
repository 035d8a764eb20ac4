// What an accumulator knows. Adding rows or merging first works out every change and only then
// makes it, so a failure changes nothing. Each factor has a column for every level seen, since its
// baseline is known only at the end.

import type { GroupKey } from "../bulk/grouping";
import { describe } from "../describe";
import { mergeSums, type Part, type Sums } from "../engine/bulk/sums";
import { FastolsError } from "../errors";
import type { Design } from "../formula/design";
import { MAX_COLUMNS } from "../limits";

/** What must be the same in accumulators that merge. */
export interface Specification {
  readonly formula: string;
  readonly weights: string | undefined;
  readonly subset: string | undefined;
  readonly by: readonly string[] | undefined;
  /** Cluster keys, for a fit that will read its rows again. A row that lacks one is dropped. */
  readonly keys?: readonly string[] | undefined;
  /** A lower limit on the size of the sums, for a caller that has another way. */
  readonly mostBytes?: number | undefined;
}

export interface RowCounts {
  readonly rows: number;
  readonly missing: number;
  readonly outsideSubset: number;
  readonly zeroWeight: number;
  readonly logWeights: number;
}

export interface GroupState {
  readonly key: GroupKey | undefined;
  readonly counts: RowCounts;
  /** The identity of each of the sums' columns but the last, which is the response. */
  readonly columns: readonly string[];
  /** Absent while no row has been selected. */
  readonly sums: Sums | undefined;
}

export const KINDS = ["number", "levels", "numeric levels"] as const;

/** How the rows so far have had one variable: as numbers, or as a factor with some levels. */
export interface SeenVariable {
  readonly kind: (typeof KINDS)[number];
  readonly levels: readonly string[];
  /** How many rows had each level, if it is a text column that may be numbers in disguise, or 0. */
  readonly counts: readonly number[];
}

export interface State {
  /** What the formula's dot stands for, once there has been a table to tell. */
  readonly dot: readonly string[] | undefined;
  readonly constants: ReadonlyMap<string, readonly number[]>;
  readonly variables: ReadonlyMap<string, SeenVariable>;
  /** By `groupId`. Without groups there is at most one. */
  readonly groups: ReadonlyMap<string, GroupState>;
}

export function groupId(key: GroupKey | undefined): string {
  return JSON.stringify(key ?? null);
}

/** A chunk is not made longer than this many values for its model's sake. */
const CHUNK_VALUES = 2 ** 21;

/**
 * How many rows of so many fields a chunk should have to outweigh the factorisation of its sums,
 * which grows with the cube of their columns.
 */
export function rowsWorthSumming({ groups }: State, fields: number): number {
  const columns = groups.values().next().value?.columns.length ?? 0;
  return Math.min(columns ** 3 / 200, CHUNK_VALUES / fields);
}

/** Names a design's columns so that they can be matched with those of other rows. */
export function columnIdentities({ model, names, termOf }: Design): string[] {
  const identities = termOf.map((term, j) => `${term} ${names[j + Number(model.intercept)]}`);
  if (new Set(identities).size === identities.length) return identities;
  throw new FastolsError(
    "BAD_LEVELS",
    'Two columns of an interaction have the same name. Take the ":" out of the levels.',
  );
}

/** A group's sums, asked for the given columns and then the response. */
export function partOf({ sums, columns }: GroupState, wanted: readonly string[]): Part | undefined {
  if (sums === undefined) return undefined;
  if (wanted === columns) return { sums, columns: Array.from({ length: sums.width }, (_, j) => j) };
  const places = new Map(columns.map((column, j) => [column, j]));
  return { sums, columns: [...wanted.map((column) => places.get(column) ?? -1), columns.length] };
}

function union(a: readonly string[], b: readonly string[], what: string): readonly string[] {
  const all = new Set([...a, ...b]);
  if (all.size < MAX_COLUMNS) return all.size === a.length ? a : [...all];
  throw new FastolsError(
    "TOO_LARGE",
    `${what} would need more than the ${MAX_COLUMNS} columns that a model may have. Use factors with fewer levels.`,
  );
}

export function mergeGroups(a: GroupState, b: GroupState, intercept: boolean): GroupState {
  const sum = (name: keyof RowCounts) => a.counts[name] + b.counts[name];
  const counts = {
    rows: sum("rows"),
    missing: sum("missing"),
    outsideSubset: sum("outsideSubset"),
    zeroWeight: sum("zeroWeight"),
    logWeights: sum("logWeights"),
  };
  const columns = union(a.columns, b.columns, "These rows");
  const [left, right] = [partOf(a, columns), partOf(b, columns)];
  return left && right
    ? { key: a.key, counts, columns, sums: mergeSums(left, right, intercept) }
    : { ...(left ? a : b), counts };
}

export function refuseMerge(finding: string): FastolsError {
  return new FastolsError("DIFFERENT_MODELS", `These are not parts of one model: ${finding}.`);
}

function mergeVariable(label: string, a: SeenVariable, b: SeenVariable): SeenVariable {
  if ((a.kind === "number") !== (b.kind === "number")) {
    throw new FastolsError(
      "BAD_DATA",
      `${label} holds numbers in some rows and text or booleans in others. Write numeric(${label}) or factor(${label}) to say which it is.`,
    );
  }
  const levels = union(a.levels, b.levels, `The factor ${label}`);
  const counts = new Map(a.levels.map((level, i) => [level, a.counts[i]]));
  for (const [i, level] of b.levels.entries())
    counts.set(level, (counts.get(level) ?? 0) + b.counts[i]);
  return { kind: a.kind === b.kind ? a.kind : "levels", levels, counts: [...counts.values()] };
}

/** Otherwise 1 and "1" would be two groups, where one table would have made them one. */
function checkKeyTypes(a: State, b: State): void {
  const [first, second] = [a, b].map(({ groups }) =>
    [groups.values().next().value?.key ?? []].flat(),
  );
  const at = first.findIndex((value, j) => j < second.length && typeof value !== typeof second[j]);
  if (at < 0) return;
  throw new FastolsError(
    "BAD_DATA",
    `The group key is a ${typeof first[at]} in some rows, such as ${describe(first[at])}, and a ${typeof second[at]} in others, such as ${describe(second[at])}. Give it one type throughout.`,
  );
}

/** The error for a name such as T, which is built in unless a column hides it. */
export function partlyHidden(name: string): FastolsError {
  return refuseMerge(`${name} is a column in some rows and the built-in constant in others`);
}

function checkConstants(a: State, b: State): void {
  for (const [name, values] of b.constants) {
    const earlier = a.constants.get(name);
    if (earlier === undefined && values.length === 0 && a.groups.size > 0) throw partlyHidden(name);
    if (earlier !== undefined && earlier.join() !== values.join())
      throw refuseMerge(`${name} was learned from other rows`);
  }
}

/** The changes that `b` makes to `a`: all but the groups whole, and the groups that `b` has. */
export function absorb(a: State, b: State, intercept: boolean): State {
  if (a.dot && b.dot && a.dot.join("\n") !== b.dot.join("\n")) {
    throw refuseMerge(
      "the dot in the formula stands for other columns, or for the same in another order. Name the terms",
    );
  }
  checkConstants(a, b);
  checkConstants(b, a);
  checkKeyTypes(a, b);
  const variables = new Map(a.variables);
  for (const [label, seen] of b.variables) {
    const earlier = variables.get(label);
    variables.set(label, earlier ? mergeVariable(label, earlier, seen) : seen);
  }
  const groups = new Map<string, GroupState>();
  for (const [id, group] of b.groups) {
    const earlier = a.groups.get(id);
    groups.set(id, earlier ? mergeGroups(earlier, group, intercept) : group);
  }
  return {
    dot: a.dot ?? b.dot,
    constants: new Map([...a.constants, ...b.constants]),
    variables,
    groups,
  };
}
