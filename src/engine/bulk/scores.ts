import { Blocks } from "../blocks";
import { type Factorisation, figuresOf } from "../factorisation";
import { copyIn, withWorkspace } from "../runtime";
import { type Meats, takeMeats } from "../sandwich";
import type { Schedule } from "../schedule";

/**
 * The HC meat of each run of rows that ends at one of `ends`, under that run's own fit. A run that
 * has no fit is only counted.
 */
export function scoreRuns(
  plan: Schedule,
  ends: ArrayLike<number>,
  fitOf: (run: number) => Factorisation | undefined,
  power: number,
): { meats: Meats | undefined; rows: number }[] {
  return withWorkspace((wasm) => {
    const blocks = new Blocks(plan);
    const position = wasm.mark();
    return Array.from(ends, (end, run) => {
      const fit = fitOf(run);
      const sandwich = fit ? wasm.createSandwich(copyIn(fit), power, 0, 0, blocks.capacity) : 0;
      const visit = () => fit && wasm.addScores(sandwich, blocks.block);
      const { rows } = blocks.pass(visit, undefined, run > 0 ? ends[run - 1] : 0, end);
      const meats = fit && takeMeats(wasm, sandwich, figuresOf(fit).size - 1, 0);
      wasm.release(position);
      return { meats, rows };
    });
  });
}
