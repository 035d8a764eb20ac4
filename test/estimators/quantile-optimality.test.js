import { describe, expect, it } from "vitest";
import { quantileRegression } from "../../src/index.ts";
import { expectClose } from "../support/expect.js";
import { seeded } from "../support/random.js";

const dot = (a, b) => a.reduce((sum, value, j) => sum + value * b[j], 0);
const check = (residual, tau) => residual * (tau - (residual < 0));

function* subsets(items, size, from = 0) {
  if (size === 0) return yield [];
  for (let i = from; i < items.length; i++)
    for (const rest of subsets(items, size - 1, i + 1)) yield [items[i], ...rest];
}

/** The vector at right angles to k - 1 rows of length k, by cofactors: exact for small integers. */
function normalTo(rows) {
  return Array.from({ length: rows.length + 1 }, (_, j) => {
    const minor = rows.map((row) => row.toSpliced(j, 1));
    return (j % 2 ? -1 : 1) * (minor.length ? dot(minor[0], normalTo(minor.slice(1))) : 1);
  });
}

function fitOf({ x, y, w, tau, intercept }) {
  const names = x[0].map((_, j) => `x${j}`).slice(Number(intercept));
  const table = Object.fromEntries(names.map((name) => [name, x.map((row) => row[name.slice(1)])]));
  const formula = `y ~ ${[Number(intercept), ...names].join(" + ")}`;
  return quantileRegression(formula, { ...table, y }, { tau, weights: w });
}

/**
 * The least slope of the objective along any ray from the fit, over the slope's natural size. The
 * objective is linear between the rays that keep k - 1 zero residuals, so those are enough: zero is
 * a subgradient if none descends, and the optimum is unique if all of them rise.
 */
function leastSlope({ x, y, w, tau }, coefficients) {
  const pull = x[0].map(() => 0);
  const ties = new Map();
  x.forEach((row, i) => {
    const residual = y[i] - dot(row, coefficients);
    const weight = w?.[i] ?? 1;
    if (Math.abs(residual) < 1e-11)
      ties.set(`${row}`, { row, weight: weight + (ties.get(`${row}`)?.weight ?? 0) });
    else for (const j of row.keys()) pull[j] += weight * row[j] * (tau - (residual < 0));
  });
  const tied = [...ties.values()];
  const slopes = [...subsets(tied, pull.length - 1)].flatMap((held) => {
    const normal = normalTo(held.map(({ row }) => row));
    const length = Math.hypot(...normal);
    if (length === 0) return [];
    return [1, -1].map((sign) => {
      const ray = normal.map((value) => (sign * value) / length);
      return tied.reduce(
        (sum, { row, weight }) => sum + weight * check(-dot(row, ray), tau),
        -dot(pull, ray),
      );
    });
  });
  expect(tied.length).toBeGreaterThanOrEqual(pull.length);
  return slopes.reduce((a, b) => Math.min(a, b));
}

function problem(random, n, k, { drawX, drawY }) {
  const intercept = random.below(4) > 0;
  const x = Array.from({ length: n }, (_, i) =>
    Array.from({ length: k }, (_, j) => (intercept && j === 0 ? 1 : drawX(i, j))),
  );
  const w = random.below(3) ? undefined : x.map(() => 1 + random.below(3));
  const tau = random.pick([0.5, 0.5, 0.25, 0.1, 0.75, 0.99, 0.001, random.uniform()]);
  return { x, y: x.map(drawY), w, tau, intercept };
}

const KINDS = {
  "continuous rows": (random) => ({
    drawX: random.normal,
    drawY: (row) => row.at(-1) + random.normal() / random.normal(),
  }),
  "small whole numbers": (random) => ({
    drawX: () => random.below(3),
    drawY: (row) => row.at(-1) + random.below(4),
  }),
  "a response that is mostly zero": (random) => ({
    drawX: () => random.below(3) - 1,
    drawY: () => (random.below(3) ? 0 : random.normal()),
  }),
  "rounded decimals": (random) => ({
    drawX: () => random.below(3),
    drawY: (row) => (3 * row.at(-1) + random.below(7)) / 10,
  }),
  "rare indicators": (random) => ({
    drawX: (i, j) => Number(i % 997 === j),
    drawY: random.normal,
  }),
  "sorted rows of growing spread": (random) => ({
    drawX: (i) => Math.log(i + 1) + random.normal(),
    drawY: (row) => (row.at(-1) ** 4 * random.normal()) / 1000,
  }),
};

