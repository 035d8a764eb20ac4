// The workspace, and the kernels that `ols` and `Fit` call. Code that they do not reach imports
// runtime.ts instead, which has all the kernels.

import type * as Compiled from "../../build/core.js";
import source from "../../build/core.wasm";
import { type Linked, link } from "./link";

export type Kernels = Linked<typeof Compiled>;

export type Op = keyof Kernels["Op"];
export type PerColumn = keyof Kernels["PerColumn"];
export type Method = keyof Kernels["Method"];

/** A workspace that grew past this is dropped after its job, since WASM memory never shrinks. */
const KEPT_BYTES = 128 * 2 ** 20;

const SLAB_DOUBLES = 1024;

let instance: Kernels | undefined;
let doubles = new Float64Array(0);
let words = new Int32Array(0);
let depth = 0;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

export function kernels(): Kernels {
  instance ??= link<Kernels>(source);
  return instance;
}

/** The workspace as doubles. Any allocation, by any job, may detach the view: do not keep it. */
export function heap(): Float64Array {
  if (doubles.length === 0) doubles = new Float64Array(kernels().memory.buffer);
  return doubles;
}

/** The workspace as 32-bit integers, on the same terms as `heap`. */
export function heapWords(): Int32Array {
  if (words.length === 0) words = new Int32Array(kernels().memory.buffer);
  return words;
}

/** Allocates a number of bytes that may be too large even to pass to the kernels. */
export function reserve(bytes: number): number {
  return kernels().allocate(Math.min(bytes, 2 ** 31));
}

/** A copy of some doubles of the workspace. */
export function copyOut(address: number, count: number): Float64Array {
  return heap().slice(address >> 3, (address >> 3) + count);
}

/**
 * A copy for the library's own use. Small ones are cut from a shared slab, since a buffer of their
 * own would cost a tenth of a small fit.
 */
export function keepCopy(address: number, count: number): Float64Array {
  if (count > SLAB_DOUBLES / 4) return copyOut(address, count);
  if (slabUsed + count > slab.byteLength / 8) {
    slab = new ArrayBuffer(SLAB_DOUBLES * 8);
    slabUsed = 0;
  }
  const copy = new Float64Array(slab, slabUsed * 8, count);
  const values = heap();
  for (let i = 0; i < count; i++) copy[i] = values[(address >> 3) + i];
  slabUsed += count;
  return copy;
}

/** Puts a copy of some numbers in the workspace and returns its address. */
export function copyIn(values: ArrayLike<number>): number {
  const address = reserve(values.length * 8);
  heap().set(values, address >> 3);
  return address;
}

/** Runs a job and frees what it allocated, however it ends. Jobs may nest. */
export function withWorkspace<Result>(job: (wasm: Kernels) => Result): Result {
  const wasm = kernels();
  const position = wasm.mark();
  depth++;
  try {
    return job(wasm);
  } finally {
    wasm.release(position);
    if (--depth === 0 && heap().byteLength > KEPT_BYTES) {
      instance = undefined;
      doubles = new Float64Array(0);
      words = new Int32Array(0);
    }
  }
}

/**
 * A workspace for a job that waits between its stretches of work, which the shared stack cannot
 * do. The result runs one stretch. What that allocates stays until the job is garbage.
 */
export function privateWorkspace(): <Result>(stretch: (wasm: Kernels) => Result) => Result {
  const own = link<Kernels>(source);
  const use = (next: Kernels | undefined) => {
    instance = next;
    doubles = new Float64Array(0);
    words = new Int32Array(0);
  };
  return (stretch) => {
    const shared = instance;
    use(own);
    depth++;
    try {
      return stretch(own);
    } finally {
      depth--;
      use(shared);
    }
  };
}
