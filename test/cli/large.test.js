import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { ols, olsBy } from "../../src/index";
import { seeded } from "../support/random";
import { fastols, near } from "./run";

const ROWS = 110_000;
const { below } = seeded(3);
const x = Array.from({ length: ROWS }, () => below(100));
const y = x.map((value) => value + below(10));
const csv = (rows) =>
  `y,x\n${y
    .slice(0, rows)
    .map((value, i) => `${value},${x[i]}\n`)
    .join("")}`;
const folder = mkdtempSync(join(tmpdir(), "fastols-"));
const path = join(folder, "large.csv");
writeFileSync(path, csv(ROWS));
afterAll(() => rmSync(folder, { recursive: true }));

function expectFit({ stdout }, formula, options) {
  const { nObs, coefficients, standardErrors } = ols(formula, { x, y }, options);
  expect(JSON.parse(stdout)).toMatchObject({
    nObs,
    coefficients: near(...coefficients),
    standardErrors: near(...standardErrors),
  });
}

test("a large file is streamed, with further passes where the model needs them", () => {
  const formula = "y ~ scale(x)";
  expectFit(fastols(["fit", path, formula, "--vcov", "HC3", "--json"]), formula, { vcov: "HC3" });
});

test("large standard input is streamed", () => {
  expectFit(fastols(["fit", "-", "y ~ x", "--json"], csv(ROWS)), "y ~ x");
});

test("100,000 rows of standard input are fitted in memory, whatever the model", () => {
  const { stdout } = fastols(
    ["fit", "-", "y ~ poly(x, 2) + lag(x)", "--vcov", "HC1"],
    csv(100_000),
  );
  expect(stdout).toMatch(/median/i);
});

test.each([
  [["-", "y ~ x", "--vcov", "HC1"], /second pass/],
  [[path, "y ~ lag(x)"], /earlier rows/],
  [[path, "y ~ ns(x, 3)"], /all the rows/],
])("what cannot be streamed says why and offers --in-memory (%#)", (args, reason) => {
  const { status, stderr } = fastols(["fit", ...args], csv(ROWS));
  expect(status).toBe(1);
  expect(stderr).toMatch(reason);
  expect(stderr).toContain("Add --in-memory");
});

test("--in-memory loads a large file whole", () => {
  expectFit(fastols(["fit", path, "y ~ lag(x)", "--in-memory", "--json"]), "y ~ lag(x)");
});

describe("fit --by on a large file", () => {
  const day = x.map((_, i) => `2024-01-${13 + (i % 3)}`);
  const line = x.map((value, i) => 1 + value / 3 + 1e-13 * y[i]);
  const grouped = join(folder, "grouped.csv");
  const rows = y.map((value, i) => `${value},${x[i]},${day[i]},${line[i]}\n`);
  writeFileSync(grouped, `y,x,day,line\n${rows.join("")}`);

  test.each([
    ["is streamed, with a second pass for robust errors", "y ~ x"],
    ["is loaded for its lags", "y ~ lag(x)"],
    ["is loaded to place its knots", "y ~ ns(x, 3)"],
    ["is loaded if the sums leave a group's accuracy in doubt", "line ~ x"],
  ])("%s", (_, formula) => {
    const { stdout } = fastols(["fit", grouped, formula, "--by", "day", "--vcov", "HC3", "--json"]);
    const expected = olsBy(formula, { x, y, day, line }, { by: "day", vcov: "HC3" });
    expect(JSON.parse(stdout)).toMatchObject({
      keys: expected.keys,
      status: ["ok", "ok", "ok"],
      coefficients: near(...expected.coefficients),
      standardErrors: near(...expected.standardErrors),
    });
  });
});

test("a factor that is too wide only as a stream says so", () => {
  const text = `y,f\n${y.map((value, i) => `${value},f${i % 4096}\n`).join("")}`;
  const { stderr } = fastols(["fit", "-", "y ~ f"], text);
  expect(stderr).toMatch(/4097 columns in chunks, where every level has one.*Add --in-memory/s);
});

test("groups whose sums would outweigh their rows are fitted in memory", () => {
  const wide = join(folder, "wide.csv");
  const [g, f] = [y.map((_, i) => i % 401), y.map(() => `f${below(120)}`)];
  writeFileSync(wide, `y,g,f\n${y.map((value, i) => `${value},${g[i]},${f[i]}\n`).join("")}`);
  const out = join(folder, "wide.json");
  expect(fastols(["fit", wide, "y ~ f", "--by", "g", "-o", out]).status).toBe(0);
  const { sigma } = olsBy("y ~ f", { y, g, f }, { by: "g" });
  // Only the same way of fitting gives the same last bits.
  expect(JSON.parse(readFileSync(out, "utf8")).sigma).toEqual([...sigma]);
});
