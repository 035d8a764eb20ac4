// Many points as few marks. The area is cut into small cells: a crowded cell is shaded, and the
// points of every other cell are drawn where they are. So no point is ever lost from view.

import type { Area } from "./panel";

/** Up to this many points are all drawn. */
export const FEW_POINTS = 2000;
export const SHADES = 6;

const MOST_DOTS = 3500;
const MOST_CELLS = 14_000;
const SMALLEST_CELL = 3;
/** A cell with no more points than this is not crowded, if there are dots to spare. */
const SPARSE = 4;

export interface Points {
  /** A point with NaN in either is not drawn. */
  readonly x: ArrayLike<number>;
  readonly y: ArrayLike<number>;
  /** Each point's group, from 0, and how many groups there are. */
  readonly groups?: { readonly ids: ArrayLike<number>; readonly count: number } | undefined;
}

export interface Thinned {
  /** The points to draw one by one. */
  readonly dots: number[];
  /** For each group and shade, the outline of its cells. */
  readonly shaded: { group: number; shade: number; path: string }[];
}

interface Grid {
  readonly across: number;
  readonly down: number;
  /** By group, then line, then column. */
  readonly counts: Int32Array;
  /** The cell of each thing that was counted, or -1. */
  readonly cells: Int32Array;
}

function countPoints({ x, y, groups }: Points, area: Area, size: number): Grid {
  const across = Math.floor(area.width / size) + 1;
  const down = Math.floor(area.height / size) + 1;
  const counts = new Int32Array(across * down * (groups?.count ?? 1));
  const cells = new Int32Array(x.length);
  const [[x0, x1], [y0, y1]] = area.edges;
  const perX = area.width / size / (x1 - x0);
  const perY = area.height / size / (y1 - y0);
  for (let i = 0; i < x.length; i++) {
    const column = (x[i] - x0) * perX;
    const row = (y[i] - y0) * perY;
    if (Number.isNaN(column + row)) cells[i] = -1;
    else {
      cells[i] = ((groups ? groups.ids[i] : 0) * down + (row | 0)) * across + (column | 0);
      counts[cells[i]]++;
    }
  }
  return { across, down, counts, cells };
}

/** Joins cells into squares of `side`, so that trying another size takes no pass over the points. */
function joinCells(fine: Grid, side: number): Grid {
  const across = Math.ceil(fine.across / side);
  const down = Math.ceil(fine.down / side);
  const lines = fine.counts.length / fine.across;
  const counts = new Int32Array((across * down * lines) / fine.down);
  const cells = new Int32Array(fine.counts.length);
  for (let line = 0, i = 0; line < lines; line++) {
    const joined = Math.floor(line / fine.down) * down + Math.floor((line % fine.down) / side);
    for (let column = 0; column < fine.across; column++, i++) {
      cells[i] = joined * across + Math.floor(column / side);
      counts[cells[i]] += fine.counts[i];
    }
  }
  return { across, down, counts, cells };
}

/** The points whose joined cell holds no more than `limit`. */
function sparsePoints(fine: Grid, { counts, cells }: Grid, limit: number): number[] {
  const points: number[] = [];
  const own = fine.cells;
  for (let i = 0; i < own.length; i++)
    if (own[i] >= 0 && counts[cells[own[i]]] <= limit) points.push(i);
  return points;
}

/** The most points that a cell may hold and be drawn as dots, or 0 if there would be too many marks. */
function sparseLimit(counts: Int32Array, share: number): number {
  const cellsWith = new Array<number>(SPARSE + 2).fill(0);
  for (const count of counts) cellsWith[Math.min(count, SPARSE + 1)]++;
  if (counts.length - cellsWith[0] > MOST_CELLS * share) return 0;
  let limit = 0;
  for (let dots = 0; limit < SPARSE; limit++) {
    dots += (limit + 1) * cellsWith[limit + 1];
    if (dots > MOST_DOTS * share) break;
  }
  return limit;
}

export function thin(points: Points, area: Area): Thinned {
  // A large figure counts in larger units, which bounds the memory.
  const unit = Math.max(1, Math.floor(Math.sqrt(area.width * area.height) / 400));
  const fine = countPoints(points, area, unit);
  let side = SMALLEST_CELL;
  let grid = joinCells(fine, side);
  while (sparseLimit(grid.counts, area.share) === 0 && grid.across > 1) {
    side = Math.ceil(1.3 * side);
    grid = joinCells(fine, side);
  }
  const { across, down, counts } = grid;
  const limit = sparseLimit(counts, area.share);
  const size = side * unit;
  const dots = sparsePoints(fine, grid, limit);

  const fullest = counts.reduce((a, b) => Math.max(a, b), 4 * SPARSE);
  const shades = counts.map((count) =>
    count > limit ? Math.ceil((SHADES * Math.log(count)) / Math.log(fullest + 1)) : 0,
  );
  const paths = new Map<number, string>();
  for (let from = 0, to = 1; from < shades.length; from = to++) {
    if (shades[from] === 0) continue;
    while (to % across !== 0 && shades[to] === shades[from]) to++;
    const line = Math.floor(from / across);
    const key = Math.floor(line / down) * SHADES + shades[from] - 1;
    const corner = `${area.left + (from % across) * size} ${area.top + (line % down) * size}`;
    const length = (to - from) * size;
    paths.set(key, `${paths.get(key) ?? ""}M${corner}h${length}v${size}h-${length}z`);
  }
  const shaded = Array.from(paths, ([key, path]) => ({
    group: Math.floor(key / SHADES),
    shade: key % SHADES,
    path,
  }));
  return { dots, shaded };
}

/**
 * The least and greatest of some values in each strip `pixels` wide, or NaN if it has none. `rows`
 * are in ascending order of x. If they are few, each is a strip of its own.
 */
export function strips(
  rows: Int32Array,
  x: ArrayLike<number>,
  values: ArrayLike<number>,
  area: Area,
  pixels: number,
): { x: number; low: number; high: number }[] {
  const isFew = rows.length <= area.width / pixels;
  const stripOf = (at: number) => (isFew ? at : Math.floor(area.x(x[rows[at]]) / pixels));
  const all = [];
  for (let at = 0; at < rows.length;) {
    const strip = { x: x[rows[at]], low: NaN, high: NaN };
    for (const own = stripOf(at); at < rows.length && stripOf(at) === own; at++) {
      const value = values[rows[at]];
      if (value < strip.low || Number.isNaN(strip.low)) strip.low = value;
      if (value > strip.high || Number.isNaN(strip.high)) strip.high = value;
    }
    all.push(strip);
  }
  return all;
}
