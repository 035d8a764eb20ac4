import { type Factorisation, figuresOf } from "./factorisation";
import { blocksOf, type FittedRows, visitFitted } from "./per-row";
import { copyIn, copyOut, heap, type Kernels, kernels, reserve } from "./runtime";

export type Psi = keyof Kernels["Psi"];

/** With many rows, the median of a sample this large says where to look for that of them all. */
const SAMPLE = 501;

/** Bounds on how far from its guess a median is first looked for, as a share of it. */
const WIDEST = 0.15;
const NARROWEST = 1e-4;

/**
 * A fit's rows, held in the workspace in orthonormal coordinates, with residuals that can be moved
 * from a base. It lives within one job.
 */
export class HeldRows {
  largestLeverage = 0;
  private readonly count: number;
  private readonly rank: number;
  private readonly reweighter: number;
  private readonly base: number;
  private readonly residuals: number;
  private readonly spare: number;
  private readonly vector: number;
  /** The rows of the table that each block covered, and which it kept if not all. */
  private readonly runs: { start: number; rows: number; kept: Int32Array | undefined }[] = [];
  private guess = NaN;
  private width = WIDEST;

  /** The base is the fit's own weighted residuals. */
  constructor(
    private readonly rows: FittedRows,
    psi: Psi,
    tuning: number,
  ) {
    const wasm = kernels();
    this.count = rows.tally.rows;
    this.rank = figuresOf(rows.factorisation).rank;
    const bytes = wasm.heldBytes(this.count);
    const start = reserve((this.rank + 3) * bytes);
    [this.base, this.residuals, this.spare] = [start, start + bytes, start + 2 * bytes];
    this.vector = reserve((this.rank + 3) * 8);
    const whitener = wasm.createWhitener(copyIn(rows.factorisation));
    this.reweighter = wasm.createReweighter(
      whitener,
      wasm.Psi[psi],
      tuning,
      start + 3 * bytes,
      this.base,
      this.residuals,
    );
    const blocks = blocksOf(rows);
    visitFitted(rows, blocks, () => {
      const leverage = wasm.holdRows(this.reweighter, whitener, blocks.block);
      this.largestLeverage = Math.max(this.largestLeverage, leverage);
      const kept = blocks.keptRows ? new Int32Array(blocks.rows) : undefined;
      for (let i = 0; kept && i < kept.length; i++) kept[i] = blocks.tableRow(i);
      this.runs.push({ start: blocks.start, rows: blocks.rows, kept });
    });
  }

  /** Takes the weighted residuals of other coefficients, found in double-double, as the base. */
  rebase(factorisation: Factorisation): void {
    const wasm = kernels();
    const position = wasm.mark();
    const solution = copyIn(factorisation);
    const response = figuresOf(factorisation).size - 1;
    const blocks = blocksOf(this.rows);
    let out = this.base;
    visitFitted(this.rows, blocks, () => {
      wasm.evaluateFit(out, solution, response, blocks.block, true, true);
      out += blocks.rows * 8;
    });
    wasm.release(position);
  }

  /** Moves the residuals to the base less Z `move`, and returns their median magnitude. */
  moveTo(move: Float64Array): number {
    const wasm = kernels();
    const { residuals, count, spare } = this;
    heap().set(move, this.vector >> 3);
    wasm.moveResiduals(this.reweighter, this.vector);
    const step = Math.floor(count / SAMPLE);
    if (Number.isNaN(this.guess) && step > 1) {
      const values = heap();
      for (let i = 0; i < SAMPLE; i++)
        values[(spare >> 3) + i] = values[(residuals >> 3) + i * step];
      this.guess = wasm.medianMagnitude(spare, SAMPLE, spare, 0, Infinity);
    }
    const { guess, width } = this;
    const within = (low: number, high: number) =>
      wasm.medianMagnitude(residuals, count, spare, low, high);
    let median = within(guess * (1 - width), guess * (1 + width));
    if (Number.isNaN(median) && width < WIDEST)
      median = within(guess * (1 - WIDEST), guess * (1 + WIDEST));
    if (Number.isNaN(median)) median = within(0, Infinity);
    this.width = Math.min(Math.max(Math.abs(median / guess - 1) || 0, NARROWEST), WIDEST);
    this.guess = median;
    return median;
  }

  /**
   * The step of reweighted least squares, over the scale, or undefined if the weights leave less
   * than `least` of some direction. Unless `renews`, it uses the last call's cross-products.
   */
  step(scale: number, renews: boolean, least: number): Float64Array | undefined {
    const found = kernels().reweightedStep(this.reweighter, scale, renews, least, this.vector);
    return found ? copyOut(this.vector, this.rank) : undefined;
  }

  /** For each row of the table, with NaN in those that were dropped. */
  weights(scale: number): Float64Array {
    kernels().writeWeights(this.reweighter, scale, this.spare);
    return this.spread(this.spare);
  }

  currentResiduals(): Float64Array {
    return this.spread(this.residuals);
  }

  /** Σ ψ², Σ ψ' and Σ ψ'² of the residuals over the scale. */
  influence(scale: number): Float64Array {
    kernels().sumInfluence(this.reweighter, scale, this.vector);
    return copyOut(this.vector, 3);
  }

  private spread(address: number): Float64Array {
    const { rowCount } = this.rows.plan.selection;
    if (rowCount === this.count) return copyOut(address, rowCount);
    const result = new Float64Array(rowCount).fill(NaN);
    const values = heap();
    let at = address >> 3;
    for (const { start, rows, kept } of this.runs)
      for (let i = 0; i < rows; i++) result[kept ? kept[i] : start + i] = values[at++];
    return result;
  }
}
