// Moments that outlive a job: made from some rows, merged with others, and solved.

import { FastolsError } from "../../errors";
import { MAX_RESULT_BYTES } from "../../limits";
import { Blocks, type Tally } from "../blocks";
import type { Factorisation } from "../factorisation";
import { copyIn, copyOut, type Kernels, kernels, withWorkspace } from "../runtime";
import type { Schedule } from "../schedule";
import { codedBlocks } from "../solver";
import { createArrays, type FitArrays, type FitShape, inGiB, ResultRun } from "./results";

/** The moments of at least one row, as `assembly/bulk/sums.ts` lays them out. */
export interface Sums {
  readonly values: Float64Array;
  /** How many columns there are, the response included and the constant not. */
  readonly width: number;
  /** How many merges rounded them to double-doubles, before they were saved in version 1. */
  readonly merges: number;
}

/** Sums, with which of their columns each wanted column is, or -1 if it was zero on their rows. */
export interface Part {
  readonly sums: Sums;
  readonly columns: readonly number[];
}

function sumsLength(width: number): number {
  return kernels().sumsBytes(width) / 8;
}

/** Where the triangle's leading limbs start, and the place among them of column j's squares. */
const triangleAt = (width: number) => 3 * width + 4;
const diagonalAt = (j: number) => (j * (j + 3)) / 2;

/** Whether saved numbers could be the sums of so many rows, and so are safe to give the kernels. */
export function areSound({ values, width }: Sums, rows: number): boolean {
  if (values.length !== sumsLength(width) || values[0] !== rows || rows === 0) return false;
  const scalesAndSquares = values.subarray(width + 2, triangleAt(width));
  const totalWeight = values[triangleAt(width) + diagonalAt(width)];
  return (
    scalesAndSquares.every((each) => each >= 0) && scalesAndSquares[width] > 0 && totalWeight > 0
  );
}

/**
 * Lays out sums whose shifts and scales are followed by a triangle of double-doubles. All their rows
 * are rough. The result is empty if there are not the right number of values.
 */
export function widenSums(narrow: readonly number[], width: number): Float64Array {
  const [start, entries] = [2 * width + 3, diagonalAt(width) + 1];
  if (narrow.length !== start + 2 * entries) return new Float64Array(0);
  const values = new Float64Array(sumsLength(width));
  const plane = entries + (entries % 2);
  values.set(narrow.slice(0, start));
  for (let j = 0; j <= width; j++) values[start + j] = Math.abs(narrow[start + 2 * diagonalAt(j)]);
  for (let i = 0; i < entries; i++) {
    values[triangleAt(width) + i] = narrow[start + 2 * i];
    values[triangleAt(width) + plane + i] = narrow[start + 2 * i + 1];
  }
  return values;
}

function takeSums(wasm: Kernels, sums: number, width: number, merges: number): Sums {
  return { values: copyOut(wasm.valuesOf(sums), sumsLength(width)), width, merges };
}

/** Refuses sums that would take more than `limit` bytes. */
export function checkSumsSize(groups: number, bytes: number, limit = MAX_RESULT_BYTES): void {
  if (bytes <= limit) return;
  throw new FastolsError(
    "TOO_LARGE",
    `The sums of ${groups} groups would need ${inGiB(bytes)}, and the limit is ${inGiB(limit)}. Use olsBy, which keeps no sums, or split the groups among accumulators.`,
  );
}

/** The sums of each run of rows that ends at one of `ends`. A run with no selected row has none. */
export function sumRows(
  plan: Schedule,
  intercept: boolean,
  ends: ArrayLike<number>,
  mostBytes?: number,
): { sums: Sums | undefined; tally: Tally }[] {
  return withWorkspace((wasm) => {
    const width = plan.columns.length;
    checkSumsSize(ends.length, ends.length * sumsLength(width) * 8, mostBytes);
    const blocks = codedBlocks(plan);
    // Exact sums need a large factor's columns written.
    const written = plan.factors.length > 0 ? new Blocks(plan) : blocks;
    const solver = wasm.createSolver(width, intercept, wasm.Method.ExtendedCholesky);
    const moments = wasm.momentsOf(solver);
    const position = wasm.mark();
    return Array.from(ends, (end, run) => {
      const start = run > 0 ? ends[run - 1] : 0;
      const sumRoughly = (keepsShifts: boolean) => {
        wasm.restartSums(solver, keepsShifts);
        return blocks.pass(() => wasm.addRoughSums(solver, blocks.block), undefined, start, end);
      };
      let tally = sumRoughly(false);
      let sums: Sums | undefined;
      if (tally.rows > 0) {
        // Digits lost to a poor shift, or to the rounding of a nearly perfect fit, could never be won back.
        if (wasm.improveShifts(moments)) tally = sumRoughly(true);
        const isRough = wasm.mayStayRough(solver) !== 0;
        const out = wasm.exportSums(moments, isRough);
        if (!isRough)
          written.pass(() => wasm.addExactSums(out, moments, written.block), undefined, start, end);
        sums = takeSums(wasm, out, width, 0);
      }
      wasm.release(position);
      return { sums, tally };
    });
  });
}

/** The wanted columns of one part, or of two together. */
function gather(wasm: Kernels, parts: readonly Part[], intercept: boolean): number {
  const [a, b = a] = parts.map(({ sums, columns }) =>
    wasm.createPart(copyIn(sums.values), sums.width, copyIn([...columns, sums.width])),
  );
  return wasm.mergeParts(a, b, parts[0].columns.length, intercept);
}

/** The two parts must ask for the same columns. */
export function mergeSums(a: Part, b: Part, intercept: boolean): Sums {
  const merges = a.sums.merges + b.sums.merges;
  return withWorkspace((wasm) =>
    takeSums(wasm, gather(wasm, [a, b], intercept), a.columns.length, merges),
  );
}

/** Regresses the last of the wanted columns on the others. */
export function solveSums(part: Part, intercept: boolean): Factorisation {
  return withWorkspace((wasm) => {
    const width = part.columns.length;
    const solver = wasm.createSolver(width, intercept, wasm.Method.ExtendedCholesky);
    wasm.solveSums(solver, gather(wasm, [part], intercept), part.sums.merges);
    return copyOut(wasm.solutionOf(solver), wasm.solutionBytes(width + 1) / 8);
  });
}

/** Solves `count` parts that ask for the same columns. An absent one is an empty fit. */
export function solveEach(
  count: number,
  partAt: (i: number) => Part | undefined,
  shape: FitShape,
): FitArrays {
  const arrays = createArrays(count, shape.terms);
  withWorkspace((wasm) => {
    const solver = wasm.createSolver(
      shape.terms + Number(!shape.intercept),
      shape.intercept,
      wasm.Method.ExtendedCholesky,
    );
    const run = new ResultRun(arrays, shape);
    const position = wasm.mark();
    for (let i = 0; i < count; i++) {
      const part = partAt(i);
      if (part === undefined) wasm.recordNone(run.address, 0, wasm.Status.Empty, 0);
      else {
        wasm.solveSums(solver, gather(wasm, [part], shape.intercept), part.sums.merges);
        wasm.record(run.address, 0, solver, 0);
      }
      run.drain(i, 1);
      wasm.release(position);
    }
  });
  return arrays;
}
