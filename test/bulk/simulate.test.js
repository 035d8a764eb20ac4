import { describe, expect, it } from "vitest";
import { ols, simulate, simulateAsync } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";

const trend = Array.from({ length: 31 }, (_, i) => i);
const everything = {
  intercept: 3,
  coefficients: { a: 1, time: -0.5, "b c": 2, hidden: 1 },
  regressors: { a: { mean: 10, sd: 2 }, time: trend },
  correlations: { a: { "b c": 0.3, hidden: -0.4 } },
  errors: { sd: 2, distribution: "t", df: 4, rho: 0.5, spread: { a: 0.2, time: 0.05 } },
  omit: ["hidden"],
  measurementError: { "b c": 0.5 },
};
const simple = { coefficients: { x: 2 } };

describe("a replication", () => {
  it.each([
    ["every feature", everything, "classical"],
    ["weights", { ...everything, weighted: true }, "HC3"],
    ["equal weights", { ...simple, weighted: true }, "classical"],
    ["fixed regressors", { ...everything, fixed: true, weighted: true }, "HC1"],
    ["no intercept", { ...everything, intercept: false }, "HC0"],
    ["only an intercept", { intercept: 5, coefficients: {} }, "HC2"],
    ["timestamps", { ...simple, regressors: { x: trend.map((i) => 1.7e12 + i) } }, "classical"],
    [
      "tiny scales",
      { ...simple, regressors: { x: { sd: 1e-120 } }, errors: { sd: 1e-120 } },
      "HC3",
    ],
    [
      "near collinearity",
      { coefficients: { a: 1, b: 1 }, correlations: { a: { b: 1 - 1e-12 } } },
      "classical",
    ],
    ["an awkward name", { coefficients: JSON.parse('{"__proto__": 1}') }, "classical"],
  ])("equals ols on its data, with %s", (_, model, vcov) => {
    const fits = simulate(model, { size: 31, replications: 20, seed: 1, vcov });
    const k = fits.terms.length;
    for (let i = 0; i < fits.length; i++) {
      const weights = model.weighted ? ".weight" : undefined;
      const fit = ols(fits.formula, fits.data(i), { vcov, weights });
      expect(fits.terms).toEqual(fit.terms);
      expect(fits.status[i]).toBe("ok");
      expectClose(fits.coefficients.subarray(i * k, (i + 1) * k), fit.coefficients, 1e-9);
      expectClose(fits.standardErrors.subarray(i * k, (i + 1) * k), fit.standardErrors);
      expectClose([fits.sigma[i], fits.rSquared[i]], [fit.sigma, fit.rSquared]);
    }
  });

  it("depends only on the seed and its number", async () => {
    const model = { ...everything, fixed: true };
    const many = simulate(model, { replications: 30_000 });
    const few = simulate(model, { replications: 7, seed: many.seed });
    expect(few.coefficients).toEqual(many.coefficients.slice(0, 28));
    const sliced = await simulateAsync(model, { replications: 30_000, seed: many.seed });
    expect(sliced.coefficients.every((b, at) => b === many.coefficients[at])).toBe(true);
    expect(simulate(model, { seed: many.seed + 1 }).data(0).y).not.toEqual(few.data(0).y);
  });

  it("has the same response however it is fitted", () => {
    const other = { ...everything, omit: [], measurementError: { a: 1 }, weighted: true };
    const [first, second] = [everything, other].map((each) => simulate(each, { seed: 2 }).data(5));
    expect(second.y).toEqual(first.y);
  });

  it("keeps fixed regressors, and draws the rest afresh", () => {
    const fixed = simulate({ ...everything, fixed: true }, { seed: 3 });
    expect(fixed.data(1).a).toEqual(fixed.data(0).a);
    for (const name of ["y", "b c"]) expect(fixed.data(1)[name]).not.toEqual(fixed.data(0)[name]);
    const fresh = simulate(everything, { seed: 3 });
    expect(fresh.data(1).a).not.toEqual(fresh.data(0).a);
    expect([...fresh.data(1).time]).toEqual(trend);
  });

  it("is not altered by a later change to the given values", () => {
    const x = Float64Array.from(trend);
    const fits = simulate({ ...simple, regressors: { x } });
    const before = fits.data(0);
    x.fill(0);
    expect(fits.data(0)).toEqual(before);
  });

  it("is singular if the given values are collinear", () => {
    const fits = simulate({ coefficients: { a: 1, b: 1 }, regressors: { a: trend, b: trend } });
    expect(new Set(fits.status)).toEqual(new Set(["singular"]));
    expect(fits.column("b")[0]).toBeNaN();
  });
});

