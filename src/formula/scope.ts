import { type Column, readColumn } from "../data/column";
import { describe } from "../describe";
import { type Permutation, Reordered } from "../data/reordered";
import type { Columns } from "../data/table";
import { type Node, type Source, source, step } from "../engine/graph";
import { FastolsError } from "../errors";
import { didYouMean } from "../suggest";
import type { Lesson } from "./bases";
import { errorAt } from "./source-error";
import type { Span } from "./syntax";
import { nodesIn, type Simple } from "./values";

/** Several for each design column that there may be, and few enough to hold a block of each. */
const MAX_OPERATIONS = 50_000;

/** What a fit learned from its data, by the text of the expression. Prediction reuses it. */
export interface Learned {
  /** Each factor's levels, the baseline first. */
  readonly levels: Map<string, readonly string[]>;
  /** The constants of each `poly()`, `ns()` and `scale()`, and an empty list for each built-in name used. */
  readonly constants: Map<string, readonly number[]>;
}

/** A table's rows taken group by group, so that lags stay within each. */
export interface Grouping {
  readonly rowCount: number;
  /** Absent if the rows are in that order already. */
  readonly permutation: Permutation | undefined;
  /** Where each group ends in that order. Any rows after the last have no group. */
  readonly ends: Int32Array;
}

/** 0, or NaN in each group's first `lag` rows and in the rows after the last group. */
function gapSource(ends: ArrayLike<number>, lag: number): Source {
  return {
    read(start, count, target, offset) {
      const stop = start + count;
      target.fill(NaN, offset, offset + count);
      let g = 0;
      for (let span = ends.length; span > 1; span -= span >> 1)
        if (ends[g + (span >> 1) - 1] <= start) g += span >> 1;
      for (
        let first = g > 0 ? ends[g - 1] : 0;
        g < ends.length && first < stop;
        first = ends[g++]
      ) {
        const from = Math.max(first + lag, start);
        const to = Math.min(ends[g], stop);
        if (from < to) target.fill(0, offset + from - start, offset + to - start);
      }
    },
  };
}

interface Opened {
  readonly column: Column;
  readonly value: Simple;
  lagged?: Map<number, Node>;
}

/** The columns that one table lends to a model, each read once however often it is named. */
export class Scope {
  readonly table: Columns;
  readonly learned: Learned;
  /** False for new data, which takes its levels and constants from the fit. */
  readonly isLearning: boolean;
  /**
   * Present if the table is only part of the rows, which is asked for by giving any constants
   * learned from the whole. Each factor then has a column for every level found here, in no order.
   * These are the factors made from numbers.
   */
  readonly numericFactors: Set<string> | undefined;
  /** If set, each `poly()` and `scale()` that is not yet learned is noted here, by its text. */
  lessons: [string, Lesson][] | undefined;
  private readonly opened = new Map<string, Opened>();
  private first: Column | undefined;
  private operations = 0;

  constructor(
    table: Columns,
    learned?: Learned,
    readonly grouping?: Grouping,
    partOf?: ReadonlyMap<string, readonly number[]>,
  ) {
    this.table = grouping?.permutation ? new Reordered(table, grouping.permutation) : table;
    this.isLearning = learned === undefined;
    this.learned = learned ?? { levels: new Map(), constants: new Map(partOf) };
    this.numericFactors = partOf && new Set();
  }

  get isPartial(): boolean {
    return this.numericFactors !== undefined;
  }

  get rowCount(): number {
    return this.grouping?.rowCount ?? this.first?.cells.length ?? this.table.rowCount();
  }

  /** Which row of the user's table a row is. */
  tableRow(row: number): number {
    return this.grouping?.permutation?.order[row] ?? row;
  }

  /** 0 on the rows that have `lag` earlier ones in their group, and missing on the rest. */
  gap(lag: number): Node {
    return source(gapSource(this.grouping?.ends ?? [Infinity], lag));
  }

  /** The named column `lag` rows back, or undefined if the table has none. */
  find(name: string, lag: number, mayMix: boolean): Simple | undefined {
    const opened = this.opened.get(name) ?? this.open(name, mayMix);
    if (opened === undefined || lag === 0) return opened?.value;
    opened.lagged ??= new Map();
    const node = opened.lagged.get(lag) ?? this.lagged(opened.column, lag);
    opened.lagged.set(lag, node);
    return { ...opened.value, node };
  }

  /** The columns that a node is made from, each with how far back it is read. */
  inputsOf(root: Node): { column: Column; lag: number }[] {
    const columns = new Map<Source, Column>();
    for (const { column } of this.opened.values()) columns.set(column, column);
    return [...nodesIn(root)].flatMap((node) => {
      if (node.kind !== "source") return [];
      const column = columns.get(node.source);
      return column ? [{ column, lag: node.lag }] : [];
    });
  }

  /** Whether the table now holds another array under the name of a column that was read. */
  wasReplaced(): boolean {
    return [...this.opened].some(
      ([name, { column }]) => this.table.find(name)?.origin !== column.cells.origin,
    );
  }

  unknownColumn(name: string, text: string, span: Span): FastolsError {
    const message = `The data has no column ${describe(name)}.${didYouMean(name, this.table.names())}`;
    return errorAt("UNKNOWN_COLUMN", text, span, message);
  }

  /** Counts work, so that an expression which multiplies out without reason is refused early. */
  spend(operations: number): void {
    this.operations += operations;
    if (this.operations <= MAX_OPERATIONS) return;
    throw new FastolsError(
      "TOO_LARGE",
      `The formula needs more than ${MAX_OPERATIONS} operations on each row. Compute some of its terms as columns of the data.`,
    );
  }

  private lagged(column: Column, lag: number): Node {
    return this.grouping ? step("Add", source(column, lag), this.gap(lag)) : source(column, lag);
  }

  private open(name: string, mayMix: boolean): Opened | undefined {
    const cells = this.table.find(name);
    if (cells === undefined) return undefined;
    if ((this.first ?? this.grouping) !== undefined && cells.length !== this.rowCount) {
      throw new FastolsError(
        "BAD_DATA",
        `Columns must be of equal length, but ${this.first ? describe(this.first.name) : "the group key"} has ${this.rowCount} values and ${describe(name)} has ${cells.length}.`,
      );
    }
    const column = readColumn(name, cells, mayMix);
    const node = source(column);
    const { kind, labels } = column;
    const opened: Opened = {
      column,
      value: kind === "text" ? { kind, node, labels, column } : { kind, node },
    };
    this.first ??= column;
    this.opened.set(name, opened);
    return opened;
  }
}
