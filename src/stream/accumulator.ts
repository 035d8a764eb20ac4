import type { FitTable } from "../bulk/fit-table";
import type { GroupKey } from "../bulk/grouping";
import { columnsOf, type Table } from "../data/table";
import { describe, otherCopyAdvice } from "../describe";
import { checkSumsSize } from "../engine/bulk/sums";
import { FastolsError } from "../errors";
import { Fit } from "../fit/fit";
import { deparse } from "../formula/deparse";
import { modelOf } from "../formula/model";
import { parseFormula } from "../formula/parse";
import { badOption, checkKeys } from "../options";
import { stateOfRows } from "./chunk";
import { fitStateOf, fitTableOf } from "./finish";
import { LaterChunk } from "./later-chunk";
import { type SavedAccumulator, saveState } from "./saved";
import { absorb, type GroupState, refuseMerge, type Specification, type State } from "./state";

/** The options of `createAccumulator`. */
export interface AccumulatorOptions {
  /** A column's name, or an expression such as `"1/x"`. */
  readonly weights?: string | undefined;
  /** A condition that the fitted rows must meet. */
  readonly subset?: string | undefined;
}

/** The options of an accumulator that keeps sums for each group. */
export interface GroupedAccumulatorOptions extends AccumulatorOptions {
  /** Keeps a state for each value of this column, or these. */
  readonly by: string | readonly string[];
}

const bytesOf = (group: GroupState | undefined) => group?.sums?.values.byteLength ?? 0;

/** The formula as R would print it, so that spacing does not tell two models apart. */
function spellingOf(specification: Specification, state: State): string {
  const { response, intercept, variables, terms, offsets } = modelOf(
    specification.formula,
    () => state.dot ?? ["."],
  );
  const parts = terms.map((term) =>
    term.map((variable) => deparse(variables[variable].expression)).join(":"),
  );
  return `${response?.label} ~ ${[Number(intercept), ...parts, ...offsets.map(({ label }) => label)].join(" + ")}`;
}

/**
 * The sums of the rows so far. Its size depends on the model, and never on the number of rows.
 *
 * @example
 * const sums = createAccumulator("y ~ x").add({ x: [1, 2], y: [3, 5] });
 * sums.add({ x: [3, 4], y: [6, 10] }).fit().coefficients; // [0.5, 2.2]
 */
export class Accumulator<Result extends Fit | FitTable<GroupKey> = Fit> {
  readonly #specification: Specification;
  readonly #groups: Map<string, GroupState>;
  #state: State;
  #intercept: boolean | undefined;
  #bytes = 0;

  /** @internal */
  constructor(specification: Specification, state: Partial<State> = {}) {
    this.#specification = specification;
    this.#groups = new Map(state.groups);
    for (const group of this.#groups.values()) this.#bytes += bytesOf(group);
    this.#state = {
      dot: undefined,
      constants: new Map(),
      variables: new Map(),
      ...state,
      groups: this.#groups,
    };
  }

