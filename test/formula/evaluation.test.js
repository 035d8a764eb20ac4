// What fit/r.test.js cannot check: the places where R has no answer, or a different one.

import { describe, expect, test } from "vitest";
import { ols } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";

const data = {
  y: [3, 5, 6, 10, 9, 14],
  x: [1, 2, 3, 4, 5, 6],
  gappy: [1, null, 3, 5, null, 7],
  wild: [1, 2, Infinity, 4, 5, 6],
  huge: [1, 1e200, 3, 4, 5, 6],
  g: ["b", "a", "B", "a", "b", "B"],
  mixed: [1, "a", -1, 1, "a", -1],
  text: ["1", " 2.5 ", "NA", "", "-1e2", "6"],
  day: [1, 2, 3, 4, 5, 6].map((day) => new Date(Date.UTC(2020, 0, day))),
};

/** With no terms, the residuals are the response itself. */
const valuesOf = (expression, table = data) => ols(`${expression} ~ 0`, table).residuals();

test.each([
  ["numeric(text)", [1, 2.5, NaN, NaN, -100, 6]],
  ["numeric(factor(x * 10))", [10, 20, 30, 40, 50, 60]],
  ["ifelse(is.finite(wild), wild, 0)", [1, 2, 0, 4, 5, 6]],
  ['I(day > "2020-01-04")', [0, 0, 0, 0, 1, 1]],
  ['I(day <= "2020-01-02T01:00+01:00")', [1, 1, 0, 0, 0, 0]],
  ['I(day %in% c("2020-01-02", "2020-01-06"))', [0, 1, 0, 0, 0, 1]],
  ['I(mixed == "a")', [0, 1, 0, 0, 1, 0]],
  ['I(mixed %in% c("a", -1))', [0, 1, 1, 0, 1, 1]],
  ["I(factor(mixed) == -1)", [0, 0, 1, 0, 0, 1]],
  ["lag(gappy)", [NaN, 1, NaN, 3, 5, NaN]],
  ["lag(is.na(gappy), 2)", [NaN, NaN, 0, 1, 0, 0]],
  ["diff(y, differences = 2)", [NaN, NaN, -1, 3, -5, 6]],
  ["poly(gappy, 1)", [-3, NaN, -1, 1, NaN, 3].map((value) => value / Math.sqrt(20))],
])("%s has the values worked out by hand", (expression, expected) =>
  expectClose(valuesOf(expression), expected, 1e-14),
);

test("round() takes the decimal nearer to the double, as R does", () => {
  const x = [0.15, 0.25, 0.35, 0.45, 0.55, 0.65, -0.15];
  expectClose(valuesOf("round(x, 1)", { x }), [0.1, 0.2, 0.3, 0.4, 0.6, 0.7, -0.1], 0);
  expectClose(valuesOf("round(x, 10)", { x: [1e300, 2e300] }), [1e300, 2e300], 0);
});

test("a lag leaves the leading rows missing in each column of a polynomial", () =>
  expect(ols("y ~ lag(poly(ifelse(is.na(gappy), 0, gappy), 2))", data).nObs).toBe(5));

test("a lag reads the row before, even if that row is outside the subset", () =>
  expectClose(ols("lag(y) ~ 1", data, { subset: "x == 4" }).coefficients, [6]));

test("a subset steers round values that are not finite", () => {
  expect(ols("y ~ log(x - 2)", data, { subset: "x > 2" }).nObs).toBe(4);
  expect(ols("y ~ wild", data, { subset: "is.finite(wild) & wild > 1" }).nObs).toBe(4);
});

test("the gaps of a removed column drop no rows", () =>
  expect(ols("y ~ x + gappy - gappy", data).nObs).toBe(6));

test("numeric levels sort as numbers, have JavaScript's labels, and have one zero", () => {
  const { terms } = ols("y ~ 0 + factor(k)", { y: data.y, k: [1e5, -0, 9, 0, 1e-7, 10] });
  expect(terms).toEqual(["0", "1e-7", "9", "10", "100000"].map((level) => `factor(k)${level}`));
});

