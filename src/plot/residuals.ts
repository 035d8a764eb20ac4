// Residuals against the fitted values, a column or time.

import { groupRows, sortRows } from "../data/sort-rows";
import { checkSpellsOrder } from "../diagnostics/key-columns";
import type { Lowess } from "../estimators/lowess-fit";
import type { Fit } from "../fit/fit";
import type { ColumnOption } from "../formula/extra";
import { groupFigure } from "./by-group";
import { areInstants, axisOf, categoriesOf, type Colouring, colouringOf } from "./columns";
import { type Axis, domainOf, rangeOf } from "./draw/axis";
import { checkOptions, draw } from "./draw/figure";
import {
  colourOf,
  crowdNote,
  type Highlights,
  line,
  rowsWith,
  scatter,
  smoothKeys,
  smoothLine,
  zeroLine,
} from "./draw/marks";
import type { Panel } from "./draw/panel";
import { FEW_POINTS, type Points } from "./draw/thinning";
import { POINT_OPTIONS, type PointOptions, Subject } from "./subject";

/** The options of `plotResiduals`. */
export interface ResidualOptions extends PointOptions {
  /** A column or an expression, in the model or not; the fitted values unless set. */
  readonly x?: ColumnOption | undefined;
  /** The column whose values colour the points. */
  readonly group?: ColumnOption | undefined;
}

/** The options of `plotResidualSeries`. */
export interface ResidualSeriesOptions extends PointOptions {
  /** The column that orders the rows. Unless it is set they keep the table's order. */
  readonly time?: ColumnOption | undefined;
  /** Each group is a series of its own. */
  readonly group?: ColumnOption | undefined;
}

interface Along {
  readonly axis: Axis;
  readonly values: Float64Array;
}

export function fittedAxis(subject: Subject): Along {
  const values = subject.fitted;
  return { values, axis: { label: `Fitted ${subject.response}`, range: rangeOf(values) } };
}

export function smoothedPanel(points: Points, x: Axis, y: Axis, highlights: Highlights): Panel {
  return {
    x,
    y,
    marks(area) {
      const drawn = scatter(points, area, highlights);
      const zero = y.range[0] < 0 ? zeroLine() : null;
      return [drawn.points, zero, smoothLine(points, domainOf(y)), drawn.labels];
    },
  };
}

export function residualPanel(
  subject: Subject,
  { axis, values }: Along,
  options: PointOptions,
  groups?: Colouring,
): Panel {
  const points = { x: values, y: subject.comparable, groups };
  return smoothedPanel(points, axis, subject.residualAxis, subject.highlights(options));
}

/**
 * Residuals against the fitted values or any column, with a lowess smooth. A bend calls for another
 * form, and a fan for robust errors or weights. Against a factor, it is `plotResidualsByGroup`.
 *
 * @example
 * plotResiduals(ols("log(price) ~ log(height * width)", paintings), { x: "height / width" });
 */
export function plotResiduals(fit: Fit | Lowess, options: ResidualOptions = {}): SVGSVGElement {
  checkOptions(options, ["x", "group", ...POINT_OPTIONS]);
  const subject = new Subject(fit, "plotResiduals");
  const column = options.x === undefined ? undefined : subject.column("x", options.x);
  const group = options.group === undefined ? undefined : subject.column("group", options.group);
  const groups = group && colouringOf(subject.categories(group), fit.nObs);
  if (column && (column.value.kind !== "number" || subject.levelsOf(column)))
    return draw(groupFigure(subject, column, options, groups), options);
  const along = column ? { axis: axisOf(column), values: column.values } : fittedAxis(subject);
  const figure = {
    title: `Residuals against ${column?.label ?? "fitted"}`,
    panels: [residualPanel(subject, along, options, groups)],
    keys: [...(groups?.keys ?? []), ...smoothKeys(fit.nObs)],
    notes: [subject.perfectNote, column && subject.missingNote(column), crowdNote(fit.nObs)],
  };
  return draw(figure, options);
}

/**
 * Residuals in time order, joined by a line for each group. Long runs on one side of zero are the
 * mark of autocorrelation.
 *
 * @example
 * plotResidualSeries(ols("log(gas) ~ log(price) + log(income)", gasoline), { time: "year" });
 */
export function plotResidualSeries(
  fit: Fit | Lowess,
  options: ResidualSeriesOptions = {},
): SVGSVGElement {
  checkOptions(options, ["time", "group", ...POINT_OPTIONS]);
  const subject = new Subject(fit, "plotResidualSeries");
  const y = subject.comparable;
  const time = options.time === undefined ? undefined : subject.column("time", options.time);
  let x = time?.values ?? y.map((residual, row) => 0 * residual + row + 1);
  let axis: Axis = { label: "Row", range: rangeOf(x), isWhole: true };
  if (time?.value.kind === "text") {
    const { names, places } = categoriesOf(time);
    checkSpellsOrder("time", time.label, names);
    x = places;
    axis = { ...axis, label: time.label, levels: names };
  } else if (time) axis = { ...axisOf(time), isTime: time.isDate || areInstants(x) };

  const group = options.group === undefined ? undefined : subject.column("group", options.group);
  const groups = group && colouringOf(subject.categories(group), fit.nObs);
  const series: Int32Array[] = [];
  if (fit.nObs <= FEW_POINTS) {
    const rows = sortRows(rowsWith(x, group?.values ?? x), x);
    const { sorted, starts } = groupRows(rows, group?.values ?? new Float64Array(x.length));
    for (let g = 1; g < starts.length; g++) series.push(sorted.subarray(starts[g - 1], starts[g]));
  }
  // Rows that share a time have no order in which to be joined.
  const lines = series
    .filter((rows) => rows.every((row, at) => at === 0 || x[row] > x[rows[at - 1]]))
    .map((rows) =>
      line(
        Array.from(rows, (row) => x[row]),
        Array.from(rows, (row) => y[row]),
        { stroke: colourOf(groups?.ids[rows[0]] ?? 0), strokeWidth: 1, strokeOpacity: 0.7 },
      ),
    );
  const highlights = subject.highlights(options);
  const panel: Panel = {
    x: axis,
    y: subject.residualAxis,
    marks(area) {
      const { points, labels } = scatter({ x, y, groups }, area, highlights);
      return [lines, points, zeroLine(), labels];
    },
  };
  const figure = {
    title: `Residuals in order of ${time?.label ?? "the rows"}`,
    panels: [panel],
    keys: groups?.keys ?? [],
    notes: [subject.perfectNote, time && subject.missingNote(time), crowdNote(fit.nObs)],
  };
  return draw(figure, options);
}
