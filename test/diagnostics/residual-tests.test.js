import { describe, expect, test } from "vitest";
import { negativeChance } from "../../src/diagnostics/durbin-exact.ts";
import { kolmogorovP } from "../../src/diagnostics/kolmogorov.ts";
import { lillieforsP } from "../../src/diagnostics/normality-tables.ts";
import { sortRows } from "../../src/data/sort-rows.ts";
import * as fastols from "../../src/index.ts";
import { fUpperTail } from "../../src/inference/distributions.ts";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const byName = { ...fastols };
const { ols, restoreFit, resetTest, breuschPagan, whiteTest, goldfeldQuandt } = fastols;
const { spreadByGroup, durbinWatson, breuschGodfrey, ljungBox, autocorrelations } = fastols;
const { shapiroWilk, kolmogorovSmirnov, jarqueBera } = fastols;

const EVERY_TEST = [
  ["jarqueBera"],
  ["kolmogorovSmirnov"],
  ["shapiroWilk"],
  ["breuschPagan"],
  ["whiteTest"],
  ["whiteTest", { on: "fitted" }],
  ["goldfeldQuandt", { orderBy: "x" }],
  ["spreadByGroup", { group: "g" }],
  ["durbinWatson"],
  ["breuschGodfrey", { lags: 2 }],
  ["ljungBox"],
  ["resetTest"],
];

/** Multiples of 1/64, so that adding a huge whole number rounds nothing. */
function sample(n, seed = 1) {
  const random = seeded(seed);
  const draw = () => random.normals(n).map((value) => Math.round(64 * value) / 64);
  const [x, z] = [draw(), draw()];
  const y = draw().map((noise, i) => noise + x[i] - z[i]);
  const t = Array.from(x, (_, i) => i);
  return { x, z, y, t, g: t.map((i) => "cab"[i % 3]), w: t.map((i) => 1 + (i % 4)) };
}

const data = sample(60);
const fit = ols("y ~ x + z", data);
const changed = (column, change) => Array.from(data[column], change);

describe.each(EVERY_TEST)("%s %j", (name, options) => {
  const run = (each) => byName[name](each, options);
  const expectSame = (a, b) => {
    const [first, second] = [run(a), run(b)];
    expect(first.df).toEqual(second.df);
    expectClose([first.statistic, first.pValue], [second.statistic, second.pValue], 1e-9);
  };

  test("is unmoved by huge offsets", () => {
    const moved = { ...data, x: changed("x", (x) => x + 1.7e12), y: changed("y", (y) => y + 3e12) };
    expectSame(ols("y ~ x + z", moved), fit);
    expectSame(ols("y ~ 0 + g + x + z", moved), ols("y ~ g + x + z", data));
  });

  test.each([1e-170, 1e170])("is unmoved by a scale of %d", (scale) => {
    const scaled = {
      ...data,
      x: changed("x", (x) => x * scale),
      y: changed("y", (y) => y * scale),
      w: changed("w", (w) => w / scale),
    };
    expectSame(
      ols("y ~ x + z", scaled, { weights: "w" }),
      ols("y ~ x + z", data, { weights: "w" }),
    );
  });

  test("ignores what lies in rows that were not fitted", () => {
    const spoilt = { ...data, z: changed("z", (z, i) => (i < 50 ? z : [Infinity, 1e300][i % 2])) };
    const subset = "t < 50";
    expectSame(ols("y ~ x + z", spoilt, { subset }), ols("y ~ x + z", data, { subset }));
  });

  test("refuses a perfect fit, too few rows, a restored fit and changed data", () => {
    const exact = { ...data, y: changed("x", (x) => 0.1 + 0.3 * x) };
    expectError(() => run(ols("y ~ x", exact)), "NOT_APPLICABLE", name, "perfect");
    expectError(() => run(ols("y ~ x", data, { subset: "t < 3" })), "NOT_APPLICABLE", "rows");
    expectError(() => run(restoreFit(fit.toJSON())), "NO_DATA", name);
    const own = sample(60);
    const stale = ols("y ~ x", own);
    own.y[5]++;
    expectError(() => run(stale), "DATA_CHANGED");
  });

  test("rejects about 5% of correctly weighted samples", () => {
    let rejected = 0;
    for (let seed = 0; seed < 300; seed++) {
      const { y, x, z, ...rest } = sample(120, 1000 * seed);
      const w = x.map((value) => Math.exp(-value));
      const noisy = y.map((value, i) => x[i] + (value - x[i] + z[i]) / Math.sqrt(w[i]));
      if (run(ols("y ~ x", { ...rest, x, y: noisy, w }, { weights: "w" })).pValue < 0.05)
        rejected++;
    }
    // Three standard deviations either side of 15.
    expect(Math.abs(rejected - 15)).toBeLessThanOrEqual(11);
  });
});

