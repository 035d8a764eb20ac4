// Jobs whose rows come in parts, with waits in between. Each has a workspace of its own.

import { Blocks, MAX_BLOCK_ROWS, type Tally } from "./blocks";
import { type Factorisation, figuresOf } from "./factorisation";
import {
  copyIn,
  copyOut,
  type Kernels,
  type Method,
  privateWorkspace,
  withWorkspace,
} from "./runtime";
import { type Meats, type ScoreRule, takeMeats } from "./sandwich";
import type { Schedule } from "./schedule";
import { codedBlocks } from "./solver";

/** What a first pass over a schedule would have found, so that its rows can be revisited. */
export function tallyOf(plan: Schedule): Tally {
  return withWorkspace((wasm) => {
    const blocks = new Blocks(plan);
    return blocks.pass(() => wasm.hashBlock(blocks.block, plan.columns.length));
  });
}

/** The blocks are freed unless `visit` grew a table above them, which doubling makes rare. */
function visitPart(
  wasm: Kernels,
  plan: Schedule,
  isCoded: boolean,
  visit: (block: number) => void,
): void {
  const position = wasm.mark();
  const blocks = isCoded ? codedBlocks(plan) : new Blocks(plan);
  let hasGrown = false;
  blocks.pass(() => {
    const top = wasm.mark();
    visit(blocks.block);
    hasGrown ||= wasm.mark() !== top;
  });
  if (!hasGrown) wasm.release(position);
}

/** `sumScores`, for parts in the order of the rows. Each must require its keys. */
export function scoresInParts(
  factorisation: Factorisation,
  { power, keys, lag }: ScoreRule,
): { add(plan: Schedule): void; finish(): Meats } {
  const run = privateWorkspace();
  const sandwich = run((wasm) =>
    wasm.createSandwich(copyIn(factorisation), power, keys, lag, MAX_BLOCK_ROWS),
  );
  return {
    add: (plan) =>
      run((wasm) => visitPart(wasm, plan, false, (block) => wasm.addScores(sandwich, block))),
    finish: () => run((wasm) => takeMeats(wasm, sandwich, figuresOf(factorisation).size - 1, keys)),
  };
}

/** `leastSquares`, for parts. `endPass` gives no factorisation while it wants all of them again. */
export function solverInParts(
  width: number,
  intercept: boolean,
  method: Method,
): { add(plan: Schedule): void; endPass(): Factorisation | undefined } {
  const run = privateWorkspace();
  const solver = run((wasm) => wasm.createSolver(width, intercept, wasm.Method[method]));
  return {
    add: (plan) =>
      run((wasm) =>
        visitPart(wasm, plan, !method.endsWith("QR"), (block) => wasm.feed(solver, block)),
      ),
    endPass: () =>
      run((wasm) =>
        wasm.endPass(solver)
          ? undefined
          : copyOut(wasm.solutionOf(solver), wasm.solutionBytes(width + 1) / 8),
      ),
  };
}
