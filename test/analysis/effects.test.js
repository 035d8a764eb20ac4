import { describe, expect, test } from "vitest";
import {
  deltaMethod,
  elasticities,
  linearCombination,
  marginalEffects,
  ols,
  restoreFit,
  standardizedCoefficients,
} from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { data } from "./fixture.js";

const pair = ({ estimate, standardError }) => [estimate, standardError];
const labels = (effects) => effects.map(({ variable, contrast }) => `${variable}: ${contrast}`);

describe("marginal effects", () => {
  test("of plain terms are their coefficients, whatever kind of column they are", () => {
    const table = { ...data, flag: data.w.map((w) => w > 1), text: data.p.map(String) };
    const fit = ols(
      "y ~ z + lag(z) + flag + numeric(text) + factor(g, levels = c('c', 'a')) + I(w > 2) + floor(x)",
      table,
    );
    const effects = marginalEffects(fit);
    expect(labels(effects)).toEqual([
      "z: slope",
      "lag(z, 1): slope",
      "flag: TRUE vs FALSE",
      "text: slope",
      "g: a vs c",
      "I(w > 2): TRUE vs FALSE",
      "floor(x): slope",
    ]);
    expectClose(effects.map(pair), fit.tidy().slice(1).map(pair));
  });

  test("follow kinks to the side that at chooses", () => {
    const fit = ols("y ~ x + pmax(x - 5, 0) + ifelse(x > 7, x^3, 0)", data);
    const at = (x) => pair(marginalEffects(fit, { at: { x } })[0]);
    expectClose(at(2), pair(fit.term("x")));
    expectClose(at(8), pair(linearCombination(fit, [0, 1, 1, 192])));
  });

  test.each([2, 3, 4, 16, 17])("follow a power of %i", (k) => {
    const fit = ols(`y ~ z + I(z^${k})`, data);
    const slope = linearCombination(fit, [0, 1, k * (-1.5) ** (k - 1)]);
    expectClose(pair(marginalEffects(fit, { at: { z: -1.5 } })[0]), pair(slope));
    const { estimate, standardError } = fit.term("z");
    const error = Math.abs(k * estimate ** (k - 1)) * standardError;
    expectClose(pair(deltaMethod(fit, `z^${k}`)), [estimate ** k, error]);
  });

  test("are zero where tanh is flat", () => {
    const fit = ols("y ~ z + tanh(z)", data);
    expectClose(pair(marginalEffects(fit, { at: { z: 1000 } })[0]), pair(fit.term("z")));
  });

  test("can stay on a response's log scale", () => {
    const fit = ols("log(y) ~ z + s", data);
    expectClose(marginalEffects(fit, { scale: "log" }).map(pair), fit.tidy().slice(1).map(pair));
  });

  test("are NaN only where aliasing leaves them unknown", () => {
    const effects = marginalEffects(ols("y ~ z + I(2 * z) + p + q", { ...data, q: data.p }));
    const z = pair(ols("y ~ z + p", data).term("z"));
    expectClose(effects.map(pair), [z, [NaN, NaN], [NaN, NaN]]);
  });

  test("are unchanged by a timestamp's offset, and take a date in at", () => {
    const table = { ...data, u: data.firm.map((i) => 60_000 * i) };
    table.t = table.u.map((u) => new Date(1.7e12 + u));
    for (const formula of ["log(y) ~ T * s", "y ~ poly(T, 2) * z"]) {
      const effects = (name, value) =>
        marginalEffects(ols(formula.replace("T", name), table), {
          at: value && { [name]: value },
        }).map(pair);
      expectClose(effects("t"), effects("u"), 1e-8);
      expectClose(effects("t", new Date(1.7e12 + 5e5)), effects("u", 5e5), 1e-8);
    }
  });

  test.each([
    [{ xx: 1 }, "UNKNOWN_COLUMN", "xx"],
    [{ x: -1 }, "NOT_FINITE", "log(x)"],
    [{ x: "1" }, "BAD_OPTION", "a number"],
    [{ x: null }, "BAD_OPTION", "a number"],
    [{ g: "d" }, "BAD_OPTION", "levels"],
    [{ k: 5 }, "BAD_LEVELS", "factor(k)"],
    [[{ x: 1 }], "BAD_OPTION", "by name"],
  ])("refuse at: %j", (at, code, piece) => {
    const fit = ols("y ~ log(x) + g + factor(k)", data);
    expectError(() => marginalEffects(fit, { at }), code, piece);
  });

  test("need the rows as they were fitted", () => {
    const table = structuredClone(data);
    const fit = ols("y ~ z", table);
    expectError(() => marginalEffects(restoreFit(fit.toJSON())), "NO_DATA");
    table.z[0] += 1;
    for (const call of [marginalEffects, elasticities, standardizedCoefficients])
      expectError(() => call(fit), "DATA_CHANGED");
  });
});

describe("elasticities", () => {
  test("of a log-log model are its slopes, and an indicator's is its proportional change", () => {
    const fit = ols("log(y) ~ log(p) + s", data);
    const expected = [fit.term("log(p)"), deltaMethod(fit, "exp(s) - 1")];
    expectClose(elasticities(fit).map(pair), expected.map(pair));
  });

  test("at the means are the slope times the mean of x over that of y", () => {
    const fit = ols("y ~ x", { x: [1, 2, 3, 4], y: [-1, 1, 2, 6] });
    expectClose(elasticities(fit, { at: "means" })[0].estimate, (2.2 * 2.5) / 2);
    expectError(() => elasticities(fit), "NOT_APPLICABLE", "change sign");
  });
});

test("standardised coefficients depend on neither scale nor offset", () => {
  const table = { y: data.y.map((y) => y && y * 1e-200), firm: data.firm.map((i) => i + 1.7e12) };
  const [actual, expected] = [table, data].map((each) =>
    standardizedCoefficients(ols("y ~ firm", each)).map(pair),
  );
  expectClose(actual, expected);
});

test("a difference has one slope, unless its column enters in another way too", () => {
  for (const term of ["diff(z)", "diff(log(p), 2)"]) {
    const fit = ols(`y ~ ${term}`, data);
    const effects = marginalEffects(fit);
    expect(effects.map(({ variable }) => variable)).toEqual([term]);
    expectClose(effects[0].estimate, fit.coefficients[1]);
  }
  const fit = ols("y ~ z + diff(z)", data);
  const [, level, change] = fit.coefficients;
  const effects = marginalEffects(fit);
  expect(effects.map(({ variable }) => variable)).toEqual(["z", "lag(z, 1)"]);
  expectClose(
    effects.map(({ estimate }) => estimate),
    [level + change, -change],
  );
});
