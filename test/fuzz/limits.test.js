// Each size here would take minutes or gigabytes if it were not refused first.

import { expect, test } from "vitest";
import * as fastols from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const { ols, iv } = fastols;
const list = (count, make) => Array.from({ length: count }, (_, i) => make(i));

function tableOf(rows) {
  const { normals } = seeded(rows);
  const t = Float64Array.from({ length: rows }, (_, i) => i);
  return { y: normals(rows), x: normals(rows), z: normals(rows), t };
}

const [short, long] = [tableOf(200), tableOf(300_000)];
const fit = ols("y ~ x", short);
const nested = (open, close, depth) => `${open.repeat(depth)}x${close.repeat(depth)}`;

test.each([
  ["poly(x, 30)", "poly(x, 31)", "poly(x, 1e9)"],
  ["ns(x, 101)", "ns(x, 102)", "ns(x, knots = 1:1e9)"],
  ["diff(x, 1, 20)", "diff(x, 1, 1e9)", nested("diff(", ")", 199)],
  ["I(t %in% 1:100)", "I(t %in% 1:1e9)", "factor(t, levels = 1:1e9)"],
])("%s is fitted, and its like past the limit is refused", (within, ...beyond) => {
  expect(ols(`y ~ ${within}`, short).rank).toBeGreaterThan(1);
  for (const term of beyond) expectError(() => ols(`y ~ ${term}`, short), "TOO_LARGE");
});

test.each([
  [
    "many factors",
    () => ols(`y ~ ${list(40, (i) => `factor(t + ${i})`).join("+")}`, tableOf(4000)),
  ],
  ["a factor of a continuous column", () => ols("y ~ factor(x)", long)],
  ["crossed factors", () => ols("y ~ factor(t) * factor(x) * factor(z)", short)],
  ["an accumulator's levels", () => fastols.createAccumulator("y ~ factor(t)").add(long)],
  [
    "an accumulator's groups",
    () => fastols.createAccumulator("y ~ factor(t %% 200)", { by: "t" }).add(tableOf(20_000)),
  ],
  ["replications", () => fastols.bootstrap(fit, { replications: 1e12 })],
  ["a sample", () => fastols.samplingDistribution("y ~ x", short, { size: 2e9, replace: true })],
  ["a simulation", () => fastols.simulate({ coefficients: { x: 1 } }, { size: 1e12 })],
  ["rolling fits", () => fastols.olsRolling("y ~ factor(t %% 2000)", long, { window: 9000 })],
  ["groups in Chow's test", () => fastols.chowTest(ols("y ~ x", long), { group: "t %/% 9" })],
  ["lowess at every row", () => fastols.lowess("y ~ x", long, { delta: 0 })],
  ["lags in Ljung and Box's test", () => fastols.ljungBox(ols("y ~ x", long), { lags: 250_000 })],
  [
    "DFBETAS",
    () => {
      const [y, t] = [0, 1].map(() => new Float32Array(3_000_000).fill(NaN));
      y.set(long.y.subarray(0, 400));
      t.set(long.t.subarray(0, 400));
      fastols.influence(ols("y ~ factor(t %% 200)", { y, t }), { dfbetas: true });
    },
  ],
  [
    "long names, crossed",
    () => {
      const names = list(11, (j) => `x${j}`.repeat(9000));
      const table = Object.fromEntries([["y", short.y], ...names.map((name) => [name, short.x])]);
      ols(`y ~ ${names.join("*")}`, table);
    },
  ],
])("too much is refused: %s", (_, action) => expectError(action, "TOO_LARGE"));

test.each([
  ["neweyWest", () => fit.withVcov({ neweyWest: 1e12 })],
  ["lags", () => fastols.breuschGodfrey(fit, { lags: 1e12 })],
  ["powers", () => fastols.resetTest(fit, { powers: [1e9] })],
  ["bins", () => fastols.conditionalMeans(short, { y: "y", x: "x", bins: 1e9 })],
  ["bins", () => fastols.bootstrap(fit, { replications: 9 }).histogram("x", { bins: 1e9 })],
  ["blockLength", () => fastols.bootstrap(fit, { method: "block", blockLength: 1e12 })],
  ["iter", () => fastols.lowess("y ~ x", short, { iter: 1e12 })],
])("a huge %s is refused by name", (name, action) => expectError(action, "BAD_OPTION", name));

test("iv reads a sum of any length on either side", () => {
  const sum = (name) => list(30_000, () => name).join(" + ");
  const { coefficients } = iv("y ~ x | z", short);
  expectClose(iv(`y ~ ${sum("x")} | ${sum("z")}`, short).coefficients, coefficients);
  expectError(() => iv("y ~ x + t | . - x + z + .", short), "BAD_FORMULA", "one dot");
});
