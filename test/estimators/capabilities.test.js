// The table "What each fit can do" in docs/estimators.md, cell by cell.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const fastols = { ...library };
const random = seeded(6);
const data = Array.from({ length: 80 }, (_, i) => {
  const [z, w, v, e] = random.normals(4);
  return { z, w, x: z + v, y: 30 + z + w + 2 * v + e, g: i % 8 };
});
const formula = "y ~ x + w";
const plain = fastols.ols(formula, data);
const fits = {
  "`iv`": fastols.iv(`${formula} | z + w`, data),
  "`absorb`": fastols.ols(formula, data, { absorb: "g" }),
  Robust: fastols.robustRegression(formula, data),
  Quantile: fastols.quantileRegression(formula, data),
  "`feasibleWls`": fastols.feasibleWls(formula, data, { by: "g" }),
  "`praisWinsten`": fastols.praisWinsten(formula, data),
  "`ridge`": fastols.ridge(formula, data, { lambda: 5 }),
};

const statistics = (...names) => names.map((name) => (fit) => fastols[name](fit).statistic);
const estimates = (...names) => names.map((name) => (fit) => fastols[name](fit)[0].estimate);
const bound = (interval) => (fit) => fit.predict([data[0]], { interval }).lower[0];

/** For each row of the table, calls that each give one figure. */
const calls = {
  "t, p, `waldTest`, `deltaMethod`": [
    (fit) => fastols.waldTest(fit, ["x = w"]).statistic,
    (fit) => fastols.deltaMethod(fit, "x / w").standardError,
  ],
  "`vcov`, `withVcov`": [(fit) => fit.withVcov("HC1").term("x").standardError],
  "Confidence intervals from `predict`": [bound("confidence")],
  "Prediction intervals": [bound("prediction")],
  "`marginalEffects`": [
    ...estimates("marginalEffects"),
    (fit) => fastols.marginalEffects(fit, { at: "means" })[1].estimate,
  ],
  "`standardizedCoefficients`": estimates("standardizedCoefficients"),
  "`efficiency`": [(fit) => fastols.efficiency(fit)[1].score],
  "Tests of normality": statistics("jarqueBera", "shapiroWilk", "kolmogorovSmirnov"),
  "`anova`, `influence`, `outliers`": [
    (fit) => fastols.anova(fit)[0].statistic,
    (fit) => fastols.influence(fit).cooksDistance[0],
    (fit) => fastols.outliers(fit).bonferroni.statistic,
  ],
  "`press`": [fastols.press],
  "`autocorrelations`, `ljungBox`": [
    (fit) => fastols.autocorrelations(fit).correlations[0],
    ...statistics("ljungBox"),
  ],
  "`durbinWatson`, `breuschGodfrey`": statistics("durbinWatson", "breuschGodfrey"),
  "`vif`, `conditionNumber`": [(fit) => fastols.vif(fit)[0].vif, fastols.conditionNumber],
  "`breuschPagan`, `whiteTest`, `resetTest`": statistics("breuschPagan", "whiteTest", "resetTest"),
};

/** The robust fit's columns are those of least squares, and so is their collinearity. */
const isShared = (name, row) => name === "Robust" && row.includes("vif");

const page = readFileSync(new URL("../../docs/estimators.md", import.meta.url), "utf8");
const [[, ...names], , ...rows] = page
  .slice(page.indexOf("## What each fit can do"))
  .split("\n")
  .filter((line) => line.startsWith("|"))
  .map((line) => Array.from(line.split("|").slice(1, -1), (cell) => cell.trim()));

test("the table has every estimator and every group of calls", () => {
  expect(names).toEqual(Object.keys(fits));
  expect(rows.map(([row]) => row)).toEqual(Object.keys(calls));
});

describe.each(names)("%s", (name) => {
  const fit = fits[name];
  const restored = fastols.restoreFit(JSON.stringify(fit));

  test.each(rows)("%s", (row, ...cells) => {
    for (const call of calls[row]) {
      if (cells[names.indexOf(name)] !== "yes") {
        for (const each of [fit, restored]) expectError(() => call(each), "NOT_APPLICABLE");
        continue;
      }
      const figure = call(fit);
      expect(Number.isFinite(figure)).toBe(true);
      expect(Math.abs(figure / call(plain) - 1) < 1e-9).toBe(isShared(name, row));
      let again;
      try {
        again = call(restored);
      } catch (error) {
        again = error.code;
      }
      expect([figure, "NO_DATA"]).toContain(again);
    }
  });

  test("shares no figure with least squares", () => {
    for (const field of ["sigma", "rSquared", "adjustedRSquared", "logLikelihood", "aic", "bic"]) {
      expect(Math.abs(fit[field] / plain[field] - 1) < 1e-9, field).toBe(false);
      expect(restored[field], field).toBe(fit[field]);
    }
  });

  test("is refused by the functions that refit least squares", () => {
    for (const call of ["diagnose", "bootstrap", "leaveOneOut", "chowTest", "wildClusterTest"])
      expectError(() => fastols[call](fit), "NOT_APPLICABLE");
    expectError(() => fastols.nestedTest(plain, fit), "NOT_APPLICABLE");
  });
});
