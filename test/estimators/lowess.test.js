import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { breuschPagan, lowess, restoreLowess, waldTest } from "../../src/index.ts";
import fixture from "../fixtures/smoothing.json";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const { data } = fixture;

it.each(fixture.curves)("matches R for $formula on $rows rows with $options", (expected) => {
  const table = Object.fromEntries(
    Object.entries(data).map(([name, column]) => [name, column.slice(0, expected.rows)]),
  );
  expectClose(
    lowess(expected.formula, table, { ...expected.options }).fitted(),
    expected.fitted,
    1e-8,
  );
});

it.each(fixture.long)(
  "matches R on 5,000 rows of $values values, with f = $f",
  ({ values, f, sorted }) => {
    const x = Float64Array.from({ length: 5000 }, (_, i) => (i * 7919) % values);
    const y = x.map(
      (at, i) => 50 * (at / values) ** 2 + ((i * 104729) % 101) / 10 + 100 * (i % 211 === 0),
    );
    const { fit } = lowess({ x, y }, { f }).predict(x.toSorted().filter((_, i) => i % 97 === 0));
    expectClose(fit, sorted, 1e-9);
  },
);

it("gives one curve from columns, rows and a formula", () => {
  const { curve } = lowess("y ~ x", data);
  expect(lowess({ x: Float64Array.from(data.x), y: data.y }).curve).toEqual(curve);
  const rows = data.x.map((x, i) => ({ x, y: data.y[i] }));
  expect(lowess("y ~ x", rows).curve).toEqual(curve);
});

it("leaves NaN in rows that are missing or outside the subset", () => {
  const smooth = lowess("y ~ gappy", data, { subset: "g == 'a'" });
  const fitted = smooth.fitted();
  const isKept = data.g.map((g, i) => g === "a" && data.gappy[i] !== null);
  expect(smooth.nObs).toBe(isKept.filter(Boolean).length);
  expectClose(
    smooth.residuals(),
    data.y.map((y, i) => (isKept[i] ? y - fitted[i] : NaN)),
  );
});

it("interpolates between corners, and predicts nothing beyond the data", () => {
  const smooth = lowess("y ~ log(skewed)", data);
  const { x, y } = smooth.curve;
  const { fit, extrapolated } = smooth.predict({
    skewed: [Math.exp(0.25 * x[4] + 0.75 * x[5]), 1e9, null],
  });
  expectClose(fit, [0.25 * y[4] + 0.75 * y[5], NaN, NaN]);
  expect(extrapolated).toEqual([false, true, false]);
  expect(smooth.predict().fit).toEqual(smooth.fitted());
});

it("reproduces any straight line, at any scale", () => {
  const random = seeded(3);
  for (const scale of [1, 1e-150, 1e150]) {
    for (let n = 8; n < 40; n++) {
      const x = Array.from({ length: n }, (_, i) => scale * (i + random.uniform() / 2));
      const y = x.map((value) => 3 * value + 7 * scale);
      expectClose(lowess({ x, y }).fitted(), y, 1e-11);
    }
  }
});

it("prints its settings and the curve", () => {
  const text = inspect(lowess("y ~ gappy", data));
  expect(text).toContain("58 used, 2 dropped");
  expect(text).toContain("f = 0.667, iter = 3");
});

describe("refuses", () => {
  it("what only a model with coefficients has", () => {
    const smooth = lowess("y ~ x", data);
    for (const call of [
      () => smooth.standardErrors,
      () => smooth.tidy(),
      () => smooth.predict([1], { interval: "confidence" }),
      () => waldTest(smooth, ["x = 0"]),
      () => breuschPagan(smooth),
    ])
      expectError(call, "NOT_APPLICABLE", "lowess");
  });

  it.each(["y ~ x + w", "y ~ g", "y ~ 1", "y ~ 0 + x", "y ~ x + offset(w)"])("%s", (formula) => {
    expectError(() => lowess(formula, data), "BAD_FORMULA", "one numeric predictor");
  });

  it.each([{ f: 0 }, { f: 30 }, { iter: 1.5 }, { delta: -1 }, { weights: "w" }])(
    "%o",
    (options) => {
      expectError(() => lowess("y ~ x", data, options), "BAD_OPTION", Object.keys(options)[0]);
    },
  );

  it("data with no usable row", () => {
    expectError(() => lowess({ x: [1, null], y: [null, 2] }), "NO_ROWS");
    expectError(() => lowess({ x: [], y: [] }), "NO_ROWS");
    expectError(() => lowess({ x: [1, 2], y: [Infinity, 2] }), "NOT_FINITE");
  });

  it("work that would be quadratic in many rows", () => {
    const x = Float64Array.from({ length: 200_000 }, (_, i) => i);
    expectError(() => lowess({ x, y: x }, { delta: 0 }), "TOO_LARGE", "delta");
  });
});

it("a restored curve predicts and prints as its original, and has no rows", () => {
  const x = Array.from({ length: 30 }, (_, i) => (i * 7) % 31);
  const curve = lowess("y ~ scale(x)", { x: [...x, null], y: [...x.map(Math.sin), 1] });
  const restored = restoreLowess(JSON.stringify(curve));
  expect(restored.predict([{ x: 3.5 }, { x: 99 }])).toEqual(curve.predict([{ x: 3.5 }, { x: 99 }]));
  expect(String(restored)).toBe(String(curve));
  expectError(() => restored.residuals(), "NO_DATA");
  expectError(() => restoreLowess({ ...curve.toJSON(), f: 1 }), "BAD_SAVED_FIT", "checksum");
});
