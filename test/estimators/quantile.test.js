import { describe, expect, it } from "vitest";
import { fitQuantile } from "../../src/estimators/quantile.ts";
import {
  breuschPagan,
  influence,
  linearCombination,
  quantileRegression,
  restoreFit,
  shapiroWilk,
  waldTest,
} from "../../src/index.ts";
import extreme from "../fixtures/quantile-weights.json";
import fixture from "../fixtures/quantile.json";
import { hasData, readRows } from "../support/data.js";
import { expectClose, expectError } from "../support/expect.js";

const { data, cases } = fixture;
const named = (list) => list.map((each) => [each.formula, JSON.stringify(each.options), each]);
const times = (values, factor) => Array.from(values, (value) => value * factor);

function expectAsInR(table, rows, expected) {
  const fit = quantileRegression(expected.formula, table, expected.options);
  expect(fit.terms).toEqual(expected.terms);
  expect([fit.dfResidual, fit.unique, fit.converged]).toEqual([expected.df, true, true]);
  for (const name of ["coefficients", "objective", "pseudoRSquared"])
    expectClose(fit[name], expected[name], 1e-10, name);
  expectClose(fit.standardErrors, expected.standardErrors, 1e-6, "errors");
  // R takes its p-values from 1, which leaves the small ones no digits.
  for (const [j, p] of expected.pValues.entries()) expect(fit.pValues[j]).toBeCloseTo(p, 6);
  expectClose(fit.fTest.statistic, expected.f, 1e-6, "F");
  const prediction = fit.predict(rows);
  expectClose(prediction.fit, expected.predicted, 1e-10, "prediction");
  expectClose(prediction.meanError, expected.meanError, 1e-6, "its error");
  if (expected.crossings > 0) expect(fit.warnings.join()).toContain("meet or cross");
}

describe("quantileRegression matches quantreg", () => {
  it.each(named(cases))("on %s with %s", (_, __, expected) => {
    expectAsInR(data, fixture.new, expected);
  });

  it.skipIf(!hasData).each(named(fixture.engel))("on Engel's %s with %s", (_, __, expected) => {
    expectAsInR(readRows("engel.csv"), fixture.incomes, expected);
  });
});

