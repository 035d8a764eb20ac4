// Each plot is read back through its own axes, and compared with the library's numbers.
import { describe, expect, it } from "vitest";
import {
  autocorrelations,
  conditionalMeans,
  influence,
  iv,
  lowess,
  ols,
  olsRolling,
  praisWinsten,
  quantileRegression,
  ridge,
  robustRegression,
  feasibleWls,
  samplingDistribution,
} from "../../src/index.ts";
import * as plots from "../../src/plot/index.ts";
import { panelsOf, readerOf, sample, textsOf } from "./support.js";

const data = sample(60);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const read = (svg, panel = 0) => readerOf(panelsOf(svg)[panel]);

function expectDots(reader, x, y) {
  const rows = [...y.keys()].filter((row) => Number.isFinite(x[row] + y[row]));
  expect([...reader.dots.keys()].sort((a, b) => a - b)).toEqual(rows);
  for (const row of rows)
    expect(reader.isNear(reader.dots.get(row), [x[row], y[row]]), `row ${row}`).toBe(true);
}

/** The corners lie on one of the heights that `heightsAt` gives for their x. */
function expectOn(reader, corners, heightsAt) {
  expect(corners.length).toBeGreaterThan(1);
  for (const [x, y] of corners) {
    const miss = Math.min(...heightsAt(x).map((height) => Math.abs(height - y)));
    expect(miss, `at ${x}`).toBeLessThan(reader.y.pixel / 2);
  }
}

describe("plotFit", () => {
  it("adds the line without some rows", () => {
    const points = { x: [1, 2, 3, 4, 10], y: [3, 5, 7, 9, 0], name: [..."abcde"] };
    const fit = ols("y ~ x", points);
    const svg = plots.plotFit(fit, { without: [4], bands: "none", label: "name" });
    expectOn(read(svg), read(svg).paths("line").at(-1), (x) => [1 + 2 * x]);
    expect(textsOf(svg)).toContain("Without e");
    expect(() => plots.plotFit(fit, { without: [5] })).toThrow("from 0 to 4");
    expect(() => plots.plotFit(fit, { without: [0, 1, 2, 3] })).toThrow("cannot estimate");
  });

  it.each([
    ["y ~ x", {}],
    ["y ~ x + I(x^2)", { vcov: "HC3" }],
    ["y ~ poly(x, 3) + z", {}],
    ["y ~ ns(x, 3) * z", {}],
    ["y ~ 0 + x + offset(z)", {}],
  ])("draws the predictions and intervals of %s, with z at its mean", (formula, options) => {
    const fit = ols(formula, data, options);
    const reader = read(plots.plotFit(fit, { level: 0.9 }));
    const at = (x, interval) => fit.predict([{ x, z: mean(data.z) }], { interval, level: 0.9 });
    expectOn(reader, reader.paths("line")[0], (x) => [at(x).fit[0]]);
    ["prediction", "confidence"].forEach((interval, i) => {
      expectOn(reader, reader.paths("area")[i], (x) => [
        ...at(x, interval).lower,
        ...at(x, interval).upper,
      ]);
    });
    const residuals = fit.residuals();
    expectDots(
      reader,
      data.x,
      data.x.map((x, row) => at(x).fit[0] + residuals[row]),
    );
  });

  it("draws a curve for each level of the model's factor, over the data itself", () => {
    const fit = ols("y ~ x * g", data);
    const svg = plots.plotFit(fit);
    const reader = read(svg);
    [..."abc"].forEach((g, i) => {
      expectOn(reader, reader.paths("line")[i], (x) => [...fit.predict([{ x, g }]).fit]);
    });
    expectDots(reader, data.x, data.y);
    expect(textsOf(svg)).toEqual(expect.arrayContaining(["g = a", "g = c", "x", "y"]));
  });

  it("draws the lines of ± 2 s", () => {
    const fit = ols("y ~ x", data);
    const reader = read(plots.plotFit(fit, { sigmas: 2 }));
    [-2, 2].forEach((side, i) => {
      expectOn(reader, reader.paths("line")[i], (x) => [
        fit.predict([{ x }]).fit[0] + side * fit.sigma,
      ]);
    });
  });

  it.each([
    ["y ~ log(w * t)", "log(w * t)"],
    ["y ~ I(x^2) + x", "x"],
    ["y ~ g + ns(log(w), 2)", "log(w)"],
    ["diff(y) ~ poly(diff(x), 2)", "diff(x)"],
    ["y ~ lag(y)", "lag(y)"],
  ])("puts %s along %s, with no adjustment", (formula, label) => {
    const texts = textsOf(plots.plotFit(ols(formula, data)));
    expect(texts).toContain(label);
    expect(texts.join()).not.toContain("adjusted");
  });

  it("draws absorbed effects as it draws their dummies", () => {
    const dummies = read(plots.plotFit(ols("y ~ x + g", data), { group: false }));
    const absorbed = read(plots.plotFit(ols("y ~ x", data, { absorb: "g" })));
    for (const [row, dot] of dummies.dots)
      expect(dummies.isNear(dot, absorbed.dots.get(row))).toBe(true);
    expect(absorbed.dots.size).toBe(60);
  });

  it("draws two-stage least squares against the regressor itself", () => {
    const fit = iv("y ~ x | I(x + z)", data);
    const reader = read(plots.plotFit(fit, { bands: "confidence" }));
    expectDots(reader, data.x, data.y);
    const at = (x) => fit.predict([{ x }], { interval: "confidence" });
    expectOn(reader, reader.paths("area")[0], (x) => [...at(x).lower, ...at(x).upper]);
  });

  it.each([
    ["robust", () => robustRegression("y ~ x", data)],
    ["quantile", () => quantileRegression("y ~ x", data)],
    ["Prais-Winsten", () => praisWinsten("y ~ x", data)],
    ["ridge", () => ridge("y ~ x", data)],
    ["feasible weighted", () => feasibleWls("y ~ x", data, { by: "g" })],
  ])("draws a %s fit's line over the data, with no band but its own", (_, make) => {
    const fit = make();
    const reader = read(plots.plotFit(fit));
    const [intercept, slope] = fit.coefficients;
    expectDots(reader, data.x, data.y);
    expectOn(reader, reader.paths("line")[0], (x) => [intercept + slope * x]);
    const row = data.x.indexOf(Math.min(...data.x));
    for (const [i, corners] of reader.paths("area").reverse().entries()) {
      const { upper } = fit.predict(undefined, { interval: ["confidence", "prediction"][i] });
      expect(reader.isNear(corners[0], [data.x[row], upper[row]])).toBe(true);
    }
  });

  it("draws a lowess curve", () => {
    const smooth = lowess("y ~ x", data);
    const reader = read(plots.plotFit(smooth));
    const { x, y } = smooth.curve;
    expect(reader.paths("line")[0].map((corner, i) => reader.isNear(corner, [x[i], y[i]]))).toEqual(
      Array.from(x, () => true),
    );
  });
});

