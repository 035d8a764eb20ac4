// The checksum finds accidents, so here it is made anew, as by a program that wrote a wrong field.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checksumOf } from "../../src/fit/saved.ts";
import * as fastols from "../../src/index.ts";
import { seeded } from "../support/random.js";
import { broken } from "./grammar.js";
import { messyCase } from "./messy.js";
import { ROUNDS, unlessRefused } from "./support.js";

const { ols, restoreFit, restoreAccumulator, createAccumulator } = fastols;
const messy = messyCase(3).table;
const table = { ...messy, t: messy.x.map((_, i) => i) };
const next = {
  x: [0.3, 1],
  u: [0.1, 0.2],
  p: [2, 3],
  d: [0, 1],
  h: ["no", "yes"],
  block: ["B0", "B1"],
  t: [table.t.length, table.t.length + 1],
};

const VALUES = [
  ...[undefined, null, true, "", "x", "NaN", "Infinity", "-Infinity", "__proto__", [], {}, [[]]],
  ...[-1, 0, 1, 2, 0.5, 2 ** 31, 2 ** 53 - 1, 1e308, -1e308, 5e-324, { number: "NaN" }],
];

/** The paths of every value within some JSON. A long list is stood for by three of its entries. */
function pathsIn(holder, { below }, path = []) {
  if (typeof holder !== "object" || holder === null) return [];
  const { length } = holder;
  const keys = length > 3 ? [0, below(length), length - 1] : Object.keys(holder);
  return keys.flatMap((key) => [
    [...path, key],
    ...pathsIn(holder[key], { below }, [...path, key]),
  ]);
}

function changed(value, random) {
  const { pick, below } = random;
  if (below(2)) return structuredClone(pick(VALUES));
  if (Array.isArray(value))
    return pick([value.slice(1), value.slice(0, -1), [...value, value[0]], value.toReversed()]);
  if (typeof value === "string") return broken(random, value);
  return typeof value === "number" ? pick([value + 1, value - 1, -value, value * 1e9]) : null;
}

/** Copies with one or two fields changed, and each copy's changes in words. */
function* spoiled({ checksum: _, ...whole }, count, seed) {
  const random = seeded(seed);
  for (let trial = 0; trial < count; trial++) {
    const content = structuredClone(whole);
    const changes = Array.from({ length: random.pick([1, 1, 1, 2]) }, () => {
      const path = random.pick(pathsIn(content, random));
      const holder = path.slice(0, -1).reduce((outer, key) => outer[key], content);
      holder[path.at(-1)] = changed(holder[path.at(-1)], random);
      return `${path.join(".")} = ${JSON.stringify(holder[path.at(-1)])}`;
    });
    yield [{ ...content, checksum: checksumOf(content) }, changes.join(" and ")];
  }
}

const INTERNAL = ["constructor", "ofTerm"];

/** Reads every field of a result, and calls each method that needs no argument. */
function useMembers(result, input) {
  for (let layer = result; layer !== Object.prototype; layer = Object.getPrototypeOf(layer)) {
    for (const name of Object.getOwnPropertyNames(layer)) {
      if (INTERNAL.includes(name)) continue;
      const use = () => (typeof result[name] === "function" ? result[name]() : result[name]);
      unlessRefused(use, `${name} with ${input}`);
    }
  }
}

function useFit(fit, input) {
  useMembers(fit, input);
  for (const use of [
    () => fit.predict(next),
    () => fit.predict(next, { interval: "prediction", original: "mean" }),
    () => fit.forecast?.(next),
    () => fit.withVcov("classical").tidy(),
    () => fit.summary({ format: "latex" }),
    () => fastols.waldTest(fit, "x = 1"),
    () => fastols.deltaMethod(fit, "exp(x)"),
    () => fastols.anova(fit, { type: "II" }),
    () => fastols.vif(fit),
    () => fastols.conditionNumber(fit),
    () => fastols.efficiency(fit),
    () => fastols.compareFits([fit, fit]),
  ])
    unlessRefused(use, `${use} with ${input}`);
}

