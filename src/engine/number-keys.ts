import { copyOut, heap, heapWords, withWorkspace } from "./runtime";
import { CHUNK_ROWS } from "./series";

/** Numbers an array's distinct values in order of first appearance. It must hold no NaN. */
export function numberKeys(values: Float64Array): { ids: Int32Array; keys: Float64Array } {
  return withWorkspace((wasm) => {
    const ids = new Int32Array(values.length);
    const chunk = wasm.allocate(CHUNK_ROWS * 8);
    const numbers = wasm.allocate(CHUNK_ROWS * 4);
    const index = wasm.createKeyIndex();
    for (let start = 0; start < values.length; start += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, values.length - start);
      heap().set(values.subarray(start, start + count), chunk >> 3);
      wasm.indexKeys(index, chunk, count, numbers);
      ids.set(heapWords().subarray(numbers >> 2, (numbers >> 2) + count), start);
    }
    return { ids, keys: copyOut(wasm.keysOf(index), wasm.keyCount(index)) };
  });
}
