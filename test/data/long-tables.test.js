// Long arrays and row objects are copied by loops of their own, several rows at a time.

import { describe, expect, test } from "vitest";
import { ols } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const n = 4503;
const random = seeded(1);
const columns = { y: random.normals(n), x: random.normals(n), z: random.normals(n) };
const rowsOf = (table) =>
  Array.from(table.y, (_, i) =>
    Object.fromEntries(Object.entries(table).map(([name, column]) => [name, column[i]])),
  );

const FORMS = {
  "plain arrays": (row, value) => ({ ...columns, x: Array.from(columns.x).with(row, value) }),
  "row objects": (row, value) => rowsOf(FORMS["plain arrays"](row, value)),
};

function expectAsTyped(table, typed, formula = "y ~ x + lag(z)") {
  const [fit, expected] = [ols(formula, table), ols(formula, typed)];
  expectClose(fit.coefficients, expected.coefficients, 0);
  expectClose(fit.residuals(), expected.residuals(), 0);
}

describe.each(Object.entries(FORMS))("in %s", (_, tableWith) => {
  const ROWS = [1, 4, 5, 6, 7, 127, 128, 4096, n - 1];

  test.each([null, undefined, NaN, 7n])("%s is read wherever it stands", (value) => {
    for (const row of ROWS)
      expectAsTyped(tableWith(row, value), {
        ...columns,
        x: columns.x.with(row, Number(value ?? NaN)),
      });
  });

  test.each(["1", true, []])("%j among numbers is refused wherever it stands", (value) => {
    for (const row of ROWS) expectError(() => ols("y ~ x", tableWith(row, value)), "BAD_DATA");
  });
});

test("a row that is null is missing, and one that becomes null is a change", () => {
  const rows = rowsOf(columns);
  const fit = ols("y ~ x", rows);
  rows[3000] = null;
  expectError(() => fit.residuals(), "DATA_CHANGED");
  expectAsTyped(rows, { ...columns, x: columns.x.with(3000, NaN) }, "y ~ x");
});

test("a getter's own TypeError arrives unchanged", () => {
  const rows = rowsOf(columns);
  Object.defineProperty(rows[3000], "x", {
    get() {
      throw new TypeError("mine");
    },
  });
  expect(() => ols("y ~ x", rows)).toThrow("mine");
});

test("row objects may have more fields than there are loops", () => {
  const wide = { y: columns.y };
  for (let j = 0; j < 60; j++) wide[`field${j}`] = random.normals(n);
  expectAsTyped(rowsOf(wide), wide, "y ~ .");
});

test.each([1e-320, 1e-5, 1e300])("the likelihood counts every weight of size %d", (size) => {
  const weights = columns.z.map((z) => size * (1 + (Math.abs(z) % 1)));
  const fit = ols("y ~ x", columns, { weights });
  const logs = weights.map((weight) => Math.log(weight / size));
  const squares = fit.residuals().reduce((sum, r, i) => sum + (weights[i] / size) * r * r, 0);
  const expected =
    (logs.reduce((a, b) => a + b) - n * (Math.log((2 * Math.PI * squares) / n) + 1)) / 2;
  expectClose(fit.logLikelihood, expected, 1e-11);
});
