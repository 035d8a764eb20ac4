// Fits that differ in one column of the table.

import { type Column, readColumn } from "../data/column";
import { type Columns, columnsOf, type Table } from "../data/table";
import { describe, describeRow } from "../describe";
import { checkResultSize } from "../engine/bulk/results";
import { planVarying } from "../engine/bulk/varying";
import { FastolsError } from "../errors";
import { bindRequest } from "../fit/request";
import { badOption, checkKeys } from "../options";
import { didYouMean } from "../suggest";
import { FitTable } from "./fit-table";
import {
  BULK_OPTIONS,
  type BulkJob,
  type BulkOptions,
  errorKindOf,
  reporter,
  runBulk,
  shaped,
} from "./jobs";

/** The options of `olsMany`. */
export interface OlsManyOptions extends BulkOptions {
  /** The names of the response columns. */
  readonly responses: readonly string[];
}

/** The options of `olsScan`. */
export interface OlsScanOptions extends BulkOptions {
  /** The names of the columns to add to the model, one at a time. */
  readonly candidates: readonly string[];
}

/** The last term of a scan. */
const CANDIDATE = "candidate";

type Role = "responses" | "candidates";

function openColumn(table: Columns, name: string, role: Role, rowCount: number): Column {
  const cells = table.find(name);
  if (cells === undefined)
    throw new FastolsError(
      "UNKNOWN_COLUMN",
      `The data has no column ${describe(name)}.${didYouMean(name, table.names())}`,
    );
  if (cells.length !== rowCount) {
    throw new FastolsError(
      "BAD_DATA",
      `Columns must be of equal length, but ${describe(name)} has ${cells.length} values and the model's have ${rowCount}.`,
    );
  }
  const column = readColumn(name, cells, false);
  if (column.kind !== "text") return column;
  throw new FastolsError(
    "BAD_DATA",
    `The ${role} must be numbers or booleans, but column ${describe(name)} is text.`,
  );
}

export function prepareEach(
  formula: string,
  data: Table,
  options: BulkOptions & Partial<Record<Role, unknown>>,
  role: Role,
): BulkJob<FitTable<string>> {
  checkKeys(options, [role, ...BULK_OPTIONS]);
  const names = options[role];
  if (!Array.isArray(names) || !names.every((name) => typeof name === "string"))
    throw badOption(role, "an array of column names", names);
  const isScan = role === "candidates";
  const errors = errorKindOf(options.vcov);
  const report = reporter(options, names.length);
  const table = columnsOf(data);
  // Most formulas have no dot, and a set of ten thousand names is not free.
  const reserved = String(formula).includes(".") ? new Set(names) : undefined;
  const { design } = bindRequest(formula, table, options, { oneSided: !isScan, reserved });
  if (isScan && design.names.includes(CANDIDATE)) {
    throw new FastolsError(
      "BAD_OPTION",
      `A scan names its last term "${CANDIDATE}", so no control can have that name. Rename the column.`,
    );
  }
  const terms = isScan ? [...design.names, CANDIDATE] : design.names;
  checkResultSize(names.length, terms.length);
  const sources = names.map((name) => openColumn(table, name, role, design.frame.rowCount));
  const fault = (i: number, row: number) =>
    new FastolsError(
      "NOT_FINITE",
      `Column ${describe(names[i])} is ${describe(sources[i].cells.at(row))} in ${describeRow(row)}. Correct the value, or make it missing.`,
    );
  return {
    model: shaped(design, errors),
    report,
    taskFor: ({ design: { frame, predictors, response, offset }, shape }) => {
      const place = predictors.length;
      const hasOffset = !isScan && offset !== undefined;
      const fixed = response ? [...predictors, response] : predictors;
      return {
        kind: "varying",
        plan: planVarying(frame, fixed, place, hasOffset ? offset : undefined),
        shape: { ...shape, terms: terms.length, fullRank: shape.fullRank + Number(isScan) },
        varying: { sources, place, hasOffset, fault },
      };
    },
    finish: (arrays) => new FitTable(terms, arrays, names.slice()),
  };
}

/**
 * Fits many responses on one design, which is factored once. A response with missing values of its
 * own is fitted on the rows that it has.
 *
 * @example
 * olsMany("~ market", returns, { responses: ["acme", "globex"] }).column("market"); // two betas
 */
export function olsMany(formula: string, data: Table, options: OlsManyOptions): FitTable<string> {
  return runBulk(prepareEach(formula, data, options ?? {}, "responses"));
}

/**
 * Adds each candidate column in turn to a model of fixed controls. In every fit the candidate is
 * the last term, named "candidate".
 *
 * @example
 * olsScan("height ~ age + sex", people, { candidates: markers }).column("candidate");
 */
export function olsScan(formula: string, data: Table, options: OlsScanOptions): FitTable<string> {
  return runBulk(prepareEach(formula, data, options ?? {}, "candidates"));
}
