// Checks of the options that users pass. Each message quotes the value.

import { describe } from "./describe";
import { FastolsError } from "./errors";
import { didYouMean } from "./suggest";

/** Whether it is an object other than an array. */
export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function badOption(name: string, wanted: string, value: unknown): FastolsError {
  return new FastolsError(
    "BAD_OPTION",
    `The option ${name} must be ${wanted}, not ${describe(value)}.`,
  );
}

/** Refuses options that are not an object, or that have a key outside `known`. */
export function checkKeys(options: unknown, known: readonly string[]): void {
  if (!isRecord(options)) {
    throw new FastolsError(
      "BAD_OPTION",
      `The options must be an object, not ${describe(options)}.`,
    );
  }
  for (const key in options) {
    if (known.includes(key)) continue;
    throw new FastolsError(
      "BAD_OPTION",
      `There is no option ${describe(key)}.${didYouMean(key, known)}`,
    );
  }
}

/** One of the choices, by default the first. */
export function choiceOf<Choice extends string>(
  name: string,
  value: unknown,
  choices: readonly Choice[],
): Choice {
  if (value === undefined) return choices[0];
  if (choices.includes(value as Choice)) return value as Choice;
  throw badOption(name, `one of ${choices.map(describe).join(", ")}`, value);
}

/** A confidence level, by default 95%. */
export function levelOf(value: unknown): number {
  if (value === undefined) return 0.95;
  if (typeof value === "number" && value > 0 && value < 1) return value;
  throw badOption("level", "a number between 0 and 1, such as 0.95", value);
}
