// Columns of a table with no model, on the rows that are complete in all of them.

import { columnsOf } from "../data/table";
import { type Correlations, correlationsOf } from "../engine/correlations";
import type { Node } from "../engine/graph";
import { schedule } from "../engine/schedule";
import { selectedRows } from "../engine/selected-rows";
import { Compiler } from "../formula/compiler";
import { bindKey, buildDesign, type Side } from "../formula/design";
import type { Frame } from "../formula/frame";
import { modelOf, sideOf } from "../formula/model";
import { Scope } from "../formula/scope";
import type { Simple } from "../formula/values";
import { badOption } from "../options";
import { Sample } from "./sample";

/** The option that chooses the rows of a table with no model. */
export interface TableOptions {
  /** A condition that the rows must meet, such as `"year == 1997"`. */
  readonly subset?: string | undefined;
}

export class TableRows {
  private readonly scope: Scope;
  private readonly frame: Frame;

  constructor(data: unknown, subset: unknown) {
    this.scope = new Scope(columnsOf(data));
    const sides = { subset: subset === undefined ? undefined : this.side("subset", subset) };
    const noTerms = modelOf("~ 1", () => []);
    this.frame = buildDesign(noTerms, this.scope, sides).frame;
  }

  /** The columns that hold numbers, booleans or dates. */
  numericNames(): string[] {
    const { table } = this.scope;
    return table.names().filter((name) => {
      const cells = table.find(name);
      for (let row = 0; cells && row < cells.length; row++) {
        const value = cells.at(row) ?? NaN;
        if (!Number.isNaN(value)) return typeof value !== "string";
      }
      return false;
    });
  }

  /** The text of an option, which is a column's name or an expression. */
  side(option: string, text: unknown): Side {
    if (typeof text !== "string") throw badOption(option, "a column's name or an expression", text);
    return sideOf(text, (name) => this.scope.table.find(name) !== undefined);
  }

  /** A column of numbers. Rows where it is missing are left out. */
  number(option: string, text: unknown): Node {
    const side = this.side(option, text);
    const compiler = new Compiler(this.scope, side.source);
    return this.frame.require(side, compiler.number(side.expression, `The option ${option}`));
  }

  /** The same for a column that may hold categories. */
  key(option: string, text: unknown): Simple {
    const side = this.side(option, text);
    const value = bindKey(this.scope, side);
    this.frame.require(side, value.node);
    return value;
  }

  /** Of some of the columns asked for, on the rows that are complete in all. */
  correlations(nodes: readonly Node[]): Correlations {
    const found = correlationsOf(schedule(this.frame, nodes));
    if (found === undefined) throw this.frame.noRows();
    return found;
  }

  /** The rows that are complete in every column asked for so far. */
  sample(): Sample {
    const sample = new Sample(selectedRows(this.frame));
    if (sample.count === 0) throw this.frame.noRows();
    return sample;
  }
}
