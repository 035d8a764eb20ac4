import { afterEach, describe, expect, it, vi } from "vitest";
import {
  feasibleWls,
  iv,
  lowess,
  ols,
  praisWinsten,
  quantileRegression,
  restoreFit,
  ridge,
  robustRegression,
} from "../../src/index.ts";
import * as entry from "../../src/plot/index.ts";
import { expectError } from "../support/expect.js";
import { panelsOf, readerOf, sample, textsOf } from "./support.js";

const plots = { ...entry };
const HOSTILE = '</script><b onload="x">&amp;';
const data = { ...sample(30), one: Array.from({ length: 30 }, (_, i) => Number(i === 4)) };
const OF_A_FIT = Object.keys(plots).filter((name) => !/Means|Rolling|Sampling/.test(name));

const call = (name, fit, options) =>
  plots[name](fit, name === "plotResidualsByGroup" ? { group: "g", ...options } : options);

afterEach(() => vi.restoreAllMocks());

it.each([
  ["a factor alone", () => ols("y ~ g", data)],
  ["no predictor", () => ols("y ~ 1", data)],
  ["no intercept", () => ols("y ~ 0 + x", data)],
  ["no term", () => ols("y ~ 0 + offset(x)", data)],
  ["a level outside the subset", () => ols("y ~ x + g", data, { subset: "g != 'c'" })],
  ["faults outside the subset", () => ols("y ~ log(x) + z", data, { subset: "x > 0" })],
  ["weights as an array", () => ols("y ~ x * g", data, { weights: data.w })],
  ["a quantile", () => quantileRegression("y ~ x + z", data, { tau: 0.75 })],
  ["robust weights", () => robustRegression("y ~ x + z", data)],
  ["Prais-Winsten", () => praisWinsten("y ~ x + z", data)],
  ["a ridge penalty", () => ridge("y ~ x + z", data)],
  ["estimated weights", () => feasibleWls("y ~ x + z", data, { by: "g" })],
  ["a condition", () => ols("y ~ I(x > 0) * z", data)],
  ["leverage one", () => ols("y ~ x + one", data, { vcov: "HC3" })],
  ["an aliased term", () => ols("y ~ x + I(2 * x) + z", data)],
  ["a constant predictor", () => ols("y ~ I(0 * x + 3)", data)],
  ["a perfect fit", () => ols("I(0.1 + 0.3 * x) ~ x", data)],
  ["a constant response", () => ols("I(0 * y) ~ x", data)],
  ["one row", () => ols("y ~ x", data, { subset: "t < 1901" })],
  ["two rows", () => ols("y ~ x", data, { subset: "t < 1902" })],
  ["three rows", () => ols("y ~ x", data, { subset: "t < 1903" })],
  ["tiny values", () => ols("I(y * 1e-160) ~ I(x * 1e-140)", data)],
  ["huge values", () => ols("I(y * 1e160) ~ I(x * 1e140)", data)],
  ["timestamps", () => ols("y ~ I(1.7e12 + t)", data)],
  ["clusters", () => ols("y ~ x", data, { vcov: { cluster: "g" } })],
  ["absorbed effects", () => ols("y ~ x + z", data, { absorb: "g", weights: "w" })],
  ["instruments", () => iv("y ~ x + z | w + z", data)],
  ["lowess", () => lowess("y ~ x", data)],
])("with %s, each plot is sound and silent, or does not apply", (_, make) => {
  const warn = vi.spyOn(console, "warn");
  const fit = make();
  let drawn = 0;
  for (const name of OF_A_FIT) {
    let text;
    try {
      text = String(call(name, fit));
    } catch (error) {
      expect(error.code, `${name}: ${error.stack}`).toBe("NOT_APPLICABLE");
      continue;
    }
    drawn++;
    for (const svg of text.match(/<svg.*?<\/svg>/gs) ?? [])
      expect(svg, name).not.toMatch(/NaN|Infinity|undefined|\d{7}[\d.]*"/);
  }
  expect(drawn).toBeGreaterThanOrEqual(3);
  expect(warn).not.toHaveBeenCalled();
});

it.each(OF_A_FIT)("%s keeps names and labels as text", (name) => {
  const table = {
    [HOSTILE]: data.x,
    y: data.y,
    g: data.g.map((g) => `${HOSTILE}${g}\u0000\uffff`),
  };
  const fit = ols(`y ~ \`${HOSTILE}\` + g`, table);
  const label = /Histogram|Autocorr|Coeff/.test(name) ? {} : { label: "g" };
  const text = String(call(name, fit, { title: HOSTILE, ...label }));
  expect(text).toContain("&lt;/script&gt;&lt;b");
  for (const piece of ["</script", "<b ", "\u0000"]) expect(text).not.toContain(piece);
  // XML forbids this character, and HTML does not.
  expect(text.match(/<svg.*?<\/svg>/gs).join()).not.toContain("\uffff");
});

it("writes a file that stands alone, in the theme asked for", () => {
  const fit = ols("y ~ x", data);
  expect(String(plots.plotFit(fit))).toMatch(
    /^<svg [^>]*xmlns="http:\/\/www.w3.org\/2000\/svg".*prefers-color-scheme/s,
  );
  const dark = plots.plotFit(fit, { theme: "dark", width: 300 });
  expect([dark.getAttribute("color"), dark.getAttribute("width")]).toEqual(["#e6e8eb", "300"]);
});

it("never draws a fit over columns that were replaced since", () => {
  const table = { ...data };
  const fit = ols("y ~ x", table);
  table.x = data.z;
  expectError(() => plots.plotFit(fit), "DATA_CHANGED");
});

it("says what it leaves out", () => {
  const notes = (svg) => textsOf(svg).join(" ");
  expect(notes(plots.plotLeverage(ols("y ~ x + one", data)))).toContain("1 row of leverage one");
  const x = data.z.with(2, NaN);
  expect(notes(plots.plotResiduals(ols("y ~ x", data), { x }))).toContain("1 row with no x");
  expect(notes(plots.plotAddedVariables(ols("y ~ poly(x, 11)", data)))).toContain("first 9 of 11");
});

describe("with many rows", () => {
  const many = sample(100_000);
  const planted = [5, 500, 50_000, 99_999];
  for (const [i, row] of planted.entries()) many.y[row] += (i % 2 ? -1 : 1) * (9 + i);
  const fit = ols("y ~ x + I(x^2) + z + g", many);

  it.each(OF_A_FIT.filter((name) => !/Histogram|Autocorr|Coeff|Report/.test(name)))(
    "%s stays small, and draws each planted outlier in every panel",
    (name) => {
      const svg = call(name, fit, { labelCount: 0 });
      expect(String(svg).length).toBeLessThan(500_000);
      for (const panel of panelsOf(svg))
        for (const row of planted)
          expect(panel.querySelector(`[data-row="${row}"]`)).not.toBeNull();
    },
  );

  it("every row is a dot, or lies in a shaded cell", () => {
    const [panel] = panelsOf(plots.plotResiduals(fit, { x: "w" }));
    const { x, y, dots } = readerOf(panel);
    const shaded = new Set();
    for (const path of panel.querySelectorAll('[aria-label="crowd"] path')) {
      for (const [, ...run] of path.getAttribute("d").matchAll(/M(\d+) (\d+)h(\d+)v(\d+)/g)) {
        const [left, top, width, height] = run.map(Number);
        // A pixel to spare, for the rounding of the ticks.
        for (let across = left - 1; across <= left + width; across++)
          for (let down = top - 1; down <= top + height; down++) shaded.add(across * 1000 + down);
      }
    }
    const residuals = fit.residuals();
    const pixelOf = (row) =>
      Math.floor((many.w[row] - x(0)) / x.pixel) * 1000 +
      Math.floor((y(0) - residuals[row]) / y.pixel);
    expect(
      [...residuals.keys()].filter((row) => !dots.has(row) && !shaded.has(pixelOf(row))),
    ).toEqual([]);
  });
});

it("refuses what it cannot draw, and says why", () => {
  const fit = ols("y ~ x", data);
  const weighted = ols("y ~ x", data, { weights: "w" });
  expectError(() => plots.plotFit(fit, { colour: "g" }), "BAD_OPTION", "colour");
  expectError(() => plots.plotFit(fit, { x: "z" }), "BAD_OPTION", "that the model uses");
  expectError(() => plots.plotFit(fit, { width: 10 }), "BAD_OPTION", "width");
  expectError(() => plots.plotFit(weighted, { sigmas: 2 }), "NOT_APPLICABLE", "weights");
  expectError(() => plots.plotFit(weighted, { bands: "both" }), "NOT_APPLICABLE", "prediction");
  for (const other of [feasibleWls("y ~ x", data, { by: "g" }), praisWinsten("y ~ x", data)])
    expectError(() => plots.plotFit(other, { sigmas: 2 }), "NOT_APPLICABLE", "± s");
  expectError(() => plots.plotResiduals(fit, { x: "nope" }), "UNKNOWN_COLUMN");
  expectError(() => plots.plotResidualSeries(fit, { time: "g" }), "BAD_DATA", "order");
  expectError(() => plots.plotQQ(restoreFit(fit.toJSON())), "NO_DATA");
  expectError(() => plots.plotQQ(data), "BAD_OPTION", "takes a fit");
  expectError(() => plots.plotRolling(fit), "BAD_OPTION", "olsRolling");
  expectError(() => plots.plotSampling([]), "BAD_OPTION", "samplingDistribution");
  expectError(
    () => plots.plotConditionalMeans(sample(2000), { y: "y", x: "x" }),
    "TOO_LARGE",
    "bins",
  );
});
