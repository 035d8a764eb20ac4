import { describe, expect, test } from "vitest";
import { createAccumulator, ols } from "../../src/index.ts";
import { exactFit, promiseUsed } from "../support/exact.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

/** FASTOLS_ROUNDS=50 makes a long search of this file. */
const ROUNDS = Number(process.env.FASTOLS_ROUNDS ?? 1);

const WEIGHTS = [
  () => 0.1,
  (random) => 0.1 + random.uniform(),
  (random) => random.below(4),
  (random) => Math.exp(4 * random.normal()),
  (random) => 1e200 * random.uniform(),
];

/** Two factors, g and h, with enough levels to be summed by level. */
function tableOf(random, n, traits = {}) {
  const { noise = 1, offset = 0, scale = 1, sorted, crowded, nested, weights, gaps } = traits;
  const levels = nested ? 32 : 16 + random.below(6);
  const effects = random.normals(levels);
  const x = random.normals(n);
  const g = x.map((_, i) => {
    if (crowded && i >= 3 * levels) return crowded;
    return sorted ? Math.floor((i * levels) / n) : random.below(levels);
  });
  const h = g.map((level) => (nested ? level >> 1 : random.below(17)));
  const y = x.map((value, i) => 2 * value + effects[g[i]] + noise * random.normal());
  const data = {
    y,
    x: x.map((value) => (value + offset) * scale),
    z: random.normals(n),
    ofLevel: g.map((level) => effects[level]),
    g: g.map((level) => level / 4 - 2),
    h: Array.from(h, (level) => `h${10 + level}`),
    w: x.map(() => weights?.(random) ?? 1),
  };
  for (let count = gaps ? n / 10 : 0; count > 0; count--)
    data[random.pick(["y", "x", "g"])][random.below(n)] = NaN;
  return data;
}

/** The design of a sum of terms as plain columns, on the rows that a fit keeps. */
function spelledOut(data, terms, intercept) {
  const rows = [...data.y.keys()].filter(
    (i) => data.w[i] > 0 && !Number.isNaN(data.y[i] + data.x[i] + data.g[i]),
  );
  const kept = (name) => rows.map((i) => data[name][i]);
  let hasConstant = intercept;
  const columns = terms.flatMap((term) => {
    if (term !== "factor(g)" && term !== "h") return [kept(term)];
    const values = kept(term === "h" ? "h" : "g");
    const levels = [...new Set(values)].sort((a, b) => (a < b ? -1 : 1)).slice(Number(hasConstant));
    hasConstant = true;
    return levels.map((level) => values.map((value) => Number(value === level)));
  });
  if (intercept) columns.unshift(rows.map(() => 1));
  return { rows, columns: columns.map((each) => Float64Array.from(each)), kept };
}

function expectExact(seed, terms, traits) {
  const random = seeded(seed);
  const data = tableOf(random, traits.n ?? random.pick([150, 700, 2600]) + random.below(9), traits);
  const { intercept = true } = traits;
  const { rows, columns, kept } = spelledOut(data, terms, intercept);
  const weights = traits.weights && Float64Array.from(kept("w"));
  const exact = exactFit(columns, Float64Array.from(kept("y")), { weights });
  const formula = `y ~ ${Number(intercept)} + ${terms.join(" + ")}`;
  const fit = ols(formula, data, { weights: weights && "w" });
  const label = JSON.stringify({ seed, formula, traits, precision: fit.precision });
  expect([fit.nObs, fit.rank], label).toEqual([rows.length, exact.rank]);
  expect(promiseUsed(fit, exact), label).toBeLessThanOrEqual(1);

  const sums = createAccumulator(formula, { weights: weights && "w" });
  const cut = Math.floor(data.y.length * random.uniform());
  for (const ends of [[0, cut], [cut]])
    sums.add(Object.fromEntries(Object.entries(data).map(([name, x]) => [name, x.slice(...ends)])));
  expect(promiseUsed(sums.fit(), exact), `in chunks: ${label}`).toBeLessThanOrEqual(1);

  const [residuals, fitted] = [fit.residuals(), fit.fitted()];
  let worst = 0;
  rows.forEach((row, i) => {
    const parts = columns.map((column, j) => column[i] * (exact.coefficients[j] || 0));
    const wanted = parts.reduce((sum, part) => sum + part);
    const size = parts.reduce((sum, part) => sum + Math.abs(part), 1);
    const errors = [fitted[row] - wanted, residuals[row] - (data.y[row] - wanted)];
    worst = Math.max(worst, ...errors.map((error) => Math.abs(error) / size));
  });
  expect(worst, label).toBeLessThan(1e-10);
  return fit.precision;
}

