// The levels of some effects on a selection's rows, held in the workspace for one job.

import { Blocks } from "./blocks";
import type { Node, Selection } from "./graph";
import { dataChanged } from "./revisit";
import { copyIn, copyOut, heap, heapWords, kernels, reserve, withWorkspace } from "./core";
import { schedule } from "./schedule";
import { everyRow } from "./survey";

/** For each effect, a value for each of its levels. */
export type Tables = Float64Array[];

/** Without rounding, conjugate gradients would need one step for each level at most. */
const STEPS_PER_LEVEL = 10;

/** Which of `keys` each value of a node is, or NaN. */
export function levelNode(node: Node, keys: Float64Array): Node {
  return {
    kind: "kernel",
    inputs: [node],
    open([values]) {
      const wasm = kernels();
      const index = wasm.createKeyIndex();
      wasm.indexKeys(index, copyIn(keys), keys.length, reserve(keys.length * 4));
      return (out, rows) => wasm.findLevels(index, keys.length, values, rows, out);
    },
  };
}

function copyWords(values: readonly number[]): number {
  const address = reserve(values.length * 4);
  heapWords().set(values, address >> 2);
  return address;
}

/** Visits each block with how many rows came before it. There must be `rows` in all. */
function passInOrder(blocks: Blocks, rows: number, visit: (done: number) => void): void {
  let done = 0;
  blocks.pass(() => {
    if (done + blocks.rows <= rows) visit(done);
    done += blocks.rows;
  });
  if (done !== rows) throw dataChanged();
}

export class Levels {
  /** Each effect's distinct values, in order of first appearance. */
  readonly keys: Float64Array[];
  private readonly ids: number[];
  private readonly weights: number;

  /** The keys must have no gap on the selection's rows, of which an earlier pass found `rows`. */
  constructor(
    readonly selection: Selection,
    nodes: readonly Node[],
    readonly rows: number,
  ) {
    const wasm = kernels();
    const { rowCount, weights } = selection;
    this.ids = nodes.map(() => reserve(rows * 4));
    this.weights = weights ? reserve(rows * 8) : 0;
    const columns = weights ? [...nodes, weights] : nodes;
    // If no row was dropped, the model's own columns need not be read.
    const blocks = new Blocks(
      rows === rowCount ? everyRow(rowCount, ...columns) : schedule(selection, columns, nodes),
    );
    const indices = nodes.map(() => wasm.createKeyIndex());
    passInOrder(blocks, rows, (done) => {
      indices.forEach((index, f) => {
        wasm.indexKeys(index, blocks.column(f), blocks.rows, this.ids[f] + done * 4);
      });
      if (weights) {
        const from = blocks.column(nodes.length) >> 3;
        heap().copyWithin((this.weights >> 3) + done, from, from + blocks.rows);
      }
    });
    this.keys = indices.map((index) => copyOut(wasm.keysOf(index), wasm.keyCount(index)));
  }

  /** How many separate sets the levels of two effects fall into. */
  components(f: number, g: number): number {
    const { ids, keys, rows } = this;
    return kernels().countComponents(ids[f], keys[f].length, ids[g], keys[g].length, rows);
  }

  /**
   * A solver for some of the effects. It is quickest if the first has the most levels. Which effects
   * cancel does not depend on the weights, and is found more surely without them.
   */
  absorber(effects: readonly number[], isWeighted: boolean): Absorber {
    const starts = [0];
    for (const f of effects) starts.push(starts[starts.length - 1] + 16 * this.keys[f].length);
    const ids = copyWords(effects.map((f) => this.ids[f]));
    const { rows } = this;
    const weights = isWeighted ? this.weights : 0;
    const address = kernels().createAbsorber(effects.length, rows, ids, copyWords(starts), weights);
    return new Absorber(this, address, starts);
  }
}

export class Absorber {
  /** False once a solution has fallen short. */
  converged = true;
  private readonly bytes: number;

  constructor(
    private readonly levels: Levels,
    private readonly address: number,
    private readonly starts: readonly number[],
  ) {
    this.bytes = starts[starts.length - 1];
  }

  get weights(): Tables {
    return this.read(kernels().levelWeights(this.address), 0, 1);
  }

  /** Each column's coefficients on the effects, to `tolerance` of its size. */
  effectsOn(columns: readonly Node[], sizes: readonly number[], tolerance: number): Tables[] {
    return withWorkspace((wasm) => {
      const pairs = columns.flatMap((_, j) =>
        j % 2 ? [] : { j, next: Math.min(j + 1, columns.length - 1), sums: this.table() },
      );
      const blocks = new Blocks(schedule(this.levels.selection, columns));
      passInOrder(blocks, this.levels.rows, (done) => {
        for (const { j, next, sums } of pairs) {
          const [x, y] = [blocks.column(j), blocks.column(next)];
          wasm.addLevelSums(this.address, sums, x, y, sizes[j], sizes[next], done, blocks.rows);
        }
      });
      const tables = pairs.flatMap(({ j, next, sums }) =>
        this.solve(sums, undefined, tolerance, [sizes[j], sizes[next]]),
      );
      return tables.slice(0, columns.length);
    });
  }

  /**
   * Two sets of effects that add up to zero on every row, reached from values that `draw` gives
   * the effects from `from` on.
   */
  cancellingEffects(from: number, draw: () => number): Tables[] {
    return withWorkspace(() => {
      const start = this.table();
      const values = heap().subarray((start + this.starts[from]) >> 3, (start + this.bytes) >> 3);
      values.set(values.map(draw));
      return this.solve(this.table(), start, 1e-14, [1, 1]);
    });
  }

  private table(): number {
    return kernels().allocateZeros(this.bytes);
  }

  private solve(sums: number, start: number | undefined, tolerance: number, sizes: number[]) {
    return withWorkspace((wasm) => {
      const best = start ?? this.table();
      const most = 100 + (STEPS_PER_LEVEL * (this.bytes - this.starts[1])) / 16;
      if (!wasm.solveEffects(this.address, best, sums, !start, tolerance, most))
        this.converged = false;
      return sizes.map((size, lane) => this.read(best, lane, size));
    });
  }

  private read(table: number, lane: number, size: number): Tables {
    const values = heap();
    return this.starts.slice(1).map((end, f) => {
      const from = ((table + this.starts[f]) >> 3) + lane;
      const own = new Float64Array((end - this.starts[f]) / 16);
      for (let level = 0; level < own.length; level++) own[level] = values[from + 2 * level] * size;
      return own;
    });
  }
}
