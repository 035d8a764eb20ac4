import { afterAll, beforeAll, describe, expect, it } from "vitest";
import * as library from "../../../dist/index.js";
import { createPool } from "../../../dist/node.js";
import { expectSameBits, longJob, onAnyThreads, sharedColumn, watched } from "./support.js";

const core = { ...library };

let state = 1;
const random = () => {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
};

function tableOf(rows, names) {
  const table = Object.fromEntries(names.map((name) => [name, sharedColumn(rows, random)]));
  table.y = sharedColumn(rows, (i) => (i % 997 === 5 ? NaN : table[names[0]][i] + random()));
  return table;
}

function expectNear(actual, expected, field) {
  const errors = expected.standardErrors;
  const off = expected[field].findIndex(
    (value, i) =>
      !Object.is(value, actual[field][i]) &&
      !(
        Math.abs(value - actual[field][i]) <=
        1e-11 * Math.max(Math.abs(value), field === "forecastErrors" ? 1 : errors[i])
      ),
  );
  expect(off, field).toBe(-1);
}

const ROWS = 120_000;
const data = {
  ...tableOf(ROWS, ["a", "b", "c", "w"]),
  kind: Array.from({ length: ROWS }, (_, i) => "pqr"[i % 3]),
  run: sharedColumn(ROWS, (i) => -Math.floor(i / 20)),
  mixed: sharedColumn(ROWS, (i) => (i % 1001 === 3 ? NaN : i % 5000)),
  time: sharedColumn(ROWS, (i) => i),
};
const few = tableOf(2000, ["a", "b", "w"]);
few.g = few.a.map((_, i) => i % 40);

const pool = createPool({ threads: 3 });
// Running workers are given shorter jobs than would start them.
beforeAll(() => longJob(pool));
afterAll(() => pool.close());

async function expectAsCore(name, ...args) {
  const result = await onAnyThreads(pool, (each) => each[name](...args));
  const expected = core[name](...args);
  expectSameBits(result, expected);
  expect(result.keys.join()).toBe(expected.keys.join());
  return { result, expected };
}

async function expectErrorAsCore(name, ...args) {
  const { error, sent } = await watched(() => pool[name](...args));
  expect(sent).toBeGreaterThan(0);
  expect(error).toBeInstanceOf(core.FastolsError);
  expect(() => core[name](...args)).toThrow(
    expect.objectContaining({ code: error.code, message: error.message }),
  );
}

describe("resampling on a pool", () => {
  it.each([
    { method: "pairs" },
    { method: "residual" },
    { method: "block" },
    { method: "cluster", cluster: "g" },
    { method: "wild-cluster", cluster: "g" },
  ])("gives the core's bits for the $method bootstrap", async (options) => {
    const fit = core.ols("y ~ a + lag(b)", few, { weights: "w" });
    const { result, expected } = await expectAsCore("bootstrap", fit, {
      ...options,
      replications: 5000,
      seed: 3,
    });
    expect(result.rows(4999)).toEqual(expected.rows(4999));
  });

  it("samples without a column that is aliased in the whole table", async () => {
    const options = { size: 50, replications: 60_000, seed: 2 };
    await expectAsCore("samplingDistribution", "y ~ a + I(2 * a) + b", few, options);
  });

  it("simulates", async () => {
    await expectAsCore(
      "simulate",
      { coefficients: { x: 1, z: 2 } },
      { size: 200, replications: 20_000, seed: 4 },
    );
  });
});

describe("groups on a pool", () => {
  it.each(["run", "mixed"])(
    "learns terms once, and keeps lags within the groups of %s",
    async (by) => {
      const options = { by, weights: "w", subset: "c < 0.95", vcov: "HC1" };
      await expectAsCore(
        "olsBy",
        "y ~ poly(a, 4) * scale(b) + kind + lag(c) + time",
        data,
        options,
      );
    },
  );

  it("leaves out a column that is aliased in the whole table", async () => {
    const { result } = await expectAsCore("olsBy", "y ~ poly(a, 4) * (b + c) + I(2 * b)", data, {
      by: "run",
      vcov: "HC0",
    });
    expect(result.status).toContain("ok");
  });

  it("names the term and row of a fault that a worker meets", async () => {
    const c = data.c.slice().fill(0, 100_001, 100_002);
    await expectErrorAsCore(
      "olsBy",
      "y ~ poly(a, 8) * log(c)",
      { ...data, c },
      { by: "mixed", vcov: "HC1" },
    );
  });
});

