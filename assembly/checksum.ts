// An order-sensitive checksum of the rows that a fit saw, by which later passes know them again.
// It is a Fletcher sum of the bits of two columns at a time, mixed into the block's checksum
// after each panel. `addPlainSums` takes it as it packs; any other pass calls `hashBlock`.

import { Block } from "./block";
import { both } from "./lanes";
import { get } from "./memory";
import { PANEL_ROWS } from "./tiles";

/** Turning by a byte keeps changes to sign bits, or like changes to both columns, from cancelling. */
@inline
function turn(a: v128): v128 {
  return i8x16.shuffle(a, a, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0);
}

/** The running sum after two more rows of columns x and y. */
@inline
export function hashRows(running: v128, x: v128, y: v128): v128 {
  return i64x2.add(turn(running), i64x2.add(x, turn(y)));
}


@inline
function mix(hash: u64, bits: u64): u64 {
  return rotl<u64>((hash ^ bits) * 0x9e3779b97f4a7c15, 29);
}

/** Ends a panel's sums, which cover its whole pairs of rows. `sums` is the sum of the running sums. */
@inline
export function endHash(
  block: Block,
  running: v128,
  sums: v128,
  x: usize,
  y: usize,
  rows: i32,
): void {
  let hash = mix(
    mix(block.checksum, i64x2.extract_lane(running, 0)),
    i64x2.extract_lane(running, 1),
  );
  hash = mix(mix(hash, i64x2.extract_lane(sums, 0)), i64x2.extract_lane(sums, 1));
  block.checksum = rows & 1 ? mix(mix(hash, get<u64>(x, rows - 1)), get<u64>(y, rows - 1)) : hash;
}

export function hashColumns(block: Block, x: usize, y: usize, rows: i32): void {
  let running = both(0),
    sums = running;
  for (let at: usize = 0; at < (<usize>(rows & ~1)) << 3; at += 16) {
    running = hashRows(running, v128.load(x + at), v128.load(y + at));
    sums = i64x2.add(sums, running);
  }
  endHash(block, running, sums, x, y, rows);
}

/** What stands for column j: itself, its factor's codes if it is the first indicator, or 0. */
function hashedColumn(block: Block, j: i32): usize {
  const factor = block.owner(j);
  return !factor ? block.column(j) : factor.first == j ? factor.codes : 0;
}

/** Adds the block's weights and its first `width` columns to its checksum. */
export function hashBlock(block: Block, width: i32): void {
  for (let start = 0; block.isHashed && start < block.rows; start += PANEL_ROWS) {
    const rows = min(PANEL_ROWS, block.rows - start);
    const at = (<usize>start) << 3;
    if (block.weights) hashColumns(block, block.weights + at, block.weights + at, rows);
    for (let j = 0; j < width; j += 2) {
      const x = hashedColumn(block, j),
        y = hashedColumn(block, min(j + 1, width - 1));
      if (x | y) hashColumns(block, (x ? x : y) + at, (y ? y : x) + at, rows);
    }
  }
}

/** The checksum so far, which then starts afresh. */
export function takeChecksum(block: Block): f64 {
  const checksum = <f64>(block.checksum >> 11);
  block.checksum = 0;
  return checksum;
}
