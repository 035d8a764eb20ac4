import { describe, expect, test } from "vitest";
import { createAccumulator, ols } from "../../src/index.ts";
import { hasData, readJson, readRows } from "../support/data.js";
import { exactFit, promiseUsed } from "../support/exact.js";
import { correctDigits } from "../support/expect.js";
import { randomProblem } from "../support/problems.js";
import { seeded } from "../support/random.js";
import { added, chunksOf, merged } from "./support.js";

/** Cuts columns at random, deals the pieces to five accumulators and merges those in any order. */
function scattered(random, formula, data, options) {
  const parts = Array.from({ length: 5 }, () => createAccumulator(formula, options));
  const longest = random.pick([2, 30, data.y.length]);
  for (let start = 0; start < data.y.length;) {
    const end = start + 1 + random.below(longest);
    const chunk = Object.entries(data).map(([name, column]) => [name, column.subarray(start, end)]);
    random.pick(parts).add(Object.fromEntries(chunk));
    start = end;
  }
  while (parts.length > 1) {
    const [part] = parts.splice(random.below(parts.length), 1);
    random.pick(parts).merge(part);
  }
  return parts[0].fit();
}

function* trials(count, traitsFrom) {
  const random = seeded(7);
  for (let seed = 0; seed < count; seed++) {
    const { formula, data, options, exact } = randomProblem(
      seed,
      random.pick([12, 60, 300]),
      1 + random.below(4),
      traitsFrom(random),
    );
    const whole = ols(formula, data, options);
    if (/condition/.test(whole.warnings.join()) || whole.rank !== exact.rank) continue;
    const fit = options.weights
      ? scattered(random, `${formula} - w`, { ...data, w: options.weights }, { weights: "w" })
      : scattered(random, formula, data);
    yield { seed, fit, whole, exact };
  }
}

test("any chunking and merge order keeps the promise on awkward data, with no new warning", () => {
  const traitsFrom = (random) => ({
    noise: random.pick([1, 10 ** (-17 * random.uniform())]),
    offsets: random.pick([0, 1e3, 1e9]),
    scales: random.pick([0, 100]),
    collinear: random.pick([0, 0, 1e4, 1e8]),
    weighted: random.uniform() < 0.3,
    gaps: random.uniform() < 0.3,
    dependent: random.uniform() < 0.2,
    intercept: random.uniform() < 0.85,
  });
  let checked = 0;
  for (const { seed, fit, whole, exact } of trials(200, traitsFrom)) {
    expect(promiseUsed(fit, exact), `seed ${seed}`).toBeLessThanOrEqual(1);
    expect(fit.warnings.length, `seed ${seed}`).toBe(whole.warnings.length);
    checked++;
  }
  expect(checked).toBeGreaterThan(120);
});

test("a nearly perfect fit keeps the promise, with no new warning", () => {
  const traitsFrom = (random) => ({ noise: 10 ** (-6 - 9 * random.uniform()) });
  for (const { seed, fit, whole, exact } of trials(200, traitsFrom)) {
    expect(promiseUsed(fit, exact), `seed ${seed}`).toBeLessThanOrEqual(1);
    expect(fit.warnings, `seed ${seed}`).toEqual(whole.warnings);
  }
});

/** The exact fit of y on the constant and some functions of a row. */
function exactOn(rows, terms, options) {
  const columns = [() => 1, ...terms].map((term) => rows.map((row) => Number(term(row))));
  return exactFit(
    columns,
    rows.map(({ y }) => y),
    options,
  );
}

function expectPromise(formula, chunks, exact, options) {
  for (const gather of [added, merged]) {
    const fit = gather(formula, chunks, options).fit();
    expect(promiseUsed(fit, exact)).toBeLessThanOrEqual(1);
    expect(fit.warnings).toEqual([]);
  }
}

test.each([1, 700, 9000])("residuals of 3e-15 are measured in chunks of %d", (size) => {
  const random = seeded(4);
  const rows = Array.from(random.normals(size === 1 ? 300 : 9000), (x) => ({
    x,
    y: x / 3 + 1e-15 * random.normal(),
  }));
  expectPromise("y ~ x", chunksOf(rows, size), exactOn(rows, [({ x }) => x]));
});

