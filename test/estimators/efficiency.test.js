import { expect, test } from "vitest";
import {
  efficiency,
  feasibleWls,
  iv,
  ols,
  praisWinsten,
  quantileRegression,
  ridge,
  robustRegression,
} from "../../src/index.ts";
import { hasData, readRows } from "../support/data.js";
import { expectClose, expectError } from "../support/expect.js";
import { reference } from "./reference.js";

function expectRanking(units, expected) {
  const ends = [...units.slice(0, 5), ...units.slice(-5)];
  expect(units).toHaveLength(expected.count);
  expect(ends.map(({ unit }) => unit)).toEqual(expected.units);
  expectClose(
    ends.map(({ score }) => score),
    expected.scores,
    1e-8,
  );
  expect(units.map(({ rank }) => rank)).toEqual(units.map((_, i) => i + 1));
}

test.skipIf(!hasData)("health systems rank as the same steps in R rank them", () => {
  const who = readRows("who.csv");
  const { formula, byEffect, byResidual } = reference.efficiency;
  expectRanking(
    efficiency(ols(formula, who, { subset: "small == 0", absorb: "country" })),
    byEffect,
  );
  const latest = ols(formula, who, { subset: "small == 0 & year == 1997" });
  expectRanking(efficiency(latest, { by: "country" }), byResidual);
});

const data = {
  y: [2, 8, null, 4, 8, 2],
  unit: ["a", "b", "b", "a", "b", "c"],
  w: [3, 1, 1, 1, 1, 1],
};

test("rows are ranked by their residuals, with ties sharing a rank", () => {
  const units = efficiency(ols("y ~ 1", data));
  expect(units.map(({ unit, rank }) => [unit, rank])).toEqual([
    [1, 1],
    [4, 1],
    [3, 3],
    [0, 4],
    [5, 4],
  ]);
  expectClose(
    units.map(({ score }) => score),
    [1, 1, 0.5, 0.25, 0.25],
  );
});

test("for a cost the lowest is best, in any base of logarithm", () => {
  for (const response of ["y", "log(y)", "log2(y)"]) {
    const units = efficiency(ols(`${response} ~ 1`, data), { best: "lowest" });
    expectClose(
      units.map(({ score }) => score),
      [1, 1, 0.5, 0.25, 0.25],
    );
  }
});

test("a unit's effect and its mean residual use the weights", () => {
  const pooled = efficiency(ols("y ~ 1", data, { weights: "w" }), { by: "unit" });
  const absorbed = efficiency(ols("y ~ 1", data, { weights: "w", absorb: "unit" }));
  for (const units of [pooled, absorbed]) {
    expect(units.map(({ unit }) => unit)).toEqual(["b", "a", "c"]);
    expectClose(
      units.map(({ distance }) => distance),
      [0, 5.5, 6],
    );
    expectClose(
      units.map(({ score }) => score),
      [1, 2.5 / 8, 0.25],
    );
  }
});

test("units that the model cannot tell apart are refused", () => {
  const { small } = reference;
  expectError(() => efficiency(ols("y ~ g", small), { by: "g" }), "NOT_APPLICABLE", "absorb");
  const nested = ols("y ~ x1", small, { absorb: ["firm", "region", "year"] });
  expectError(() => efficiency(nested), "NOT_APPLICABLE", "firm");
  expect(efficiency(nested, { by: "year" })).toHaveLength(5);
  expectError(() => efficiency(nested, { by: "g" }), "BAD_OPTION", '"firm"');
});

test.each([
  ["iv", (data) => iv("y ~ x | z", data)],
  ["robustRegression", (data) => robustRegression("y ~ x", data)],
  ["quantileRegression", (data) => quantileRegression("y ~ x", data, { tau: 0.8 })],
  ["feasibleWls", (data) => feasibleWls("y ~ x", data, { by: "z > 4" })],
  ["praisWinsten", (data) => praisWinsten("y ~ x", data)],
  ["ridge", (data) => ridge("y ~ x", data, { lambda: 2 })],
])("after %s, a row is judged by its distance from the estimated equation", (_, fitTo) => {
  const z = Array.from({ length: 30 }, (_, i) => i % 10);
  const x = z.map((value, i) => value + Math.sin(i));
  const y = x.map((value, i) => 9 + value + Math.cos(i * i));
  const fit = fitTo({ x, y, z });
  const [intercept, slope] = fit.coefficients;
  const units = efficiency(fit);
  expect(units).toHaveLength(30);
  for (const { unit, value } of units)
    expect(value).toBeCloseTo(y[unit] - intercept - slope * x[unit], 10);
});
