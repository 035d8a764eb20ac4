// Passes that give a value for each row of the table, with NaN in rows that were not selected.

import { Blocks, type Tally } from "./blocks";
import { type Factorisation, figuresOf } from "./factorisation";
import { revisit } from "./revisit";
import { copyIn, heap, type Kernels, kernels, withWorkspace } from "./core";
import type { Schedule } from "./schedule";

/** A fit's rows: a schedule that starts with its predictors and response, and its first pass. */
export interface FittedRows {
  readonly plan: Schedule;
  readonly factorisation: Factorisation;
  readonly tally: Tally;
  /** Whether the column after the response is leverage over weight that the predictors lack. */
  readonly hasReach?: boolean;
}

/** Writes a block's results to columns that start at `out` and are `stride` bytes apart. */
type Writer = (out: number, stride: number) => void;

export function blocksOf(
  { plan, tally, factorisation, hasReach }: FittedRows,
  codable = 0,
): Blocks {
  const blocks = new Blocks(plan, tally.blockRows, undefined, codable);
  if (hasReach) kernels().setReach(blocks.block, blocks.column(figuresOf(factorisation).size - 1));
  return blocks;
}

/** Visits the fitted rows again, and throws if they have changed. */
export function visitFitted(rows: FittedRows, blocks: Blocks, visit: () => void): void {
  revisit(blocks, rows.tally, figuresOf(rows.factorisation).size - 1, visit);
}

/** Throws if the fitted rows have changed. */
export function verifyRows(rows: FittedRows): void {
  withWorkspace(() => visitFitted(rows, blocksOf(rows), () => {}));
}

/** Room for some columns of results, each with the spare rows that kernels may write to. */
export function allocateResults(
  wasm: Kernels,
  blocks: Blocks,
  count: number,
): { out: number; stride: number } {
  const stride = Math.ceil(blocks.capacity / 16) * 128 + 64;
  return { out: wasm.allocate(count * stride), stride };
}

/**
 * Collects `count` columns from the rows of a fit, or from new rows, which need no checking. The
 * writer has room for one more column, for its own use. `codable` is as for `Blocks`.
 */
export function perRow(
  rows: FittedRows | Schedule,
  count: number,
  prepare: (wasm: Kernels, blocks: Blocks) => Writer,
  codable = 0,
): Float64Array[] {
  return withWorkspace((wasm) => {
    const isFitted = "tally" in rows;
    const blocks = isFitted ? blocksOf(rows, codable) : new Blocks(rows);
    const { rowCount } = (isFitted ? rows.plan : rows).selection;
    const results = Array.from({ length: count }, () => new Float64Array(rowCount));
    const { out, stride } = allocateResults(wasm, blocks, count + 1);
    const write = prepare(wasm, blocks);
    let done = 0;
    const skipTo = (row: number) => {
      for (const result of results) result.fill(NaN, done, row);
    };
    const visit = () => {
      const end = Math.min(blocks.start + blocks.capacity, rowCount);
      skipTo(blocks.rows < end - blocks.start ? end : blocks.start);
      done = end;
      write(out, stride);
      for (let j = 0; j < count; j++) blocks.scatter(out + j * stride, results[j]);
    };
    if (isFitted) visitFitted(rows, blocks, visit);
    else blocks.pass(visit);
    skipTo(rowCount);
    return results;
  });
}

/** The schedule's last `count` columns on the fitted rows, or on those that it selects. */
export function lastColumns(rows: FittedRows | Schedule, count: number): Float64Array[] {
  const from = ("tally" in rows ? rows.plan : rows).columns.length - count;
  return perRow(rows, count, (_, blocks) => (out, stride) => {
    for (let j = 0; j < count; j++) {
      const start = blocks.column(from + j) >> 3;
      heap().copyWithin((out + j * stride) >> 3, start, start + blocks.rows);
    }
  });
}

/**
 * The residuals, those times the roots of the weights, or the fitted values. With `hasOffset`, the
 * schedule's last column is added to them.
 */
export function evaluateFit(
  rows: FittedRows,
  what: "residuals" | "weighted" | "fitted",
  hasOffset = false,
): Float64Array {
  const response = figuresOf(rows.factorisation).size - 1;
  const prepare = (wasm: Kernels, blocks: Blocks): Writer => {
    const solution = copyIn(rows.factorisation);
    const partial = allocateResults(wasm, blocks, 1).out;
    return (out) => {
      wasm.evaluateFit(
        hasOffset ? partial : out,
        solution,
        response,
        blocks.block,
        what !== "fitted",
        what === "weighted",
      );
      const offset = blocks.column(rows.plan.columns.length - 1);
      if (hasOffset) wasm.apply(wasm.Op.Add, out, partial, offset, offset, blocks.rows);
    };
  };
  return perRow(rows, 1, prepare, response - 1)[0];
}