describe("with weights, dropped rows and an outlier", () => {
  const table = { ...data, y: data.y.with(3, NaN).with(20, 25), w: data.w.with(8, 0) };
  const fit = ols("y ~ x + z", table, { weights: "w", subset: "t != 1950" });
  const { standardized, leverage } = influence(fit);
  const weighted = fit.residuals().map((residual, row) => residual * Math.sqrt(table.w[row]));
  const panels = plots.plotDiagnostics(fit);

  it("the four panels hold R's quantities, and name the outlier", () => {
    expectDots(read(panels, 0), fit.fitted(), weighted);
    expectDots(
      read(panels, 2),
      fit.fitted(),
      standardized.map((z) => Math.sqrt(Math.abs(z))),
    );
    expectDots(read(panels, 3), leverage, standardized);
    for (const panel of panelsOf(panels)) expect(textsOf(panel)).toContain("row 21");
  });

  it("the Q-Q plot has R's normal scores", () => {
    const reader = read(panels, 1);
    // qnorm(ppoints(57))[57]
    expect(reader.isNear(reader.dots.get(20), [2.3751, standardized[20]])).toBe(true);
    const byScore = [...reader.dots]
      .sort((a, b) => a[1][0] - b[1][0])
      .map(([row]) => standardized[row]);
    expect(byScore).toEqual([...standardized.filter(Number.isFinite).sort()]);
  });

  it("the contours have Cook's distance of 0.5 and 1", () => {
    const reader = read(panels, 3);
    const contours = reader.paths("line").slice(0, -1);
    expect(contours.length).toBeGreaterThan(1);
    for (const [h, z] of contours.flat()) {
      const distance = (z * z * h) / (3 * (1 - h));
      expect(Math.min(Math.abs(distance - 0.5), Math.abs(distance - 1))).toBeLessThan(0.03);
    }
  });

  it("residuals stand against a column and against time", () => {
    expectDots(
      read(plots.plotResiduals(fit, { x: "x * z" })),
      data.x.map((x, i) => x * data.z[i]),
      weighted,
    );
    expectDots(read(plots.plotResidualSeries(fit, { time: "t" })), data.t, weighted);
  });

  it("an added-variable plot holds the residuals of two regressions", () => {
    const options = { weights: "w", subset: "t != 1950 & !is.na(y)" };
    const [x, y] = ["x ~ z", "y ~ z"].map((formula) => ols(formula, table, options).residuals());
    expectDots(read(plots.plotAddedVariables(fit, { terms: "x" })), x, y);
  });
});

const attributes = (panel, kind, name) =>
  [...panel.querySelectorAll(`[aria-label="${kind}"] > *`)].map((mark) =>
    Number(mark.getAttribute(name)),
  );

function expectValues(pixels, scale, values) {
  expect(pixels.length).toBe(values.length);
  pixels.forEach((pixel, i) => {
    expect(Math.abs(scale(pixel) - values[i])).toBeLessThan(scale.pixel / 3);
  });
}

