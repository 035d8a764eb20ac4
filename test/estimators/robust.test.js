import { describe, expect, test } from "vitest";
import * as fastols from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { changed, expectRestorable, remedies, testEach } from "../support/remedies.js";

const { ols, robustRegression } = fastols;
const functions = { ...fastols };
const { data, ahead } = remedies;

describe("robustRegression matches MASS::rlm", () => {
  testEach(remedies.robust, (expected, table) => {
    const fit = robustRegression(expected.formula, table, expected.options);
    expect([fit.converged, fit.warnings]).toEqual([true, []]);
    for (const name of ["coefficients", "standardErrors", "sigma"])
      expectClose(fit[name], expected[name], 1e-6, name);
    expectClose(fit.fTest.statistic, expected.overall, 1e-6);
    const last = fit.terms.at(-1);
    expectClose(fastols.waldTest(fit, `\`${last}\` = 1`).statistic, expected.wald, 1e-6);
    if (expected.weights === null) return;
    expectClose(fit.weights(), expected.weights, 1e-6);
    expectClose(fastols.shapiroWilk(fit).statistic, expected.shapiro, 1e-6);
  });
});

/** Reweighting with nothing but `ols`, from its definition. */
function plainSteps(formula, table, psi, steps) {
  let fit = ols(formula, table);
  for (let i = 0; i < steps; i++) {
    const sizes = fit.residuals().map(Math.abs);
    const sorted = sizes.filter((size) => size >= 0).sort();
    const n = sorted.length;
    const scale = (sorted[(n - 1) >> 1] + sorted[n >> 1]) / 2 / 0.6745;
    const weights = sizes.map((size) =>
      psi === "huber"
        ? Math.min(1, (1.345 * scale) / size)
        : Math.max(0, 1 - (size / scale / 4.685) ** 2) ** 2,
    );
    // A weight of zero would drop the row, and its residual with it.
    fit = ols(formula, table, { weights: weights.map((weight) => Math.max(weight, 1e-60)) });
  }
  return fit;
}

describe.each(["huber", "bisquare"])("with %s weights", (psi) => {
  test.each([511, 513, 2500, 9001])("%i rows end where plain reweighting does", (n) => {
    const { normal, normals, uniform, pick } = seeded(n);
    const x = normals(n);
    const g = Array.from(x, () => pick(["a", "b", "c"]));
    const y = x.map((value) => value + normal() + (uniform() < 0.2 ? 6 + value : 0));
    if (n > 513) for (let i = 0; i < n; i += 97) y[i] = NaN;
    const fit = robustRegression("y ~ x + g", { x, g, y }, { psi });
    const plain = plainSteps("y ~ x + g", { x, g, y }, psi, Math.max(90, 2 * fit.iterations));
    expectClose(fit.coefficients, plain.coefficients, 1e-7);
    const weighted = ols("y ~ x + g", { x, g, y }, { weights: fit.weights() });
    expectClose(fit.coefficients, weighted.coefficients);
    expectClose(fit.fitted()[1] + fit.residuals()[1], y[1]);
  });

  test("groups of four wild rows end where plain reweighting does", () => {
    const { normal, normals } = seeded(8);
    const x = normals(2200);
    const g = Array.from(x, (_, i) => (i < 120 ? `small ${i >> 2}` : "large"));
    const y = x.map((value, i) => value + normal() * (i < 120 && psi === "huber" ? 4 : 1));
    const fit = robustRegression("y ~ x + g", { x, g, y }, { psi });
    const plain = plainSteps("y ~ x + g", { x, g, y }, psi, fit.iterations);
    expectClose(fit.coefficients, plain.coefficients, 1e-7);
  });

  test("an outlier has the same pull however wild it is", () => {
    const [near, ...far] = [1e3, 1e15, 1e80].map((size) =>
      robustRegression(
        "wild ~ x + z",
        changed("wild", (y, i) => (i === 3 ? size : y)),
        { psi },
      ),
    );
    for (const fit of far) {
      expect(fit.converged).toBe(true);
      expectClose(fit.coefficients, near.coefficients, 1e-7);
      expectClose(fit.standardErrors, near.standardErrors, 1e-7);
    }
  });

  test("scales, offsets and aliased terms change nothing else", () => {
    const plain = robustRegression("wild ~ row + z", data, { psi });
    for (const unit of [1e-150, 1e150]) {
      const formula = `I(wild * ${unit}) ~ I(1.7e12 + row) + z + I(2 * z)`;
      const fit = robustRegression(formula, data, { psi });
      expect(fit.aliased).toEqual(["I(2 * z)"]);
      for (const name of ["coefficients", "standardErrors"]) {
        const slopes = fit[name].slice(1, 3).map((value) => value / unit);
        expectClose(slopes, plain[name].slice(1), 1e-7);
      }
    }
  });

  test("a perfect fit keeps every row", () => {
    const fit = robustRegression("I(0.1 + 0.3 * x) ~ x", data, { psi });
    expectClose(fit.coefficients, [0.1, 0.3]);
    expect([fit.sigma, fit.converged, ...fit.standardErrors]).toEqual([0, true, 0, 0]);
    expect(new Set(fit.weights())).toEqual(new Set([1]));
    expect(robustRegression("wild ~ x", data, { psi, subset: "row < 3" }).sigma).toBeNaN();
  });

  test.each([
    [0, 0],
    [0.1, 0.3],
  ])("most rows exactly on %d + %d x give that line and a scale of zero", (a, b) => {
    const table = changed("y", (_, i) => a + b * data.x[i] + (i % 10 === 0 ? 5 + i : 0));
    const fit = robustRegression("y ~ x", table, { psi });
    expectClose(fit.coefficients, [a, b]);
    expect([fit.sigma, fit.converged, ...fit.standardErrors]).toEqual([0, true, NaN, NaN]);
    expect(Array.from(fit.weights())).toEqual(data.row.map((_, i) => Number(i % 10 > 0)));
    expect(fit.warnings[0]).toContain("the scale is zero");
    expectError(() => fastols.waldTest(fit, "x = 0"), "NOT_APPLICABLE");
    expectRestorable(fit, ahead);
  });
});

