import { describe, expect, test } from "vitest";
import { parseFormula } from "../../src/formula/parse";
import { expandFormula } from "../../src/formula/terms";
import r from "../fixtures/terms.json";

const expand = (source, columns = ["y", "a", "b", "c"]) =>
  expandFormula(parseFormula(source), () => columns);
const labels = (variables) => variables.map(({ label }) => label);
const termLabels = ({ terms, variables }) =>
  terms.map((term) => term.map((index) => variables[index].label).join(":")).join(" ");
const names = (count) => Array.from({ length: count }, (_, i) => `x${i + 1}`);
const failure = (code, text = "") =>
  expect.objectContaining({ code, message: expect.stringContaining(text) });

describe("expansion", () => {
  test("gives R's terms, in R's order, for random formulas", () => {
    for (const { formula, terms, columns } of r.formulas) {
      const model = expand(formula, r.columnNames);
      expect(termLabels(model), formula).toBe(terms);
      expect(model.intercept, formula).toBe(columns.startsWith("(Intercept)"));
    }
  });

  test.each([
    ["y ~ b:a + a", "a b:a"],
    ["y ~ a/b/c", "a a:b a:b:c"],
    ["y ~ (a + b)^1e9", "a b a:b"],
    ["y ~ a + -a", "a"],
    ["y ~ log(a*2) + log(a * 2.0)", "log(a * 2)"],
    ["I(y/a) ~ .", "b c"],
    ["~ .", "y a b c"],
    ["y ~ y + a", "a"],
    ["y ~ a:y", "y:a"],
    ["log(y) ~ y", "y"],
    ["y ~ 1", ""],
  ])("expands %s to %j", (source, expected) => {
    expect(termLabels(expand(source))).toBe(expected);
  });

  test.each([
    ["y ~ a - 1", false],
    ["y ~ -1 + a", false],
    ["y ~ a + 0", false],
    ["y ~ a - (b + 1)", false],
    ["y ~ a - 0", true],
    ["y ~ 0 + a + 1", true],
    ["y ~ a - (b - 1)", true],
  ])("finds that %s has intercept %s", (source, expected) => {
    expect(expand(source).intercept).toBe(expected);
  });

  test("keeps each offset once, apart from the terms", () => {
    const model = expand("y ~ offset(log(n)) + a * b - b + offset(c) + offset(log(n))");
    expect(labels(model.offsets)).toEqual(["offset(log(n))", "offset(c)"]);
    expect(termLabels(model)).toBe("a a:b");
  });

  test("lists removed variables apart from those in use", () => {
    const model = expand("y ~ . - a - idd");
    expect(labels(model.variables)).toEqual(["b", "c"]);
    expect(model.terms).toEqual([[0], [1]]);
    expect(labels(model.removed)).toEqual(["a", "idd"]);
  });

  test("lets a dot stand for awkward names, one column or none", () => {
    expect(termLabels(expand("y ~ .", ["a b", "__proto__", "y"]))).toBe("`a b` `__proto__`");
    expect(termLabels(expand("y ~ .^2", ["y", "a"]))).toBe("a");
    expect(termLabels(expand("y ~ .", ["y"]))).toBe("");
  });

  test("does not ask for the columns unless there is a dot", () => {
    expandFormula(parseFormula("y ~ a.b * c"), () => expect.unreachable());
  });
});

describe("mistakes", () => {
  test.each([
    ["y ~ a + x^2", "x^2", "I(x^2)"],
    ["y ~ (x - 1)^2", "(x - 1)^2", "I((x - 1)^2)"],
    ["y ~ . + log(x)^2", "log(x)^2", "I(log(x)^2)"],
    ["y ~ (a + b)^0.5", "(a + b)^0.5", "whole number"],
    ["y ~ a + 1/x", "1/x", "I(1/x)"],
    ["y ~ -a:b", "-a:b", "terms on both sides"],
    ["y ~ 2 * x", "2", "only 0 and 1"],
    ["y ~ 'floor area'", "'floor area'", "`floor area`"],
    ["y ~ a + TRUE", "TRUE", "not a term"],
    ["y ~ a + (x > 1)", "x > 1", "I(x > 1)"],
    ["y ~ a + (1 | g)", "1 | g", "I(a | b)"],
    ["y ~ a:offset(n)", "offset(n)", "interaction"],
    ["y ~ (offset(n) + a + b)^2", "offset(n)", "interaction"],
    ["y ~ a - offset(n)", "offset(n)", "subtracted"],
    ["y ~ -offset(n)", "offset(n)", "subtracted"],
    [". ~ a", ".", "Name the response"],
  ])("refuses %s, pointing at %s", (source, place, advice) => {
    const carets = " ".repeat(source.indexOf(place)) + "^".repeat(place.length);
    expect(() => expand(source)).toThrow(failure("BAD_FORMULA", advice));
    expect(() => expand(source)).toThrow(`\n  ${source}\n  ${carets}`);
  });
});

describe("limits", () => {
  test("allows 4,096 columns, the intercept included", () => {
    expect(expand(`y ~ ${names(4095).join(" + ")}`).terms).toHaveLength(4095);
    expect(expand(`y ~ 0 + ${names(4096).join(" + ")}`).terms).toHaveLength(4096);
    expect(expand(`y ~ ${names(12).join(" * ")}`).terms).toHaveLength(2 ** 12 - 1);
    expect(expand("y ~ .^1e9", names(12)).terms).toHaveLength(2 ** 12 - 1);
    expect(expand("y ~ . - x1", names(4096)).terms).toHaveLength(4095);
  });

  test.each([
    ["one column too many", `y ~ ${names(4096).join(" + ")}`, 0],
    ["a high power", `y ~ (${names(26).join(" + ")})^26`, 0],
    ["a long product", `y ~ ${names(100).join(" * ")}`, 0],
    ["a power of a wide table", "y ~ .^50", 1000],
    ["a very wide table", "y ~ .", 100_000],
    ["endless work for a small result", `y ~ .^11${" * x1".repeat(10_000)}`, 11],
    ["a dot repeated without end", `y ~ .${" + .".repeat(10_000)}`, 4000],
    ["thousands of huge interactions", `y ~ ${names(1000).join(":")}:.`, 4000],
    ["a variable too deep to evaluate", `y ~ I(${names(5000).join(" + ")})`, 0],
  ])("refuses %s", (_, source, width) => {
    expect(() => expand(source, names(width))).toThrow(failure("TOO_LARGE"));
  });
});
