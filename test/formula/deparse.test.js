import * as fc from "fast-check";
import { expect, test } from "vitest";
import { deparse, quoteName } from "../../src/formula/deparse";
import { parseExpression } from "../../src/formula/parse";
import r from "../fixtures/terms.json";

const label = (source) => deparse(parseExpression(source));

test("writes random expressions as R does", () => {
  for (const { source, label: expected } of r.expressions) {
    if (expected) expect(label(source), source).toBe(expected);
  }
});

test.each([
  ["log(price*1e6)", "log(price * 1e+06)"],
  ["I(box / 1000000)", "I(box/1e+06)"],
  ["I((hsize-5) ** 2)", "I((hsize - 5)^2)"],
  ["poly(x,2L,raw=true)", "poly(x, 2, raw = TRUE)"],
  ["f('a b'=`x`)", "f(`a b` = x)"],
  [String.raw`'a\'"\n\x01\\'`, String.raw`"a'\"\n\001\\"`],
  ["10000", "10000"],
  ["100000", "1e+05"],
  ["1200000", "1200000"],
  ["0.001", "0.001"],
  ["0.0001", "1e-04"],
  ["0.00012", "0.00012"],
  ["1e-300", "1e-300"],
  ["123456789012345678", "123456789012345680"],
  ["1e999", "Inf"],
])("writes %s as R's %s", (source, expected) => {
  expect(label(source)).toBe(expected);
});

test("goes past 15 digits only to tell numbers apart", () => {
  expect(label("0.30000000000000000")).toBe("0.3");
  expect(label("0.30000000000000004")).toBe("0.30000000000000004");
});

test("leaves bare only the names that R does", () => {
  for (const name of ["x1", "a.b_c", ".x", "é", "T"]) expect(quoteName(name)).toBe(name);
  for (const name of ["a b", "1st", "_a", ".1", "if", "NA", "a-b"]) {
    expect(quoteName(name)).toBe(`\`${name}\``);
  }
});

test("writes any number, name or string so that it reads back the same", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: "binary-ascii" }),
    fc.constantFrom(".", "true", "Inf", "NaN"),
  );
  const leaf = fc.oneof(
    fc.double({ min: 0, noNaN: true }).map((value) => ({ kind: "number", value })),
    text.map((value) => ({ kind: "string", value })),
    text.map((name) => ({ kind: "name", name })),
  );
  fc.assert(
    fc.property(leaf, (node) => {
      expect(parseExpression(deparse(node))).toMatchObject(node);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
