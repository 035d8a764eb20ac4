import { type Factorisation, figuresOf } from "./factorisation";
import { blocksOf, type FittedRows, visitFitted } from "./per-row";
import { copyIn, copyOut, heap, type Kernels, withWorkspace } from "./core";

/** How scores are weighted and gathered. At most one of these is not zero. */
export interface ScoreRule {
  /** Each squared score is divided by (1 - leverage) to this power. */
  readonly power: number;
  /** How many of the schedule's last columns are cluster keys. */
  readonly keys: number;
  readonly lag: number;
}

export interface Meats {
  /** One square matrix, or for two keys those of each key and then of their pairs. */
  readonly parts: { matrix: Float64Array; clusters: number }[];
  /** The whitened rows of leverage one, end to end. */
  readonly blind: Float64Array;
}

/** What a sandwich over `width` columns has gathered, after its last block. */
export function takeMeats(wasm: Kernels, sandwich: number, width: number, keys: number): Meats {
  const out = wasm.allocate(width * width * 8);
  const parts = Array.from({ length: keys === 2 ? 3 : 1 }, (_, grouping) => {
    const clusters = wasm.takeMeat(sandwich, grouping, out);
    return { matrix: copyOut(out, width * width), clusters };
  });
  return { parts, blind: copyOut(wasm.blindRows(sandwich), wasm.blindCount(sandwich) * width) };
}

/** `missingKey` makes the error for a fitted row whose key is not a finite value. */
export function sumScores(
  rows: FittedRows,
  { power, keys, lag }: ScoreRule,
  missingKey: (key: number, row: number) => Error,
): Meats {
  return withWorkspace((wasm) => {
    const width = figuresOf(rows.factorisation).size - 1;
    const blocks = blocksOf(rows);
    const sandwich = wasm.createSandwich(
      copyIn(rows.factorisation),
      power,
      keys,
      lag,
      blocks.capacity,
    );
    visitFitted(rows, blocks, () => {
      for (let key = 0; key < keys; key++) {
        const column = blocks.column(width + key);
        if (wasm.isComplete(column, blocks.rows)) continue;
        const i = heap()
          .subarray(column >> 3, (column >> 3) + blocks.rows)
          .findIndex((value) => !Number.isFinite(value));
        if (i >= 0) throw missingKey(key, blocks.tableRow(i));
      }
      wasm.addScores(sandwich, blocks.block);
    });
    return takeMeats(wasm, sandwich, width, keys);
  });
}

/** A copy of a factorisation whose standard errors are those that a meat gives. */
export function withRobustErrors(
  factorisation: Factorisation,
  meat: Float64Array,
  blind: Float64Array,
): Factorisation {
  return withWorkspace((wasm) => {
    const solution = copyIn(factorisation);
    wasm.robustErrors(
      solution,
      copyIn(meat),
      1,
      copyIn(blind),
      blind.length / (figuresOf(factorisation).size - 1),
    );
    return copyOut(solution, factorisation.length);
  });
}
