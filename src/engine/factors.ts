// Factors with many levels, whose indicator columns some passes need not write.

import type { Schedule, Task } from "./schedule";

/** Consecutive columns of a schedule, each 1 where the slot `codes` holds its own value. */
export interface Indicators {
  readonly first: number;
  readonly codes: number;
  readonly values: number[];
}

/**
 * The checksum takes these by their codes. Whether a column is among them depends on no later
 * column, so schedules that start alike agree on it.
 */
export function findIndicators(
  tasks: readonly Task[],
  columns: readonly number[],
  isRequired: readonly boolean[],
): Indicators[] {
  const found: Indicators[] = [];
  columns.forEach((slot, j) => {
    const { node, a: codes } = tasks[slot];
    if (node.kind !== "step" || node.level === undefined || !isRequired[codes]) return;
    const last = found.at(-1);
    const follows = last?.codes === codes && last.first + last.values.length === j;
    if (follows && !last.values.includes(node.level)) last.values.push(node.level);
    else found.push({ first: j, codes, values: [node.level] });
  });
  // Where only one can stay coded, the kernels keep the last.
  return found.sort((a, b) => a.values.length - b.values.length);
}

/** The slots that only the `coded` factors' columns would read. */
export function idleSlots(
  { tasks, columns, screened }: Schedule,
  coded: readonly Indicators[],
): Set<number> {
  const others = columns.slice();
  const idle = new Set(
    coded.flatMap(({ first, values }) => {
      others.fill(-1, first, first + values.length);
      return columns.slice(first, first + values.length).filter((slot) => slot >= screened);
    }),
  );
  for (const slot of others.concat(tasks.flatMap(({ a, b, c, inputs }) => inputs ?? [a, b, c])))
    idle.delete(slot);
  return idle;
}
