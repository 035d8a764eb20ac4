// A factor with many levels, held as each row's level in place of an indicator column for each.

import { Block } from "./block";
import { findKeys, indexOver, KeyIndex } from "./keys";
import { allocate, allocateZeros, get, set } from "./memory";

/** Some consecutive columns of a block, each 1 where one column of codes has its own value. */
@unmanaged
export class Indicators {
  first: i32;
  count: i32;
  codes: usize;
  /** Null if the host writes the columns, as it does any other. */
  index: KeyIndex | null;
  /** For each row, as i32: which of the columns is 1, counting from one, or 0 if none is. */
  levels: usize;
  /** Whether the current block has only the levels, and nothing in the columns. */
  isCoded: bool;
  next: Indicators;
}

/** With `values`, one for each column, the host leaves the columns unwritten. */
export function addIndicators(
  block: Block,
  first: i32,
  count: i32,
  codes: usize,
  values: usize,
  capacity: i32,
): void {
  const factor = changetype<Indicators>(allocateZeros(offsetof<Indicators>()));
  factor.first = first;
  factor.count = count;
  factor.codes = codes;
  if (values) factor.index = indexOver(values, count);
  factor.levels = allocate((<usize>capacity) << 2);
  factor.next = block.factors;
  block.factors = factor;
  if (!block.owners) block.owners = allocateZeros((<usize>block.width) << 2);
  for (let j = first; j < first + count; j++) set<Indicators>(block.owners, j, factor);
}

/** Stands in for the host's writing of the current block's indicators. */
export function codeRows(block: Block): void {
  for (let factor = block.factors; factor; factor = factor.next) {
    const index = factor.index;
    factor.isCoded = index != null;
    if (index) findKeys(index, factor.codes, block.rows, factor.levels);
  }
}

/** Writes a coded factor's columns after all. */
export function spellOut(block: Block, factor: Indicators): void {
  for (let l = 0; l < factor.count; l++)
    memory.fill(block.column(factor.first + l), 0, (<usize>block.rows) << 3);
  for (let i = 0; i < block.rows; i++) {
    const level = get<i32>(factor.levels, i);
    if (level) set<f64>(block.column(factor.first + level - 1), i, 1);
  }
  factor.isCoded = false;
}
