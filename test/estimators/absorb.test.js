import { describe, expect, test } from "vitest";
import {
  anova,
  breuschPagan,
  influence,
  ols,
  press,
  restoreFit,
  shapiroWilk,
  waldTest,
} from "../../src/index.ts";
import { hasData } from "../support/data.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";
import { reference, rowsIn, tableOf } from "./reference.js";

const { small } = reference;

/** Within a tolerance of the largest value, since some of them may be zero. */
function expectNear(actual, expected, tolerance, label) {
  const size = Math.max(...Array.from(expected, (value) => Math.abs(value) || 0)) || 1;
  const worst = Array.from(expected).reduce(
    (most, value, i) =>
      Object.is(value, actual[i]) ? most : Math.max(most, Math.abs(value - actual[i])),
    0,
  );
  expect(actual.length, label).toBe(expected.length);
  expect(worst / size, label).toBeLessThanOrEqual(tolerance);
}

describe.each(reference.absorb)("$formula absorbing $absorb", (expected) => {
  test.skipIf(expected.file && !hasData)("has fixest's estimates, errors and effects", () => {
    const { absorb, weights } = expected;
    const fit = ols(expected.formula, tableOf(expected), { absorb, weights: weights ?? undefined });
    expect(fit.terms).toEqual(expected.terms);
    expectClose(fit.coefficients, expected.coefficients, 1e-8);
    expectClose(fit.standardErrors, expected.errors, 1e-8);
    expectClose(
      [fit.rSquared, fit.withinRSquared],
      [expected.rSquared, expected.withinRSquared],
      1e-8,
    );
    for (const { by, errors, pValues } of expected.clustered) {
      const clustered = fit.withVcov({ cluster: by });
      expectClose(clustered.standardErrors, errors, 1e-8, `by ${by}`);
      expectClose(clustered.pValues, pValues, 1e-6, `p by ${by}`);
    }
    fit.effects().forEach(({ values }, f) => {
      // Where rows are not sorted, fixest takes another level for its zero.
      const base = expected.file ? 0 : values[0] - expected.effects[f][0];
      const own = values.slice(0, 5).map((value) => value - base);
      expectNear(own, expected.effects[f], 1e-6, absorb[f]);
    });
  });
});

/** Effects that may be nested, unconnected, or tied as age, period and cohort are. */
function panel(seed) {
  const random = seeded(seed);
  const n = 40 + random.below(seed % 20 ? 120 : 5000);
  const draw = (make) => Array.from({ length: n }, (_, i) => make(i));
  const sizes = [3 + random.below(12), 2 + random.below(5)];
  const a = draw(() => random.below(sizes[0]));
  const b = draw((i) => random.below(sizes[1]) + (seed % 4 === 0 ? 10 * (a[i] % 2) : 0));
  const third = [(i) => a[i] % 3, (i) => a[i] + b[i], () => random.below(3)][seed % 3];
  const unit = 10 ** (random.below(30) - 15);
  const x = draw((i) => (random.normal() + a[i]) * unit);
  const z = draw((i) => random.normal() + b[i] + (seed % 5 === 0 ? 1.7e12 : 0));
  const y = draw((i) => x[i] / unit + a[i] * b[i] + random.normal());
  const weight = draw(() => (random.below(20) ? Math.exp(random.normal()) : 0));
  x[random.below(n)] = null;
  const data = { a: a.map((level) => `a${level}`), b, c: draw(third), x, z, y, weight };
  data.b[random.below(n)] = null;
  const absorb = [["a"], ["b", "a"], ["a", "b", "c"], ["c", "a", "b"]][random.below(4)];
  return { data, absorb, weights: seed % 2 ? "weight" : undefined };
}