function sweep(seed, count, designs, makeTraits) {
  const random = seeded(seed);
  return Array.from({ length: count * ROUNDS }, (_, i) =>
    expectExact(seed + i, random.pick(designs), {
      intercept: random.uniform() < 0.7,
      weights: random.uniform() < 0.5 ? random.pick(WEIGHTS) : undefined,
      gaps: random.uniform() < 0.3,
      sorted: random.uniform() < 0.3,
      ...makeTraits(random),
    }),
  );
}

const ONE_FACTOR = [
  ["x", "factor(g)"],
  ["factor(g)", "x", "z"],
  ["z", "factor(g)", "x"],
];

describe("a factor with many levels keeps the accuracy promise against exact arithmetic", () => {
  test("wherever it stands, by plain, refined and extended solves alike", () => {
    const ran = sweep(100, 30, ONE_FACTOR, (random) => ({
      noise: random.pick([1, 1, 1e-4, 1e-9]),
      offset: random.pick([0, 0, 1e9]),
      scale: random.pick([1, 1, 1e-150, 1e150]),
    }));
    expect(new Set(ran)).toEqual(new Set(["plain", "refined", "extended"]));
  });

  test("beside another factor, crossed or nested", () => {
    const designs = [
      ["x", "factor(g)", "h"],
      ["h", "x", "factor(g)"],
    ];
    sweep(200, 10, designs, (random) => ({ nested: random.uniform() < 0.5 }));
  });

  test("beside a column that is constant within each level", () => {
    const designs = [
      ["x", "factor(g)", "ofLevel"],
      ["ofLevel", "x", "factor(g)"],
    ];
    sweep(300, 10, designs, () => ({}));
    expectExact(1, designs[0], { n: 20_000, sorted: true, weights: WEIGHTS[0] });
  });

  test("when one level has nearly all the rows", () => {
    const designs = [...ONE_FACTOR, ["x", "factor(g)", "ofLevel"]];
    sweep(400, 10, designs, () => ({ n: 2500, crowded: 5 }));
  });
});

describe("a fit with a factor of many levels", () => {
  const make = () => tableOf(seeded(5), 9001, { gaps: true, weights: WEIGHTS[2] });

  test.each(["HC3", { cluster: "h" }])("has the %j errors of its columns written out", (vcov) => {
    const data = make();
    const { columns, kept } = spelledOut(data, ["x", "factor(g)"], true);
    const x = Object.fromEntries(columns.slice(1).map((column, j) => [`x${j}`, column]));
    const wanted = ols(
      { y: kept("y"), x },
      { weights: kept("w"), vcov: vcov.cluster ? { cluster: kept("h") } : vcov },
    );
    const fit = ols("y ~ x + factor(g)", data, { weights: "w", vcov });
    expectClose(fit.standardErrors, wanted.standardErrors, 1e-10);
  });

  test.each(["y ~ x * factor(g)", "y ~ factor(g) + offset(z)"])("agrees with QR on %s", (text) => {
    const [fit, wanted] = ["auto", "qr"].map((method) => ols(text, make(), { method }));
    expectClose(fit.coefficients, wanted.coefficients, 1e-9);
    expectClose(fit.fitted(), wanted.fitted(), 1e-9);
  });

  test.each([-2, 0, 0.1, NaN])("notices a level changed to %d", (value) => {
    const data = make();
    const fit = ols("y ~ x + factor(g)", data);
    data.g[data.g.findLastIndex((g, i) => g === 1 && !Number.isNaN(data.x[i] + data.y[i]))] = value;
    expectError(() => fit.residuals(), "DATA_CHANGED");
    expectError(() => fit.withVcov("HC1"), "DATA_CHANGED");
  });

  test("has the levels of the rows that it keeps, however late they come", () => {
    const { x, z } = make();
    const g = z.map((_, i) => (i === 9000 ? 77 : i === 8000 ? 66 : i % 20 || -0));
    const data = { y: z, x: x.map((value, i) => (i === 8000 ? NaN : value || 0)), g };
    for (const table of [data, { ...data, g: Array.from(g, String) }]) {
      const { terms } = ols("y ~ x + factor(g)", table);
      expect(terms).toHaveLength(22);
      expect(terms).toContain("factor(g)77");
    }
  });
});
