import { describe, expect, test } from "vitest";
import { deltaMethod, linearCombination, ols, waldTest } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { data, figuresOf } from "./fixture.js";

const fit = ols("y ~ x + z + s", data);
const LEVELS = ["1", "1-2", "<5 = `low`", "New York", "NewYork", "a + b", "0", 'say "hi"'];
const table = { ...data, "my var": data.w, r: data.firm.map((i) => LEVELS[i % LEVELS.length]) };
const awkward = ols(
  "y ~ log(p * w) + I(z^2) + z:s + factor(g) + poly(x, 2) + r + `my var` + `my var`:g",
  table,
);

describe("a term in a hypothesis", () => {
  test.each(awkward.terms)("may be %s, bare or in backticks", (name) => {
    const { estimate, tValue } = awkward.term(name);
    for (const text of [name, `\`${name.replaceAll("`", "\\`")}\``]) {
      expectClose(waldTest(awkward, text).statistic, tValue ** 2);
      expectClose(waldTest(awkward, `0=2*${text}`).statistic, tValue ** 2);
      expectClose(linearCombination(awkward, `1 - (${text})/2`).estimate, 1 - estimate / 2);
    }
  });

  test.each([
    ["log( p*w )", "log(p * w)"],
    ["I(z ** 2)", "I(z^2)"],
    ["z : s", "z:s"],
    ["poly(x,2)1", "poly(x, 2)1"],
    ["factor( g ) b", "factor(g)b"],
    ["( Intercept )", "(Intercept)"],
    ["ra+b", "ra + b"],
  ])("may be spaced as %s", (text, name) => {
    expectClose(linearCombination(awkward, text).estimate, awkward.term(name).estimate);
  });

  test("is taken by its exact spelling first, and refused if two could be meant", () => {
    expectClose(linearCombination(awkward, "r1 - 2").estimate, awkward.term("r1").estimate - 2);
    expectError(() => waldTest(awkward, "rNew  York"), "BAD_HYPOTHESIS", "More than one");
    const twice = ols("y ~ g + gb", { ...data, gb: data.z });
    expectError(() => waldTest(twice, "gb"), "BAD_HYPOTHESIS", "More than one");
  });

  test("wins over a function of a coefficient, which extra brackets ask for", () => {
    const both = ols("y ~ p + exp(p)", data);
    expectClose(deltaMethod(both, "exp(p)").estimate, both.coefficients[2]);
    expectClose(deltaMethod(both, "exp((p))").estimate, Math.exp(both.coefficients[1]));
  });
});

describe("waldTest", () => {
  test("takes a matrix, with or without values", () => {
    const matrix = [[0, 1, -2, 0], Float64Array.of(0, 0, 0, 1)];
    expect(waldTest(fit, matrix)).toEqual(waldTest(fit, ["x = 2*z", "s"]));
    expect(waldTest(fit, { matrix, values: [1, 3] })).toEqual(waldTest(fit, ["x-1 = 2*z", "s==3"]));
  });

  test("does not count a restriction that follows from others, even beside timestamps", () => {
    expect(waldTest(fit, ["x = 0.1", "z = 0.2", "x + z = 0.3"]).df[0]).toBe(2);
    const timed = ols("y ~ t", { y: data.y, t: data.firm.map((i) => 1.7e12 + 1000 * i) });
    expect(waldTest(timed, ["(Intercept)", "t", "(Intercept) + 1.7e12*t"]).df[0]).toBe(2);
  });

  test.each([1e-150, 1e150])("does not depend on a scale of %s", (scale) => {
    const scaled = ols("y ~ x + z + s", { ...data, x: data.x.map((x) => x && x * scale) });
    const expected = figuresOf(waldTest(fit, ["x = z", "s"]));
    expectClose(figuresOf(waldTest(scaled, [`${scale} * x = z`, "s"])), expected);
  });

  test.each([
    ["x * z = 1", "BAD_HYPOTHESIS", "not linear"],
    ["1 / x", "BAD_HYPOTHESIS", "deltaMethod"],
    ["abs(x)", "BAD_HYPOTHESIS", "not linear"],
    [["x = 1", "z = x", "z = 2"], "BAD_HYPOTHESIS", '"z = 2" contradicts the restrictions'],
    ["x = x + 1", "BAD_HYPOTHESIS", "contradicts itself"],
    ["x = x", "BAD_HYPOTHESIS", "restricts no"],
    [[], "BAD_HYPOTHESIS", "restricts no"],
    ["x = z = s", "BAD_HYPOTHESIS", "just one ="],
    ["x > 0", "BAD_HYPOTHESIS", "just one ="],
    ["x / 0", "BAD_HYPOTHESIS", "not finite"],
    ["Intercept", "UNKNOWN_TERM", "(Intercept)"],
    ["I(x^2)", "UNKNOWN_TERM", "I(x^2)"],
    [[[0, 1]], "BAD_HYPOTHESIS", "4 in all"],
    [[0, 1, 0, 0], "BAD_HYPOTHESIS", "Row 1"],
    [{ matrix: [[0, 1, 0, 0]], values: [NaN] }, "BAD_HYPOTHESIS", "NaN"],
    [{ matrix: [[0, 1, 0, 0]], value: [1] }, "BAD_OPTION", "values"],
    [null, "BAD_HYPOTHESIS", "null"],
  ])("refuses %j", (hypothesis, code, piece) => {
    expectError(() => waldTest(fit, hypothesis), code, piece);
  });

  test("refuses an aliased term, however it is named", () => {
    const aliased = ols("y ~ x + I(2 * x)", data);
    for (const call of [
      () => waldTest(aliased, "I(2*x)"),
      () => waldTest(aliased, [[0, 0, 1]]),
      () => linearCombination(aliased, { "I(2*x)": 1 }),
      () => deltaMethod(aliased, (b) => b["I(2 * x)"]),
    ])
      expectError(call, "BAD_HYPOTHESIS", "aliased");
  });

  test("refuses a singular covariance and a perfect fit", () => {
    const vcov = { cluster: "g" };
    expectError(() => waldTest(fit.withVcov(vcov), ["x", "z", "s"]), "NOT_APPLICABLE", "clusters");
    expectError(() => waldTest(ols("y ~ g", data, { vcov }), "gb"), "NOT_APPLICABLE", "singular");
    expectError(() => waldTest(ols("I(2 * z) ~ z", data), "z = 2"), "NOT_APPLICABLE", "exactly");
  });

  test("refuses text that is too long or deep", () => {
    for (const text of ["(".repeat(9999), `${"x+".repeat(9999)}x`, "x".repeat(200_000)])
      expectError(() => waldTest(fit, text), "TOO_LARGE");
  });
});

