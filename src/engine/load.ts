import { heap } from "./core";
import type { Source } from "./graph";

/** Row objects are read this many at a time, so that they stay in the cache from field to field. */
const STRIP_ROWS = 128;

/** Copies rows of a source to the workspace, from double `offset`, with NaN outside the table. */
export function load(
  source: Source,
  start: number,
  count: number,
  rowCount: number,
  offset: number,
): void {
  const from = Math.max(start, 0);
  const to = Math.min(start + count, rowCount);
  let target: Float64Array;
  // A getter of the user's may start a job that grows the workspace and detaches the view.
  do {
    target = heap();
    if (to - from < count) target.fill(NaN, offset, offset + count);
    if (to > from) source.read(from, to - from, target, offset + from - start);
  } while (target.length === 0);
}

/** A source that lies row by row among others, and the double of the workspace that it goes to. */
export interface Field {
  readonly source: Source;
  readonly lag: number;
  readonly offset: number;
}

/** As `load`, for each field. */
export function loadFields(
  fields: readonly Field[],
  start: number,
  count: number,
  rowCount: number,
): void {
  for (let i = 0; i < count && fields.length > 0; i += STRIP_ROWS) {
    const rows = Math.min(STRIP_ROWS, count - i);
    for (const { source, lag, offset } of fields)
      load(source, start + i - lag, rows, rowCount, offset + i);
  }
}
