// After a complete block, rows are summed before they are searched. A column that enters no sum
// must still have its gaps found.
import { expect, test } from "vitest";
import { iv, ols, olsBy } from "../../src/index.ts";
import { expectClose } from "../support/expect.js";
import { seeded } from "../support/random.js";

const n = 20_000;
const GAP = 9000;
const random = seeded(4);
const key = Float64Array.from({ length: n }, (_, i) => i % 9);
const whole = { y: random.normals(n), x: key.map((value) => value + random.normal()), key };
const gappy = { ...whole, key: key.with(GAP, NaN) };
const removed = Object.fromEntries(
  Object.entries(whole).map(([name, values]) => [name, values.filter((_, i) => i !== GAP)]),
);

test.each([
  ["a cluster", (data) => ols("y ~ x", data, { vcov: { cluster: "key" } })],
  ["an absorbed effect", (data) => ols("y ~ x", data, { absorb: "key" })],
  ["an instrument", (data) => iv("y ~ x | key", data)],
  ["a factor", (data) => ols("y ~ x + factor(key)", data)],
  ["part of a product", (data) => ols("y ~ x:key", data)],
  ["a group", (data) => olsBy("y ~ x + I(2 * x)", data, { by: "key" })],
])("a row far down that lacks %s is dropped", (_, fitTo) => {
  const [actual, expected] = [fitTo(gappy), fitTo(removed)];
  expect(actual.nObs).toEqual(expected.nObs);
  expectClose(actual.coefficients, expected.coefficients);
  expectClose(actual.standardErrors, expected.standardErrors);
});