it("draws coefficients, autocorrelations and conditional means at their values", () => {
  const fit = ols("y ~ x + z", data);
  let [panel] = panelsOf(plots.plotCoefficients(fit, { level: 0.8 }));
  const ends = [...panel.querySelectorAll('[aria-label="rule"]')].at(-1).children;
  const uppers = fit.tidy({ level: 0.8 }).map(({ upper }) => upper);
  expectValues(
    [...ends].map((end) => end.getAttribute("x2")),
    readerOf(panel).x,
    uppers.slice(1),
  );

  [panel] = panelsOf(plots.plotAutocorrelations(fit, { lags: 5 }));
  const { correlations } = autocorrelations(fit, { lags: 5 });
  expectValues(attributes(panel, "dot", "cy"), readerOf(panel).y, correlations);

  const options = { y: "y", x: "x", bins: 4 };
  [panel] = panelsOf(plots.plotConditionalMeans(data, options));
  const means = conditionalMeans(data, options).map((bin) => bin.mean);
  expectValues(attributes(panel, "dot", "cy"), readerOf(panel).y, means);
});

it("draws each rolling interval at its window's end", () => {
  const table = olsRolling("y ~ x", data, { window: 20 });
  const reader = read(plots.plotRolling(table, { time: data.t }));
  const rows = table.tidy().filter(({ term }) => term === "x");
  const at = (time) => rows[Math.round(time) - 1900];
  expectOn(reader, reader.paths("area")[0], (time) => [at(time).lower, at(time).upper]);
});

it("draws sampling distributions of unit area on common axes, with the population's value", () => {
  const tables = [20, 80].map((size) =>
    samplingDistribution("y ~ x", data, { size, replications: 300, seed: 1 }),
  );
  const panels = panelsOf(plots.plotSampling(tables));
  const [first, second] = panels.map(readerOf);
  expect([second.x(100), second.y(100)]).toEqual([first.x(100), first.y(100)]);
  for (const panel of panels) {
    const heights = attributes(panel, "rect", "height");
    const area = attributes(panel, "rect", "width").reduce(
      (sum, width, i) => sum + width * heights[i],
      0,
    );
    expect(area * first.x.pixel * first.y.pixel).toBeCloseTo(1, 1);
    expectValues(attributes(panel, "rule", "x1"), first.x, [ols("y ~ x", data).coefficients[1]]);
  }
});

it.each([
  ["an intercept", "1 +", ["x", "z", "w"]],
  ["no intercept", "0 +", ["x", "z", "w"]],
  ["an aliased term", "1 +", ["x", "z", "w"], "+ I(x + z) + t"],
  ["timestamps and tiny values", "1 +", ["stamp", "tiny", "x"]],
])("each added-variable panel holds two regressions' residuals, with %s", (_, one, terms, more) => {
  const stamp = data.t.map((t) => 1.7e12 + t);
  const table = { ...data, stamp, tiny: data.z.map((z) => 1e-90 * z) };
  const svg = plots.plotAddedVariables(ols(`y ~ ${one} ${terms.join("+")} ${more ?? ""}`, table));
  terms.forEach((term, j) => {
    const others = `${one} ${terms.toSpliced(j, 1).join("+")} ${more ? "+ t" : ""}`;
    const [x, y] = [term, "y"].map((name) => ols(`${name} ~ ${others}`, table).residuals());
    expectDots(read(svg, j), x, y);
  });
});

it("the intercept's added variable is what the terms leave of a constant", () => {
  const table = { ...data, one: data.x.map(() => 1) };
  const [x, y] = ["one", "y"].map((name) => ols(`${name} ~ 0 + w + z`, table).residuals());
  expectDots(
    read(plots.plotAddedVariables(ols("y ~ w + z", data), { terms: "(Intercept)" })),
    x,
    y,
  );
});

it("labels each of several points in one corner, with a line to any label that stands off", () => {
  const table = {
    x: data.x.with(0, 4).with(1, 4).with(2, 4),
    y: data.z.with(0, 30).with(1, 30.1).with(2, 30.2),
  };
  const svg = plots.plotResiduals(ols("y ~ x", table));
  expect(textsOf(svg)).toEqual(expect.arrayContaining(["row 1", "row 2", "row 3"]));
  expect(svg.querySelectorAll('[aria-label="leader"]').length).toBe(2);
});

it("writes out an interval that is too short to see beside the others", () => {
  const fit = ols("y ~ x + I(1000 * z)", data);
  const written = textsOf(plots.plotCoefficients(fit)).filter((text) => text.includes(" to "));
  expect(written.length).toBe(1);
  const { lower, upper } = fit.tidy()[2];
  const [from, to] = written[0].split(" to ").map(Number);
  expect(Math.abs(from - lower) + Math.abs(to - upper)).toBeLessThan((upper - lower) / 5);
});
