// The names of a few points.

import * as Plot from "@observablehq/plot";
import { element } from "./dom";
import type { Area } from "./panel";
import { FONT_SIZE, fitted, widthOf } from "./style";
import type { Points } from "./thinning";

const LONGEST_LABEL = 130;
const SIZE = FONT_SIZE - 1;
const RING = 4.5;
/** How many lines above or below its point a label may stand, the nearest first. */
const SHIFTS = [0, -1, 1, -2, 2, -3, 3, -4, 4];

/**
 * Each label goes in the first place near its point where it is in view and covers no other. One
 * that is not level with its point has a line to it, or it could be read as a neighbour's.
 */
export function labels(
  { x, y }: Points,
  area: Area,
  labelled: readonly number[],
  nameOf: (row: number) => string,
): Plot.Markish[] {
  const rows = labelled.filter((row) => Number.isFinite(x[row] + y[row]));
  const taken = rows.map((row) => ({ left: area.x(x[row]) - 4, width: 8, y: area.y(y[row]) }));
  const isFree = ({ left, width, y }: (typeof taken)[number]) =>
    left >= area.left &&
    left + width <= area.left + area.width &&
    Math.abs(y - area.top - area.height / 2) <= area.height / 2 - 4 &&
    taken.every(
      (box) =>
        Math.abs(box.y - y) >= SIZE - 0.5 || box.left > left + width || left > box.left + box.width,
    );
  return rows.map((row) => {
    const text = fitted(nameOf(row), Math.min(LONGEST_LABEL, area.width / 2.1));
    const width = (widthOf(text) * SIZE) / FONT_SIZE;
    const [atX, atY] = [area.x(x[row]), area.y(y[row])];
    // The crowd is most likely towards the middle.
    const outward = atX < area.left + area.width / 2 ? -7 : 7;
    const place = SHIFTS.flatMap((lines) =>
      [outward, -outward].map((dx) => {
        const dy = lines * SIZE;
        return { dx, dy, left: atX + (dx > 0 ? dx : dx - width), width, y: atY + dy };
      }),
    ).find(isFree);
    const at = { x: () => x[row], y: () => y[row] };
    const ring = Plot.dot([row], { ...at, r: RING, strokeWidth: 1 });
    if (place === undefined) return ring;
    taken.push(place);
    const { dx, dy } = place;
    const leader: Plot.RenderFunction = (_index, _scales, _values, _dimensions, { document }) =>
      element(document, "path", {
        "aria-label": "leader",
        d: `M${atX} ${atY + Math.sign(dy) * RING}V${atY + dy}h${0.8 * dx}`,
        fill: "none",
        stroke: "currentColor",
        "stroke-width": 0.7,
      });
    const textAnchor = dx > 0 ? "start" : "end";
    const name = Plot.text([text], { ...at, dx, dy, textAnchor, fontSize: SIZE });
    return [ring, dy === 0 ? null : leader, name];
  });
}
