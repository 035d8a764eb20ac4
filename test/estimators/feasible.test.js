import { describe, expect, test } from "vitest";
import * as fastols from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { changed, expectRestorable, remedies, testEach } from "../support/remedies.js";

const { feasibleWls, ols } = fastols;
const functions = { ...fastols };
const { data, ahead } = remedies;
const MODELS = [{ by: "g" }, { variance: "~ x + g" }];

describe("feasibleWls matches the same steps in R", () => {
  testEach(remedies.feasible, (expected, table) => {
    const fit = feasibleWls(expected.formula, table, expected.options);
    const close = (actual, name) =>
      expectClose(actual, expected[name], expected.options.iterate ? 1e-6 : 1e-8, name);
    expect([fit.converged, fit.warnings]).toEqual([true, []]);
    for (const name of ["coefficients", "standardErrors", "sigma", "rSquared"])
      close(fit[name], name);
    close(fit.withVcov("HC3").standardErrors, "hc3");
    const logs = fit.groups?.map(({ variance }) => Math.log(variance));
    close(logs ?? fit.varianceModel.coefficients, "gamma");
    close(fastols.waldTest(fit, `\`${fit.terms.at(-1)}\` = 1`).statistic, "wald");
    const rows = fastols.anova(fit).slice(0, -1);
    close(
      rows.map(({ statistic }) => statistic),
      "anova",
    );
    close(Math.max(...fastols.influence(fit).cooksDistance.filter((d) => d >= 0)), "cooks");
    close(fastols.shapiroWilk(fit).statistic, "shapiro");
    if (expected.file) return;
    close(fit.weights(), "weights");
    close(fit.predict(ahead, { interval: "prediction" }).upper, "upper");
  });

  test.each([{ by: "g" }, { variance: "~ x" }])("iterating %j reaches nlme's maximum", (model) => {
    const { logLikelihood, aic, bic } = feasibleWls("fan ~ x + z", data, {
      ...model,
      iterate: true,
    });
    expectClose([logLikelihood, aic, bic], remedies.likelihood[Object.keys(model)[0]], 1e-8);
    expect(feasibleWls("fan ~ x + z", data, model).aic).toBeNaN();
  });
});

describe.each(MODELS)("feasibleWls with %j", (model) => {
  const fitted = (options) => feasibleWls("fan ~ x + z", data, { ...model, ...options });

  test("is tested as ols is with the same weights", () => {
    const vcov = { cluster: "t" };
    const fit = fitted({ vcov });
    const known = ols("fan ~ x + z", data, { weights: fit.weights(), vcov });
    const names = ["durbinWatson", "breuschGodfrey", "resetTest", "breuschPagan", "whiteTest"];
    for (const name of [...names, "vif", "marginalEffects", "outliers", "ljungBox", "jarqueBera"])
      expect(functions[name](fit), name).toEqual(functions[name](known));
    expect(fastols.spreadByGroup(fit, { group: "g" })).toEqual(
      fastols.spreadByGroup(known, { group: "g" }),
    );
    const interval = { interval: "prediction" };
    expect(fit.predict(undefined, interval)).toEqual(known.predict(undefined, interval));
    expectClose(fit.predict(data, interval).upper, known.predict(undefined, interval).upper);
    for (const name of ["bootstrap", "press", "diagnose"])
      expectError(() => functions[name](fit), "NOT_APPLICABLE");
  });

  test("counts each dropped row under its own reason", () => {
    const table = changed("g", (g, i) => (i === 20 ? null : g));
    const weights = data.w.map((w, i) => (i === 30 ? 0 : w));
    const fit = feasibleWls("fan ~ gappy", table, { ...model, weights, subset: "row > 2" });
    expect(fit.dropped).toEqual({ missing: 4, subset: 2, zeroWeight: 1 });
  });

  test("gives a case no error unless its variance is known", () => {
    const fit = fitted();
    for (const [g, code] of [
      [{}, "UNKNOWN_COLUMN"],
      [{ g: "d" }, "BAD_LEVELS"],
    ]) {
      const rows = [{ x: 3, z: 1, ...g }];
      expectClose(fit.predict(rows).upper, fit.predict(ahead).upper.slice(0, 1));
      expectClose(fit.predict(rows).forecastError, [NaN]);
      expectError(() => fit.predict(rows, { interval: "prediction" }), code);
    }
  });

  test("divides a new case's variance by its weight", () => {
    const own = ({ forecastError, meanError }) => forecastError[0] ** 2 - meanError[0] ** 2;
    const fit = fitted();
    expectClose(own(fit.predict(ahead, { weights: [4, 1, 1] })), own(fit.predict(ahead)) / 4);
  });

  test("is restored with its variances", () => {
    const restored = expectRestorable(fitted(), ahead, { interval: "prediction" });
    expect(restored.groups).toEqual(fitted().groups);
    expect(restored.varianceModel?.coefficients).toEqual(fitted().varianceModel?.coefficients);
  });

  test("follows the response's scale, and keeps aliased terms aliased", () => {
    for (const unit of [1e-100, 1e100]) {
      const fit = feasibleWls(`I(fan * ${unit}) ~ x + z + sum`, data, model);
      const expected = [...fitted().standardErrors.map((error) => error * unit), NaN];
      expectClose(fit.standardErrors, expected, 1e-9);
    }
    expectError(() => feasibleWls("I(fan * 1e200) ~ x", data, model), "NOT_FINITE", "Rescale");
  });

  test("says when it has not converged, and refuses a perfect fit", () => {
    const fit = fitted({ iterate: true, maxIterations: 2 });
    expect([fit.converged, fit.iterations, fit.logLikelihood]).toEqual([false, 2, NaN]);
    expect(fit.warnings[0]).toContain("did not converge");
    expectError(() => feasibleWls("sum ~ x + z", data, model), "NOT_APPLICABLE", "exactly");
  });

  test("refuses a group that is fitted exactly", () => {
    const table = changed("fan", (y, i) => (data.g[i] === "b" ? 0.7 : y));
    expectError(() => feasibleWls("fan ~ g", table, model), "NOT_APPLICABLE", "exactly");
  });
});

describe("feasibleWls", () => {
  test("names a group of one row, and one whose variance collapses", () => {
    const first = (count) => ({ by: data.row.map((row) => (row <= count ? "few" : "many")) });
    expectError(
      () => feasibleWls("fan ~ x", data, first(1)),
      "NOT_APPLICABLE",
      '"few" has one row',
    );
    const table = changed("fan", (y, i) => (i < 2 ? 2 + data.x[i] : y));
    const iterated = () => feasibleWls("fan ~ x", table, { ...first(2), iterate: true });
    expectError(iterated, "NOT_APPLICABLE", "do not iterate");
  });

  test("leaves a zero residual out of the variance model", () => {
    const fit = feasibleWls("fan ~ x + I(row == 5)", data, { variance: "~ x" });
    const without = feasibleWls("fan ~ x", data, { variance: "~ x", subset: "row != 5" });
    expectClose(fit.coefficients.slice(0, 2), without.coefficients);
    expect(fit.warnings[0]).toContain("leaves out 1 row");
  });

  test.each([
    undefined,
    { by: "g", variance: "~ x" },
    { variance: "x" },
    { variance: "~ ." },
    { by: "g", iterate: 1 },
    { by: "g", maxIterations: 5 },
  ])("refuses %j", (options) =>
    expectError(() => feasibleWls("fan ~ x", data, options), "BAD_OPTION"),
  );
});
