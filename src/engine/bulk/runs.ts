import { Blocks } from "../blocks";
import type { Node } from "../graph";
import { copyOut, heapWords, withWorkspace } from "../runtime";
import { everyRow } from "../survey";

/** A table's rows as runs of equal keys. Groups are numbered in order of first appearance. */
export interface Runs {
  /** The first row and the group of each run, in pairs. */
  readonly runs: Int32Array;
  /** For each key, its value in each group. NaN is a value like any other here. */
  readonly values: Float64Array[];
}

export function findRuns(rowCount: number, keys: readonly Node[]): Runs {
  return withWorkspace((wasm) => {
    const blocks = new Blocks(everyRow(rowCount, ...keys));
    const [ids, next, heads] = [0, 1, 2].map(() => wasm.allocate(blocks.capacity * 4));
    const pairs = wasm.allocate(blocks.capacity * 8);
    // Each key after the first is paired with the groups of those before it.
    const indices = keys.map(() => ({ own: wasm.createKeyIndex(), paired: wasm.createKeyIndex() }));
    let runs = new Int32Array(1024);
    let length = 0;
    blocks.pass(() => {
      const count = wasm.findChanges(heads, blocks.block);
      indices.forEach(({ own, paired }, j) => {
        if (count < blocks.rows) wasm.gather(pairs, blocks.column(j), heads, count);
        wasm.indexKeys(
          own,
          count < blocks.rows ? pairs : blocks.column(j),
          count,
          j === 0 ? ids : next,
        );
        if (j === 0) return;
        wasm.pairIds(pairs, ids, next, count);
        wasm.indexKeys(paired, pairs, count, ids);
      });
      const added =
        2 *
        wasm.findRuns(pairs, ids, heads, count, blocks.start, length > 0 ? runs[length - 1] : -1);
      if (length + added > runs.length) {
        const earlier = runs;
        // The rest of the rows are expected to have runs as often as those so far.
        runs = new Int32Array(
          Math.ceil((1.05 * (length + added) * rowCount) / (blocks.start + blocks.rows)) + length,
        );
        runs.set(earlier);
      }
      runs.set(heapWords().subarray(pairs >> 2, (pairs >> 2) + added), length);
      length += added;
    });
    const keysOf = (index: number) => copyOut(wasm.keysOf(index), wasm.keyCount(index));
    const values = indices.reduce<Float64Array[]>((earlier, { own, paired }, j) => {
      if (j === 0) return [keysOf(own)];
      const parts = new Int32Array(keysOf(paired).buffer);
      const pick = (from: Float64Array, side: number) =>
        new Float64Array(parts.length / 2).map((_, g) => from[parts[2 * g + side]]);
      return [...earlier.map((each) => pick(each, 0)), pick(keysOf(own), 1)];
    }, []);
    return { runs: runs.subarray(0, length), values };
  });
}