describe("normality", () => {
  test("Shapiro-Wilk takes 5,000 rows and no more", () => {
    expect(shapiroWilk(ols("y ~ x", sample(5000))).statistic).toBeGreaterThan(0.99);
    expectError(() => shapiroWilk(ols("y ~ x", sample(5001))), "NOT_APPLICABLE", "jarqueBera");
  });

  test("Lilliefors' critical values have p-values of 5% and 1%", () => {
    for (const n of [20, 400]) {
      const { lilliefors95, lilliefors99 } = kolmogorovSmirnov(
        ols("y ~ x", sample(n)),
      ).criticalValues;
      expectClose([lillieforsP(lilliefors95, n), lillieforsP(lilliefors99, n)], [0.05, 0.01]);
    }
  });

  test("residuals that are all the same have no shape", () => {
    const level = ols("y ~ 0 + x", { x: [-2, -1, 0, 1, 2], y: [-1, 0, 1, 2, 3] });
    expectError(() => jarqueBera(level), "NOT_APPLICABLE", "all the same");
  });
});

describe("unequal variance", () => {
  test("White's test counts no duplicate column", () => {
    expect(whiteTest(ols("y ~ g + x", data)).df).toEqual([6]);
    const years = { ...data, year: changed("t", (t) => 1950.1 + t) };
    expect(whiteTest(ols("y ~ year + I(year^2)", years)).df).toEqual([4]);
    expect(whiteTest(ols("y ~ I(t > 20)", data), { on: "fitted" }).df).toEqual([1]);
  });

  test("White's test refuses products that rounding would merge", () => {
    const stamped = ols("y ~ g * x", { ...data, x: changed("x", (x) => x + 1e9) });
    expectError(() => whiteTest(stamped), "NOT_APPLICABLE", "Centre");
  });

  test("a model with nothing to test says so", () => {
    const mean = ols("y ~ 1", data);
    expectError(() => breuschPagan(mean), "NOT_APPLICABLE", "predictor");
    expectError(() => whiteTest(mean, { on: "fitted" }), "NOT_APPLICABLE", "constant");
    const even = ols("y ~ x", { x: [1, 1, 2, 2, 3, 3], y: [0.1, 0.3, 0.2, 0.4, 0.3, 0.5] });
    expectError(() => breuschPagan(even), "NOT_APPLICABLE", "one size");
    const short = ols("y ~ x + z", data, { subset: "t < 6" });
    expectError(() => whiteTest(short), "NOT_APPLICABLE", '"fitted"');
    expectError(() => goldfeldQuandt(short), "NOT_APPLICABLE", "each part");
    expectError(() => goldfeldQuandt(fit, { fraction: 99 }), "NOT_APPLICABLE", "each part");
  });

  test("Goldfeld-Quandt counts only the coefficients that each part can estimate", () => {
    expect(goldfeldQuandt(ols("y ~ x + I(t > 50)", data)).df).toEqual([27, 28]);
  });

  test("groups come back sorted, as the values that the user gave", () => {
    const names = (group) => spreadByGroup(fit, { group }).groups.map((each) => each.group);
    expect(names("g")).toEqual(["a", "b", "c"]);
    expect(names("x > 0")).toEqual([false, true]);
    expect(names(changed("t", (t) => (t % 2 ? 9 : 10)))).toEqual([9, 10]);
  });

  test("groups that cannot be compared are refused", () => {
    expectError(() => spreadByGroup(fit), "BAD_OPTION", "group");
    expectError(() => spreadByGroup(fit, { group: "t >= 0" }), "NOT_APPLICABLE", "two groups");
    expectError(() => spreadByGroup(fit, { group: "floor(t / 2)" }), "NOT_APPLICABLE", "three");
    const group = changed("g", (g, i) => (i === 3 ? null : g));
    expectError(() => spreadByGroup(fit, { group }), "BAD_DATA", "row 4 (index 3)");
  });
});

