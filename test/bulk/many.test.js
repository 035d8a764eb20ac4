import { expect, test } from "vitest";
import { ols, olsMany } from "../../src/index.ts";
import { awkwardTable, awkwardVariants, fitAt, range, traitSets } from "../support/bulk.js";
import { checkResponses } from "../support/bulk-jobs.js";
import { expectClose, expectError } from "../support/expect.js";

test.each(traitSets(20))("every response equals its own fit: $seed $traits", (each) => {
  checkResponses(30 + (each.seed % 40), each, [undefined, `HC${each.seed % 4}`][each.seed % 3]);
});

test.each([1, 2, 3, 255, 256, 257, 511, 513, 4097])("responses may have %i rows", (n) => {
  checkResponses(n, { traits: n % 4 === 1 ? ["weights"] : [], seed: n });
});

test.each(traitSets(5))(
  "a response has the same bits alone as among others: $seed $traits",
  (each) => {
    const { data, right, options } = awkwardTable(300, each);
    const columns = awkwardVariants(data.y, data.x0, each.seed);
    const vcov = each.seed % 2 ? "HC3" : undefined;
    const run = (responses) =>
      olsMany(`~ ${right}`, { ...data, ...columns }, { ...options, responses, vcov });
    const table = run(Object.keys(columns));
    for (const [i, name] of table.keys.entries())
      expect(fitAt(table, i), name).toEqual(fitAt(run([name, "noise"]), 0));
  },
);

const x = [1, 2, 3, 4, 5, 7];
const y = [2, 1, 5, 3, 8, 9];

test("responses may be row fields, booleans or repeated, and a dot leaves them out", () => {
  const rows = x.map((value, i) => ({ x: value, y: y[i], high: y[i] > 2 }));
  const table = olsMany("~ .", rows, { responses: ["y", "high", "y"] });
  expect(table.terms).toEqual(["(Intercept)", "x"]);
  for (const [i, name] of table.keys.entries())
    expectClose(fitAt(table, i).coefficients, ols(`${name} ~ x`, rows).coefficients);
});

test("thousands of responses each keep their place", () => {
  const responses = range(0, 4001).map(String);
  const columns = responses.map((name) => [name, x.map((value) => name * value + 1)]);
  const table = olsMany("~ x", { x, ...Object.fromEntries(columns) }, { responses });
  expectClose(table.column("x"), range(0, 4001), 1e-13);
});

test("a bad response is named, with its row in the user's table", () => {
  const data = { x: x.with(1, null), y, big: y.with(4, Infinity), text: [..."abcdef"], short: [1] };
  const run = (name) => () => olsMany("~ x", data, { responses: ["y", name] });
  expectError(run("big"), "NOT_FINITE", '"big"', "index 4");
  expectError(run("text"), "BAD_DATA", '"text"');
  expectError(run("short"), "BAD_DATA", '"short"');
  expectError(run("bog"), "UNKNOWN_COLUMN", '"big"');
  expectError(() => olsMany("y ~ x", data, { responses: ["y"] }), "BAD_FORMULA", "nothing before");
});
