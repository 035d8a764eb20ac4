import { expect, it } from "vitest";
import { ols } from "../../src/index.ts";
import { plotDiagnostics } from "../../src/plot/index.ts";
import R from "../fixtures/diagnostic-plots.json";
import { panelsOf, readerOf } from "./support.js";

it.each([
  ["plain", {}],
  ["weighted", { weights: "w" }],
])("draws the points and smooths of R's plot(lm) for a %s fit", (name, options) => {
  const readers = panelsOf(plotDiagnostics(ols("y ~ x + z", R.data, options))).map(readerOf);
  const { points, smooths } = structuredClone(R[name]);
  // R leaves the first panel's residuals unweighted, where right weights still show a fan.
  if (options.weights) {
    points[0].y = points[0].y.map((residual, row) => residual * Math.sqrt(R.data.w[row]));
    smooths.shift();
  }
  readers.forEach(({ dots, isNear }, panel) => {
    const { x, y } = points[panel];
    const missed = x.filter((_, row) => !isNear(dots.get(row), [x[row], y[row]]));
    expect(missed, `panel ${panel}`).toEqual([]);
  });
  readers
    .slice(options.weights ? 2 : 0)
    .filter((reader) => reader !== readers[1])
    .forEach(({ paths, isNear }, panel) => {
      const { x, y } = smooths[panel];
      const corners = paths("line").at(-1);
      expect(corners.length).toBeGreaterThan(10);
      const missed = corners.filter((corner) => !x.some((at, i) => isNear(corner, [at, y[i]])));
      expect(missed, `smooth ${panel}`).toEqual([]);
    });
});
