import { type Factorisation, figuresOf } from "./factorisation";
import type { Node } from "./graph";
import { copyIn, heapWords, kernels, reserve } from "./core";

/**
 * What the columns before it leave of column j of a factorisation, in the user's units and worked
 * out in double-double. By default that is the residual. `columns` are those after the constant.
 */
export function remainderNode(
  factorisation: Factorisation,
  columns: readonly Node[],
  j = figuresOf(factorisation).size - 1,
): Node {
  return {
    kind: "kernel",
    inputs: columns.slice(0, j),
    open(addresses) {
      const wasm = kernels();
      const solution = copyIn(factorisation);
      const list = reserve(j * 4);
      heapWords().set(addresses, list >> 2);
      const block = wasm.createBlock(j, list, 0);
      return (out, rows) => {
        wasm.setRows(block, rows);
        wasm.evaluateFit(out, solution, j, block, true, false);
      };
    },
  };
}
