import { FitTable } from "../bulk/fit-table";
import { RollingTable } from "../bulk/rolling";
import { isColumn } from "../data/cells";
import { groupRows, sortRows } from "../data/sort-rows";
import { type ColumnData, columnsOf } from "../data/table";
import { describe, otherCopyAdvice } from "../describe";
import { checkSpellsOrder } from "../diagnostics/key-columns";
import { FastolsError } from "../errors";
import type { LevelOptions } from "../fit/fit";
import { Scope } from "../formula/scope";
import type { Simple } from "../formula/values";
import { tCritical } from "../inference/distributions";
import { badOption, levelOf } from "../options";
import { formatPercent } from "../report/numbers";
import { areInstants, axisOf, type Column, categoriesOf, colouringOf, columnOf } from "./columns";
import { type Axis, rangeOf } from "./draw/axis";
import { checkOptions, draw } from "./draw/figure";
import { band, colourOf, line, rowsWith, zeroLine } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { COLOURS } from "./draw/style";
import { strips } from "./draw/thinning";
import { chooseTerms, type TermOptions } from "./terms";

/** The options of `plotRolling`. */
export interface RollingPlotOptions extends TermOptions, LevelOptions {
  /** Each input row's time. Unless it is set the rows are numbered from 1. */
  readonly time?: ColumnData | undefined;
  /** What the axis calls that time. */
  readonly timeLabel?: string | undefined;
  /** Each input row's group, for fits that were made with `by`. */
  readonly group?: ColumnData | undefined;
}

const MOST_TERMS = 6;

function givenColumn(name: string, values: unknown, table: RollingTable): Column {
  if (!isColumn(values) || values.length !== table.length)
    throw badOption(name, `an array with a value for each of the ${table.length} rows`, values);
  const scope = new Scope(columnsOf({ [name]: values }));
  return columnOf(scope, name, scope.find(name, 0, true) as Simple, table.nObs);
}

function timeAxis(table: RollingTable, { time, timeLabel }: RollingPlotOptions) {
  if (timeLabel !== undefined && typeof timeLabel !== "string")
    throw badOption("timeLabel", "text", timeLabel);
  const label = timeLabel ?? (time === undefined ? "Last row of the window" : "End of the window");
  const column = givenColumn("time", time ?? table.nObs.map((_, row) => row + 1), table);
  const axis: Axis = { ...axisOf(column), label };
  if (column.value.kind !== "text")
    return {
      x: column.values,
      axis: { ...axis, isTime: column.isDate || areInstants(column.values) },
    };
  const { names, places } = categoriesOf(column);
  checkSpellsOrder("time", "time", names);
  return { x: places, axis: { ...axis, levels: names } };
}

/** Solving for t is slow, and an expanding window has as many degrees of freedom as rows. */
function criticalValues(dfTest: Float64Array, level: number): Float64Array {
  const known = new Map<number, number>();
  return dfTest.map((df) => {
    const unit = df < 200 ? 1 : df < 2000 ? 50 : 2 ** Math.floor(Math.log2(df) - 1);
    const rounded = df - (df % unit);
    if (!known.has(rounded)) known.set(rounded, tCritical(level, rounded));
    return known.get(rounded) as number;
  });
}

/**
 * The coefficients of `olsRolling` through time, each within its confidence band.
 *
 * @example
 * plotRolling(olsRolling("log(gas) ~ log(price)", gasoline, { window: 15 }), { time: gasoline.year });
 */
export function plotRolling(table: RollingTable, options: RollingPlotOptions = {}): SVGSVGElement {
  checkOptions(options, ["terms", "level", "time", "timeLabel", "group"]);
  if (!(table instanceof RollingTable)) {
    throw new FastolsError(
      "BAD_OPTION",
      `plotRolling() takes a result of olsRolling, not ${describe(table)}.${otherCopyAdvice(table, FitTable)}`,
    );
  }
  const level = levelOf(options.level);
  const { chosen, note } = chooseTerms(table.terms, options, MOST_TERMS);
  const { x, axis } = timeAxis(table, options);
  const groups =
    options.group === undefined
      ? undefined
      : categoriesOf(givenColumn("group", options.group, table));
  if (groups && groups.names.length > COLOURS.length) {
    throw new FastolsError(
      "BAD_OPTION",
      `plotRolling() can tell at most ${COLOURS.length} groups apart, and there are ${groups.names.length}. Fit fewer at a time.`,
    );
  }
  const rows = sortRows(rowsWith(x, groups?.places ?? x), x);
  const { sorted, starts, keys } = groups
    ? groupRows(rows, groups.places)
    : { sorted: rows, starts: [0, rows.length], keys: [0] };
  const critical = criticalValues(table.dfTest, level);
  const { status } = table;
  const span = rangeOf(x.map((time, row) => (status[row] === "waiting" ? NaN : time)));

  const panels = chosen.map((j): Panel => {
    const estimates = table.column(table.terms[j]);
    const [lower, upper] = [-1, 1].map((side) =>
      estimates.map(
        (estimate, i) =>
          estimate + side * critical[i] * table.standardErrors[i * table.terms.length + j],
      ),
    );
    const range = rangeOf(estimates, lower, upper);
    if (range[0] > range[1])
      throw new FastolsError(
        "NO_ROWS",
        `No window has an estimate of ${describe(table.terms[j])}.`,
      );
    return {
      x: { ...axis, range: span },
      y: { label: table.terms[j], range },
      marks: (area) => [
        range[0] < 0 && range[1] > 0 ? zeroLine() : null,
        ...Array.from(keys, (group, g) => {
          const own = sorted.subarray(starts[g], starts[g + 1]);
          const pixels = Math.max(1, (keys.length * area.width) / area.share / 2000);
          const [middle, low, high] = [estimates, lower, upper].map((values) =>
            strips(own, x, values, area, pixels),
          );
          const stroke = colourOf(group);
          return [
            band(
              middle.map((strip) => strip.x),
              low.map((strip) => strip.low),
              high.map((strip) => strip.high),
              stroke,
              0.25,
            ),
            line(
              middle.flatMap((strip) => [strip.x, strip.x]),
              middle.flatMap((strip) => [strip.low, strip.high]),
              { stroke, strokeWidth: 1.5 },
            ),
          ];
        }),
      ],
    };
  });
  const figure = {
    title: `Rolling coefficients with ${formatPercent(level)} bands`,
    panels,
    keys: (groups ? colouringOf(groups, rowsWith(groups.places).length).keys : []).map(
      (key) => ({ ...key, shape: "line" }) as const,
    ),
    notes: [note],
    ...(panels.length > 1 && { columns: 1, height: 200 }),
  };
  return draw(figure, options);
}
