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
  for (let j = 0; j < columns.length; j++) {
    const { node, a: codes } = tasks[columns[j]];
    if (node.kind !== "step" || node.level === undefined || !isRequired[codes]) continue;
    const last = found.at(-1);
    const follows = last?.codes === codes && last.first + last.values.length === j;
    if (follows && !last.values.includes(node.level)) last.values.push(node.level);
    else found.push({ first: j, codes, values: [node.level] });
  }
  // Where only one can stay coded, the kernels keep the last.
  return found.length < 2 ? found : found.sort((a, b) => a.values.length - b.values.length);
}

export function isWithin({ first, values }: Indicators, width: number): boolean {
  return first + values.length <= width;
}

/** The slots that nothing reads but the columns of the factors within the first `width`. */
export function idleSlots(
  { tasks, columns, screened, factors }: Schedule,
  width: number,
): Set<number> {
  const coded = factors.filter((factor) => isWithin(factor, width));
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
