// The marks that the plots share.

import * as Plot from "@observablehq/plot";
import { smooth } from "../../estimators/lowess";
import type { Range } from "./axis";
import { element } from "./dom";
import type { Key } from "./figure";
import { labels } from "./labels";
import type { Area } from "./panel";
import { BLUE, COLOURS, fitted, GREY, SYMBOLS, VERMILION } from "./style";
import { FEW_POINTS, type Points, SHADES, thin } from "./thinning";

const MOST_TOOLTIPS = 500;
const MOST_SMOOTHED = 10_000;

const LEAST_SMOOTHED = 5;

/** The legend's entry for a smooth of so many points, if they have one. */
export function smoothKeys(count: number): Key[] {
  return count < LEAST_SMOOTHED
    ? []
    : [{ text: "Lowess smooth", colour: VERMILION, shape: "line" }];
}

/** Which rows stand out, and what rows are called. */
export interface Highlights {
  /** These are drawn even within a crowd. */
  readonly unusual: readonly number[];
  readonly labelled: readonly number[];
  nameOf(row: number): string;
}

export function colourOf(group: number): string {
  return COLOURS[group] ?? GREY;
}

export function indices(count: number): number[] {
  return Array.from({ length: count }, (_, i) => i);
}

/** The rows that have a value in both. */
export function rowsWith(x: ArrayLike<number>, y = x): Int32Array {
  const rows = new Int32Array(x.length);
  let count = 0;
  for (let row = 0; row < x.length; row++)
    if (Number.isFinite(x[row]) && Number.isFinite(y[row])) rows[count++] = row;
  return rows.subarray(0, count);
}

export function line(x: ArrayLike<number>, y: ArrayLike<number>, style: Plot.LineOptions) {
  return Plot.line(indices(x.length), { x: (i) => x[i], y: (i) => y[i], strokeWidth: 2, ...style });
}

export function band(
  x: ArrayLike<number>,
  lower: ArrayLike<number>,
  upper: ArrayLike<number>,
  fill: string,
  fillOpacity: number,
) {
  const edges = {
    x: (i: number) => x[i],
    y1: (i: number) => lower[i],
    y2: (i: number) => upper[i],
  };
  return Plot.areaY(indices(x.length), { ...edges, fill, fillOpacity });
}

export function zeroLine(axis: "x" | "y" = "y") {
  return (axis === "y" ? Plot.ruleY : Plot.ruleX)([0], { strokeOpacity: 0.55 });
}

/** A value in [0, 1) that looks random, and is the same each time. */
export function scrambled(i: number): number {
  const mixed = Math.imul(i + 1, 0x9e3779b1);
  return (Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >>> 0) / 2 ** 32;
}

function evenSample(count: number): Int32Array {
  const stride = count / MOST_SMOOTHED;
  return new Int32Array(MOST_SMOOTHED).map((_, i) => (i + scrambled(i)) * stride);
}

function rowsToSmooth({ x, y }: Points): Int32Array {
  if (x.length > MOST_SMOOTHED) {
    // Unless there are gaps, this saves a pass over every row.
    const sample = evenSample(x.length);
    if (sample.every((row) => Number.isFinite(x[row] + y[row]))) return sample;
  }
  const rows = rowsWith(x, y);
  return rows.length > MOST_SMOOTHED ? evenSample(rows.length).map((at) => rows[at]) : rows;
}

/** The lowess curve of the points, or of an even sample of them, where it is within `range`. */
export function smoothLine({ x, y }: Points, [least, most]: Range): Plot.Markish {
  const rows = rowsToSmooth({ x, y });
  if (rows.length < LEAST_SMOOTHED) return null;
  const { curve } = smooth(
    Float64Array.from(rows, (i) => x[i]),
    Float64Array.from(rows, (i) => y[i]),
  );
  const heights = curve.y.map((height) => (height >= least && height <= most ? height : NaN));
  return line(curve.x, heights, { stroke: VERMILION });
}

export interface Scatter {
  /** The points, and then their labels, between which lines belong. */
  readonly points: Plot.Markish;
  readonly labels: Plot.Markish;
}

/** Point i is row i of the data, which its element's `data-row` says. */
export function scatter(points: Points, area: Area, highlights: Highlights): Scatter {
  const { x, y, groups } = points;
  const isDrawn = (row: number) => Number.isFinite(x[row] + y[row]);
  const first: number[] = [];
  for (let i = 0; i < x.length && first.length <= FEW_POINTS; i++) if (isDrawn(i)) first.push(i);
  const isFew = first.length <= FEW_POINTS;
  const { dots, shaded } = isFew ? { dots: first, shaded: [] } : thin(points, area);
  const { unusual, labelled, nameOf } = highlights;
  const rows = [...new Set([...dots, ...unusual, ...labelled])].filter(isDrawn);
  const cells: Plot.RenderFunction = (_index, _scales, _values, _dimensions, { document }) => {
    const all = element(document, "g", { "aria-label": "crowd", "shape-rendering": "crispEdges" });
    for (const { group, shade, path } of shaded.toSorted((a, b) => b.group - a.group)) {
      const opacity = ((groups ? 0.7 : 1) * (0.4 + (0.55 * shade) / (SHADES - 1))).toFixed(2);
      all.append(element(document, "path", { d: path, fill: colourOf(group), opacity }));
    }
    return all;
  };
  // The last group holds the leftovers, which belong underneath.
  const marks = indices(groups?.count ?? 1)
    .reverse()
    .map((group) => {
      const own = groups ? rows.filter((row) => groups.ids[row] === group) : rows;
      return Plot.dot(own, {
        x: (row) => x[row],
        y: (row) => y[row],
        r: !isFew ? 1.7 : first.length > 200 ? 2.3 : 3,
        fill: groups ? colourOf(group) : BLUE,
        fillOpacity: first.length > 200 ? 0.6 : 0.85,
        pointerEvents: "all",
        symbol: (isFew && SYMBOLS[group]) || "circle",
        title: first.length <= MOST_TOOLTIPS ? (row) => fitted(nameOf(row), 600) : undefined,
        render(index, scales, values, dimensions, context, next) {
          const drawn = next?.(index, scales, values, dimensions, context) ?? null;
          for (const [at, dot] of Array.from(drawn?.children ?? []).entries())
            dot.setAttribute("data-row", String(own[index[at]]));
          return drawn;
        },
      });
    });
  return {
    points: [isFew ? null : cells, ...marks],
    labels: labels(points, area, labelled, nameOf),
  };
}

export function crowdNote(count: number): string | false {
  return count > FEW_POINTS && "Crowded cells are shaded by their count. Other rows are dots.";
}
