// All the kernels: those of core.ts, and a second module on the same memory. A bundle that uses
// anything declared here has both, so the code behind `ols` and `Fit` imports core.ts instead.

import type * as Compiled from "../../build/extra.js";
import source from "../../build/extra.wasm";
import * as core from "./core";
import { type Linked, link } from "./link";

export type { Method, Op, PerColumn } from "./core";
export { copyIn, copyOut, heap, heapWords, keepCopy, reserve } from "./core";

export type Kernels = core.Kernels & Linked<typeof Compiled>;

/** Each workspace gets its instance of the second module when it first needs one. */
const completed = new WeakMap<core.Kernels, Kernels>();

export function kernels(): Kernels {
  const base = core.kernels();
  let all = completed.get(base);
  if (all === undefined) {
    // Unlike a spread of this many properties, `fromEntries` keeps them quick to look up.
    const entries = [base, link<object>(source, base.memory)].flatMap(Object.entries);
    all = Object.fromEntries(entries) as Kernels;
    completed.set(base, all);
  }
  return all;
}

/** The core's `withWorkspace`, for a job that calls any kernel. */
export function withWorkspace<Result>(job: (wasm: Kernels) => Result): Result {
  return core.withWorkspace(() => job(kernels()));
}

/** The core's `privateWorkspace`, likewise. */
export function privateWorkspace(): <Result>(stretch: (wasm: Kernels) => Result) => Result {
  const run = core.privateWorkspace();
  return (stretch) => run(() => stretch(kernels()));
}
