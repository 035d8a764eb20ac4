// Workers who seldom change firms, with weights that span about twelve powers of ten.
import { expect, test } from "vitest";
import { ols } from "../../src/index.ts";
import { expectClose } from "../support/expect.js";
import { seeded } from "../support/random.js";

function workers(seed) {
  const random = seeded(seed);
  return Array.from({ length: 500 }, (_, worker) => {
    let firm = random.below(120);
    return Array.from({ length: 5 }, (_, year) => {
      if (random.below(12) === 0) firm = (firm + 1 + random.below(2)) % 120;
      const [x, e, w] = random.normals(3);
      const fixed = Math.cos(firm) + Math.sin(worker);
      return { worker, firm, year, x, fixed, y: x + 3 * fixed + e, w: Math.exp(4 * w) };
    });
  }).flat();
}

test.each([1, 2, 3, 4])("estimates and aliased terms are those with dummies (seed %d)", (seed) => {
  const data = workers(seed);
  const options = { weights: "w", absorb: "worker" };
  const dummies = ols("y ~ factor(firm) + factor(year) + x", data, options);
  for (const aliased of [[], ["fixed"], ["I(x + fixed)"]]) {
    const formula = ["y ~ x", ...aliased].join(" + ");
    const fit = ols(formula, data, { ...options, absorb: ["worker", "firm", "year"] });
    expect(fit.aliased).toEqual(aliased);
    expect(fit.warnings).toHaveLength(aliased.length);
    expect(fit.dfResidual).toBe(dummies.dfResidual);
    expectClose(fit.coefficients[0], dummies.term("x").estimate, 1e-8);
    expectClose(fit.standardErrors[0], dummies.term("x").standardError, 1e-8);
  }
});
