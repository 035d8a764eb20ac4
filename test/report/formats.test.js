import { describe, expect, it } from "vitest";
import { ols } from "../../src/index.ts";
import { summaryText } from "../../src/report/summary.ts";
import { health, term } from "./health.js";

/** A summary with the name wherever a user's text can be. */
function named(name, format) {
  const terms = [health.terms[0], term(name)];
  const report = { ...health, formula: name, response: name, terms, warnings: [name] };
  return summaryText(report, format);
}

describe("a name stays text", () => {
  it.each([
    ["markdown", "</script><b>", "&lt;/script&gt;&lt;b&gt;"],
    ["markdown", "a\\|b", "a\\\\\\|b"],
    ["markdown", "*x* _a_ `c`", "\\*x\\* \\_a\\_ \\`c\\`"],
    ["markdown", "[a](b) $x$", "\\[a\\](b) \\$x\\$"],
    ["markdown", "www.a.b http://c", "www\\.a.b http\\://c"],
    ["markdown", "a\nb", "a\\\\nb"],
    ["html", "</script><b>&amp;", "&lt;/script&gt;&lt;b&gt;&amp;amp;"],
    ["html", "a\\b\n名", "a\\b\\n名"],
    ["latex", "$\\input{x}%&#_", "\\$\\textbackslash{}input\\{x\\}\\%\\&\\#\\_"],
    ["latex", "~^<>", "\\textasciitilde{}\\textasciicircum{}\\textless{}\\textgreater{}"],
    ["latex", "[a]*--", "{[}a{]}{*}-{}-"],
    ["latex", "öβ名", "ö$\\beta$\\fastolsChar{名}{[U+540D]}"],
  ])("in %s: %j", (format, name, escaped) => {
    const pieces = named(name, format).split(escaped);
    // The formula, the equation's two sides, the table and the warning.
    expect(pieces).toHaveLength(6);
    expect(pieces.join("")).not.toContain(name);
  });

  it("at the start of a Markdown line", () => {
    expect(named("1. a", "markdown")).toContain("\n1\\. a =");
    expect(named("- a", "markdown")).toContain("\n- \\- a");
  });
});

it("sets numbers as mathematics in LaTeX", () => {
  expect(summaryText(health, "latex")).toContain("$3.44{\\times}10^{-36}$ & $^{***}$");
});

it("breaks a LaTeX table that is longer than a page", () => {
  const tabulars = (report) => summaryText(report, "latex").split("\\begin{tabular}").length;
  const terms = Array.from({ length: 90 }, (_, i) => term(`x${i}`));
  expect(tabulars({ ...health, terms })).toBe(tabulars(health) + 2);
});

describe("fit.summary", () => {
  const data = { x: [1, 2, 3, 4, 5, 6], y: [2, 3, 5, 6, 9, 8], g: [1, 2, 1, 2, 1, 2] };

  it("takes a format and a level, and refuses an unknown format", () => {
    const fit = ols("y ~ x", data);
    expect(fit.summary({ format: "html", level: 0.9 })).toContain(">Lower 90%</th>");
    expect(() => fit.summary({ format: "pdf" })).toThrow('"markdown"');
  });

  it("says why too few clusters give no F", () => {
    const text = ols("y ~ x + I(x^2)", data, { vcov: { cluster: "g" } }).summary();
    expect(text).toContain("2 clusters are too few to test 2 coefficients");
    expect(text).toContain("have 1 degree of freedom");
  });

  it("gives a perfect fit residuals of 0", () => {
    const fit = ols("I(x / 4) ~ I(3 * x)", data);
    expect(fit.sigma).toBe(0);
    expect(fit.summary()).toMatch(/^Residuals( +0){5}$/m);
  });
});

it("keeps a right-to-left name from drawing the numbers after it into its direction", () => {
  expect(named("גודל", "html")).toContain("<p><bdi>גודל</bdi> = ");
});
