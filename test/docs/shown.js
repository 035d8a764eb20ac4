// Checks a sample's value against the one that its comment shows, in the sample's own process.
import { inspect } from "node:util";

const NUMBER = /-?\d+(?:\.\d+)?(?:e[-+]?\d+)?/.source;
const VALUE = new RegExp(`^(\\[.*\\]|\\{.*\\}|".*"|${NUMBER}|NaN|true|false)(?:: .*)?$`);
const TOKEN = new RegExp(`"[^"]*"|[A-Za-z]\\w*|(${NUMBER})|(\\.\\.\\.)`, "g");
const LOOKS_LIKE_A_VALUE = /^([-\d[{"]|NaN|true|false)|\d\.\d/;

/**
 * The code for what a comment shows, or undefined if it is prose. A value may be followed by a colon
 * and prose, and an object may end in `...`. Figures in any other form would go unchecked, so they
 * are refused.
 */
export function shownBy(comment) {
  const value = VALUE.exec(comment)?.[1];
  if (!value && LOOKS_LIKE_A_VALUE.test(comment)) throw new Error(`Not a plain value: ${comment}`);
  return value?.replace(TOKEN, (token, number, dots) => {
    if (number) return `new shown.Digits("${number}")`;
    return dots ? "[shown.MORE]: true" : token;
  });
}

export const MORE = Symbol("more fields");

/** A number as it is written. A whole one is exact but for rounding. */
export class Digits {
  constructor(text) {
    const [, decimals, exponent = 0] = /(?:\.(\d+))?(?:e(.+))?$/.exec(text);
    this.value = Number(text);
    this.tolerance = decimals ? 0.5 * 10 ** (exponent - decimals.length) : 1e-9 * 10 ** exponent;
  }
}

export function matches(actual, expected) {
  if (expected instanceof Digits) {
    return typeof actual === "number" && Math.abs(actual - expected.value) <= expected.tolerance;
  }
  if (typeof expected !== "object" || expected === null) return Object.is(actual, expected);
  if (typeof actual !== "object" || actual === null) return false;
  const keys = Object.keys(expected);
  if (!expected[MORE] && keys.length !== Object.keys(actual).length) return false;
  return keys.every((key) => matches(actual[key], expected[key]));
}

/** Reports a difference and goes on, so that one run finds all of a page's. */
export function check(actual, expected, place) {
  if (matches(actual, expected)) return;
  console.error(`${place}\n  is ${inspect(actual)}`);
  process.exitCode = 1;
}
