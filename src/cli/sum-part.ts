// The sums that `fastols accumulate` saves, with how their columns were read.

import type { Habits } from "../node/habits";
import type { OneSource, Settings } from "../node/options";
import { type AnyAccumulator, inputOf, selectionFor } from "../node/passes/accumulate";
import { Call } from "../node/pool/call";
import { accumulatorOn, cutsFor } from "../node/pool/files";
import { Workers } from "../node/pool/workers";
import type { Specification } from "../stream/state";

export async function sumPart(
  specification: Specification,
  sources: readonly OneSource[],
  settings: Settings,
  threads: number | undefined,
): Promise<{ sums: AnyAccumulator; habits: Habits }> {
  const habits: Habits = [];
  const input = inputOf(sources, { ...settings, habits }, selectionFor(specification));
  const call = new Call(new Workers(threads), undefined, true);
  const accumulate = accumulatorOn(call, await cutsFor(sources, settings, specification));
  return { sums: await accumulate(specification, input), habits };
}
