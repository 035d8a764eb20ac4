// The sums that `fastols accumulate` saves, with how their columns were read.

import { addHabits, type Habits } from "../node/habits";
import type { OneSource, Settings } from "../node/options";
import { type AnyAccumulator, inputOf, selectionFor } from "../node/passes/accumulate";
import { Call } from "../node/pool/call";
import type { FileSums } from "../node/pool/file-piece";
import { accumulatorOn, cutsFor } from "../node/pool/files";
import { Workers } from "../node/pool/workers";
import type { Specification } from "../stream/state";

/** Keeps the habits of the pieces of files that pass through it, which the pool compares and drops. */
class HabitsCall extends Call {
  readonly habits: Habits = [];

  override here<Piece, Result>(
    pieces: Iterable<Piece>,
    run: (piece: Piece) => Result | Promise<Result>,
  ) {
    return this.noting(super.here(pieces, run));
  }

  override away<Piece, Result>(
    pieces: readonly Piece[],
    send: (piece: Piece) => Promise<Result>,
    ahead?: number,
  ) {
    return this.noting(super.away(pieces, send, ahead));
  }

  private async *noting<Piece, Result>(results: AsyncGenerator<[Piece, Result]>) {
    for await (const result of results) {
      addHabits(this.habits, (result[1] as FileSums | undefined)?.habits ?? []);
      yield result;
    }
  }
}

export async function sumPart(
  specification: Specification,
  sources: readonly OneSource[],
  settings: Settings,
  threads: number | undefined,
): Promise<{ sums: AnyAccumulator; habits: Habits }> {
  const habits: Habits = [];
  const input = inputOf(sources, { ...settings, habits }, selectionFor(specification));
  const call = new HabitsCall(new Workers(threads), undefined);
  const accumulate = accumulatorOn(call, await cutsFor(sources, settings, specification));
  // Workers are sent options alone.
  const { habits: _, ...options } = input.settings;
  const sums = await accumulate(specification, { ...input, settings: options });
  // A single reading, if there was one, overrules the pieces that went before it.
  return { sums, habits: habits.length > 0 ? habits : call.habits };
}
