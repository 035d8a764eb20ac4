// What the other columns leave of column j is X (X'WX)^-1 e_j over the j-th diagonal entry of that
// inverse. With a = D^-1/2 U e_j and whitened rows z, that is a'z / a'a, so it needs no new regression.

import { Block } from "./block";
import { allocate, get, mark, release, set } from "./memory";
import { PerColumn } from "./solution";
import { combine, WHITE_ROWS, whiten, Whitener } from "./whitening";

/**
 * For each of `count` estimated columns, whose positions are f64 at `chosen`, writes the block's
 * remainders to a column of `out`. Those are `stride` bytes apart.
 */
export function partialOut(
  whitener: Whitener,
  block: Block,
  chosen: usize,
  count: i32,
  out: usize,
  stride: usize,
): void {
  const position = mark();
  const solution = whitener.solution;
  const columns = whitener.response;
  const factors = allocate((<usize>columns) << 3);
  for (let start = 0; start < block.rows; start += WHITE_ROWS) {
    const rows = min(WHITE_ROWS, block.rows - start);
    whiten(whitener, block, start, rows, columns);
    for (let i = 0; i < count; i++) {
      const j = <i32>get<f64>(chosen, i);
      let squares: f64 = 0;
      for (let l = j; l < columns; l++) {
        const multiplier = get<f64>(whitener.multipliers, l);
        const a = multiplier == 0 ? 0 : get<f64>(solution.relation(l), 2 * j) * multiplier;
        set<f64>(factors, l, a);
        squares += a * a;
      }
      const scale = j == 0 ? 1 : solution.at(PerColumn.Scale, j);
      for (let l = j; l < columns; l++)
        set<f64>(factors, l, get<f64>(factors, l) / squares / scale);
      const to = out + <usize>i * stride + ((<usize>start) << 3);
      combine(to, whitener.panel, factors, j, columns, 0, rows);
    }
  }
  release(position);
}
