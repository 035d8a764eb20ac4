import { idleSlots, isWithin } from "./factors";
import { copyIn, heap, heapWords, kernels, reserve } from "./core";
import { type Field, load, loadFields } from "./load";
import type { Schedule } from "./schedule";

/** Long blocks are cheaper to copy in, and short ones stay in the processor's cache. */
const MIN_BLOCK_ROWS = 512;
export const MAX_BLOCK_ROWS = 4096;
const BLOCK_VALUES = 2 ** 17;

/** What one pass over the rows found. */
export interface Tally {
  readonly rows: number;
  readonly missing: number;
  readonly outsideSubset: number;
  readonly zeroWeight: number;
  /** The sum of the logarithms of the weights. */
  readonly logWeights: number;
  /** Of the rows, in order, if the pass took one. It depends on how long the blocks were. */
  readonly checksum: number;
  readonly blockRows: number;
  /** If the pass was made in consecutive parts: the row after each, and its own count and checksum. */
  readonly parts?: readonly { end: number; rows: number; checksum: number }[];
}

export function blockRowsFor({ tasks, selection }: Schedule): number {
  const fitting = Math.floor(BLOCK_VALUES / (tasks.length * MIN_BLOCK_ROWS)) * MIN_BLOCK_ROWS;
  const longest = Math.min(Math.max(fitting, MIN_BLOCK_ROWS), MAX_BLOCK_ROWS);
  return Math.max(Math.min(longest, selection.rowCount), 1);
}

/** A schedule's rows, brought into the workspace a block at a time. It lives within one job. */
export class Blocks {
  /** The address of the kernels' `Block`. */
  readonly block: number;
  /** How many rows a block can hold. */
  readonly capacity: number;
  /** The first table row that the current block covers, and how many of its rows were kept. */
  start = 0;
  rows = 0;

  private readonly plan: Schedule;
  private readonly spacing: number;
  private readonly addresses: number[] = [];
  private readonly isClean: boolean[] = [];
  private readonly fillers: ((out: number, rows: number) => void)[] = [];
  /** The slots that a block has work for: before its rows are selected, and after. */
  private readonly early: number[] = [];
  private readonly late: number[] = [];
  private readonly fields: Field[] = [];
  /** The required sources that are no column of the block, such as keys and instruments. */
  private unsummed: number[] | undefined;
  private readonly flags: number;
  private readonly kept: number;
  private isCompacted = false;

  /**
   * Blocks start every `spacing` rows, so that a spacing above `blockRows` samples the table. The
   * plan's factors within its first `codable` columns are left unwritten, for kernels that take
   * them by their levels.
   */
  constructor(plan: Schedule, blockRows = blockRowsFor(plan), spacing = blockRows, codable = 0) {
    const wasm = kernels();
    const { tasks, columns } = plan;
    this.plan = plan;
    this.spacing = spacing;
    this.capacity = blockRows;
    // The spare cache line is the kernels' padding, and puts slots in different cache sets.
    const stride = Math.ceil(this.capacity / 8) * 64 + 64;
    this.kept = reserve((tasks.length + 1) * stride + columns.length * 4);
    this.flags = wasm.allocateZeros(stride);
    let next = this.kept + stride;
    const idle = codable > 0 && plan.factors.length > 0 ? idleSlots(plan, codable) : undefined;
    for (const { node, inputs } of tasks) {
      const slot = this.addresses.length;
      const isClean = node.kind !== "constant" || Number.isFinite(node.value);
      if (node.kind === "source" && node.source.isByRow && slot < plan.screened)
        this.fields.push({ source: node.source, lag: node.lag, offset: next >> 3 });
      else if (!(isClean && node.kind === "constant") && !idle?.has(slot))
        (slot < plan.screened ? this.early : this.late).push(slot);
      if (node.kind === "kernel" && inputs)
        this.fillers[slot] = node.open(inputs.map((at) => this.addresses[at]));
      this.addresses.push(node.kind === "table" ? copyIn(node.values) : next);
      this.isClean.push(isClean);
      if (node.kind === "constant") heap().fill(node.value, next >> 3, (next + stride) >> 3);
      next += stride;
    }
    const words = heapWords();
    for (let j = 0; j < columns.length; j++) words[(next >> 2) + j] = this.column(j);
    this.block = wasm.createBlock(columns.length, next, this.addressOf(plan.weights));
    for (const factor of plan.factors) {
      const { first, codes, values } = factor;
      const list = isWithin(factor, codable) ? copyIn(values) : 0;
      wasm.addIndicators(this.block, first, values.length, this.addresses[codes], list, blockRows);
    }
  }

  /** The address of the current block's column j. */
  column(j: number): number {
    return this.addresses[this.plan.columns[j]];
  }

  /** The address of the list of which rows read are in the block, or 0 if all are. */
  get keptRows(): number {
    return this.isCompacted ? this.kept : 0;
  }

  /** Makes the block from `count` rows of the table, at least one and at most its capacity. */
  read(start: number, count: number): void {
    this.start = start;
    this.fetch(count);
    this.screen(count, 0);
  }

  /** Which row of the table the current block's row i is. */
  tableRow(i: number): number {
    return this.start + (this.isCompacted ? heapWords()[(this.kept >> 2) + i] : i);
  }

  /** Copies a value for each of the current block's rows to that row's place in `target`. */
  scatter(address: number, target: Float64Array): void {
    const values = heap().subarray(address >> 3, (address >> 3) + this.rows);
    if (!this.isCompacted) target.set(values, this.start);
    else for (let i = 0; i < values.length; i++) target[this.tableRow(i)] = values[i];
  }

