import { Readable } from "node:stream";
import { expect, it } from "vitest";
import {
  createAccumulator,
  diagnose,
  marginalEffects,
  ols,
  olsBy,
  restoreFit,
} from "../../src/index.ts";
import { fitFile } from "../../src/node/index.ts";
import fixture from "../fixtures/smoothing.json";
import { expectClose, expectError } from "../support/expect.js";

const { data } = fixture;
const WRITTEN = "y ~ ns(x, knots = c(3, 6), Boundary.knots = c(1, 9))";

it.each(fixture.splines)("matches R for $formula, saved or not", (expected) => {
  const fit = ols(expected.formula, data, { weights: expected.weighted ? "w" : undefined });
  expect(fit.terms).toEqual(expected.terms);
  expectClose(fit.coefficients, expected.coefficients, 1e-8);
  expectClose(fit.standardErrors, expected.standardErrors, 1e-8);
  for (const each of [fit, restoreFit(JSON.stringify(fit))])
    expectClose(each.predict(fixture.new).fit, expected.predictions, 1e-8);
});

it("has the marginal effects that differences of predictions give, on and past the knots", () => {
  const fit = ols(WRITTEN, data);
  for (const x of [-2, 1, 3, 4.5, 9, 12]) {
    const [below, above] = fit.predict({ x: [x - 1e-5, x + 1e-5] }).fit;
    expectClose(marginalEffects(fit, { at: { x } })[0].estimate, (above - below) / 2e-5, 1e-7);
  }
});

it("takes the knots of grouped fits from the whole table", () => {
  const whole = ols("y ~ ns(x, 3)", data, { subset: "g == 'a'" });
  const fits = olsBy("y ~ ns(x, 3)", data, { by: "g" });
  expectClose(fits.coefficients.subarray(0, 4), whole.coefficients);
});

it("streams only with its knots written out", async () => {
  const { coefficients } = ols(WRITTEN, data);
  const part = (from, to) => ({ x: data.x.slice(from, to), y: data.y.slice(from, to) });
  const sums = createAccumulator(WRITTEN).add(part(0, 25)).add(part(25));
  expectClose(sums.fit().coefficients, coefficients);
  expectError(() => createAccumulator("y ~ ns(x, 3)").add(data), "BAD_FORMULA", "Boundary.knots");
  const csv = () =>
    Readable.from([Buffer.from(`x,y\n${data.x.map((x, i) => `${x},${data.y[i]}\n`).join("")}`)]);
  expectClose((await fitFile(WRITTEN, csv())).coefficients, coefficients);
  await expect(fitFile("y ~ ns(x, 3)", csv())).rejects.toThrow("Boundary.knots");
});

it("is never raised to a power in diagnose's advice", () => {
  const x = Array.from({ length: 300 }, (_, i) => i / 30);
  const y = x.map((value, i) => (value - 5) ** 3 + Math.sin(i * i));
  const { findings } = diagnose(ols("y ~ ns(x, 2)", { x, y }));
  expect(findings.map(({ kind }) => kind)).toContain("curvature");
  for (const { call } of findings) expect(call).not.toContain("I(ns(");
});

it.each([
  ["ns(x, 0)", "BAD_FORMULA", "at least 1"],
  ["ns(x, 3, knots = 2)", "BAD_FORMULA", "not both"],
  ["ns(x, knots = 'a')", "BAD_FORMULA", "numbers"],
  ["ns(x, Boundary.knots = 1)", "BAD_FORMULA", "two numbers"],
  ["ns(x, 500)", "TOO_LARGE", "100"],
  ["ns(x, knots = 50)", "BAD_DATA", "strictly between"],
  ["ns(same, 3)", "BAD_DATA", "too few distinct"],
  ["ns(g, 3)", "BAD_DATA", "needs numbers"],
])("refuses %s", (term, code, words) => {
  expectError(() => ols(`y ~ ${term}`, data), code, words);
});
