import { Blocks } from "./blocks";
import type { Node, Selection } from "./graph";
import { copyOut, withWorkspace } from "./core";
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

function collect(open: () => Blocks, width: number, limit: number): Float64Array[] {
  return withWorkspace((wasm) => {
    const blocks = open();
    const lists = Array.from({ length: width }, () => ({
      address: wasm.allocate(limit * 8),
      count: 0,
    }));
    blocks.pass(() => {
      lists.forEach((list, j) => {
        list.count = wasm.collectDistinct(
          list.address,
          list.count,
          limit,
          blocks.column(j),
          blocks.rows,
        );
      });
    });
    return lists.map(({ address, count }) => copyOut(address, count));
  });
}

/** The first `limit` distinct values of each required node on the selected rows, ascending. */
export function distinctValues(
  selection: Selection,
  nodes: readonly Node[],
  limit: number,
): Float64Array[] {
  return collect(() => new Blocks(schedule(selection, nodes)), nodes.length, limit);
}

/** Up to `limit` of the distinct finite values that a node has on all rows. */
export function someDistinct(rowCount: number, node: Node, limit: number): Float64Array {
  return collect(() => new Blocks(everyRow(rowCount, node)), 1, limit)[0];
}

/** How many distinct finite values a node has on all rows, up to `limit`. */
export function countDistinct(rowCount: number, node: Node, limit: number): number {
  return someDistinct(rowCount, node, limit).length;
}

/** The sum, count and largest magnitude of a node's finite values on all rows. */
export function totals(rowCount: number, node: Node): { sum: number; count: number; peak: number } {
  return withWorkspace((wasm) => {
    const blocks = new Blocks(everyRow(rowCount, node));
    const address = wasm.allocateZeros(32);
    blocks.pass(() => wasm.addColumnTotals(address, blocks.column(0), blocks.rows));
    const [sum, , count, peak] = copyOut(address, 4);
    return { sum, count, peak };
  });
}
