import { describe, expect, test } from "vitest";
import {
  bootstrap,
  compareFits,
  diagnose,
  influence,
  iv,
  marginalEffects,
  ols,
  restoreFit,
  waldTest,
} from "../../src/index.ts";
import { hasData } from "../support/data.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { reference, rowsIn, tableOf } from "./reference.js";

const { small } = reference;

function testsOf(fit) {
  return [...fit.firstStage, fit.wuHausman, fit.sargan].map(({ df, statistic, pValue }) => [
    df[0],
    df[1] ?? NaN,
    statistic,
    pValue,
  ]);
}

describe.each(reference.iv)("$formula", (expected) => {
  test.skipIf(expected.file && !hasData)("has AER's estimates, errors and tests", () => {
    const fit = iv(expected.formula, tableOf(expected), { weights: expected.weights ?? undefined });
    expect(fit.terms).toEqual(expected.terms);
    for (const name of ["coefficients", "sigma", "rSquared", "adjustedRSquared"])
      expectClose(fit[name], expected[name], 1e-8, name);
    expectClose(fit.fTest.statistic, expected.f, 1e-8);
    const residuals = fit.residuals().filter((value) => !Number.isNaN(value));
    expectClose(residuals.subarray(0, 5), expected.residuals, 1e-8);
    for (const [vcov, errors] of Object.entries(expected.errors))
      expectClose(fit.withVcov(vcov).standardErrors, errors, 1e-8, vcov);
    expectClose(fit.withVcov({ neweyWest: 3 }).standardErrors, expected.neweyWest, 1e-8);
    if (expected.cluster)
      expectClose(
        fit.withVcov({ cluster: expected.cluster }).standardErrors,
        expected.clustered,
        1e-8,
      );
    expectClose(testsOf(fit), expected.tests, 1e-8, "tests");
    expectClose(testsOf(fit.withVcov("HC0")), expected.robustTests, 1e-8, "robust tests");
  });
});

test("an instrument equal to its regressor gives least squares", () => {
  for (let seed = 1; seed <= 30; seed++) {
    const random = seeded(seed);
    const n = 8 + random.below(seed % 10 ? 60 : 6000);
    const scale = 10 ** (random.below(40) - 20);
    const x = random.normals(n).map((value) => (value + (seed % 3) * 1e6) * scale);
    const weight = random.normals(n).map(Math.exp);
    const data = { x, z: x.slice(), w: random.normals(n), y: random.normals(n), weight };
    data.w[random.below(n)] = NaN;
    const vcov = random.pick(["classical", "HC1", "HC3", { neweyWest: 2 }]);
    const options = { vcov, weights: seed % 2 ? "weight" : undefined };
    const [fit, plain] = [iv("y ~ x + w | z + w", data, options), ols("y ~ x + w", data, options)];
    for (const name of ["coefficients", "standardErrors", "sigma", "nObs"])
      expectClose(fit[name], plain[name], 1e-8, `${name}, seed ${seed}`);
    expect(fit.warnings).toEqual([]);
    expect(fit.wuHausman.statistic).toBeNaN();
  }
});

test("one instrument gives the ratio of two covariances, whatever the origin and units", () => {
  const slope = (name) => ols(`${name} ~ z1`, small).coefficients[1];
  const stamps = { ...small, x: small.x1.map((x) => 1.7e12 + Math.round(x * 100)) };
  const expected = slope("y") / slope("x1");
  expectClose(iv("y ~ x1 | z1", small).coefficients[1], expected, 1e-12);
  expectClose(
    iv("y ~ I(x1 * 1e150) | I(z1 * 1e-150)", small).coefficients[1],
    expected / 1e150,
    1e-12,
  );
  expectClose(iv("y ~ x | z1", stamps).coefficients[1], expected / 100, 1e-10);
  const [near, far] = [
    iv("y ~ x1 | z1", small, { vcov: "HC3" }),
    iv("y ~ x | z1", stamps, { vcov: "HC3" }),
  ];
  expectClose(far.predict(stamps).meanError, near.predict(small).meanError, 1e-10);
  expectClose(far.residuals(), near.residuals(), 1e-9);
  expectClose(far.standardErrors[0], 1.7e12 * far.standardErrors[1], 1e-9);
  expectClose(far.coefficients[0], near.coefficients[0] - 1.7e10 * expected, 1e-10);
  expectClose(iv("x ~ y | z1", stamps).coefficients[1], 100 / expected, 1e-10);
});

test("a dot among the instruments stands for the regressors", () => {
  const fit = iv("y ~ x1 + w + g | . - x1 + z1", small);
  expect(fit.coefficients).toEqual(iv("y ~ x1 + w + g | w + g + z1", small).coefficients);
  expect([fit.endogenous, fit.instruments]).toEqual([["x1"], ["z1"]]);
});

