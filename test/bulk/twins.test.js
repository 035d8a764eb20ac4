// Small fits are solved two at a time, and samples are summed where their rows lie. Neither may
// change a bit, or results would depend on how a job is split.
import { expect, test } from "vitest";
import { olsBy, olsRolling, samplingDistribution } from "../../src/index.ts";
import { fitAt, range, rowsOf } from "../support/bulk.js";
import { seeded } from "../support/random.js";

function problem(rows, predictors, seed) {
  const random = seeded(seed);
  const names = range(0, predictors).map((j) => `x${j}`);
  const data = { y: random.normals(rows), w: random.normals(rows).map(Math.exp) };
  for (const [j, name] of names.entries())
    data[name] = random.normals(rows).map((value, i) => value + data.y[i] + 100 ** j);
  return { data, formula: `y ~ ${names.join(" + ")}` };
}

const SHAPES = [1, 2, 3, 6, 7].flatMap((predictors) => [
  { predictors, weights: undefined },
  { predictors, weights: "w" },
]);

test.each(SHAPES)(
  "a group has the same bits beside any other, with %o",
  ({ predictors, weights }) => {
    const { data, formula } = problem(231, predictors, predictors);
    data.g = data.y.map((_, i) => Math.floor(i / 21));
    // One group is singular, one perfect and one far out of range.
    data.x0.fill(3, 21, 42);
    for (let i = 84; i < 105; i++) data.y[i] = 2 * data.x0[i];
    for (let i = 147; i < 168; i++) data.y[i] *= 1e200;
    const table = olsBy(formula, data, { by: "g", weights });
    for (const g of [0, 2, 3, 5, 6, 8, 9, 10]) {
      const alone = olsBy(formula, rowsOf(data, range(21 * g, 21 * g + 21)), { by: "g", weights });
      expect(fitAt(table, g)).toEqual(fitAt(alone, 0));
    }
  },
);

test.each(SHAPES)(
  "a sample has the same bits in a short job, with %o",
  ({ predictors, weights }) => {
    const { data, formula } = problem(3000, predictors, predictors);
    for (const size of [31, 701]) {
      const [one, many] = [1, 40].map((replications) =>
        samplingDistribution(formula, data, { size, replications, weights, seed: 1 }),
      );
      expect(fitAt(many, 0)).toEqual(fitAt(one, 0));
    }
  },
);

test.each(SHAPES)(
  "a window has the same bits as the last one, with %o",
  ({ predictors, weights }) => {
    const { data, formula } = problem(80, predictors, predictors);
    const table = olsRolling(formula, data, { window: 25, weights });
    for (const row of range(24, 79)) {
      const short = olsRolling(formula, rowsOf(data, range(0, row + 1)), { window: 25, weights });
      expect(fitAt(table, row)).toEqual(fitAt(short, row));
      expect(table.forecastErrors[row]).toBe(short.forecastErrors[row]);
    }
  },
);
