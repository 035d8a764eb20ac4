import { columnsOf, type Table } from "../data/table";
import { mayHoldWhole } from "../engine/bulk/fits";
import { bindRequest } from "../fit/request";
import { checkKeys } from "../options";
import { planRows } from "../solve/solution";
import { FitTable } from "./fit-table";
import { type By, type GroupKey, groupRows } from "./grouping";
import {
  BULK_OPTIONS,
  type BulkJob,
  type BulkOptions,
  errorKindOf,
  reporter,
  runBulk,
  shaped,
} from "./jobs";

/** The options of `olsBy`. */
export interface OlsByOptions extends BulkOptions {
  /** The column, or columns, whose values name the groups. The rows may be in any order. */
  readonly by: By;
}

/**
 * Fits the model in each group of rows. The fits are in ascending order of their keys, and rows
 * with a missing key are in none. Levels, `poly()` and `scale()` are learned from the whole table,
 * and `lag()` and `diff()` stay within a group.
 *
 * @example
 * const fits = olsBy("inv ~ value + capital", firms, { by: "firm" });
 * fits.column("value"); // that slope for each of fits.keys
 */
export function olsBy(formula: string, data: Table, options: OlsByOptions): FitTable<GroupKey> {
  return runBulk(prepareBy(formula, data, options));
}

export function prepareBy(
  formula: string,
  data: Table,
  options: OlsByOptions,
): BulkJob<FitTable<GroupKey>> {
  checkKeys(options ?? {}, ["by", ...BULK_OPTIONS]);
  const table = columnsOf(data);
  const groups = groupRows(table, options?.by);
  const errors = errorKindOf(options.vcov);
  const report = reporter(options, groups.keys.length);
  const { design } = bindRequest(formula, table, options, {
    grouping: groups,
    reserved: new Set(groups.names),
  });
  return {
    model: shaped(design, errors),
    report,
    taskFor: ({ design, shape }) => {
      const { ends, places, permutation } = groups;
      const plan = planRows(design);
      const isReordered = permutation !== undefined;
      const isWhole = isReordered && mayHoldWhole(plan);
      return { kind: "groups", plan, shape, ends, places, isReordered, isWhole };
    },
    finish: (arrays) => new FitTable(design.names, arrays, groups.keys),
  };
}
