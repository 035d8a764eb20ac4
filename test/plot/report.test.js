import { parseHTML } from "linkedom";
import { expect, it } from "vitest";
import { diagnose, influence, iv, ols, restoreFit } from "../../src/index.ts";
import { htmlReport } from "../../src/plot/index.ts";
import { sample } from "./support.js";

const data = sample(90);
const fit = ols("y ~ x + z", data);

function open(page) {
  const { document } = parseHTML(page);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const plots = all("figure > svg").map((svg) => svg.getAttribute("aria-label"));
  return { all, plots, headings: all("h2").map((heading) => heading.textContent) };
}

it("holds the summary, each finding's call, and the rows in order of Cook's distance", () => {
  const page = htmlReport(fit);
  const { all, headings } = open(page);
  expect(headings).toEqual(["Model", "Findings", "Plots", "Most influential rows"]);
  expect(page).toContain(fit.summary({ format: "html" }));
  const calls = diagnose(fit).findings.flatMap(({ call, remedy }) =>
    remedy ? [call, remedy.call] : call,
  );
  expect(calls.length).toBeGreaterThan(0);
  expect(all(".finding code").map((code) => code.textContent)).toEqual(calls);
  const distances = influence(fit).cooksDistance;
  const worst = [...distances.keys()].sort((a, b) => distances[b] - distances[a]).slice(0, 10);
  expect(all("section:last-of-type tbody th").map((cell) => cell.textContent - 1)).toEqual(worst);
});

it("refers to nothing outside itself", () => {
  const page = htmlReport(fit, { group: "g", time: "t" });
  expect(open(page).all("script, link, img, iframe, [src], [href]")).toEqual([]);
  expect(page).not.toMatch(/url\(|@import/);
});

it("adds the plots that a group and a time allow", () => {
  const { plots } = open(htmlReport(fit, { group: "g", time: "t" }));
  expect(plots).toEqual(
    expect.arrayContaining(["Residuals by g", "Autocorrelation of the residuals"]),
  );
  const tied = open(htmlReport(fit, { time: "floor(t / 3)" })).plots;
  expect(tied).toContain("Residuals in order of floor(t/3)");
  expect(tied).not.toContain("Autocorrelation of the residuals");
});

it("leaves out what has no meaning for a fit", () => {
  const other = open(htmlReport(iv("y ~ x | w", data)));
  expect(other.headings).toContain("Largest residuals");
  expect(other.plots).toContain("Residuals against fitted");
  expect(other.plots).not.toContain("Residuals against leverage");
  expect(open(htmlReport(restoreFit(fit.toJSON()))).plots).toEqual([
    "Coefficients with 95% intervals",
  ]);
});
