import { choiceOf } from "../options";

const ALTERNATIVES = ["greater", "less", "two.sided"] as const;

/** The direction in which a test looks for a departure from its hypothesis. */
export type Alternative = (typeof ALTERNATIVES)[number];

export function alternativeOf(value: unknown): Alternative {
  return choiceOf("alternative", value, ALTERNATIVES);
}

/** The p-value for an alternative, from those of the two one-sided tests. */
export function pValueFor(alternative: Alternative, greater: number, less: number): number {
  if (alternative === "two.sided") return Math.min(2 * greater, 2 * less, 1);
  return alternative === "greater" ? greater : less;
}