test("absorbing equals the fit with indicators", () => {
  for (let seed = 1; seed <= 80; seed++) {
    const { data, absorb, weights } = panel(seed);
    const label = (what) => `${what}, seed ${seed}`;
    const fit = ols("y ~ x + z", data, { absorb, weights });
    const dummies = ols(
      `y ~ ${absorb.map((name) => `factor(${name})`).join(" + ")} + x + z`,
      data,
      { weights },
    );
    const scalars = ["nObs", "rank", "dfResidual", "sigma", "rSquared", "adjustedRSquared", "aic"];
    for (const name of scalars) expectClose(fit[name], dummies[name], 1e-10, label(name));
    expectClose(fit.coefficients, dummies.coefficients.slice(-2), 1e-9, label("coefficients"));
    for (const vcov of ["classical", "HC1", "HC2", "HC3", { neweyWest: 2 }]) {
      const [own, theirs] = [fit, dummies].map((each) =>
        each.withVcov(vcov).standardErrors.slice(-2),
      );
      expectClose(own, theirs, 1e-9, label(JSON.stringify(vcov)));
    }
    expectNear(fit.residuals(), dummies.residuals(), 1e-10, label("residuals"));
    expectNear(fit.fitted(), dummies.fitted(), 1e-10, label("fitted"));
    for (const name of ["leverage", "studentized", "cooksDistance"])
      expectNear(influence(fit)[name], influence(dummies)[name], 1e-8, label(name));

    const fitted = [...fit.fitted().entries()].filter(([, value]) => !Number.isNaN(value));
    const rows = rowsIn(
      data,
      fitted.slice(0, 8).map(([i]) => i),
    );
    // New pairings of levels, some of which no row connects.
    rows.push(...rows.map((row, i) => ({ ...row, b: rows[(i + 1) % 8].b, x: row.x * 2 })));
    for (const given of [undefined, rows]) {
      const [own, theirs] = [fit, dummies].map((each) =>
        each.predict(given, { interval: "prediction" }),
      );
      for (const name of ["fit", "meanError", "forecastError", "lower"])
        expectNear(own[name], theirs[name], 1e-9, label(`predicted ${name}`));
      expect(own.inestimable, label("inestimable")).toEqual(theirs.inestimable);
    }
  }
});

test("tests of the terms and residuals equal those with indicators", () => {
  const fit = ols("y ~ x1 * g", small, { absorb: "year" });
  const dummies = ols("y ~ factor(year) + x1 * g", small);
  expect(fit.terms).toEqual(dummies.terms.slice(5));
  const figures = (each) => [
    waldTest(each, ["x1 = 1", "gb = gc"]).pValue,
    shapiroWilk(each).pValue,
    press(each),
    ...["sequential", "II"].flatMap((type) =>
      anova(each, { type })
        .slice(-4)
        .flatMap((row) => [row.df, row.sumOfSquares, row.pValue]),
    ),
  ];
  expectClose(figures(fit), figures(dummies), 1e-9);
  expectError(() => breuschPagan(fit), "NOT_APPLICABLE", "absorbed effects");
});

test("the effects and the terms add up to the fitted values", () => {
  const fit = ols("y ~ x1 + offset(w)", small, { absorb: ["year", "g", "firm"] });
  const effects = fit.effects();
  expect(effects[2].levels).toEqual(Array.from({ length: 12 }, (_, i) => `${i + 1}`));
  const sums = small.x1.map((x, i) =>
    effects.reduce(
      (sum, { name, levels, values }) => sum + values[levels.indexOf(`${small[name][i]}`)],
      x * fit.coefficients[0] + small.w[i],
    ),
  );
  expectNear(fit.fitted(), sums, 1e-11);
  expectNear(fit.predict(small).fit, sums, 1e-11);
});

test("a term that the effects determine is aliased, alone or with other terms", () => {
  const data = { ...small, size: small.firm.map((firm) => 0.1 * firm + 1e3) };
  const absorb = ["firm", "year"];
  const fit = ols("y ~ size + x1 + I(year / 7) + I(x1 / 3 + size - year) + x2", data, { absorb });
  const plain = ols("y ~ x1 + x2", data, { absorb });
  const [b1, b2] = plain.coefficients;
  expectClose(fit.coefficients, [NaN, b1, NaN, NaN, b2], 1e-10);
  expect(fit.dfResidual).toBe(plain.dfResidual);
  expect(fit.warnings[0]).toContain("size does not vary once the effects are absorbed");
  expect(fit.warnings[2]).toContain("combination of earlier terms and the absorbed effects");
  const [row] = rowsIn(data, [0]);
  const { fit: values, inestimable } = fit.predict([row, { ...row, size: 5 }]);
  expectClose(values, [plain.fitted()[0], NaN]);
  expect(inestimable).toEqual([false, true]);
});