test("an aliased regressor has no coefficient, and changes no other or any prediction", () => {
  const plain = iv("y ~ x1 + w | z1 + w", small);
  for (const formula of [
    "y ~ x1 + w + I(2 * x1 - w) | z1 + w",
    "y ~ x1 + w + I(w + 1) | z1 + w + I(w + 1)",
  ]) {
    const fit = iv(formula, small);
    expectClose(fit.coefficients, [...plain.coefficients, NaN], 1e-11);
    expectClose(fit.predict(small).fit, plain.fitted(), 1e-10);
    expect(fit.warnings[0]).toContain("linear combination");
  }
});

test("predictions use the regressors themselves, and need no instrument", () => {
  const fit = iv("y ~ x1 + w + offset(x2) | z1 + w", small);
  const [a, b, c] = fit.coefficients;
  const prediction = fit.predict([{ x1: 2, w: 0, x2: 5 }]);
  const V = fit.covariance();
  expectClose(prediction.fit, [a + 2 * b + 5]);
  expectClose(prediction.meanError, [Math.sqrt(V[0][0] + 4 * V[0][1] + 4 * V[1][1])]);
  expectClose(
    fit.fitted(),
    small.x1.map((x, i) => a + b * x + c * small.w[i] + small.x2[i]),
  );
  expectClose(waldTest(fit, "x1 = 0").pValue, fit.pValues[1]);
  expectClose(marginalEffects(fit)[0].standardError, fit.standardErrors[1]);
});

test("weak instruments bring a warning, also when they are weak only together", () => {
  const random = seeded(5);
  const [z1, z2, u, v, y] = Array.from({ length: 5 }, () => random.normals(400));
  const data = { z1, z2, y, a: z1.map((z, i) => z + u[i]), b: z1.map((z, i) => z + v[i]) };
  expect(iv("y ~ a | z1", data).warnings).toEqual([]);
  expect(iv("y ~ a | z2", data).warnings[0]).toContain("instruments for a are weak");
  const both = iv("y ~ a + b | z1 + z2", data);
  expect(both.firstStage.every(({ statistic }) => statistic > 100)).toBe(true);
  expect(both.warnings).toHaveLength(2);
});

test("an under-identified model is an error that says why", () => {
  expectError(() => iv("y ~ x1 + w | z1", small), "UNDER_IDENTIFIED", "x1, w", "1 excluded");
  expectError(() => iv("y ~ x1 + w | I(2 * w) + w", small), "UNDER_IDENTIFIED", "0 excluded");
  const orthogonal = { x: [1, 1, -1, -1, 3, 3], z: [1, -1, 1, -1, 1, -1], y: [1, 2, 3, 5, 8, 13] };
  expectError(() => iv("y ~ x | z", orthogonal), "UNDER_IDENTIFIED", "nothing of x");
  for (const formula of ["y ~ x1", "y ~ w | x1 | z1", "y ~ x1 | 0 + z1", "y ~ . | z1"])
    expectError(() => iv(formula, small), "BAD_FORMULA");
});

test("what has no meaning is an error or NaN, and never the least-squares figure", () => {
  const fit = iv("y ~ x1 | z1", small);
  for (const call of [influence, diagnose, bootstrap])
    expectError(() => call(fit), "NOT_APPLICABLE", "two-stage least squares");
  expectClose([fit.logLikelihood, fit.aic, fit.bic], [NaN, NaN, NaN]);
  expect(fit.summary()).not.toContain("NaN");
  expect(compareFits([ols("y ~ x1", small), fit])).toContain("(2): The estimator is two-stage");
});

test("a restored fit tests, prints and predicts as its original", () => {
  const fit = iv("y ~ x1 + g | z1 + z3 + g", small, { vcov: { cluster: "firm" } });
  const restored = restoreFit(JSON.stringify(fit));
  const rows = rowsIn(small, [0, 1, 2]);
  expect(testsOf(restored)).toEqual(testsOf(fit));
  expect(restored.predict(rows)).toEqual(fit.predict(rows));
  expect(String(restored)).toBe(String(fit));
  expect(restored.toJSON()).toEqual(fit.toJSON());
  expectError(() => restored.withVcov("classical"), "NO_DATA");
});

test("an instrument changed after the fit is noticed", () => {
  const data = structuredClone(small);
  const fit = iv("y ~ x1 | z1", data);
  data.z1[3] += 1;
  expectError(() => fit.withVcov("HC1"), "DATA_CHANGED");
  expectError(() => fit.sargan, "DATA_CHANGED");
});

test("a perfect fit has an R² of one, and a constant response has none", () => {
  const [x, z] = [
    [1, 2, 3, 5, 8, 9],
    [1, 3, 2, 5, 7, 9],
  ];
  const fit = iv("y ~ x | z", { x, z, y: x.map((value) => 2 * value + 1) });
  expectClose([...fit.coefficients, fit.rSquared, fit.adjustedRSquared], [1, 2, 1, 1], 1e-14);
  expect(iv("y ~ x | z", { x, z, y: x.map(() => 3) }).rSquared).toBeNaN();
});
