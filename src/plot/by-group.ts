import * as Plot from "@observablehq/plot";
import { quantileOf } from "../data/quantiles";
import { groupRows } from "../data/sort-rows";
import type { Lowess } from "../estimators/lowess-fit";
import type { Fit } from "../fit/fit";
import type { ColumnOption } from "../formula/extra";
import { formatCount } from "../report/numbers";
import { type Colouring, type Column, jittered, pooled } from "./columns";
import { checkOptions, draw, type Figure } from "./draw/figure";
import { crowdNote, rowsWith, scatter, zeroLine } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { ranksOf } from "./ranks";
import { POINT_OPTIONS, type PointOptions, Subject } from "./subject";

/** The options of `plotResidualsByGroup`. */
export interface GroupOptions extends PointOptions {
  /** The column that sorts the rows into groups. */
  readonly group: ColumnOption;
}

const MOST_GROUPS = 40;
/** Quartiles of fewer rows say no more than the rows do. */
const LEAST_BOXED = 5;

export function groupFigure(
  subject: Subject,
  column: Column,
  options: PointOptions,
  groups?: Colouring,
): Figure {
  const residuals = subject.comparable;
  const categories = subject.categories(column);
  const { names, counts } = categories;
  const rows = rowsWith(categories.places);
  const sums = names.map(() => 0);
  for (const row of rows) sums[categories.places[row]] += residuals[row];
  const scores = sums.map((sum, g) => Math.abs(sum) / Math.sqrt(counts[g]));
  const { kept, ids } = pooled(categories, scores, MOST_GROUPS);
  const isPooled = kept.length < names.length;
  const levels = [...kept.map((g) => names[g]), ...(isPooled ? ["Others"] : [])];
  const places = ids.map((id, row) => id + 0 * categories.places[row]);

  const { sorted, starts, keys } = groupRows(rows, places);
  const inGroups = new Float64Array(sorted.length);
  for (let at = 0; at < sorted.length; at++) inGroups[at] = residuals[sorted[at]];
  const boxes = Array.from(keys).flatMap((place, g) => {
    const own = inGroups.subarray(starts[g], starts[g + 1]);
    const order = ranksOf(own);
    const [x1, median, x2] = [0.25, 0.5, 0.75].map((share) => quantileOf(order, share));
    return own.length < LEAST_BOXED ? [] : { x1, median, x2, y1: place - 0.34, y2: place + 0.34 };
  });
  const highlights = subject.highlights(options);
  const panel: Panel = {
    x: subject.residualAxis,
    y: { label: column.label, range: [0, 0], levels },
    marks(area) {
      const { points, labels } = scatter(
        { x: residuals, y: jittered(places), groups },
        area,
        highlights,
      );
      const edges = { y1: "y1", y2: "y2", stroke: "currentColor" };
      return [
        points,
        zeroLine("x"),
        Plot.rect(boxes, { ...edges, x1: "x1", x2: "x2", strokeWidth: 1 }),
        Plot.ruleX(boxes, { ...edges, x: "median", strokeWidth: 2.5 }),
        labels,
      ];
    },
  };
  return {
    title: `Residuals by ${column.label}`,
    panels: [panel],
    height: 60 + levels.length * Math.max(20, Math.min(70, 300 / levels.length)),
    keys: groups?.keys ?? [],
    notes: [
      boxes.length > 0 && "Boxes show the quartiles and the median.",
      isPooled &&
        `Of ${formatCount(names.length)} groups, these ${MOST_GROUPS} have the means furthest from zero for their size.`,
      subject.perfectNote,
      subject.missingNote(column),
      crowdNote(rows.length),
    ],
  };
}

/**
 * Each group's residuals, with a box for its quartiles. Boxes off zero call for group effects or
 * clustered errors, and boxes of unequal length for weights.
 *
 * @example
 * plotResidualsByGroup(ols("lgaspcar ~ lincomep + lrpmg", gasoline), { group: "country" });
 */
export function plotResidualsByGroup(fit: Fit | Lowess, options: GroupOptions): SVGSVGElement {
  checkOptions(options ?? {}, ["group", ...POINT_OPTIONS]);
  const subject = new Subject(fit, "plotResidualsByGroup");
  return draw(groupFigure(subject, subject.column("group", options?.group), options), options);
}
