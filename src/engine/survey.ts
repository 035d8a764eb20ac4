import { Blocks, MAX_BLOCK_ROWS } from "./blocks";
import type { Node, Selection } from "./graph";
import { copyOut, heap, withWorkspace } from "./core";
import { type Schedule, schedule } from "./schedule";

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
    const ids = wasm.allocate(blocks.capacity * 4);
    const indexes = limits.map(() => wasm.createKeyIndex());
    const found = limits.map((): Float64Array => new Float64Array(0));
    const counts = limits.map(() => 0);
    const isFull = (values: Float64Array, j: number) => values.length === limits[j];
    for (let start = 0; start < rowCount && !found.every(isFull); start += blocks.capacity) {
      blocks.read(start, Math.min(blocks.capacity, rowCount - start));
      indexes.forEach((index, j) => {
        if (isFull(found[j], j)) return;
        wasm.indexKeys(index, blocks.column(j), blocks.rows, ids);
        if (counts[j] === wasm.keyCount(index)) return;
        counts[j] = wasm.keyCount(index);
        const keys = copyOut(wasm.keysOf(index), counts[j]);
        found[j] = keys.filter(Number.isFinite).subarray(0, limits[j]);
      });
    }
    return found.map((values) => values.sort());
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
