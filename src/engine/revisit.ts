// Later passes over a fit's rows. The fit holds references to the user's columns, so each pass
// must show that it read the very values that the first one did.

import { FastolsError } from "../errors";
import type { Blocks, Tally } from "./blocks";
import { kernels } from "./core";

/** The first pass met none of these, so meeting one now means a change. */
const SIGNS_OF_CHANGE = ["BAD_DATA", "BAD_WEIGHTS", "NOT_FINITE"];

export function dataChanged(): FastolsError {
  return new FastolsError(
    "DATA_CHANGED",
    "The data has changed since it was fitted. A fit keeps references to its columns, not " +
      "copies: fit again, or fit a copy of data that you mean to change.",
  );
}

/** Repeats a pass, with a `visit` that adds each block to the checksum itself. */
export function repeatPass(blocks: Blocks, first: Tally, visit: () => void): void {
  try {
    const parts = first.parts ?? [{ end: undefined, rows: first.rows, checksum: first.checksum }];
    const isSame = parts.every((part, i) => {
      const { checksum, rows } = blocks.pass(visit, undefined, parts[i - 1]?.end, part.end);
      return checksum === part.checksum && rows === part.rows;
    });
    if (isSame) return;
  } catch (error) {
    if (!(error instanceof FastolsError && SIGNS_OF_CHANGE.includes(error.code))) throw error;
  }
  throw dataChanged();
}

/** Repeats a pass over blocks as long as the first's, whose first `width` columns it had too. */
export function revisit(blocks: Blocks, first: Tally, width: number, visit: () => void): void {
  repeatPass(blocks, first, () => {
    kernels().hashBlock(blocks.block, width);
    visit();
  });
}
