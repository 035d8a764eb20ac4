export const LONGEST_QUOTE = 60;

/** A user's value as a message quotes it. */
export function describe(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(
      value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}...` : value,
    );
  }
  if (typeof value === "bigint") return `${value}n`;
  if (value instanceof Date) return "a date";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return "an array";
  if (value instanceof Promise) return "a promise (await it first)";
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** A row as a message names it, for readers who count from 1 and for those who count from 0. */
export function describeRow(index: number): string {
  return `row ${index + 1} (index ${index})`;
}

/** Advice to end a message with, if `value` is named like the class `own` but is not of it. */
export function otherCopyAdvice(
  value: unknown,
  own: { readonly prototype: { readonly [Symbol.toStringTag]: string } },
): string {
  const name = `[object ${own.prototype[Symbol.toStringTag]}]`;
  const isOwn = Object.prototype.isPrototypeOf.call(own.prototype, value as object);
  return isOwn || Object.prototype.toString.call(value) !== name
    ? ""
    : " It seems to come from another copy of fastols: load one version, by import or by require but not both.";
}
