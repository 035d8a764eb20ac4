import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { feasibleWls, lowess } from "../../dist/index.js";
import { plotFit, plotQQ } from "../../dist/plot.js";
import { fastols } from "./run.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-plot-"));
afterAll(() => rmSync(folder, { recursive: true }));

const rows = Array.from({ length: 40 }, (_, i) => [
  `</script><b>${i}`,
  "ab"[i % 2],
  1980 + i,
  i % 7,
  (i % 7) + Math.sin(i) + 9 * (i === 11),
]);
const CSV = `name,site,year,x,y\n${rows.join("\n")}\n`;

it("writes a report in which labels stay text", () => {
  const path = join(folder, "report.html");
  const flags = ["--label", "name", "--group", "site", "--time", "year", "--vcov", "HC3"];
  expect(fastols(["report", "-", "y ~ x", ...flags, "-o", path], CSV)).toMatchObject({
    status: 0,
    stdout: "",
  });
  const page = readFileSync(path, "utf8");
  for (const piece of ["12: &lt;/script&gt;&lt;b&gt;11", "Residuals by site", "HC3"])
    expect(page).toContain(piece);
  expect(page).not.toContain("</script>");
});

it.each([
  [["--sigmas", "2,3", "--group", "site"], "±3 s"],
  [["--kind", "diagnostics", "--label", "year"], ">1991<"],
  [["--kind", "residuals", "--x", "log(year)"], "Residuals against log(year)"],
  [["--kind", "coefficients", "--level", "0.9", "--terms", "x"], "90% intervals"],
])("prints one SVG for %j", (flags, piece) => {
  const { stdout, stderr } = fastols(["plot", "-", "y ~ x", ...flags], CSV);
  expect(stderr).toBe("");
  expect(stdout).toMatch(/^<svg .*<\/svg>\n$/s);
  expect(stdout).toContain(piece);
});

it("refuses an option that the plot has no use for, and writes nothing", () => {
  const path = join(folder, "none.svg");
  const { status, stderr } = fastols(
    ["plot", "-", "y ~ x", "--kind", "qq", "--bins", "9", "-o", path],
    CSV,
  );
  expect([status, stderr]).toEqual([2, "error: --kind qq takes no --bins.\n"]);
  expect(existsSync(path)).toBe(false);
});

it.each(["report", "plot"])("%s never writes over its input", (command) => {
  const path = join(folder, "data.csv");
  writeFileSync(path, CSV);
  expect(fastols([command, path, "y ~ x", "-o", path]).status).toBe(2);
  expect(readFileSync(path, "utf8")).toBe(CSV);
});

it.each([
  [["--estimator", "quantile", "--tau", "0.75"], "Largest residuals"],
  [["--absorb", "site", "--group", "site"], "Residuals by site"],
  [["--estimator", "huber", "--time", "year"], "Residuals in order of year"],
  [["--estimator", "fwls", "--variance", "~ x", "--group", "site"], "Residuals by site"],
])("reports on the fit of %j", (flags, piece) => {
  const { stdout, stderr } = fastols(["report", "-", "y ~ x", ...flags], CSV);
  expect(stderr).toBe("");
  expect(stdout).toContain(piece);
});

it("gives --group and --time to the estimator, the plot or both", () => {
  const table = Object.fromEntries(
    ["name", "site", "year", "x", "y"].map((name, j) => [name, rows.map((row) => row[j])]),
  );
  const drawn = (...flags) => fastols(["plot", "-", "y ~ x", ...flags], CSV).stdout.trim();
  const weighted = feasibleWls("y ~ x", table, { by: "site" });
  const fwls = ["--estimator", "fwls", "--group", "site"];
  expect(drawn(...fwls, "--kind", "qq")).toBe(String(plotQQ(weighted)));
  expect(drawn(...fwls)).toBe(String(plotFit(weighted, { group: "site" })));
  expect(drawn("--estimator", "lowess", "--group", "site")).toBe(
    String(plotFit(lowess("y ~ x", table), { group: "site" })),
  );
  expect(fastols(["plot", "-", "y ~ x", "--time", "year"], CSV).stderr).toContain(
    "takes no --time",
  );
});

it.each([
  [
    ["rolling", "--window", "12", "--time", "year", "--by", "site"],
    [">year<", "= b<"],
  ],
  [["sample", "--size", "20", "--replications", "50"], ["Sampling distribution of x"]],
])("%j draws when the output's name ends in .svg", ([command, ...flags], pieces) => {
  const path = join(folder, `${command}.svg`);
  expect(fastols([command, "-", "y ~ x", ...flags, "-o", path], CSV).status).toBe(0);
  for (const piece of ["<svg ", ...pieces]) expect(readFileSync(path, "utf8")).toContain(piece);
});

it("a rolling plot of too many groups says how many there are", () => {
  const rows = Array.from({ length: 35 }, (_, i) => `${(i * i) % 11},${i},${i % 7}\n`);
  const flags = ["--window", "3", "--by", "g", "-o", join(folder, "many.svg")];
  const { stderr } = fastols(["rolling", "-", "y ~ x", ...flags], `y,x,g\n${rows.join("")}`);
  expect(stderr).toContain("This plot can tell at most 6 groups apart, and there are 7.");
});
