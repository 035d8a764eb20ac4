// Tests of the type of each saved field. The checksum finds accidents, but a program that wrote a
// wrong field would have summed it too.

import { isRecord } from "../options";

export type Test = (value: unknown) => boolean;

const NOT_FINITE: readonly unknown[] = ["NaN", "Infinity", "-Infinity"];

export const isText: Test = (value) => typeof value === "string";
export const isCount: Test = (value) => Number.isSafeInteger(value) && Number(value) >= 0;
export const isNumber: Test = (value) => Number.isFinite(value) || NOT_FINITE.includes(value);

export const isFigure: Test = (value) => typeof value === "number";

export function orNull(test: Test): Test {
  return (value) => value === null || test(value);
}

export function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && Array.from(value).every(test);
}

export function recordOf(test: Test): Test {
  return (value) => isRecord(value) && Object.values(value).every(test);
}

export function firstFailing(tests: Record<string, Test>, record: Record<string, unknown>) {
  return Object.keys(tests).find((name) => !tests[name](record[name]));
}

export function having(tests: Record<string, Test>): Test {
  return (value) => isRecord(value) && firstFailing(tests, value) === undefined;
}

/** A test for each field of a saved form but those that every form has. */
export type Fields<Saved> = Record<Exclude<keyof Saved, "format" | "version" | "checksum">, Test>;