it("prints the model, the seed and the stated coefficients", () => {
  const fits = simulate(everything, { replications: 10, seed: 4 });
  expect([...fits.population]).toEqual([3, 1, -0.5, 2]);
  expect(String(fits)).toContain("y ~ a + time + `b c` in 10 simulated samples of 31. Seed 4.");
});

it("reports progress to a callback that may itself simulate", () => {
  const options = { size: 1000, replications: 600, seed: 5 };
  const seen = [];
  const onProgress = (done, total) => {
    seen.push([done, total]);
    simulate(simple, { size: 100_000, replications: 1 });
  };
  const fits = simulate(simple, { ...options, onProgress });
  expect(seen.length).toBeGreaterThan(1);
  expect(seen.at(-1)).toEqual([600, 600]);
  expect(fits.coefficients).toEqual(simulate(simple, options).coefficients);
});

it("stops when its signal is aborted", async () => {
  const controller = new AbortController();
  const onProgress = () => controller.abort(new Error("enough"));
  const options = { size: 1000, replications: 1e6, signal: controller.signal, onProgress };
  await expect(simulateAsync(simple, options)).rejects.toThrow("enough");
});

describe("a bad request", () => {
  const three = { coefficients: { a: 1, b: 1, c: 1 } };

  it.each([
    [{ correlations: { a: { b: 0.9, c: 0.9 }, b: { c: -0.9 } } }, "cannot all hold at once"],
    [{ correlations: { a: { b: 1 } } }, "no variation of its own"],
    [{ correlations: { a: { b: 1.2 } } }, "from -1 to 1"],
    [{ correlations: { a: { b: 0.2 }, b: { a: 0.3 } } }, "the other way round"],
    [{ correlations: { a: { a: 0.5 } } }, "must be 1"],
    [{ correlations: { a: { d: 0.5 } } }, 'cannot have "d"'],
    [{ correlations: [[1, 0.5]] }, "plain object"],
    [{ correlations: { a: { b: 0.5 } }, regressors: { b: trend } }, '"b" are given'],
    [{ errors: { rho: -1 } }, "errors.rho"],
    [{ errors: { sd: -1 } }, "errors.sd"],
    [{ errors: { distribution: "t", df: 2 } }, "above 2"],
    [{ errors: { df: 5 } }, 'distribution: "t"'],
    [{ errors: { distribution: "skewed", skewness: 0 } }, "errors.skewness"],
    [{ errors: { distribution: "cauchy" } }, '"skewed"'],
    [{ errors: { spread: { d: 1 } } }, 'cannot have "d"'],
    [{ regressors: { a: { sigma: 1 } } }, 'cannot have "sigma"'],
    [{ regressors: { a: { sd: 0 } } }, "regressors.a.sd"],
    [{ measurementError: { a: -1 } }, "0 or more"],
    [{ omit: ["d"] }, 'cannot have "d"'],
    [{ omit: "a" }, "an array"],
    [{ omit: ["a", "b", "c"], intercept: false }, "no term"],
    [{ coefficients: { y: 1 } }, "the response"],
    [{ coefficients: { "(Intercept)": 1 } }, "as intercept"],
    [{ coefficients: { a: NaN } }, "coefficients.a"],
    [{ coefficients: undefined }, "needs coefficients"],
    [{ weigted: true }, 'Did you mean "weighted"'],
    [{ fixed: "yes" }, "true or false"],
  ])("is refused: %j", (change, words) => {
    expectError(() => simulate({ ...three, ...change }, { size: 31 }), "BAD_OPTION", words);
  });

  it("names what is wrong with the size or the given values", () => {
    expectError(() => simulate(three), "BAD_OPTION", "size");
    expectError(() => simulate(three, { size: 3 }), "BAD_OPTION", "at least 4");
    expectError(() => simulate(everything, { size: 30 }), "BAD_DATA", "31 values, but size is 30");
    const gap = { ...simple, regressors: { x: [1, null, 3] } };
    expectError(() => simulate(gap), "BAD_DATA", "row 2 (index 1)");
    expectError(() => simulate(everything).data(1000), "BAD_OPTION", "0 to 999");
  });

  it("is refused with its size if it cannot be held", () => {
    expectError(() => simulate(three, { size: 2 ** 32 + 5 }), "TOO_LARGE", "193 GiB");
    expectError(() => simulate(three, { size: 10, replications: 1e10 }), "TOO_LARGE", "GiB");
  });

  it("is refused if its values overflow", () => {
    const huge = { coefficients: { x: 1e300 }, regressors: { x: { sd: 1e300 } } };
    expectError(() => simulate(huge, { size: 10 }), "NOT_FINITE");
    const wild = { ...simple, errors: { spread: { x: 50 } } };
    expectError(() => simulate(wild, { size: 10 }), "NOT_FINITE", "spread");
  });
});
