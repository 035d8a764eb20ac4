import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ols } from "../../src/index.ts";
import { expectError } from "../support/expect.js";
import { asRows, asTyped, messyCase } from "./messy.js";

/** FASTOLS_MESSY names a longer record, made as fixtures/messy.R says. */
const path = process.env.FASTOLS_MESSY ?? new URL("../fixtures/messy.json", import.meta.url);
const recorded = JSON.parse(readFileSync(path, "utf8"));

/** Each value within a tolerance of the larger of R's and its unit. R's null is NaN. */
function expectNear(label, actual, expected, tolerance, unitOf) {
  expect(Array.from(actual, Number.isNaN), `gaps in ${label}`).toEqual(
    expected.map((value) => value === null),
  );
  expected.forEach((value, i) => {
    if (value === null) return;
    const error = Math.abs(actual[i] - value) / Math.max(Math.abs(value), unitOf(i));
    expect(error || 0, `${label}[${i}] is ${actual[i]}, not ${value}`).toBeLessThan(tolerance);
  });
}

/** Row by row, since one unseen level refuses a whole call. */
function predictEach(fit, rows) {
  return rows.map((row) => {
    try {
      const made = fit.predict([row]);
      return [made.fit[0], made.meanError[0]];
    } catch (error) {
      expect(error.code, error.message).toBe("BAD_LEVELS");
      return [NaN, NaN];
    }
  });
}

test.each(recorded)("seed $seed, $formula, is as in R from each form of table", (r) => {
  const { table, newRows, formula, weights, subset } = messyCase(r.seed);
  expect(formula).toBe(r.formula);
  for (const data of [table, asRows(table), asTyped(table)]) {
    const run = () => ols(formula, data, { weights, subset });
    if (r.error) {
      expect(r.error).toMatch(/constant boolean|2 or more levels|no baseline/);
      expectError(run, "BAD_LEVELS");
      continue;
    }
    const fit = run();
    expect([fit.terms, fit.nObs, fit.dfResidual]).toEqual([r.terms, r.nObs, r.dfResidual]);
    // R's own error grows with the condition number.
    const tolerance = 1e-10 + 1e-14 * r.condition;
    const near = (name, actual, unitOf) =>
      expectNear(name, actual, [r[name]].flat(), tolerance, unitOf);
    near("coefficients", fit.coefficients, (j) => r.standardErrors[j] ?? 1);
    const residuals = fit.residuals();
    near(
      "residuals",
      r.rows.map((row) => residuals[row]),
      () => r.sigma ?? 1,
    );
    near("rSquared", [fit.rSquared], () => 1);
    const predicted = predictEach(fit, asRows(newRows));
    near(
      "predictions",
      predicted.map(([centre]) => centre),
      (i) => r.meanErrors[i] ?? 1,
    );
    near("sigma", [fit.sigma], () => 0);
    near("standardErrors", fit.standardErrors, () => 0);
    near(
      "meanErrors",
      predicted.map(([, error]) => error),
      () => r.sigma,
    );
  }
});
