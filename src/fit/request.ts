// From a formula, a table and the options that every way of fitting shares, to a design.

import type { Columns } from "../data/table";
import { describe } from "../describe";
import { FastolsError } from "../errors";
import { buildDesign, type Design, type Side } from "../formula/design";
import { type ColumnOption, optionSide } from "../formula/extra";
import type { Frame } from "../formula/frame";
import { modelOf } from "../formula/model";
import { type Grouping, Scope } from "../formula/scope";
import { errorAt } from "../formula/source-error";
import { badOption } from "../options";
import type { Request } from "./state";

/** The options that choose and weight the rows. */
export interface RowOptions {
  /** A column's name, an expression such as `"1/x"`, or the weights themselves. */
  readonly weights?: ColumnOption | undefined;
  /** A condition that the fitted rows must meet, such as `"signed == 1"`. */
  readonly subset?: string | undefined;
}

export interface Binding {
  /** Cluster keys. A row is dropped where one is missing. */
  readonly keys?: readonly unknown[] | undefined;
  /** More keys, by the option that each came from. They follow the clusters in the design. */
  readonly moreKeys?: readonly (readonly [name: string, option: unknown])[];
  /** Binds a second model to the same table. A row is dropped where it is incomplete. */
  readonly alongside?: (scope: Scope) => Frame;
  readonly grouping?: Grouping | undefined;
  /** Columns that have another part to play, and that a dot therefore leaves out. */
  readonly reserved?: ReadonlySet<unknown> | undefined;
  readonly oneSided?: boolean;
  /** For a table that is only part of the rows: any constants learned from the whole. */
  readonly partOf?: ReadonlyMap<string, readonly number[]>;
}

export function bindRequest(
  formula: string,
  columns: Columns,
  options: RowOptions,
  binding: Binding,
): { request: Request; design: Design } {
  const { weights, subset } = options;
  const { reserved } = binding;
  if (typeof formula !== "string")
    throw new FastolsError(
      "BAD_FORMULA",
      `The formula must be a string, such as "y ~ x", not ${describe(formula)}.`,
    );
  if (subset !== undefined && typeof subset !== "string")
    throw badOption("subset", 'a condition, such as "signed == 1"', subset);
  let dot: readonly string[] | undefined;
  const model = modelOf(formula, () => {
    dot = reserved ? columns.names().filter((name) => !reserved.has(name)) : columns.names();
    return dot;
  });
  if ((model.response === undefined) !== (binding.oneSided ?? false)) {
    const message = model.response
      ? 'The responses are an option here, so write nothing before the "~".'
      : 'The formula needs a response before the "~".';
    throw errorAt(
      "BAD_FORMULA",
      formula,
      model.response?.expression ?? { start: 0, end: 1 },
      message,
    );
  }
  let table = columns;
  const side = (name: string, value: unknown): Side => {
    const bound = optionSide(name, value, table);
    table = bound.table;
    return bound.side;
  };
  const sides = {
    weights: weights === undefined ? undefined : side("weights", weights),
    subset: subset === undefined ? undefined : side("subset", subset),
    keys: binding.keys?.map((key) => side("cluster", key)),
  };
  if (binding.moreKeys)
    sides.keys = (sides.keys ?? []).concat(binding.moreKeys.map(([name, key]) => side(name, key)));
  const scope = new Scope(table, undefined, binding.grouping, binding.partOf);
  return {
    request: {
      formula,
      model,
      columns: dot,
      weights: typeof weights === "object" ? "as given" : weights,
      subset,
    },
    design: buildDesign(
      model,
      scope,
      binding.alongside ? { ...sides, alongside: binding.alongside(scope) } : sides,
    ),
  };
}
