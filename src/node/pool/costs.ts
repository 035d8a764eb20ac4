// Rough times on one thread, in milliseconds. They are formulas and not measurements, so that the
// way a job is cut depends on its data alone. An error of a factor of two does no harm.

import type { FitShape } from "../../engine/bulk/results";

/** A piece is long beside the cost of posting it, and short enough for threads to end together. */
export const PIECE_MS = 8;

/** A shorter job is run whole, as the core runs it. */
export const LEAST_CUT_MS = 3 * PIECE_MS;

/** Reading a row of `width` columns and adding it to the sums. */
export function rowCost(width: number): number {
  return (0.4 * width + 0.04 * width ** 2) * 1e-6;
}

/** One fit of `rows` rows. Robust errors take another, costlier pass. */
export function fitCost({ terms, errors }: FitShape, rows: number): number {
  const width = terms + 1;
  const solving = (200 + 20 * width ** 2 + 0.2 * width ** 3) * 1e-6;
  return solving + rows * rowCost(width) * (errors === "Classical" ? 1 : 4);
}

/** A piece does at least this many times the work that it repeats, and at most so many times that. */
const LEAST_OVERHEADS = 8;
const LONGEST = 8;

/**
 * How long the next piece should be when `left` milliseconds of a job are left, and each piece repeats
 * `overhead` of them. Early pieces are long, to be few, and the last are short, so that threads end
 * together (Polychronopoulos and Kuck's guided self-scheduling). It depends on the threads, and so is
 * only for jobs whose bits are the same however they are cut.
 */
export function nextPieceMs(left: number, overhead: number, threads: number): number {
  const least = Math.max(PIECE_MS / 2, LEAST_OVERHEADS * overhead);
  // A piece on the calling thread holds up its event loop.
  if (threads === 1) return 2 * least;
  return Math.min(Math.max(left / (3 * threads), least), LONGEST * least);
}

/** Such pieces of the items [from, to), which take `each` milliseconds. */
export function taperedRanges(
  from: number,
  to: number,
  { each, overhead }: { each: number; overhead: number },
  threads: number,
): [number, number][] {
  const ranges: [number, number][] = [];
  for (let start = from, end = from; start < to; start = end) {
    const length = Math.ceil(nextPieceMs((to - start) * each, overhead, threads) / each);
    end = Math.min(start + length, to);
    ranges.push([start, end]);
  }
  return ranges;
}

/** Consecutive ranges of `length` that cover [from, to). */
export function evenRanges(from: number, to: number, length: number): [number, number][] {
  const ranges: [number, number][] = [];
  for (let start = from; start < to; start += length)
    ranges.push([start, Math.min(start + length, to)]);
  return ranges;
}
