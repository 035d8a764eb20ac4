import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { ols } from "../../src/index.js";
import { fitFile, readTable } from "../../src/node/index.js";
import { fastols, near } from "../cli/run.js";
import { plain, read, repeat, streamOf } from "./read.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-"));
afterAll(() => rmSync(folder, { recursive: true }));

const linesOf = (rows) => rows.map((row) => JSON.stringify(row)).join("\n");
/** The fields z, g and T start at row `from`. */
const rowsFrom = (from) =>
  Array.from({ length: from + 50 }, (_, i) => ({
    y: (i * i) % 17,
    x: i % 7,
    ...(i >= from && { z: i % 5, g: "abc"[i % 3], T: i % 11 }),
  }));

describe("a field that first comes late", () => {
  const rows = rowsFrom(2500);
  const text = linesOf(rows);

  it.each([
    ["JSON Lines", text],
    ["JSON", JSON.stringify(rows)],
  ])("is a column of %s, missing until then", async (_, content) => {
    const table = await read(content);
    expect(Object.keys(table)).toEqual(["y", "x", "z", "g", "T"]);
    expect(table.z).toEqual(rows.map(({ z }) => z ?? NaN));
    expect(table.g).toEqual(rows.map(({ g }) => g ?? null));
  });

  it("may be asked for by name, in any letter case, or as text", async () => {
    expect(await read(text, { columns: ["Z"] })).toEqual({ Z: rows.map(({ z }) => z ?? NaN) });
    expect((await read(text, { text: ["z"] })).z).toEqual(
      rows.map(({ z }) => z?.toString() ?? null),
    );
  });

  it("is read from later files too", async () => {
    const table = await readTable([streamOf(text), streamOf("T,g,z,x,y,more\n1,c,9,3,4,5\n")]);
    expect(plain(table).z.slice(-2)).toEqual([rows.at(-1).z, 9]);
    expect(table.more).toBeUndefined();
  });

  it.each([
    ["y ~ x + z + g", 9000],
    ["y ~ factor(z)", 9000],
    ["y ~ .", 2500],
    ["y ~ x + T", 2500],
  ])("is fitted in %s", async (formula, from) => {
    const all = rowsFrom(from);
    const fit = await fitFile(formula, streamOf(linesOf(all)));
    const { terms, coefficients } = ols(formula, all.slice(from));
    expect(fit.terms).toEqual(terms);
    expect([...fit.coefficients]).toEqual(near(...coefficients));
  });

  it("stops a streamed fit whose dot has been expanded without it", async () => {
    await expect(fitFile("y ~ .", streamOf(linesOf(rowsFrom(9000))))).rejects.toThrow(
      /line 8193 or soon after: the field "z"/,
    );
  });

  it("is echoed and used by predict", () => {
    const model = join(folder, "model.json");
    writeFileSync(model, JSON.stringify(ols("y ~ z", { y: [1, 3, 5], z: [0, 1, 2] })));
    const lines = fastols(["predict", model, "-"], text).stdout.trim().split(/\r?\n/);
    const cells = lines.map((line) => line.split(","));
    expect(cells[0].slice(0, 6)).toEqual(["y", "x", "z", "g", "T", "fit"]);
    expect(cells.map(({ length }) => length)).toEqual(repeat(cells[0].length, rows.length + 1));
    expect(Number(cells.at(-1)[5])).toBeCloseTo(1 + 2 * rows.at(-1).z, 10);
  });

  it("is an error if it never comes, or if another spelling was read in its place", async () => {
    await expect(read(text, { columns: ["zz"] })).rejects.toThrow(/no column "zz".*"z"/);
    await expect(read(`${text}\n{"X":1}`, { columns: ["X"] })).rejects.toThrow(/letter case/);
  });
});
