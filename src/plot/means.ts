import * as Plot from "@observablehq/plot";
import { conditionalMeans, type MeansOptions } from "../analysis/conditional-means";
import type { Table } from "../data/table";
import { FastolsError } from "../errors";
import { labelOf } from "../formula/values";
import { levelOf } from "../options";
import { formatCount, formatPercent } from "../report/numbers";
import { areDays } from "./columns";
import { type Axis, rangeOf } from "./draw/axis";
import { checkOptions, draw, type FigureOptions } from "./draw/figure";
import type { Panel } from "./draw/panel";
import { BLUE } from "./draw/style";

/** The options of `plotConditionalMeans`. */
export interface MeansPlotOptions extends MeansOptions, FigureOptions {}

const MOST_MEANS = 1000;

/**
 * The mean of y at each value of x, or in each of its `bins`, with confidence intervals: the
 * regression with no form assumed. The options are those of `conditionalMeans`.
 *
 * @example
 * plotConditionalMeans(health, { y: "income", x: "age", bins: 8 });
 */
export function plotConditionalMeans(data: Table, options: MeansPlotOptions): SVGSVGElement {
  checkOptions(options, ["y", "x", "bins", "subset", "level"]);
  const { y, x, bins, subset, level } = options;
  const means = conditionalMeans(data, { y, x, bins, subset, level });
  if (means.length > MOST_MEANS) {
    throw new FastolsError(
      "TOO_LARGE",
      `${x} has ${formatCount(means.length)} values, which are too many to draw a mean for each. Set bins, such as 20.`,
    );
  }
  const isNumeric = typeof means[0].value === "number";
  const rows = means.map((mean, i) => ({ ...mean, place: isNumeric ? Number(mean.value) : i }));
  const places = Float64Array.from(rows, ({ place }) => place);
  const axis: Axis = {
    label: x,
    range: rangeOf(places),
    levels: isNumeric ? undefined : means.map(({ value }) => labelOf(value)),
    isWhole: places.every(Number.isInteger),
    isTime: areDays(places),
  };
  const heights = rows.flatMap(({ mean, lower, upper }) => [mean, lower, upper]);
  const panel: Panel = {
    x: axis,
    y: { label: `Mean of ${y}`, range: rangeOf(heights) },
    marks: () => [
      isNumeric
        ? Plot.line(rows, { x: "place", y: "mean", stroke: BLUE, strokeOpacity: 0.4 })
        : null,
      Plot.ruleX(rows, { x: "place", y1: "lower", y2: "upper", stroke: BLUE, strokeWidth: 1.5 }),
      Plot.dot(rows, { x: "place", y: "mean", fill: BLUE, r: rows.length > 100 ? 2 : 3.5 }),
    ],
  };
  const notes = [`Bars are ${formatPercent(levelOf(level))} confidence intervals.`];
  return draw({ title: `Mean of ${y} by ${x}`, panels: [panel], notes }, options);
}