test("levels linked only in a long chain still converge", () => {
  const random = seeded(8);
  const n = 900;
  const a = Array.from({ length: n }, (_, i) => Math.floor(i / 6));
  const b = a.map((_, i) => Math.floor((i + 3) / 6));
  const x = random.normals(n).map((value, i) => value + i);
  const data = {
    a,
    b,
    x,
    y: x.map((value) => value + random.normal()),
    level: a.map((v, i) => v / 3 - b[i] ** 2),
  };
  const fit = ols("y ~ level + x", data, { absorb: ["a", "b"] });
  const dummies = ols("y ~ factor(a) + factor(b) + level + x", data);
  expectClose(fit.coefficients, dummies.coefficients.slice(-2), 1e-10);
  expectClose(fit.standardErrors, dummies.standardErrors.slice(-2), 1e-10);
  expect(fit.warnings).toHaveLength(1);
});

test("a perfect fit, a level for each row and a model with no terms all make sense", () => {
  const exact = { ...small, y: small.x1.map((x, i) => 2 * x + small.firm[i] / 10 + small.year[i]) };
  const perfect = ols("y ~ x1", exact, { absorb: ["firm", "year"] });
  expectClose([perfect.coefficients[0], perfect.sigma, perfect.rSquared], [2, 0, 1], 1e-12);
  const saturated = ols("y ~ x1", small, { absorb: small.y.map((_, i) => i) });
  expectClose([saturated.coefficients[0], saturated.dfResidual, saturated.sigma], [NaN, 0, NaN]);
  const means = ols("y ~ 1", small, { absorb: "g" });
  expectClose(means.effects()[0].values, ols("y ~ 0 + g", small).coefficients);
  expect(means.summary()).toContain("y = effects of g");
});

test("a dot leaves the absorbed columns out", () => {
  const { y, x1, firm } = small;
  expect(ols("y ~ .", { y, x1, firm }, { absorb: "firm" }).terms).toEqual(["x1"]);
});

test("an unseen level, and an interval that has no meaning, are errors", () => {
  const fit = ols("y ~ x1", small, { absorb: "g", vcov: "HC1" });
  expectError(() => fit.predict([{ x1: 0, g: "d" }]), "BAD_LEVELS", '"d"');
  expectClose(fit.predict([{ x1: 0, g: null }]).fit, [NaN]);
  expectClose(fit.predict([{ x1: 0, g: "a" }]).meanError, [NaN]);
  expectError(() => fit.predict(small, { interval: "confidence" }), "NOT_APPLICABLE", "classical");
  expectError(() => ols("y ~ x1", small, { absorb: [] }), "BAD_OPTION");
  expectError(() => ols("y ~ x1", small, { absorb: "frim" }), "UNKNOWN_COLUMN", "firm");
});

test("a restored fit has the effects, and predicts as its original", () => {
  for (const absorb of ["g", ["firm", "g"]]) {
    const fit = ols("y ~ x1 + region", small, { absorb });
    const restored = restoreFit(JSON.stringify(fit));
    expect(restored.effects()).toEqual(fit.effects());
    expect(restored.predict(small).fit).toEqual(fit.predict(small).fit);
    expect(String(restored)).toBe(String(fit));
    const interval = () => restored.predict(small, { interval: "prediction" }).upper;
    if (absorb === "g")
      expect(interval()).toEqual(fit.predict(small, { interval: "prediction" }).upper);
    else expectError(interval, "NO_DATA");
  }
});

test("a level changed after the fit is noticed", () => {
  const data = structuredClone(small);
  const fit = ols("y ~ x1", data, { absorb: "firm" });
  for (const level of [(data.firm[0] % 12) + 1, 99]) {
    data.firm[0] = level;
    expectError(() => fit.residuals(), "DATA_CHANGED");
  }
});

test("names are a list of effects even if there are as many rows", () => {
  const data = { y: [1, 2, 4], x: [1, 3, 2], a: [1, 1, 1], b: [2, 2, 2], c: [3, 3, 3] };
  const fit = ols("y ~ x", data, { absorb: ["a", "b", "c"] });
  expect(fit.effects().map(({ name }) => name)).toEqual(["a", "b", "c"]);
  expectClose(fit.coefficients, [0.5]);
  expect(ols("y ~ x", data, { absorb: ["a", "a", "b"] }).effects()[0].levels).toEqual(["a", "b"]);
  expectError(() => ols("y ~ x", data, { absorb: [1, 1] }), "BAD_DATA", "equal length");
});
