import { runInNewContext } from "node:vm";
import { describe, expect, test } from "vitest";
import { ols } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";

// By hand: Sxy = 11 and Sxx = 5, about means of 2.5 and 6.
const x = [1, 2, 3, 4];
const y = [3, 5, 6, 10];
const LINE = [0.5, 2.2];
const RESIDUALS = [0.3, 0.1, -1.1, 0.7];

const rows = x.map((value, i) => ({ x: value, y: y[i] }));
const withGaps = (values) => [NaN, values[0], values[1], NaN, values[2], values[3]];

function expectLine(fit, residuals = RESIDUALS) {
  expectClose(fit.coefficients, LINE, 1e-14);
  expectClose(fit.residuals(), residuals, 1e-13);
}

describe("every form of table gives the same fit", () => {
  test.each([
    Array,
    Float64Array,
    Float32Array,
    Int8Array,
    Uint8Array,
    Uint8ClampedArray,
    Int16Array,
    Uint16Array,
    Int32Array,
    Uint32Array,
  ])("columns of %o", (Type) => expectLine(ols("y ~ x", { x: Type.from(x), y: Type.from(y) })));

  test.each([Array, BigInt64Array, BigUint64Array])("BigInts in %o", (Type) =>
    expectLine(ols("y ~ x", { x: Type.from(x, BigInt), y: Type.from(y, BigInt) })),
  );

  class Point {
    #row;
    constructor(row) {
      this.#row = row;
    }
    get x() {
      return this.#row.x;
    }
    get y() {
      return this.#row.y;
    }
  }

  test.each(
    Object.entries({
      "row objects": rows,
      "instances with getters": rows.map((row) => new Point(row)),
      "a record with no prototype": Object.assign(Object.create(null), { x, y }),
      "a view of part of a buffer": { x: Float64Array.of(9, ...x, 9).subarray(1, 5), y },
      "dates, as milliseconds": { x: x.map((value) => new Date(value)), y },
      "dates of another realm": { x: runInNewContext("[1, 2, 3, 4].map((t) => new Date(t))"), y },
      "numbers mixed with BigInts": { x: [1, 2n, 3, 4n], y },
      "unused columns of any kind": { x, y, short: [1], note: "text", bad: [Infinity, {}] },
    }),
  )("%s", (_, data) => expectLine(ols("y ~ x", data)));

  const sparse = Object.assign(new Array(6), { 1: 1, 2: 2, 4: 3, 5: 4 });
  const filled = [7, 3, 5, 7, 6, 10];
  test.each(
    Object.entries({
      "NaN in a typed array": { x: Float32Array.from(withGaps(x)), y: filled },
      "holes in an array": { x: sparse, y: filled },
      "null and undefined": { x: [null, 1, 2, 7, 3, 4], y: filled.with(3, undefined) },
      "invalid dates": { x: withGaps(x).map((value) => new Date(value)), y: filled },
      "absent fields": [{ y: 7 }, rows[0], rows[1], { x: 7 }, rows[2], rows[3]],
      "absent rows": [null, rows[0], rows[1], undefined, rows[2], rows[3]],
    }),
  )("%s, as missing values", (_, data) => {
    const fit = ols("y ~ .", data);
    expectLine(fit, withGaps(RESIDUALS));
    expect(fit.dropped).toEqual({ missing: 2, subset: 0, zeroWeight: 0 });
  });

  test.each([
    ["one column", Float64Array.from(x), "x"],
    ["a record", { "a b": x }, "`a b`"],
    ["a record with a column named y", { y: x }, "y"],
    ["an array of rows", x.map((value) => [value]), "x1"],
    ["an array of typed rows", x.map((value) => Float32Array.of(value)), "x1"],
    ["row objects", x.map((a) => ({ a })), "a"],
  ])("with no formula, x as %s", (_, predictors, name) => {
    const fit = ols({ y, x: predictors });
    expect(fit.terms).toEqual(["(Intercept)", name]);
    expectLine(fit);
  });

  test("with no formula, a missing row of x is dropped even if it is the first", () => {
    for (const wrap of [(a) => a, (a) => [a], (a) => ({ a })]) {
      const gappy = withGaps(x).map((value) => (Number.isNaN(value) ? null : wrap(value)));
      expectLine(ols({ y: filled, x: gappy }), withGaps(RESIDUALS));
    }
  });

  test("with no formula, the intercept can be left out", () =>
    expectClose(ols({ y, x, intercept: false }).coefficients, [71 / 30]));
});

describe.each(["__proto__", "constructor", "toString", "length", "then"])("the name %s", (name) => {
  const record = Object.fromEntries([
    [name, x],
    ["y", y],
  ]);
  const asRows = JSON.parse(`[${x.map((value, i) => `{"${name}":${value},"y":${y[i]}}`)},{"y":1}]`);

  test("serves for a column", () => {
    expectLine(ols(`y ~ ${name}`, record));
    expectLine(ols("y ~ .", record));
    expectLine(ols({ y, x: Object.fromEntries([[name, x]]) }));
    expectLine(ols(`y ~ ${name}`, asRows), [...RESIDUALS, NaN]);
    expectClose(ols(`y ~ ${name}`, record).term(name).estimate, 2.2);
    expectClose(ols("y ~ 1", record, { weights: name }).coefficients, [7.1]);
  });

  test("serves for a level", () =>
    expectClose(ols("y ~ g", { y, g: ["A", "A", name, name] }).term(`g${name}`).estimate, 4));

  test("is not found where it is only inherited", () => {
    for (const data of [{ x, y }, rows])
      expectError(() => ols(`y ~ ${name}`, data), "UNKNOWN_COLUMN", name);
  });
});

test.each([128, 129, 32_768, 32_769])("%i distinct strings stay distinct", (count) => {
  const id = Array.from({ length: count }, (_, i) => `id${i}`);
  const subset = `id %in% c("id0", "id${count - 1}")`;
  const fit = ols("y ~ id", { id, y: id.map((_, i) => i) }, { subset });
  expectClose(fit.coefficients, [0, count - 1]);
});

test("weights can be a name, an odd name, an expression or an array", () => {
  const data = { x, y, "1/x": x };
  for (const weights of ["x", "1/x", "2 * x", x, Uint8Array.from(x)])
    expectClose(ols("y ~ 1", data, { weights }).coefficients, [7.1]);
});

test("inputs are left as they were", () => {
  const make = () => ({
    y: Float64Array.of(3, 5, NaN, 10, 9, 14, 12, 20),
    x: Object.freeze([4, null, 2, 3, 9, 6, 8, 7]),
    g: Object.freeze(["b", "a", "b", "a", "b", "b", "a", "a"]),
    w: Float32Array.of(1, 2, 3, 0, 5, 6, 7, 8),
  });
  const data = Object.freeze(make());
  for (const method of ["auto", "cholesky", "qr"]) {
    const fit = ols("y ~ scale(x) + g", data, Object.freeze({ weights: "w", method }));
    fit.summary();
    fit.residuals().fill(0);
    fit.fitted().fill(0);
  }
  expect(data).toEqual(make());
});
