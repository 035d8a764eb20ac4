import { expect, test } from "vitest";
import { elasticities, marginalEffects, ols } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const random = seeded(3);
const data = Array.from({ length: 120 }, (_, i) => {
  const [a, b, e] = random.normals(3);
  const [firm, year] = [i % 12, Math.floor(i / 12)];
  const x = i === 7 ? null : Math.exp(a / 2 + firm / 10);
  const y = Math.exp(3 + a / 3 + Math.sin(firm) + e / 5);
  const size = firm ** 2;
  return {
    firm,
    year,
    x,
    y,
    b,
    kind: "pqr"[random.below(3)],
    size,
    shifted: x + size,
    w: 1 + (i % 5),
  };
});

function both(formula) {
  const options = { weights: "w", subset: "year > 0", vcov: "HC1" };
  return [
    ols(formula, data, { ...options, absorb: ["firm", "year"] }),
    ols(formula.replace("~", "~ factor(firm) + factor(year) +"), data, options),
  ];
}

test.each([
  ["y ~ x * kind + I(x^2) + offset(b)", marginalEffects, {}],
  ["y ~ x * kind + x:year", marginalEffects, { at: { kind: "q", x: 2 } }],
  ["y ~ poly(x, 2) + kind + x:size + size", marginalEffects, {}],
  ["y ~ x + kind + b + I(b + size)", marginalEffects, {}],
  ["log(y) ~ x * kind", marginalEffects, { scale: "log" }],
  ["log(y) ~ log(x) * kind", elasticities, {}],
])("the effects in %s are those of the fit with dummies", (formula, effectsOf, options) => {
  const [ours, theirs] = both(formula).map((fit) =>
    effectsOf(fit, options).filter(({ variable }) => ["x", "kind"].includes(variable)),
  );
  expect(ours.map(({ contrast }) => contrast)).toEqual(["slope", "q vs p", "r vs p"]);
  for (const figure of ["estimate", "standardError", "pValue"])
    expectClose(...[ours, theirs].map((effects) => effects.map((each) => each[figure])), 1e-8);
});

test.each([
  ["y ~ b + x:year", "year"],
  ["y ~ b + x * size", "size"],
  ["y ~ b + x + shifted", "x"],
])("in %s, %s cannot move apart from the absorbed effects, and has no effect", (formula, name) => {
  const effects = marginalEffects(both(formula)[0]);
  const of = (wanted) => effects.find(({ variable }) => variable === wanted);
  expect([of(name).estimate, of(name).standardError]).toEqual([NaN, NaN]);
  expect(of("b").standardError).toBeGreaterThan(0);
});

test("effects that depend on the level of the response are refused", () => {
  expectError(() => marginalEffects(both("log(y) ~ x")[0]), "NOT_APPLICABLE", 'scale: "log"');
  for (const formula of ["y ~ x", "log1p(y) ~ x"])
    expectError(() => elasticities(both(formula)[0]), "NOT_APPLICABLE", "absorbed effects");
});
