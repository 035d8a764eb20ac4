import * as fc from "fast-check";
import { expect, test } from "vitest";
import { deltaMethod, iv, linearCombination, ols, restoreFit, waldTest } from "../../src/index.ts";
import { seeded } from "../support/random.js";
import { arithmetic, broken, senseless } from "./grammar.js";
import { messyCase } from "./messy.js";
import { ROUNDS, unlessRefused } from "./support.js";

const messy = messyCase(3).table;
const column = (make) => Array.from({ length: 40 }, (_, i) => make(i));
const table = {
  ...Object.fromEntries(Object.entries(messy).map(([name, all]) => [name, all.slice(0, 40)])),
  date: column((i) => new Date(1.58e12 + i * 864e5)),
  none: column(() => null),
  same: column(() => 4),
  digits: column((i) => `${i % 7}`),
  big: column((i) => BigInt(i % 5)),
  huge: column((i) => 1e300 * Math.sin(i)),
  tiny: column((i) => 1e-300 * Math.cos(i)),
};
const NAMES = "x x x u p p z k d b g h w `a b` date none same digits big huge tiny".match(
  /`.*`|\S+/g,
);

function expectNear(actual, expected, unit, input) {
  if (!(Math.abs(actual - expected) <= 1e-7 * unit)) expect(actual, input).toBe(expected);
}

/** What any fit must satisfy, whatever its formula means. */
function expectCoherent(fit, input) {
  const gaps = fit.terms.filter((_, j) => !Number.isFinite(fit.coefficients[j]));
  expect(gaps, input).toEqual(fit.aliased);
  const fitted = fit.fitted();
  const rows = [...fitted.keys()].filter((i) => !Number.isNaN(fitted[i]));
  expect(rows.length, input).toBe(fit.nObs);
  fit.summary();
  // A dropped row may hold an unseen level, or a value that a transform refuses.
  const predicted = unlessRefused(() => fit.predict(table).fit, input);
  if (predicted === undefined) return expect(fit.nObs, input).toBeLessThan(fitted.length);
  const unit = Math.max(...rows.map((i) => Math.abs(fitted[i])), fit.sigma || 0);
  for (const i of rows) expectNear(predicted[i], fitted[i], unit, input);
  expect(restoreFit(JSON.stringify(fit)).predict(table).fit, input).toEqual(predicted);
}

test.each([
  ["ols", (any) => [ols, `y ~ ${any()} + ${any()}`]],
  ["a response", (any) => [ols, `${any()} ~ x`]],
  ["iv", (any) => [iv, `y ~ ${any(2)} + x | ${any(2)} + u + p + x`]],
  ["weights", (any) => [ols, "y ~ x + g", { weights: any() }]],
  ["subset", (any) => [ols, "y ~ x + g", { subset: `${any(2)} > ${any(1)}` }]],
  ["absorb", (any) => [ols, `y ~ ${any(2)}`, { absorb: any(2) }]],
  ["cluster", (any) => [ols, `y ~ ${any(1)}`, { vcov: { cluster: any(2) } }]],
])("any text for %s gives a coherent fit or the library's error", (name, make) => {
  const random = seeded(name.length);
  const any = (depth) => {
    const text = senseless(random, NAMES, depth);
    return random.below(6) ? text : broken(random, text);
  };
  let fits = 0;
  for (let trial = 0; trial < 400 * ROUNDS; trial++) {
    const [estimate, whole, options] = make(any);
    const formula = random.below(10) ? whole : broken(random, whole);
    const input = JSON.stringify([formula, options]);
    const fit = unlessRefused(() => estimate(formula, table, options), input);
    if (fit === undefined) continue;
    fits++;
    expectCoherent(fit, input);
  }
  expect(fits).toBeGreaterThan(20 * ROUNDS);
});

test("any string at all gives a result or the library's error", () => {
  const fit = ols("y ~ x", table);
  const readers = [
    (text) => ols(text, table),
    (text) => ols(`y ~ ${text}`, table),
    (text) => ols("y ~ x", table, { subset: text }),
    (text) => waldTest(fit, text),
    restoreFit,
  ];
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: "binary" }), fc.string()), (text) => {
      for (const read of readers) unlessRefused(() => read(text), text);
    }),
    { seed: 1, numRuns: 500 * ROUNDS },
  );
});

test("arithmetic has its value as a response, as weights and in a subset", () => {
  const random = seeded(1);
  const { x, u, p } = table;
  for (let trial = 0; trial < 300 * ROUNDS; trial++) {
    const { text, at } = arithmetic(random, ["x", "u", "p"]);
    const values = column((i) => at([x[i], u[i], p[i]])[0]);
    const tame = values.filter((value) => Math.abs(value - 0.3) > 1e-6);
    if (tame.length < values.length) continue;
    const unit = Math.max(1, ...values.map(Math.abs));
    const residuals = ols(`${text} ~ 0`, table).residuals();
    for (const [i, value] of values.entries()) expectNear(residuals[i], value, unit, text);
    const weights = values.map((value) => 1 + value ** 2);
    const mean = weights.reduce((sum, w, i) => sum + w * p[i], 0) / weights.reduce((a, b) => a + b);
    const weighted = ols("p ~ 1", table, { weights: `1 + (${text})^2` });
    expectNear(weighted.coefficients[0], mean, 1, text);
    const chosen = unlessRefused(() => ols("p ~ 1", table, { subset: `!${text} < 0.3` }), text);
    expect(chosen?.nObs ?? 0, text).toBe(values.filter((value) => value > 0.3).length);
  }
});

const labelled = { ...messy, r: messy.x.map((_, i) => ["1-2", "<5 = `low`", "a + b", "0"][i % 4]) };
const fit = ols("y ~ x * u + log(p) + I(x^2) + r + `a b` + factor(k)", labelled);

test("a function of the coefficients has the value and error that calculus gives", () => {
  const random = seeded(2);
  const covariance = fit.covariance();
  for (let trial = 0; trial < 500 * ROUNDS; trial++) {
    const quoted = fit.terms.map((name) => `\`${name.replaceAll("`", "\\`")}\``);
    const { text, at } = arithmetic(random, random.below(2) ? quoted : fit.terms);
    const [value, ...slopes] = at(fit.coefficients);
    if (Number.isNaN(value)) continue;
    const dot = (row) => slopes.reduce((sum, slope, j) => sum + slope * row[j], 0);
    const error = Math.sqrt(dot(covariance.map(dot)));
    if (!(error > 1e-6)) continue;
    const linear = unlessRefused(() => linearCombination(fit, text), text);
    for (const made of [deltaMethod(fit, text), linear].filter(Boolean)) {
      expectNear(made.estimate, value, 1 + Math.abs(value), text);
      expectNear(made.standardError, error, 1 + error, text);
    }
    if (!linear) continue;
    const f = ((value - 2) / error) ** 2;
    expectNear(waldTest(fit, `${text} = 2`).statistic, f, 1 + f, text);
  }
});

test.each([waldTest, linearCombination, deltaMethod])(
  "any text for %o gives numbers or the library's error",
  (call) => {
    const random = seeded(call.name.length);
    const side = () =>
      random.below(2) ? senseless(random, fit.terms, 2) : arithmetic(random, fit.terms, 2).text;
    for (let trial = 0; trial < 1000 * ROUNDS; trial++) {
      const whole = random.below(3) ? side() : `${side()} = ${side()}`;
      const text = random.below(2) ? whole : broken(random, whole);
      const made = unlessRefused(() => call(fit, text), text);
      if (made) expect(made.statistic ?? made.estimate + made.standardError, text).not.toBeNaN();
    }
  },
);