describe.each(Object.entries(KINDS))("on %s, a quantile fit", (_, kind) => {
  it("has the least objective of all bases, and knows if another has it too", () => {
    const random = seeded(1);
    for (let trial = 0; trial < 150; trial++) {
      const k = 1 + random.below(3);
      const tiny = problem(random, k + random.below(8), k, kind(random));
      const { x, y, w, tau } = tiny;
      const fit = fitOf(tiny);
      if (fit.rank < k) continue;
      const loss = (b) =>
        x.reduce((sum, row, i) => sum + (w?.[i] ?? 1) * check(y[i] - dot(row, b), tau), 0);
      const planes = [
        ...subsets(
          x.map((row, i) => [...row, y[i]]),
          k,
        ),
      ]
        .map(normalTo)
        .filter((normal) => normal[k] !== 0)
        .map((normal) => normal.slice(0, k).map((value) => -value / normal[k]));
      const least = Math.min(...planes.map(loss));
      expect(loss(fit.coefficients)).toBeCloseTo(least, 9);
      expect(fit.objective).toBeCloseTo(least, 9);
      const isElsewhere = (b) => b.some((value, j) => Math.abs(value - fit.coefficients[j]) > 1e-8);
      const hasRival = planes.some((b) => loss(b) < least + 1e-12 && isElsewhere(b));
      expect([fit.converged, fit.unique], JSON.stringify(tiny)).toEqual([true, !hasRival]);
    }
  });

  it("meets the optimality condition at any size", () => {
    const random = seeded(2);
    for (const n of [40, 299, 301, 512, 513, 1000, 2500, 4097, 20_000].flatMap((n) => [n, n, n])) {
      const large = problem(random, n, 1 + random.below(3), kind(random));
      const fit = fitOf(large);
      const slope = leastSlope(large, fit.coefficients);
      expect(slope, `${n} rows`).toBeGreaterThan(-1e-8);
      expect([fit.converged, fit.unique], `${n} rows`).toEqual([true, slope > 1e-8]);
    }
  });
});

describe("a quantile fit", () => {
  it("meets the optimality condition with more terms", () => {
    const random = seeded(3);
    const wide = problem(random, 6000, 6, KINDS["continuous rows"](random));
    expect(leastSlope(wide, fitOf(wide).coefficients)).toBeGreaterThan(0);
  });

  it("settles on thirds, which tie only to rounding, in either order of the rows", () => {
    const random = seeded(4);
    const third = () => random.below(10) / 3;
    for (let trial = 0; trial < 400; trial++) {
      const drawY = (row) => 0.7 * row.at(-1) + random.below(2) * third();
      const own = problem(random, 30, 5 + random.below(3), { drawX: third, drawY });
      const [x, y, w] = [own.x, own.y, own.w].map((values) => values?.toReversed());
      const [fit, reversed] = [own, { ...own, x, y, w }].map(fitOf);
      expect([fit.converged, reversed.converged]).toEqual([true, true]);
      expect(fit.objective).toBeCloseTo(reversed.objective, 10);
    }
  });

  it.each([1e6, 1e12, 1e30])(
    "gives a factor's medians, with outliers of %d in a rare level",
    (size) => {
      const random = seeded(5);
      const g = Array.from({ length: 5002 }, (_, i) => (i % 121 === 60 ? "rare" : "common"));
      const y = g.map(
        (level, i) => (1 + random.uniform()) * (level === "rare" && i % 3 === 0 ? size : 1),
      );
      const medians = ["common", "rare"].map((level) => {
        const sorted = Float64Array.from(y.filter((_, i) => g[i] === level)).sort();
        return sorted[(sorted.length - 1) / 2];
      });
      const fit = quantileRegression("y ~ 0 + g", { y, g });
      expect([...fit.coefficients]).toEqual(medians);
      const mild = quantileRegression("y ~ 0 + g", { y: y.map((value) => Math.min(value, 9)), g });
      expectClose(fit.standardErrors, mild.standardErrors, 1e-9);
    },
  );
});