  /**
   * Makes one pass over rows [from, to), calling `visit` for each block that has a row. After a block with nothing
   * missing, the next is first offered to `tryVisit` unsearched, and visited only if that declines.
   */
  pass(
    visit: () => void,
    tryVisit?: () => boolean,
    from = 0,
    to = this.plan.selection.rowCount,
  ): Tally {
    const wasm = kernels();
    const { factors, weights } = this.plan;
    const tally = wasm.createTally();
    // A missing code would leave no trace in the sums.
    const mayTry = factors.length === 0 ? tryVisit : undefined;
    let rows = 0;
    this.rows = 0;
    for (this.start = from; this.start < to; this.start += this.spacing) {
      const count = Math.min(this.capacity, to - this.start);
      const isPromising = this.fetch(count) && this.rows === this.capacity;
      if (!(isPromising && mayTry && this.wantsAll(count) && this.prepare(count) && mayTry())) {
        this.screen(count, tally);
        if (this.rows === 0) continue;
        visit();
      }
      if (weights >= 0) wasm.countLogWeights(tally, this.addresses[weights], this.rows);
      rows += this.rows;
    }
    const values = heap();
    return {
      rows,
      missing: values[(tally >> 3) + wasm.Tally.Missing],
      outsideSubset: values[(tally >> 3) + wasm.Tally.OutsideSubset],
      zeroWeight: values[(tally >> 3) + wasm.Tally.ZeroWeight],
      logWeights: values[(tally >> 3) + wasm.Tally.LogWeights],
      checksum: wasm.takeChecksum(this.block),
      blockRows: this.capacity,
    };
  }

  private addressOf(slot: number): number {
    return slot < 0 ? 0 : this.addresses[slot];
  }

  private valueAt(slot: number, i: number): number {
    return heap()[(this.addresses[slot] >> 3) + i];
  }

  /** Runs the tasks that come before the selection, and says what `evaluate` does. */
  private fetch(count: number): boolean {
    loadFields(this.fields, this.start, count, this.plan.selection.rowCount);
    return this.evaluate(this.early, count);
  }

  /** Runs some of the tasks, and says whether all their steps gave finite values. */
  private evaluate(slots: readonly number[], count: number): boolean {
    const wasm = kernels();
    const { addresses, isClean, plan } = this;
    let isAllClean = true;
    for (const slot of slots) {
      const { node, op, a, b, c } = plan.tasks[slot];
      const out = addresses[slot];
      if (node.kind === "source") {
        load(node.source, this.start - node.lag, count, plan.selection.rowCount, out >> 3);
      } else if (node.kind === "step") {
        isClean[slot] = wasm.apply(op, out, addresses[a], addresses[b], addresses[c], count) !== 0;
      } else if (node.kind === "kernel") {
        this.fillers[slot](out, count);
        isClean[slot] = wasm.isComplete(out, count) !== 0;
      }
      isAllClean &&= isClean[slot];
    }
    return isAllClean;
  }

  /** Makes the block's columns from its first `rows` rows, and says whether they are finite. */
  private prepare(rows: number): boolean {
    this.rows = rows;
    kernels().setRows(this.block, rows);
    if (this.plan.factors.length > 0) kernels().codeRows(this.block);
    return rows === 0 || this.evaluate(this.late, rows);
  }

  /** Finishes a block whose rows have been loaded. `tally` may be 0. */
  private screen(count: number, tally: number): void {
    if (this.prepare(this.select(count, tally))) return;
    throw this.overflowIn(this.isClean.indexOf(false, this.plan.screened));
  }

  /** Whether only a gap that would show in the sums could drop any of the rows that have been loaded. */
  private wantsAll(count: number): boolean {
    const { tasks, columns, required, subset, weights } = this.plan;
    const wasm = kernels();
    if (this.unsummed === undefined) {
      const summed = new Set([...columns, weights]);
      this.unsummed = required.filter(
        (slot) => tasks[slot].node.kind === "source" && !summed.has(slot),
      );
    }
    return (
      subset < 0 &&
      (weights < 0 || wasm.isPositive(this.addresses[weights], count) !== 0) &&
      this.unsummed.every((slot) => wasm.isComplete(this.addresses[slot], count) !== 0)
    );
  }

  /** Drops the rows that are not selected and returns how many are left. */
  private select(count: number, tally: number): number {
    const wasm = kernels();
    const { tasks, required, subset, weights } = this.plan;
    let isComplete = true;
    for (const slot of required) {
      if (tasks[slot].node.kind !== "source" && this.isClean[slot]) continue;
      if (wasm.flagRows(this.flags, this.addresses[slot], count)) isComplete = false;
    }
    this.isCompacted = false;
    if (isComplete && this.wantsAll(count)) return count;
    const rows = wasm.selectRows(
      tally,
      this.kept,
      this.flags,
      this.addressOf(subset),
      this.addressOf(weights),
      count,
    );
    if (rows < 0) throw this.faultIn(~rows);
    this.isCompacted = rows < count;
    if (this.isCompacted)
      for (const slot of this.plan.compacted)
        wasm.gather(this.addresses[slot], this.addresses[slot], this.kept, rows);
    return rows;
  }

  private faultIn(i: number): Error {
    const { selection, tasks, required, subset, weights } = this.plan;
    const suspects = subset < 0 ? required : [subset, ...required];
    const slot = suspects.find((each) => !Number.isFinite(this.valueAt(each, i))) ?? weights;
    return selection.fault(tasks[slot].node, this.start + i, this.valueAt(slot, i));
  }

  private overflowIn(slot: number): Error {
    let i = 0;
    while (i < this.rows - 1 && Number.isFinite(this.valueAt(slot, i))) i++;
    return this.plan.selection.fault(this.plan.tasks[slot].node, this.tableRow(i), Infinity);
  }
}