  /** @internal */
  get contents(): { specification: Specification; state: State } {
    return { specification: this.#specification, state: this.#state };
  }

  get [Symbol.toStringTag](): string {
    return "Accumulator";
  }

  /** How many rows would be fitted. */
  get nObs(): number {
    let rows = 0;
    for (const { counts } of this.#groups.values()) rows += counts.rows;
    return rows;
  }

  /** Takes in a table's rows and keeps no reference to them. If it throws, nothing has changed. */
  add(table: Table): this {
    const columns = columnsOf(table);
    if (Array.isArray(table) && table.length === 0) return this;
    const chunk =
      this.#groups.size === 0
        ? columns
        : new LaterChunk(columns, Array.isArray(table), this.#state, this.#specification);
    return this.#take(stateOfRows(this.#specification, chunk, this.#state.constants));
  }

  /** Takes in the rows of another accumulator of the same model, which is left as it is. */
  merge(other: Accumulator<Result>): this {
    if (typeof other !== "object" || other === null || !(#state in other)) {
      throw new FastolsError(
        "BAD_OPTION",
        `merge() takes an accumulator, not ${describe(other)}.${otherCopyAdvice(other, Accumulator) || " Open a saved one with restoreAccumulator."}`,
      );
    }
    const [mine, theirs] = [this.#specification, other.#specification];
    const known = this.#state.dot ? this.#state : other.#state;
    if (mine.formula !== theirs.formula && spellingOf(mine, known) !== spellingOf(theirs, known)) {
      throw refuseMerge(
        `one has the formula ${describe(mine.formula)} and the other ${describe(theirs.formula)}`,
      );
    }
    for (const option of ["weights", "subset", "by"] as const) {
      const [a, b] = [mine[option], theirs[option]].map((value) => JSON.stringify(value) ?? "none");
      if (a !== b) throw refuseMerge(`one has ${a} for ${option} and the other ${b}`);
    }
    return this.#take(other.#state);
  }

  /** The fit to the rows so far or, with `by`, a table of each group's. More rows may follow. */
  fit(): Result {
    const specification = this.#specification;
    return (
      specification.by
        ? fitTableOf(specification, this.#state)
        : new Fit(fitStateOf(specification, this.#state))
    ) as Result;
  }

  /** All that `restoreAccumulator` needs. */
  toJSON(): SavedAccumulator {
    return saveState(this.#specification, this.#state);
  }

  #take(rows: State): this {
    this.#intercept ??= modelOf(
      this.#specification.formula,
      () => rows.dot ?? this.#state.dot ?? [],
    ).intercept;
    const changes = absorb(this.#state, rows, this.#intercept);
    let [count, bytes] = [this.#groups.size, this.#bytes];
    for (const [id, group] of changes.groups) {
      const earlier = this.#groups.get(id);
      if (earlier === undefined) count++;
      bytes += bytesOf(group) - bytesOf(earlier);
    }
    checkSumsSize(count, bytes, this.#specification.mostBytes);
    this.#bytes = bytes;
    for (const [id, group] of changes.groups) this.#groups.set(id, group);
    this.#state = { ...changes, groups: this.#groups };
    return this;
  }
}

/** Checks a formula and options before any row comes. */
export function specificationOf(
  formula: string,
  options: Partial<GroupedAccumulatorOptions>,
): Specification {
  if (typeof formula !== "string")
    throw new FastolsError(
      "BAD_FORMULA",
      `The formula must be a string, such as "y ~ x", not ${describe(formula)}.`,
    );
  if (parseFormula(formula).left === undefined)
    throw new FastolsError("BAD_FORMULA", 'The formula needs a response before the "~".');
  const { vcov, ...rest } = (options ?? {}) as { vcov?: unknown };
  if (vcov !== undefined && vcov !== "classical") {
    throw new FastolsError(
      "BAD_OPTION",
      "Robust errors need a second pass over the rows, which an accumulator cannot make. Use ols, or fitFile from fastols/node.",
    );
  }
  checkKeys(typeof options === "object" ? rest : options, ["weights", "subset", "by"]);
  const { weights, subset, by } = rest as Partial<GroupedAccumulatorOptions>;
  for (const [name, value] of Object.entries({ weights, subset })) {
    if (value !== undefined && typeof value !== "string")
      throw badOption(name, "a column's name or an expression", value);
  }
  const keys = typeof by === "string" ? [by] : by;
  if (
    keys !== undefined &&
    !(Array.isArray(keys) && keys.length > 0 && keys.every((key) => typeof key === "string"))
  ) {
    throw badOption("by", "a column's name, or an array of them", by);
  }
  return { formula, weights, subset, by: keys?.slice() };
}

/**
 * Starts a fit whose rows come in chunks, in any order and on any number of machines.
 *
 * @example
 * const sums = createAccumulator("y ~ x + region");
 * for (const chunk of chunks) sums.add(chunk);
 * sums.fit().coefficients;
 */
export function createAccumulator(
  formula: string,
  options: GroupedAccumulatorOptions,
): Accumulator<FitTable<GroupKey>>;
export function createAccumulator(formula: string, options?: AccumulatorOptions): Accumulator;
export function createAccumulator(
  formula: string,
  options: Partial<GroupedAccumulatorOptions> = {},
): Accumulator<Fit | FitTable<GroupKey>> {
  return new Accumulator(specificationOf(formula, options));
}
