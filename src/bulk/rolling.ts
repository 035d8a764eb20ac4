import { type Columns, columnsOf, type Table } from "../data/table";
import { describeRow } from "../describe";
import type { FitArrays } from "../engine/bulk/results";
import { kernels } from "../engine/runtime";
import { valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { bindRequest, type RowOptions } from "../fit/request";
import { Compiler } from "../formula/compiler";
import { type ColumnOption, optionSide } from "../formula/extra";
import { type Grouping, Scope } from "../formula/scope";
import { badOption, checkKeys } from "../options";
import { planRows } from "../solve/solution";
import { FitTable } from "./fit-table";
import { type By, groupRows } from "./grouping";
import { type BulkJob, countOf, type ProgressOptions, reporter, runBulk, shaped } from "./jobs";

/** The options of `olsRolling`. */
export interface OlsRollingOptions extends RowOptions, ProgressOptions {
  /** How many input rows a window covers, or with `time` what span of it; or `"expanding"`. */
  readonly window: number | "expanding";
  /** How many complete rows a fit needs. Unless it is set, fits wait for the first full window. */
  readonly minRows?: number | undefined;
  /** A column of numbers or dates that never falls. A window is then (time - window, time]. */
  readonly time?: ColumnOption | undefined;
  /** Windows stay within these groups, whose rows may be interleaved. */
  readonly by?: By | undefined;
}

/**
 * A fit for each input row, on the window that ends with it.
 *
 * @example
 * olsRolling("stock ~ market", days, { window: 250 }).forecastErrors; // one for each row
 */
export class RollingTable extends FitTable<number> {
  /** Each row's response less its forecast by the previous row's fit, or NaN. */
  readonly forecastErrors: Float64Array;

  /** @internal */
  constructor(terms: readonly string[], arrays: FitArrays) {
    super(terms, arrays);
    this.forecastErrors = arrays.forecastErrors;
  }

  /** @internal */
  override jsonFields(): Record<string, unknown> {
    return { forecastErrors: this.forecastErrors, ...super.jsonFields() };
  }
}

function spanOf({ window, time }: OlsRollingOptions): number {
  if (window === "expanding") return Infinity;
  if (
    typeof window === "number" &&
    window > 0 &&
    (time !== undefined || Number.isInteger(window) || window === Infinity)
  )
    return window;
  throw badOption(
    "window",
    `${time === undefined ? "a number of rows" : "a span of time, such as 86400000 for a day"}, or "expanding"`,
    window,
  );
}

/** The first row of each row's group. A row with no key is a group of its own. */
function firstRows({ rowCount, ends }: Grouping): Float64Array {
  const firsts = new Float64Array(rowCount);
  let start = 0;
  for (const end of ends) {
    firsts.fill(start, start, end);
    start = end;
  }
  for (; start < rowCount; start++) firsts[start] = start;
  return firsts;
}

function timesOf(
  columns: Columns,
  option: unknown,
  grouping: Grouping | undefined,
  firsts: Float64Array | undefined,
  rowCount: number,
): Float64Array {
  const { side, table } = optionSide("time", option, columns);
  const scope = new Scope(table, undefined, grouping);
  const node = new Compiler(scope, side.source).number(side.expression, "The option time");
  const refusal = (finding: string) =>
    new FastolsError("BAD_DATA", `The option time (${side.label}) ${finding}`);
  if (scope.rowCount !== rowCount)
    throw refusal(`has ${scope.rowCount} values, but the data has ${rowCount} rows.`);
  const times = valuesOf(rowCount, node).fill(0, grouping ? (grouping.ends.at(-1) ?? 0) : rowCount);
  for (let row = 0; row < rowCount; row++) {
    if (!Number.isFinite(times[row]))
      throw refusal(
        `has no usable value in ${describeRow(scope.tableRow(row))}. Every row needs a time.`,
      );
    if (row > (firsts?.[row] ?? 0) && times[row] < times[row - 1]) {
      throw refusal(
        `falls in ${describeRow(scope.tableRow(row))}. Sort the rows by it${grouping ? "" : ", or pass by if they are several series"}.`,
      );
    }
  }
  return times;
}

/** A span that reaches no earlier time is nearly always in the wrong unit. */
function checkSpan(span: number, times: Float64Array, firsts: Float64Array | undefined): void {
  let least = Infinity;
  for (let row = 1; row < times.length; row++) {
    const step = times[row] - times[row - 1];
    if (row > (firsts?.[row] ?? 0) && step > 0) least = Math.min(least, step);
  }
  if (span >= least || least === Infinity) return;
  throw new FastolsError(
    "BAD_OPTION",
    `The window, ${span}, is shorter than every step of time, of which the least is ${least}. It is in the units of time, which for dates are milliseconds (86400000 to a day).`,
  );
}

/**
 * Fits the model on a window that moves down the rows, at a cost that does not depend on its
 * length. Incomplete rows take up their place in a window but are not fitted.
 *
 * @example
 * const fits = olsRolling("stock ~ market", days, { window: 250 });
 * fits.column("market"); // NaN for the first 249 days
 */
export function olsRolling(formula: string, data: Table, options: OlsRollingOptions): RollingTable {
  return runBulk(prepareRolling(formula, data, options));
}

export function prepareRolling(
  formula: string,
  data: Table,
  options: OlsRollingOptions,
): BulkJob<RollingTable> {
  checkKeys(options ?? {}, ["window", "minRows", "time", "by", "weights", "subset", "onProgress"]);
  const span = spanOf(options ?? {});
  const { time, by } = options;
  const minRows =
    options.minRows === undefined ? Number(span === Infinity) : countOf("minRows", options.minRows);
  if (time === undefined && minRows > span)
    throw badOption("minRows", `at most the window, ${span}`, minRows);
  const table = columnsOf(data);
  const grouping = by === undefined ? undefined : groupRows(table, by);
  const { design } = bindRequest(formula, table, options, {
    grouping,
    reserved: new Set([time, ...(grouping?.names ?? [])]),
  });
  const { rowCount } = design.frame;
  const report = reporter(options, rowCount);
  const firsts = grouping && firstRows(grouping);
  const times = time === undefined ? undefined : timesOf(table, time, grouping, firsts, rowCount);
  if (times) checkSpan(span, times, firsts);
  const windows = {
    span,
    minRows: Math.min(minRows, rowCount + 1),
    firsts,
    times,
    places: grouping?.permutation?.order,
  };
  return {
    model: shaped(design, "Classical"),
    report,
    taskFor: ({ design, shape }) => ({ kind: "windows", plan: planRows(design), shape, windows }),
    finish(arrays) {
      // A row with no key is in no window, and so waits for none.
      for (let row = grouping?.ends.at(-1) ?? rowCount; row < rowCount; row++)
        arrays.status[design.frame.scope.tableRow(row)] = kernels().Status.Empty;
      return new RollingTable(design.names, arrays);
    },
  };
}
