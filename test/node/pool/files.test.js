import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, describe, expect, it } from "vitest";
import { createPool, fitFile } from "../../../dist/node.js";
import { expectSameBits, onAnyThreads, watched } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-pool-"));
const pool = createPool({ threads: 2 });
afterAll(async () => {
  await pool.close();
  rmSync(folder, { recursive: true });
});

// An unused column makes the files large enough to cut, with few cells to parse.
const ROWS = 80_000;
const PAD = "p".repeat(200);

/** A file whose row i has the cells that `change` gives in place of the usual ones. */
function write(name, change = () => ({}), { rows = ROWS, top = "", end = "\n" } = {}) {
  const lines = Array.from({ length: rows }, (_, i) => {
    const usual = { y: (Math.sin(i) + (i % 7)).toFixed(4), x: i % 7, g: `g${i % 3}`, pad: PAD };
    return Object.values({ ...usual, ...change(i) }).join();
  });
  const path = join(folder, name);
  writeFileSync(path, `${top}y,x,g,pad${end}${lines.join(end)}${end}`);
  return path;
}

function expectNear(actual, expected) {
  expect(actual.terms).toEqual(expected.terms);
  expect(actual.nObs).toEqual(expected.nObs);
  for (const field of ["coefficients", "standardErrors"])
    for (const [j, value] of expected[field].entries())
      expect(actual[field][j]).toBeCloseTo(value, 11);
}

async function expectErrorAsOneReading(formula, path, pattern) {
  const { error, sent } = await watched(() => pool.fitFile(formula, path));
  expect(sent).toBeGreaterThan(1);
  expect(error.message).toMatch(pattern);
  await expect(fitFile(formula, path)).rejects.toMatchObject({
    code: error.code,
    message: error.message,
  });
}

describe("a large CSV file on a pool", () => {
  const late = (i) =>
    i > 70_000 && i % 5 === 0 ? { g: "a", x: i % 2 ? "NA" : (i % 9) + 0.5 } : {};
  const path = write("late.csv", late, { top: "A title\r\n", end: "\r\n" });

  it.each([
    ["y ~ x * g", {}],
    ["y ~ poly(x, 2) + factor(g)", { vcov: "HC1" }],
    ["y ~ x", { by: "g" }],
  ])("fits %s with %j as one reading does", async (formula, options) => {
    const result = await onAnyThreads(pool, (each) => each.fitFile(formula, path, options));
    expectNear(result, await fitFile(formula, path, options));
  });

  it("gives each warning once", async () => {
    const warnings = [];
    await pool.fitFile("y ~ x", path, { onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringMatching(/late\.csv.*A title/)]);
  });

  it("reports its progress through the bytes", async () => {
    const seen = [];
    await pool.fitFile("y ~ x", path, { onProgress: (progress) => seen.push(progress) });
    expect(seen.every(({ bytes }, i) => bytes > (seen[i - 1]?.bytes ?? 0))).toBe(true);
    expect(seen.at(-1).bytes).toBe(seen.at(-1).totalBytes);
  });

  it("is not misled by line ends within quotes", async () => {
    const pad = `"${"1,2,g0,p\n".repeat(24)}"`;
    const quoted = write("quoted.csv", (i) => (i > 2000 ? { pad } : {}));
    expectSameBits(await pool.fitFile("y ~ x", quoted), await fitFile("y ~ x", quoted));
  });

  it("reads a no-break space in a late piece as the space of an early one", async () => {
    const spaced = (i) => ({ 5000: { g: "a b" }, 70000: { g: "a\u00A0b" } })[i];
    const { terms } = await pool.fitFile("y ~ 0 + g", write("spaces.csv", spaced));
    expect(terms).toEqual(["ga b", "gg0", "gg1", "gg2"]);
  });

  it("names the true line of a stray word", () =>
    expectErrorAsOneReading(
      "y ~ x",
      write("stray.csv", (i) => (i === 60_000 ? { x: "oops" } : {})),
      /line 60002/,
    ));

  it("refuses decimal marks that differ between pieces", () => {
    const marks = (i) => ({ 30000: { x: "1.5" }, 70000: { x: '"2,5"' } })[i];
    return expectErrorAsOneReading("y ~ x", write("marks.csv", marks), /decimal mark/);
  });

  it("refuses an NA that is far from the codes that make it ambiguous", () => {
    const codes = (i) => ({ 30000: { g: "US" }, 70000: { g: "NA" } })[i];
    return expectErrorAsOneReading("y ~ g", write("codes.csv", codes), /line 70002/);
  });

  const cli = fileURLToPath(new URL("../../../dist/cli.js", import.meta.url));
  const command = (file, threads) =>
    execFileSync(
      process.execPath,
      [cli, "fit", file, "y ~ x + g", "--json", "--threads", threads],
      {
        encoding: "utf8",
        stdio: "pipe",
      },
    );
  const writeLong = (name, change) =>
    write(name, (i) => ({ pad: PAD.slice(140), ...change?.(i) }), { rows: 240_000 });

  it("gives the command line the same result for any --threads", () => {
    const long = writeLong("long.csv");
    expect(command(long, "2")).toBe(command(long, "1"));
  });

  it("names the true line of a fault in the range that the command's own thread reads", () => {
    const faulty = writeLong("faulty.csv", (i) => (i === 100_000 ? { x: "oops" } : {}));
    expect(() => command(faulty, "2")).toThrow(/line 100002.*oops/);
  });
});

it("takes several files as one table, a file to a worker", async () => {
  const paths = [0, 1, 2].map((f) =>
    write(`part${f}.csv`, (i) => (i % 4 ? {} : { g: `f${f}` }), { rows: 28_000 }),
  );
  const result = await onAnyThreads(pool, (each) => each.fitFile("y ~ x + g", paths));
  expectNear(result, await fitFile("y ~ x + g", paths));
});

it("refuses a column that holds dates in one file and numbers in another", () => {
  const paths = ["2024-01-05", 3].map((x, f) =>
    write(`kind${f}.csv`, () => ({ x }), { rows: 40_000 }),
  );
  return expectErrorAsOneReading("y ~ x", paths, /dates/);
});
