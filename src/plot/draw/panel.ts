// One pair of axes and its marks, drawn by Observable Plot.

import * as Plot from "@observablehq/plot";
import { type Axis, domainOf, type Range, ticksOf } from "./axis";
import { element } from "./dom";
import { FONT_SIZE, fitted, widthOf } from "./style";

/** The plotting area, in pixels. */
export interface Area {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
  /** The values at the left and right edges, and at the top and bottom. */
  readonly edges: readonly [Range, Range];
  x(value: number): number;
  y(value: number): number;
  /** This panel's share of the marks that one figure may have. */
  readonly share: number;
}

export interface Panel {
  readonly title?: string | undefined;
  readonly x: Axis;
  readonly y: Axis;
  marks(area: Area): Plot.Markish[];
}

const LINE = FONT_SIZE + 3;
const RIGHT = 16;
const SLANT = 40;
const LONGEST_SLANTED = 90;

function levelTicks(levels: readonly string[], most: number, room: number): Map<number, string> {
  const stride = Math.ceil(levels.length / most);
  return new Map(levels.flatMap((level, i) => (i % stride ? [] : [[i, fitted(level, room)]])));
}

function widest(ticks: Map<number, string>): number {
  return Math.max(0, ...Array.from(ticks.values(), widthOf));
}

function bottomTicks(axis: Axis, width: number) {
  if (axis.levels) {
    const whole = levelTicks(axis.levels, width / LINE, Infinity);
    const room = width / whole.size - 6;
    if (Math.min(widest(whole), LONGEST_SLANTED) <= room)
      return { ticks: levelTicks(axis.levels, width / LINE, room), isSlanted: false };
    return {
      ticks: levelTicks(axis.levels, width / (1.4 * LINE), LONGEST_SLANTED),
      isSlanted: true,
    };
  }
  let ticks = ticksOf(axis, width / 62);
  for (let count = width / 62; count > 1 && (widest(ticks) + 10) * ticks.size > width; count--)
    ticks = ticksOf(axis, count);
  const [least, most] = domainOf(axis);
  for (const [value, text] of ticks)
    if (widthOf(text) / 2 > RIGHT + (width * (most - value)) / (most - least)) ticks.delete(value);
  return { ticks, isSlanted: false };
}

function scaleOf(axis: Axis, ticks: Map<number, string>, room: number): Plot.ScaleOptions {
  const common = {
    domain: domainOf(axis),
    label: fitted(axis.label, room),
    labelAnchor: "center",
    labelArrow: "none",
    tickSize: 4,
  } as const;
  if (axis.isTime) return { ...common, type: "utc", ticks: Math.max(2, Math.floor(room / 90)) };
  const tickFormat = (value: number) => ticks.get(value) ?? "";
  return { ...common, type: "linear", ticks: [...ticks.keys()], tickFormat };
}

export function drawPanel(
  document: Document,
  { title, x, y, marks }: Panel,
  size: { width: number; height: number; share: number },
): SVGElement {
  const top = title === undefined ? 8 : 8 + LINE + 2;
  const yTicks = y.levels
    ? levelTicks(y.levels, size.height / LINE, 0.38 * size.width)
    : ticksOf(y, Math.max(3, (size.height - 60) / 46));
  const left = Math.ceil(Math.max(widest(yTicks), 20)) + (y.label ? LINE + 14 : 12);
  const width = size.width - left - RIGHT;
  const { ticks: xTicks, isSlanted } = bottomTicks(x, width);
  const slanted = Math.ceil(widest(xTicks) * Math.sin((SLANT * Math.PI) / 180));
  const bottom = 2 * LINE + 12 + (isSlanted ? slanted : x.isTime ? FONT_SIZE : 0);
  const height = size.height - top - bottom;
  const [x0, x1] = domainOf(x);
  // Categories read from the top down.
  const [y0, y1] = y.levels ? domainOf(y) : domainOf(y).toReversed();
  const area: Area = {
    left,
    top,
    width,
    height,
    share: size.share,
    x: (value) => left + ((value - x0) / (x1 - x0)) * width,
    y: (value) => top + ((value - y0) / (y1 - y0)) * height,
    edges: [
      [x0, x1],
      [y0, y1],
    ],
  };
  const plot = Plot.plot({
    document,
    width: size.width,
    height: size.height,
    marginTop: top,
    marginRight: RIGHT,
    marginBottom: bottom,
    marginLeft: left,
    x: { ...scaleOf(x, xTicks, width), tickRotate: isSlanted ? -SLANT : 0 },
    y: { ...scaleOf(y, yTicks, height + 2 * top), reverse: y.levels !== undefined, grid: true },
    marks: [Plot.frame({ strokeOpacity: 0.25 }), ...marks(area)],
  });
  // Only dots take the pointer, so that a band over one does not hide its tooltip or its click.
  const group = element(document, "g", { "pointer-events": "none" });
  if (title !== undefined) {
    const place = { x: left, y: LINE + 2, "text-anchor": "start", "font-weight": 600 };
    group.append(element(document, "text", place, fitted(title, 0.92 * (width + RIGHT))));
  }
  // Plot's style sheet would be refused by a strict content security policy, and is not needed.
  group.append(...Array.from(plot.children).filter(({ localName }) => localName !== "style"));
  return group;
}