const MODEL = "log(y) ~ x + h + poly(p, 2) + I(2 * x)";
const FITS = {
  ols: () => ols(`${MODEL} + scale(u) + ns(t, 2)`, table, { weights: "w" }),
  "ols with HC3": () => ols(`${MODEL} + I(t == 5)`, table, { vcov: "HC3" }),
  absorb: () => ols(`${MODEL} + d`, table, { absorb: ["block", "d"] }),
  iv: () => fastols.iv("log(y) ~ x + h | u + p + h", table),
  quantile: () => fastols.quantileRegression(MODEL, table),
  robust: () => fastols.robustRegression(MODEL, table),
  ridge: () => fastols.ridge("log(y) ~ x + h", table, { lambda: [0.1, 1] }),
  "feasible by group": () => fastols.feasibleWls(MODEL, table, { by: "block" }),
  "feasible by a model": () => fastols.feasibleWls(MODEL, table, { variance: "~ p + block" }),
  "Prais-Winsten": () => fastols.praisWinsten(MODEL, table, { time: "t", by: "block" }),
};

test.each(Object.keys(FITS))(
  "a wrong field in a fit of %s brings only the library's error",
  (kind) => {
    let refused = 0;
    for (const [saved, input] of spoiled(FITS[kind]().toJSON(), 100 * ROUNDS, kind.length)) {
      const fit = unlessRefused(() => restoreFit(saved), input);
      if (fit) useFit(fit, input);
      else refused++;
    }
    expect(refused).toBeGreaterThan(30 * ROUNDS);
  },
);

const STATES = [1, 2].flatMap((version) => {
  const url = new URL(`../fixtures/stream.saved-v${version}.json`, import.meta.url);
  const { cases, rows } = JSON.parse(readFileSync(url, "utf8"));
  return cases.map(({ state }) => ({ state, rows }));
});
STATES.push({ state: createAccumulator("y ~ x * h").add(table).toJSON(), rows: table });

test.each(STATES)(
  "a wrong field in a version $state.version state of $state.formula brings only the library's error",
  ({ state, rows }) => {
    const before = restoreAccumulator(state).fit().coefficients;
    for (const [saved, input] of spoiled(state, 100 * ROUNDS, state.version)) {
      for (const use of [
        (sums) => sums,
        (sums) => sums.add(rows),
        (sums) => sums.merge(restoreAccumulator(state)),
        (sums) => restoreAccumulator(state).merge(sums),
      ]) {
        const sums = unlessRefused(() => use(restoreAccumulator(saved)), `${use} with ${input}`);
        const fit = unlessRefused(() => sums?.toJSON() && sums.fit(), `${use}.fit with ${input}`);
        if (fit) useMembers(fit, input);
      }
    }
    // The kernels share one memory, which a wrong size could have spoiled.
    expect(restoreAccumulator(state).fit().coefficients).toEqual(before);
  },
);

test("a wrong field in a curve brings only the library's error", () => {
  const curve = fastols.lowess("y ~ scale(x)", table);
  let refused = 0;
  for (const [saved, input] of spoiled(curve.toJSON(), 200 * ROUNDS, 1)) {
    const restored = unlessRefused(() => fastols.restoreLowess(saved), input);
    if (restored) {
      useMembers(restored, input);
      unlessRefused(() => restored.predict(next), input);
    } else refused++;
  }
  expect(refused).toBeGreaterThan(60 * ROUNDS);
});

test("a fit whose learned lists are of the wrong length predicts nothing", () => {
  const { checksum: _, ...whole } = FITS.ols().toJSON();
  for (const field of ["levels", "constants"]) {
    for (const [i, { of, values }] of whole[field].entries()) {
      for (const wrong of [values.slice(1), values.slice(0, -1), []]) {
        const content = { ...whole, [field]: whole[field].with(i, { of, values: wrong }) };
        const saved = { ...content, checksum: checksumOf(content) };
        const input = `${of} with ${wrong}`;
        expect(
          unlessRefused(() => restoreFit(saved).predict(next).fit, input),
          input,
        ).toBeUndefined();
      }
    }
  }
});