describe("an estimate", () => {
  test("takes weights in order or by name", () => {
    const expected = { ...linearCombination(fit, "x + 4*s"), term: "combination" };
    expect(linearCombination(fit, [0, 1, 0, 4])).toEqual(expected);
    expect(linearCombination(fit, { s: 4, x: 1 })).toEqual(expected);
  });

  test("of a mean at a timestamp keeps its digits", () => {
    const timed = ols("y ~ t", { y: data.y, t: data.firm.map((i) => 1.7e12 + i) });
    const made = linearCombination(timed, "(Intercept) + 1700000000005 * t");
    const expected = ols("y ~ I(firm - 5)", data).term("(Intercept)");
    expectClose([made.estimate, made.standardError], [expected.estimate, expected.standardError]);
  });

  test.each(
    "exp expm1 log log2 log10 log1p sqrt abs sin cos tan asin acos atan sinh cosh tanh".split(" "),
  )("through %s has the same error from text as from a callback", (name) => {
    const exact = deltaMethod(fit, `${name}(x / 4)`);
    const numerical = deltaMethod(fit, (b) => Math[name](b.x / 4));
    expectClose(numerical.standardError, exact.standardError, 1e-9);
    // A sum with x shows the derivative's sign.
    expectClose(
      deltaMethod(fit, (b) => Math[name](b.x / 4) + b.x).standardError,
      deltaMethod(fit, `${name}(x / 4) + x`).standardError,
      1e-9,
    );
  });

  test("from a callback is right for a coefficient far smaller than its error", () => {
    const tiny = ols("y ~ x", { x: [-1, 0, 1, -1, 0, 1], y: [1, 5, 1 + 1e-12, 2, 7, 2] });
    for (const [text, callback] of [
      ["exp(x)", (b) => Math.exp(b.x)],
      ["1 / x", (b) => 1 / b.x],
    ])
      expectClose(deltaMethod(tiny, callback).standardError, deltaMethod(tiny, text).standardError);
  });

  test("is refused where it has no meaning", () => {
    expectError(() => deltaMethod(fit, "log(-x)"), "NOT_FINITE");
    expectError(() => deltaMethod(fit, (b) => b.xx), "UNKNOWN_TERM");
    expectError(() => deltaMethod(fit, () => "1"), "BAD_HYPOTHESIS", "return a number");
    expectError(() => deltaMethod(fit, "3"), "BAD_HYPOTHESIS", "does not vary");
    expectError(() => linearCombination(fit, "x = z"), "BAD_HYPOTHESIS", "waldTest");
    expectError(() => linearCombination(fit, "x", { level: 95 }), "BAD_OPTION");
  });
});

test.each([
  ["2 z = p", '"2*z = p"'],
  ["z = 0.5p", '"z = 0.5*p"'],
  ["z=0, p=0", '["z=0", "p=0"]'],
  ["z = 0 & 2 p = 1", '["z = 0", "2*p = 1"]'],
])("suggests how to spell %s", (text, piece) => {
  expectError(() => waldTest(ols("y ~ z + p", data), text), "BAD_HYPOTHESIS", piece);
});