test("the baseline is the first level left in the fit", () => {
  for (const options of [{ subset: "g != 'B'" }, { weights: [1, 1, 0, 1, 1, 0] }])
    expect(ols("y ~ g", data, options).terms).toEqual(["(Intercept)", "gb"]);
});

describe("an error names its cause", () => {
  test.each([
    ["log(x - 1)", "NOT_FINITE", "log(x - 1) has no finite value in row 1 (index 0), where x is 1"],
    ["sqrt(3 - x)", "NOT_FINITE", "row 4"],
    ["lag(wild)", "NOT_FINITE", "in row 4 (index 3), where wild is Infinity in row 3"],
    ["numeric(mixed)", "NOT_FINITE", 'where mixed is "a"'],
    ["x + huge:I(huge):y", "NOT_FINITE", "huge:I(huge) overflows in row 2"],
    ["log(g)", "BAD_DATA", 'g is text, such as "b"'],
    ["I(g > 1)", "BAD_DATA", "compares text, g, with a number"],
    ['I(x == "a")', "BAD_DATA", "x is not text"],
    ['I(x %in% c("a", "b"))', "BAD_DATA", "x is not text"],
    ['I(day > "2020-02-31")', "BAD_DATA", "cannot be read as a date"],
    ['I(day > "2020-01-03 10:00")', "BAD_DATA", "zone"],
    ["I(x > 0)", "BAD_LEVELS", 'only one level, "TRUE"'],
    ['factor(g, baseline = "z")', "BAD_LEVELS", '"B", "a", "b"'],
    ["factor(g, baseline = b)", "BAD_FORMULA", "a level needs quotes"],
    ["poly(x, 6)", "BAD_DATA", "needs 7 distinct values"],
    ["poly(x, y)", "BAD_FORMULA", "one column"],
    ["scale(x * 0)", "BAD_DATA", "never varies"],
    ["scale(x, scale = 0)", "BAD_FORMULA", "cannot be 0"],
    ["round(x, 400)", "BAD_FORMULA", "between -22 and 22"],
    ["lag(x, -1)", "BAD_FORMULA", "at least 0"],
    ["lag(x, 6)", "NO_ROWS", "lag(x, 6)"],
    ["I(x = 1)", "BAD_FORMULA", '"=="'],
    ["I(x - mean(x))", "BAD_FORMULA", "scale(x, scale = FALSE)"],
    ["sqr(x)", "BAD_FORMULA", "Did you mean sqrt()?"],
    ["constructor(x)", "BAD_FORMULA", "no function constructor()"],
    ["x - gapy", "UNKNOWN_COLUMN", 'Did you mean "gappy"?'],
  ])("y ~ %s", (right, code, piece) => expectError(() => ols(`y ~ ${right}`, data), code, piece));
});

test.each([3, 4, 7, 16])("a power of %i is the double nearest to the exact one", (power) => {
  const whole = Array.from({ length: 501 }, (_, i) => (-1) ** i * (1_000_003 + 7_654_321 * i));
  const exact = whole.map((value) => Number(BigInt(value) ** BigInt(power)));
  expectClose(valuesOf(`I(whole^${power})`, { whole }), exact, 0);
});

test("a whole power keeps gaps, and names an overflow", () => {
  expectClose(valuesOf("I(gappy^3)"), [1, NaN, 27, 125, NaN, 343], 0);
  expectError(() => valuesOf("I(huge^3)"), "NOT_FINITE");
});

test.each([1e-300, 1, 1e300])("poly() does not depend on a unit of %d", (unit) => {
  const table = { y: data.y, x: data.x.map((value) => value * unit) };
  // The orthogonal polynomials on six equally spaced points, in whole numbers.
  const expected = [
    [-5, -3, -1, 1, 3, 5],
    [5, -1, -4, -4, -1, 5],
    [-5, 7, 4, -4, -7, 5],
  ].map((p) => p.reduce((sum, value, i) => sum + value * data.y[i], 0) / Math.hypot(...p));
  expectClose(ols("y ~ poly(x, 3)", table).coefficients.slice(1), expected, 1e-12);
});