describe("a quantile fit", () => {
  const [expected] = cases;
  const fit = quantileRegression("y ~ x + z", data);

  it("has residuals and fitted values in the rows' own places, with offsets", () => {
    const table = { ...data, shifted: data.y.map((y, i) => y + data.w[i]) };
    const own = quantileRegression("shifted ~ x + gappy + offset(w)", table);
    const [a, b, c] = quantileRegression("y ~ x + gappy", data).coefficients;
    expectClose(own.coefficients, [a, b, c]);
    const line = data.gappy.map((z, i) => a + b * data.x[i] + c * (z ?? NaN) + data.w[i]);
    expectClose(own.fitted(), line);
    expectClose(
      own.residuals().map((r, i) => r + line[i]),
      table.shifted.map((y, i) => y + 0 * line[i]),
    );
    expect(own.residuals().filter((r) => Math.abs(r) < 1e-25).length).toBe(3);
  });

  it("tests restrictions under its own covariance", () => {
    expectClose(waldTest(fit, ["x = 0", "z = 0"]).statistic, expected.f, 1e-6);
    const sum = linearCombination(fit, "(Intercept) + 5 * x + z");
    expectClose(sum.standardError, expected.meanError[1], 1e-6);
  });

  it("gives confidence intervals for the quantile, and none for a new case", () => {
    const { upper, forecastError } = fit.predict(fixture.new);
    // qt(0.975, 157)
    expectClose(
      upper,
      expected.predicted.map((at, i) => at + 1.97518916 * expected.meanError[i]),
      1e-6,
    );
    expectClose(forecastError, [NaN, NaN, NaN]);
    expectError(
      () => fit.predict(fixture.new, { interval: "prediction" }),
      "NOT_APPLICABLE",
      "tau",
    );
  });

  it("undoes a logarithm for the quantile, but not for a mean", () => {
    const logged = quantileRegression("log(y + 50) ~ x", data, { tau: 0.8 });
    expectClose(
      logged.predict(fixture.new, { original: "median" }).fit,
      logged.predict(fixture.new).fit.map(Math.exp),
    );
    expectError(() => logged.predict(fixture.new, { original: "mean" }), "NOT_APPLICABLE");
  });

  it("has none of the figures or diagnostics of least squares", () => {
    expectClose([fit.sigma, fit.rSquared, fit.aic, fit.logLikelihood], [NaN, NaN, NaN, NaN]);
    for (const call of [influence, breuschPagan, shapiroWilk, (own) => own.withVcov("HC3")])
      expectError(() => call(fit), "NOT_APPLICABLE", "quantile regression");
    expect(fit.summary()).toMatch(/Quantile \(tau\):? +0\.5/);
    expect(fit.summary()).not.toMatch(/NaN|Residual SD/);
  });

  it("leaves out an aliased term", () => {
    const own = quantileRegression("y ~ x + I(2 * x + 1) + z", data);
    const withGap = (values) => values.toSpliced(2, 0, NaN);
    expect(own.aliased).toEqual(["I(2 * x + 1)"]);
    expect(own.warnings[0]).toContain("linear combination");
    expectClose(own.coefficients, withGap(expected.coefficients));
    expectClose(own.standardErrors, withGap(expected.standardErrors), 1e-6);
    expectClose(own.predict(fixture.new).meanError, expected.meanError, 1e-6);
  });

  it("is restored whole", () => {
    const own = quantileRegression("y ~ x * g", data, { tau: 0.81, weights: "w" });
    const restored = restoreFit(JSON.stringify(own));
    for (const name of ["tau", "objective", "pseudoRSquared", "unique", "converged", "warnings"])
      expect(restored[name]).toEqual(own[name]);
    expect(restored.tidy()).toEqual(own.tidy());
    expectClose(restored.predict(fixture.new).upper, own.predict(fixture.new).upper, 1e-12);
    expectError(() => restored.predict(fixture.new, { interval: "prediction" }), "NOT_APPLICABLE");
    expectError(() => restored.residuals(), "NO_DATA");
  });

  it.each([1e-200, 1e-9, 1e12, 1e200])("follows the response's unit of %d", (unit) => {
    const own = quantileRegression("y ~ x + z", { ...data, y: times(data.y, unit) });
    expectClose(own.coefficients, times(expected.coefficients, unit));
    expectClose(own.standardErrors, times(expected.standardErrors, unit), 1e-5);
    expectClose(own.predict(fixture.new).meanError, times(expected.meanError, unit), 1e-5);
  });

  it.each([1e-100, 1e100])("does not depend on the weights' unit of %d", (unit) => {
    const own = quantileRegression("y ~ x + z", data, { weights: times(data.w, unit) });
    expectClose(own.coefficients, cases[5].coefficients);
    expectClose(own.standardErrors, cases[5].standardErrors, 1e-5);
    expectClose(own.objective, cases[5].objective * unit);
  });

  it("loses no digits to timestamps", () => {
    const x = data.x.map((value) => 1.7e12 + Math.round(1000 * value));
    const y = data.y.map((value) => 1.7e12 + Math.round(1e4 * value));
    const own = quantileRegression("y ~ x + z", { ...data, x, y });
    const slopes = ([, b, c]) => [10 * b, 1e4 * c];
    expectClose(own.coefficients.slice(1), slopes(expected.coefficients));
    expectClose(own.standardErrors.slice(1), slopes(expected.standardErrors), 1e-6);
  });

  it.each([1e6, 1e18, 1e100])("is unmoved when its highest row is raised to %d", (value) => {
    const residuals = fit.residuals();
    const y = data.y.with(residuals.indexOf(Math.max(...residuals)), value);
    const raised = quantileRegression("y ~ x + z", { ...data, y });
    for (const own of [raised, restoreFit(JSON.stringify(raised))]) {
      expectClose(own.coefficients, expected.coefficients);
      expectClose(own.standardErrors, expected.standardErrors, 1e-6);
      expectClose(own.predict(fixture.new).fit, expected.predicted);
    }
  });

  it("says when the solution is not unique", () => {
    const even = quantileRegression("y ~ 1", { y: [1, 2, 4, 8] });
    expect([2, 4]).toContain(even.coefficients[0]);
    expect([even.unique, even.objective]).toEqual([false, 4.5]);
    expect(even.warnings.join()).toContain("not unique");
    expect(quantileRegression("y ~ 1", { y: [1, 2, 2, 8] }).unique).toBe(true);
  });

  it("has no error for a level of one row, and keeps the others", () => {
    const [x, z, y, one] = [data.x, data.z, data.y, data.y.map(() => 1)].map((values) => [
      ...values,
      0,
    ]);
    const table = { x, z, one, y: y.with(-1, 99), lone: one.map((value) => 1 - value) };
    const own = quantileRegression("y ~ lone + x + z", table);
    // A row of zeros has no say, but keeps the bandwidth the same.
    const { standardErrors } = quantileRegression("y ~ 0 + one + x + z", table);
    expectClose(own.standardErrors, [...standardErrors].toSpliced(1, 0, NaN), 1e-8);
    const huge = { ...table, y: y.with(-1, 1e40) };
    expectError(
      () => quantileRegression("y ~ lone + x + z", huge),
      "NOT_FINITE",
      "typical response",
    );
    expect(own.warnings.at(-1)).toMatch(/no standard error for lone: the fits at the quantiles/);
  });

  it("fits an exact line, and has no errors for it", () => {
    const own = quantileRegression("y ~ x", { x: [1, 2, 3, 4, 5, 6], y: [3, 5, 7, 9, 11, 13] });
    expectClose([...own.coefficients, own.objective, own.pseudoRSquared], [1, 2, 0, 1]);
    expectClose(own.standardErrors, [NaN, NaN]);
    expectClose(quantileRegression("y ~ x", { x: [1, 2], y: [3, 5] }).coefficients, [1, 2]);
  });

  it("says when the search stops short", () => {
    const own = fitQuantile("y ~ x + z + g", data, { tau: 0.37 }, 0);
    expect(own.converged).toBe(false);
    expect(own.warnings.join()).toContain("did not converge");
    expect(own.objective).toBeGreaterThan(cases[3].objective);
  });

  it("refuses a tau outside (0, 1), and unknown options", () => {
    for (const tau of [0, 1, -0.5, 50, NaN, "0.5", null, [0.25, 0.75]])
      expectError(() => quantileRegression("y ~ x", data, { tau }), "BAD_OPTION", "tau");
    expectError(() => quantileRegression("y ~ x", data, { vcov: "HC3" }), "BAD_OPTION", "vcov");
  });
});

it.each([1e-3, 1, 1e3])("gives the same errors for extreme weights times %d", (scale) => {
  const fit = quantileRegression("y ~ x", extreme.data, { weights: `w * ${scale}` });
  expectClose(fit.standardErrors, extreme.errors, 1e-6);
});