describe("robustRegression", () => {
  const fitted = () => robustRegression("wild ~ x + z", data);

  test("says when it has not converged", () => {
    const fit = robustRegression("wild ~ x + z", data, { maxIterations: 2 });
    expect([fit.iterations, fit.converged]).toEqual([2, false]);
    expect(fit.summary()).toContain("did not converge in 2 iterations");
    expectClose(fit.coefficients, plainSteps("wild ~ x + z", data, "huber", 2).coefficients);
  });

  test("does not take a plane for the end when it is stopped early", () => {
    const table = changed("y", (_, i) => (i < 42 ? 0 : 10 + (i % 2) * 90) * (i < 51 ? 1 : -1.2));
    const fit = robustRegression("y ~ 1", table, { maxIterations: 1 });
    expect(fit.converged).toBe(false);
    expectClose(fit.coefficients, plainSteps("y ~ 1", table, "huber", 1).coefficients);
  });

  test("names a term whose rows are all rejected", () => {
    const table = changed("wild", (y, i) => (i < 2 ? 500 - 900 * i : y));
    const call = () => robustRegression("wild ~ x + I(row < 3)", table, { psi: "bisquare" });
    expectError(call, "NOT_APPLICABLE", "I(row < 3)");
  });

  test("predicts the line with its own covariance, and gives no interval for a case", () => {
    const fit = fitted();
    const prediction = fit.predict([{ x: 2, z: 3 }]);
    const combination = fastols.linearCombination(fit, [1, 2, 3]);
    expectClose(prediction.fit, [combination.estimate]);
    expectClose(prediction.upper, [combination.upper]);
    expectClose(prediction.forecastError, [NaN]);
    expectError(() => fit.predict(ahead, { interval: "prediction" }), "NOT_APPLICABLE");
  });

  test("has effects and collinearity, and nothing that rests on squares", () => {
    const fit = fitted();
    const plain = ols("wild ~ x + z", data);
    expectClose(fastols.marginalEffects(fit)[0].standardError, fit.standardErrors[1]);
    expect(fastols.vif(fit)).toEqual(fastols.vif(plain));
    expect([fit.rSquared, fit.aic]).toEqual([NaN, NaN]);
    for (const name of ["anova", "influence", "bootstrap", "diagnose", "breuschPagan"])
      expectError(() => functions[name](fit), "NOT_APPLICABLE", "robust regression");
    expectError(() => fit.withVcov("HC3"), "NOT_APPLICABLE");
  });

  test("is restored without its rows", () => {
    const restored = expectRestorable(fitted(), ahead);
    expect([restored.psi, restored.tuning]).toEqual(["huber", 1.345]);
    expectError(() => restored.weights(), "NO_DATA");
  });

  test.each([
    { psi: "hampel" },
    { tuning: 0 },
    { tuning: 1e200 },
    { tuning: "2" },
    { maxIterations: 0 },
    { vcov: 1 },
  ])("refuses %j", (options) =>
    expectError(() => robustRegression("wild ~ x", data, options), "BAD_OPTION"),
  );
});