describe("autocorrelation", () => {
  test("dates and year-first text order the rows, and other text is refused", () => {
    const month = (t) => new Date(Date.UTC(2000, (t * 7) % 60));
    const expected = durbinWatson(fit, { time: "(t * 7) %% 60" });
    expect(expected.gaps).toBe(0);
    expect(durbinWatson(fit, { time: changed("t", month) })).toEqual(expected);
    expect(durbinWatson(fit, { time: changed("t", (t) => month(t).toISOString()) })).toEqual(
      expected,
    );
    const time = changed("t", (t) => `day ${t}`);
    expectError(() => durbinWatson(fit, { time }), "BAD_DATA", "order is not clear");
  });

  test("ties in time are refused, unless groups part them", () => {
    const time = "floor(t / 3)";
    expectError(() => ljungBox(fit, { time }), "BAD_DATA", "row 1 (index 0)", "pass group");
    expectError(() => ljungBox(fit, { time, group: "t %% 2" }), "BAD_DATA", "one group");
    expect(ljungBox(fit, { time, group: "g" }).gaps).toBe(0);
  });

  test("gaps are closed up and counted", () => {
    const holed = ols("y ~ x", data, { subset: "t != 10 & t != 11 & t != 30" });
    expect(breuschGodfrey(holed).gaps).toBe(2);
    expect(autocorrelations(holed, { time: "t" }).gaps).toBe(2);
  });

  test("a statistic that the model alone fixes is refused", () => {
    const pairs = ols("y ~ factor(floor(t / 2))", data);
    expectError(() => durbinWatson(pairs, { group: "floor(t / 2)" }), "NOT_APPLICABLE", "fixes");
    expectError(() => durbinWatson(fit, { group: "t" }), "NOT_APPLICABLE", "more than one row");
  });

  test("the exact distribution keeps its digits far into the tail", () => {
    for (const [a, b, f] of [
      [1, 1, 3],
      [1, 1, 1e9],
      [3, 40, 0.1],
      [40, 50, 200],
      [1, 95, 400],
    ]) {
      const weights = [...Array(a).fill(-1 / a), ...Array(b).fill(f / b)];
      expectClose(negativeChance(weights), fUpperTail(f, a, b), 1e-11);
    }
  });

  test("rows sort stably by doubles of any sign and size", () => {
    const random = seeded(2);
    const special = [0, -0, 1, -1, 5e-324, -1e308];
    const values = random
      .normals(3000)
      .map((x, i) => (i % 3 ? x * 10 ** random.below(20) : random.pick(special)));
    const rows = Int32Array.from(values, (_, i) => i);
    expect([...sortRows(rows, values)]).toEqual([...rows].sort((a, b) => values[a] - values[b]));
  });
});

describe("RESET", () => {
  test("drops the powers that the model already spans", () => {
    expect(resetTest(ols("y ~ I(t %% 3)", data)).df).toEqual([1, 57]);
    expectError(() => resetTest(ols("y ~ g", data)), "NOT_APPLICABLE", "already fits");
    expectError(() => resetTest(ols("y ~ 1", data)), "NOT_APPLICABLE", "constant");
    const flat = ols("y ~ x", { x: [-2, -1, 0, 1, 2], y: [4, 1, 0, 1, 4] });
    expectError(() => resetTest(flat), "NOT_APPLICABLE", "constant");
  });
});

test("bad options are refused by name", () => {
  for (const [run, options, piece] of [
    [breuschPagan, { studentise: false }, "studentize"],
    [breuschPagan, { studentize: 0 }, "true or false"],
    [whiteTest, { on: "x" }, '"fitted"'],
    [goldfeldQuandt, { fraction: -1 }, "fraction"],
    [durbinWatson, { alternative: "positive" }, '"greater"'],
    [ljungBox, { lags: 0 }, "lags"],
    [autocorrelations, { lags: 60 }, "60 rows"],
    [breuschGodfrey, { lags: 57 }, "at most 56"],
    [resetTest, { powers: [1, 2] }, "not 1"],
    [resetTest, { powers: [] }, "powers"],
  ])
    expectError(() => run(fit, options), "BAD_OPTION", piece);
});

test("a group given as an array is called by the option's name", () => {
  const fit = ols("y ~ x", sample(12));
  const refusal = (group) => () => spreadByGroup(fit, { group });
  expectError(refusal(Array(12).fill(1)), "NOT_APPLICABLE", "the same group.");
  expectError(refusal(Array(12).fill(NaN)), "BAD_DATA", "The option group has no");
});

test("the classical Kolmogorov-Smirnov p-value keeps its digits in the far tail", () => {
  // Beyond 1 - 1/n, all the sample must lie in one end of length 1 - d.
  expectClose(kolmogorovP(0.96, 20), 2 * 0.04 ** 20);
});
