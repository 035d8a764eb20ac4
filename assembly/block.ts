import { Indicators } from "./factors";
import { allocate, get } from "./memory";

/**
 * Some complete, finite rows. Each column is a run of doubles with room to spare up to the next
 * multiple of 8 rows; kernels may read that room but never count it.
 */
@unmanaged
export class Block {
  /** How many columns there are: the predictors, then the response if there is one. */
  width: i32;
  rows: i32;
  /** How many more rows these stand for, when their weights count repeats. */
  repeats: i32;
  /** The address of each column. */
  columns: usize;
  /** The address of the positive weights, or 0. */
  weights: usize;
  /** The address of what each row's z'z lacks, as when effects were absorbed, or 0. */
  reach: usize;
  /** The first in a list of the factors with many levels, or 0. */
  factors: Indicators;
  /** The address of each column's place in that list, which is 0 for other columns; or 0. */
  owners: usize;
  /** False for rows that no later pass will need to know again. */
  isHashed: bool;
  /** Of the blocks of this pass so far. */
  checksum: u64;


  @inline
  column(j: i32): usize {
    return get<usize>(this.columns, j);
  }


  @inline
  owner(j: i32): Indicators {
    return this.owners ? get<Indicators>(this.owners, j) : changetype<Indicators>(0);
  }

  /** Whether column j is unwritten, since its factor's levels stand for it. */
  @inline
  isCoded(j: i32): bool {
    const factor = this.owner(j);
    return factor ? factor.isCoded : false;
  }
}

export function createBlock(width: i32, columns: usize, weights: usize): Block {
  const block = changetype<Block>(allocate(offsetof<Block>()));
  block.width = width;
  block.rows = 0;
  block.repeats = 0;
  block.reach = 0;
  block.factors = changetype<Indicators>(0);
  block.owners = 0;
  block.isHashed = true;
  block.checksum = 0;
  block.columns = columns;
  block.weights = weights;
  return block;
}

export function setRows(block: Block, rows: i32): void {
  block.rows = rows;
}

export function setReach(block: Block, reach: usize): void {
  block.reach = reach;
}