test("noisy chunks that together are a nearly perfect fit keep the promise", () => {
  const random = seeded(5);
  const rows = Array.from(random.normals(400), (z, i) => {
    const x = z + 1e13 * Math.floor(i / 100);
    return { x, y: x / 3 + random.normal() };
  });
  expectPromise("y ~ x", chunksOf(rows, 100), exactOn(rows, [({ x }) => x]));
});

test("a response that is the difference of two far larger terms has a sigma of zero", () => {
  const random = seeded(6);
  const rows = Array.from({ length: 300 }, () => {
    const [start, y] = [1.7e12 + 1e10 * random.uniform(), random.below(1000)];
    return { start, end: start + y, y };
  });
  const fit = merged("y ~ start + end", chunksOf(rows, 70)).fit();
  expect([...fit.coefficients, fit.sigma, ...fit.warnings]).toEqual([0, -1, 1, 0]);
});

test("each group's nearly perfect fit keeps the promise", () => {
  const random = seeded(8);
  const rows = Array.from(random.normals(300), (x, i) => ({
    x,
    s: i % 3,
    y: x / (3 + (i % 3)) + 1e-13 * random.normal(),
  }));
  const table = merged("y ~ x", chunksOf(rows, 40), { by: "s" }).fit();
  for (const s of [0, 1, 2]) {
    const [coefficients, standardErrors] = [table.coefficients, table.standardErrors].map((all) =>
      all.subarray(2 * s, 2 * s + 2),
    );
    const exact = exactOn(
      rows.filter((row) => row.s === s),
      [({ x }) => x],
    );
    expect(promiseUsed({ coefficients, standardErrors }, exact)).toBeLessThanOrEqual(1);
  }
});

describe("weighted levels whose effects are 1e12 sigmas, in a chunk that lacks the baseline", () => {
  const problem = (meanOf) => {
    const random = seeded(9);
    const rows = Array.from({ length: 200 }, (_, i) => {
      const g = i < 100 ? "a" : "bc"[i % 2];
      return { g, y: meanOf(g) + random.normal(), w: 0.5 + random.uniform() };
    });
    const terms = [({ g }) => g === "b", ({ g }) => g === "c"];
    return [chunksOf(rows, 100), exactOn(rows, terms, { weights: rows.map(({ w }) => w) })];
  };

  test("keep the promise if that chunk's response shows their size", () => {
    expectPromise("y ~ g", ...problem((g) => (g === "a" ? 0 : 1e12)), { weights: "w" });
  });

  test("bring a warning if it does not", () => {
    const [chunks] = problem((g) => (g === "a" ? 1e12 : 0));
    const { warnings } = added("y ~ g", chunks, { weights: "w" }).fit();
    expect(warnings.join()).toContain("give ols the rows");
  });
});

test("exact data gives no warning", () => {
  for (const { seed, fit, whole, exact } of trials(150, () => ({ noise: 0 }))) {
    expect(fit.warnings, `seed ${seed}`).toEqual(whole.warnings);
    expect(promiseUsed(fit, exact), `seed ${seed}`).toBeLessThanOrEqual(1);
  }
});

test.each([1e3, 1e6, 1e12])("chunks whose means are %d apart keep the promise", (gap) => {
  const random = seeded(3);
  const rows = Array.from({ length: 200 }, (_, i) => ({
    x: random.normal() + gap * [5, 0, -1, 1][Math.floor(i / 50)],
    z: random.normal() + (i < 50 ? gap : 0),
    y: random.normal() + i,
  }));
  const column = (name) => rows.map((row) => row[name] ?? 1);
  const exact = exactFit(["one", "x", "z"].map(column), column("y"));
  for (const gather of [added, merged])
    expect(promiseUsed(gather("y ~ x + z", chunksOf(rows, 50)).fit(), exact)).toBeLessThanOrEqual(
      1,
    );
});

describe.skipIf(!hasData)("NIST's linear regressions", () => {
  test.each([1, 7, 100])("have their certified digits in chunks of %d", (size) => {
    for (const [name, set] of Object.entries(readJson("nist/certified.json").linear)) {
      const fit = merged(set.formula, chunksOf(readRows(set.file), size)).fit();
      const digits = name === "filip" ? 7 : 13;
      for (const field of ["coefficients", "standardErrors"])
        expect(correctDigits(fit[field], set[field]), name).toBeGreaterThanOrEqual(digits);
      expect(fit.warnings.join(), name).not.toContain("Rounding");
    }
  });
});
