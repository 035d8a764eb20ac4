import { Blocks, MAX_BLOCK_ROWS } from "./blocks";
import type { Node, Selection } from "./graph";
import { copyOut, heap, withWorkspace } from "./core";
import { type Schedule, schedule } from "./schedule";

/** How many rows are searched for new values between checks of whether there are enough. */
const STRIP_ROWS = 256;

/** The work that gives some nodes' values on every row, missing, faulty or not. */
export function everyRow(rowCount: number, ...nodes: Node[]): Schedule {
  const selection: Selection = {
    rowCount,
    required: [],
    subset: undefined,
    weights: undefined,
    fault: () => new RangeError("No row is screened here."),
  };
  return schedule(selection, nodes, nodes);
}

/** Each column's first distinct finite values, ascending. It reads no further than they need. */
function collect(plan: Schedule, limits: readonly number[]): Float64Array[] {
  return withWorkspace((wasm) => {
    const { rowCount } = plan.selection;
    const blocks = new Blocks(plan);
    const ids = wasm.allocate(STRIP_ROWS * 4);
    const indexes = limits.map(() => wasm.createKeyIndex());
    const valuesOf = (j: number) =>
      copyOut(wasm.keysOf(indexes[j]), wasm.keyCount(indexes[j])).filter(Number.isFinite);
    // Missing and faulty values are keys too, so a count that reaches the limit may yet fall short.
    const needed = limits.slice();
    const isFull = (index: number, j: number) => wasm.keyCount(index) >= needed[j];
    for (let start = 0; start < rowCount && !indexes.every(isFull); start += blocks.capacity) {
      blocks.read(start, Math.min(blocks.capacity, rowCount - start));
      indexes.forEach((index, j) => {
        for (let i = 0; i < blocks.rows && !isFull(index, j); i += STRIP_ROWS) {
          const rows = Math.min(STRIP_ROWS, blocks.rows - i);
          wasm.indexKeys(index, blocks.column(j) + 8 * i, rows, ids);
          if (isFull(index, j)) needed[j] = limits[j] + wasm.keyCount(index) - valuesOf(j).length;
        }
      });
    }
    return limits.map((limit, j) => valuesOf(j).subarray(0, limit).sort());
  });
}

/**
 * The first `limit` distinct values of each required node on the selected rows, ascending. `most`
 * says how many a node can have, where that is known.
 */
export function distinctValues(
  selection: Selection,
  nodes: readonly Node[],
  limit: number,
  most: readonly (number | undefined)[] = [],
): Float64Array[] {
  const { rowCount } = selection;
  // Selecting rows takes every column. A node's values on all rows cost far less to find, and
  // once each has been met on a selected row, which is usually soon, the search can end.
  const limits = nodes.map((node, j) =>
    rowCount > MAX_BLOCK_ROWS
      ? Math.min(most[j] ?? countDistinct(rowCount, node, limit), limit)
      : limit,
  );
  return collect(schedule(selection, nodes), limits);
}

/** Up to `limit` of the distinct finite values that a node has on all rows. */
export function someDistinct(rowCount: number, node: Node, limit: number): Float64Array {
  return collect(everyRow(rowCount, node), [limit])[0];
}

/** How many distinct finite values a node has on all rows, up to `limit`. */
export function countDistinct(rowCount: number, node: Node, limit: number): number {
  return someDistinct(rowCount, node, limit).length;
}

interface Totals {
  sum: number;
  count: number;
  peak: number;
}

/** The sum, count and largest magnitude of a node's finite values on all rows. */
export function totals(rowCount: number, node: Node): Totals {
  return totalsOfEach(rowCount, [node])[0];
}

/** The `totals` of several nodes, from one pass. */
export function totalsOfEach(rowCount: number, nodes: readonly Node[]): Totals[] {
  return withWorkspace((wasm) => {
    const blocks = new Blocks(everyRow(rowCount, ...nodes));
    const address = wasm.allocateZeros(32 * nodes.length);
    blocks.pass(() => {
      for (let j = 0; j < nodes.length; j++)
        wasm.addColumnTotals(address + 32 * j, blocks.column(j), blocks.rows);
    });
    const values = heap();
    return nodes.map((_, j) => {
      const at = (address >> 3) + 4 * j;
      return { sum: values[at], count: values[at + 2], peak: values[at + 3] };
    });
  });
}