describe("varying columns on a pool", () => {
  const names = Array.from({ length: 601 }, (_, j) => `v${j}`);
  const wide = { ...tableOf(4000, ["a", "b", ...names]) };
  wide.v77[9] = NaN;

  it("fits many responses", async () => {
    await expectAsCore("olsMany", "~ poly(a, 3) + offset(b)", wide, {
      responses: names,
      vcov: "HC3",
    });
  });

  it("scans candidates", async () => {
    const candidates = Array.from({ length: 20 }, () => names).flat();
    await expectAsCore("olsScan", "y ~ a + b", wide, { candidates });
  });

  it("names the column and row of an infinite value", async () => {
    const v500 = wide.v500.slice().fill(Infinity, 70, 71);
    await expectErrorAsCore(
      "olsMany",
      "~ poly(a, 3)",
      { ...wide, v500 },
      { responses: names, vcov: "HC3" },
    );
  });
});

describe("rolling windows on a pool", () => {
  it.each([
    { window: 60 },
    { window: 60, minRows: 20, subset: "c < 0.9" },
    { window: 15, by: "mixed" },
    { window: "expanding", by: "mixed", minRows: 12 },
    { window: 80_000, time: "time", by: "mixed" },
  ])("agrees with the core for %j", async (options) => {
    const args = ["y ~ a + b + lag(c) + w", data, options];
    const result = await onAnyThreads(pool, (each) => each.olsRolling(...args));
    const expected = core.olsRolling(...args);
    expect(result.status.join()).toBe(expected.status.join());
    for (const field of ["coefficients", "standardErrors", "forecastErrors"])
      expectNear(result, expected, field);
  });
});

describe("a single fit on a pool", () => {
  const names = Array.from({ length: 80 }, (_, j) => `x${j}`);
  const large = tableOf(ROWS, names);
  large.stamp = sharedColumn(ROWS, (i) => 1.7e12 + 1000 * i);
  large.exact = sharedColumn(ROWS, (i) => large.x1[i] + 1e-9 * random());
  large.level = sharedColumn(ROWS, (i) => (i % 1009 === 3 ? NaN : (i * i) % 101));
  const terms = names.join(" + ");

  it.each([
    [`y ~ ${terms} + stamp + lag(x0)`, {}],
    [`y ~ 0 + ${terms}`, { weights: "x3", subset: "stamp > 1.70001e12", vcov: "HC1" }],
    [`exact ~ ${terms}`, {}],
    [`y ~ ${terms} + I(x1 + x2)`, {}],
    [`y ~ factor(level) + ${terms}`, { weights: "x3", vcov: "HC1" }],
  ])("keeps the accuracy and the rows of fit %#", async (formula, options) => {
    const fit = await onAnyThreads(pool, (each) => each.ols(formula, large, options));
    const expected = core.ols(formula, large, options);
    for (const field of ["coefficients", "standardErrors"]) expectNear(fit, expected, field);
    expect(fit.aliased).toEqual(expected.aliased);
    expect(fit.logLikelihood / expected.logLikelihood).toBeCloseTo(1, 10);
    expect(fit.residuals().at(-1)).toBeCloseTo(expected.residuals().at(-1), 10);
  });

  it("notices a later change to any part of its rows", async () => {
    const y = sharedColumn(ROWS, random);
    const fit = await pool.ols(`y ~ ${terms}`, { ...large, y });
    y[ROWS - 2] += 1;
    expect(() => fit.residuals()).toThrow(expect.objectContaining({ code: "DATA_CHANGED" }));
  });

  it("stays on this thread when the columns are not shared", async () => {
    const x = Object.fromEntries(names.map((name) => [name, large[name].slice()]));
    const { result, sent } = await watched(() => pool.ols({ y: large.y.slice(), x }));
    expect(sent).toBe(0);
    expectSameBits(result, core.ols({ y: large.y, x }));
  });
});
