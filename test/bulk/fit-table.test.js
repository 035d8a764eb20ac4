import { inspect } from "node:util";
import { expect, test } from "vitest";
import { ols, olsBy, olsMany, olsRolling } from "../../src/index.ts";
import { range, rowsOf } from "../support/bulk.js";
import { expectClose, expectError } from "../support/expect.js";

const data = { x: [1, 2, 3, 4, 5, 7, 6, 9], y: [3, 5, 6, 10, 8, 9, 4, 4], g: [..."aaaabbbc"] };
const table = olsBy("y ~ x", data, { by: "g" });

test("t, p and intervals are those of each separate fit", () => {
  const wanted = [range(0, 4), range(4, 7)].flatMap((rows) =>
    ols("y ~ x", rowsOf(data, rows)).tidy({ level: 0.9 }),
  );
  const rows = table.tidy({ level: 0.9 });
  for (const [at, { term, ...figures }] of wanted.entries()) {
    expect(rows[at]).toMatchObject({ term, key: table.keys[at >> 1], status: "ok" });
    for (const [name, value] of Object.entries(figures)) expectClose(rows[at][name], value);
    expectClose([table.tValues[at], table.pValues[at]], [figures.tValue, figures.pValue]);
  }
  expectClose(table.pValues.slice(4), [NaN, NaN]);
});

test("a column is one coefficient in every fit", () => {
  expectClose(table.column("x"), [2.2, 0.5, NaN]);
  expectError(() => table.column("z"), "UNKNOWN_TERM", '"z"');
});

test("a small table prints whole, with the count of each status", () => {
  const text = inspect(table);
  expect(text).toMatch(/^3 fits of 2 terms: 2 ok, 1 tiny\n/);
  expect(text).toMatch(/\na +0\.50+ +2\.20+ +4 .* ok\n/);
  expect(String(olsMany("~ x", data, { responses: [] }))).toBe("0 fits of 2 terms");
});

test("a large table prints a few fits and terms, from the first full window", () => {
  const y = range(0, 2000).map(Math.sin);
  const text = inspect(
    olsRolling("y ~ f", { y, f: y.map((_, i) => `f${i % 20}`) }, { window: 50 }),
  );
  expect(text).toContain("2,000 fits of 20 terms: 1,951 ok, 49 waiting");
  expect(text).toMatch(/\n49 .*\n1999 .*Not shown: 12 terms/s);
  expect(text.split("\n").length).toBeLessThan(35);
});

test("a request that could not be held is refused with its size", () => {
  const f = new Uint16Array(600_000).map((_, i) => i % 500);
  const formula = "f ~ factor(f)";
  expectError(() => olsRolling(formula, { f }, { window: 9 }), "TOO_LARGE", "4.5 GiB");
});
