import { FastolsError } from "../errors";
import { MAX_RESULT_BYTES } from "../limits";
import { inGiB } from "./bulk/results";
import { figuresOf } from "./factorisation";
import { allocateResults, blocksOf, type FittedRows, perRow, visitFitted } from "./per-row";
import { copyIn, heap, type Kernels, kernels, withWorkspace } from "./runtime";

export interface RowMeasures<Value = Float64Array> {
  leverage: Value;
  standardized: Value;
  studentized: Value;
  cooksDistance: Value;
  dffits: Value;
  /** For each column of the factorisation but the response: what the row adds to its coefficient. */
  changes: Value[];
}

/** `"Scaled"` changes are over the coefficient's error in the fit without the row: DFBETAS. */
type Changes = keyof Kernels["Changes"];

function columnCount({ factorisation }: FittedRows, changes: Changes): number {
  return kernels().Measure.Count + (changes === "None" ? 0 : figuresOf(factorisation).size - 1);
}

function named<Value>(columns: Value[]): RowMeasures<Value> {
  const { Measure } = kernels();
  return {
    leverage: columns[Measure.Leverage],
    standardized: columns[Measure.Standardized],
    studentized: columns[Measure.Studentized],
    cooksDistance: columns[Measure.CooksDistance],
    dffits: columns[Measure.Dffits],
    changes: columns.slice(Measure.Count),
  };
}

export function measureRows(rows: FittedRows, changes: Changes): RowMeasures {
  const count = columnCount(rows, changes);
  const bytes = 8 * count * rows.plan.selection.rowCount;
  if (changes !== "None" && bytes > MAX_RESULT_BYTES) {
    throw new FastolsError(
      "TOO_LARGE",
      `Every row's effect on every coefficient would need ${inGiB(bytes)}, and the limit is ${inGiB(MAX_RESULT_BYTES)}. Use fewer rows or terms.`,
    );
  }
  return named(
    perRow(rows, count, (_, blocks) => {
      const wasm = kernels();
      const whitener = wasm.createWhitener(copyIn(rows.factorisation));
      return (out, stride) =>
        wasm.measureInfluence(whitener, blocks.block, wasm.Changes[changes], out, stride);
    }),
  );
}

/** One table row's measures and raw changes, or undefined if it was not fitted. */
export function measureRow(rows: FittedRows, row: number): RowMeasures<number> | undefined {
  return withWorkspace((wasm) => {
    const blocks = blocksOf(rows);
    const length = columnCount(rows, "Raw");
    const whitener = wasm.createWhitener(copyIn(rows.factorisation));
    const { out, stride } = allocateResults(wasm, blocks, length);
    let measures: RowMeasures<number> | undefined;
    visitFitted(rows, blocks, () => {
      if (row < blocks.start || row >= blocks.start + blocks.capacity) return;
      let i = 0;
      while (i < blocks.rows && blocks.tableRow(i) !== row) i++;
      if (i === blocks.rows) return;
      wasm.measureInfluence(whitener, blocks.block, wasm.Changes.Raw, out, stride);
      measures = named(Array.from({ length }, (_, j) => heap()[((out + j * stride) >> 3) + i]));
    });
    return measures;
  });
}
