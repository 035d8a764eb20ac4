import { describe, expect, test } from "vitest";
import * as fastols from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { changed, expectRestorable, remedies, testEach } from "../support/remedies.js";

const { ols, ridge } = fastols;
const { data } = remedies;
const FORMULA = "slow ~ x + near + z";

describe("ridge matches the closed form and MASS::lm.ridge", () => {
  testEach(remedies.ridge, (expected, table) => {
    const { formula, options, lambda } = expected;
    const fit = ridge(formula, table, { ...options, lambda });
    expect([fit.aliased, fit.warnings]).toEqual([[], []]);
    for (const name of ["coefficients", "effectiveDf", "gcv", "sigma"])
      expectClose(fit[name], expected[name], 1e-8, name);
    expectClose(ridge(formula, table, options).lambda, lambda, 1e-6);
  });
});

describe("ridge", () => {
  test("with no penalty is least squares", () => {
    const [fit, plain] = [ridge(FORMULA, data, { lambda: 0 }), ols(FORMULA, data)];
    for (const name of ["coefficients", "sigma", "rSquared", "dfResidual"])
      expectClose(fit[name], plain[name]);
  });

  test.each([
    [20, 50],
    [700, 31],
  ])("on %i rows of %i columns balances each slope against its penalty", (n, width) => {
    const { normals } = seeded(n);
    const columns = Array.from({ length: width }, () => normals(n));
    const y = normals(n).map((noise, i) => noise + columns[0][i] + columns[1][i]);
    const table = { y, ...Object.fromEntries(columns.map((x, j) => [`x${j}`, x])) };
    const fit = ridge("y ~ .", table, { lambda: 3 });
    const residuals = fit.residuals();
    const sum = (values) => values.reduce((total, value) => total + value);
    expectClose(sum(residuals), 0);
    columns.forEach((x, j) => {
      const mean = sum(x) / n;
      const variance = sum(x.map((value) => (value - mean) ** 2)) / n;
      const pull = sum(x.map((value, i) => value * residuals[i]));
      expectClose(pull, 3 * variance * fit.coefficients[j + 1], 1e-8);
    });
    const chosen = ridge("y ~ .", table);
    for (const { gcv } of chosen.path) expect(chosen.gcv).toBeLessThanOrEqual(gcv);
  });

  test("shares a slope between copies, and predicts rows where they differ", () => {
    const fit = ridge("slow ~ x + copy", { ...data, copy: data.x }, { lambda: 4 });
    const [a, b] = ridge("slow ~ x", data, { lambda: 2 }).coefficients;
    expectClose(fit.coefficients, [a, b / 2, b / 2]);
    const prediction = fit.predict({ x: [5, 2], copy: [5, 8] });
    expectClose(prediction.fit, [a + 5 * b, a + 5 * b]);
    expect(prediction.extrapolated).toEqual([false, true]);
    expectRestorable(fit, { x: [5, 2], copy: [5, 8] });
  });

  test("is unmoved by scales, offsets and a constant column", () => {
    const plain = ridge("slow ~ row + x + near", data);
    const formula = "I(slow * 1e120) ~ I(1.7e12 + row) + I(0 * x + 0.1) + I(x / 1e120) + near";
    const fit = ridge(formula, data);
    expectClose(fit.lambda, plain.lambda, 1e-8);
    expectClose(
      fit.predict(data).fit,
      plain.fitted().map((value) => value * 1e120),
      1e-9,
    );
    expect(fit.aliased).toEqual(["I(0 * x + 0.1)"]);
    expect(fit.warnings[0]).toContain("the same on every row");
  });

  test("chooses from a list, which is then its path", () => {
    const best = remedies.ridge[1].lambda;
    const lambda = [10, best, 1000];
    const fit = ridge(FORMULA, data, { lambda });
    expect([fit.lambda, ...fit.path.map((step) => step.lambda)]).toEqual([best, ...lambda]);
    expectClose(fit.path[2].coefficients, ridge(FORMULA, data, { lambda: 1000 }).coefficients);
    expect(expectRestorable(fit, data).path).toEqual(fit.path);
  });

  test("says when GCV finds nothing, and copes with nothing to shrink", () => {
    const table = changed("y", (_, i) => [1, -1, -1, 1][i % 4]);
    expect(ridge("y ~ row", table).warnings[0]).toContain("shrunk to nothing");
    expectClose(ridge("slow ~ 1", data).coefficients, ols("slow ~ 1", data).coefficients);
    expectClose(ridge("sum ~ x + z", data).coefficients, [0, 1, 2]);
    expectClose(ridge("I(0 * x + 3) ~ x", data).coefficients, [3, 0]);
  });

  test("has estimates, and no errors, tests or intervals", () => {
    const fit = ridge(FORMULA, data);
    const { fit: line, meanError, forecastError, lower } = fit.predict(data);
    expectClose(line, fit.fitted());
    const { estimate, standardError } = fastols.marginalEffects(fit)[0];
    const sum = fastols.linearCombination(fit, "x + near");
    const [, x, near] = fit.coefficients;
    expectClose([estimate, sum.estimate], [x, x + near]);
    const lacking = [meanError[0], forecastError[0], lower[0], standardError, sum.pValue];
    for (const value of [...lacking, ...fit.standardErrors, ...fit.pValues, fit.fTest.statistic])
      expect(value).toBeNaN();
    expectError(() => fit.predict(data, { interval: "confidence" }), "NOT_APPLICABLE", "biased");
    expectError(() => fit.covariance(), "NOT_APPLICABLE");
    expectError(() => fastols.waldTest(fit, "x = 0"), "NOT_APPLICABLE");
    const texts = ["text", "html", "latex"].map((format) => fit.summary({ format }));
    for (const text of [...texts, String(fit), fastols.compareFits([fit, ols(FORMULA, data)])])
      expect(text).not.toContain("NaN");
  });

  test.each([[-1], [NaN], ["1"], [[]], [[1, -1]], [null]])("refuses a lambda of %j", (lambda) =>
    expectError(() => ridge(FORMULA, data, { lambda }), "BAD_OPTION", "lambda"),
  );
});
