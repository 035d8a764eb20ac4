import { expect, test } from "vitest";
import { ols, olsScan } from "../../src/index.ts";
import { awkwardTable, awkwardVariants, fitAt, traitSets } from "../support/bulk.js";
import { checkCandidates } from "../support/bulk-jobs.js";
import { expectClose, expectError } from "../support/expect.js";

test.each(traitSets(20))("every candidate equals its own fit: $seed $traits", (each) => {
  checkCandidates(30 + (each.seed % 40), each, [undefined, `HC${each.seed % 4}`][each.seed % 3]);
});

test.each([1, 2, 3, 255, 256, 257, 511, 513, 4097])("candidates may have %i rows", (n) => {
  checkCandidates(n, { traits: n % 4 === 1 ? ["weights"] : [], seed: n });
});

test.each(traitSets(5))(
  "a candidate has the same bits alone as among others: $seed $traits",
  (each) => {
    const { data, right, options } = awkwardTable(300, each);
    const columns = awkwardVariants(data.y, data.x0, each.seed);
    const vcov = each.seed % 2 ? "HC3" : undefined;
    const run = (candidates) =>
      olsScan(`y ~ ${right}`, { ...data, ...columns }, { ...options, candidates, vcov });
    const table = run(Object.keys(columns));
    for (const [i, name] of table.keys.entries())
      expect(fitAt(table, i), name).toEqual(fitAt(run([name, "noise"]), 0));
  },
);

const data = { y: [2, 1, 5, 3, 8, 9], x: [1, 2, 3, 4, 5, 7], z: [3, 1, 4, 1, 5, 9] };

test.each(["0", "1", "."])("the controls may be just %s", (controls) => {
  const table = olsScan(`y ~ ${controls}`, data, { candidates: ["z"] });
  const fit = ols(`y ~ ${controls} + z`, data);
  expect(table.terms).toEqual(fit.terms.with(-1, "candidate"));
  expectClose(table.pValues, fit.pValues);
});

test("an infinite candidate is an error only in a row that would be fitted", () => {
  const table = { ...data, z: data.z.with(4, Infinity) };
  const run = (subset) => olsScan("y ~ x", table, { candidates: ["z"], subset });
  expectError(() => run("x > 1"), "NOT_FINITE", '"z"', "index 4");
  expect(run("x != 5").status).toEqual(["ok"]);
});
