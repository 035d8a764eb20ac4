import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checksumOf } from "../../src/fit/saved.ts";
import { createAccumulator, ols, olsBy, restoreAccumulator, restoreFit } from "../../src/index.ts";
import { expectError } from "../support/expect.js";
import { added, expectSame, mixedRows } from "./support.js";

const rows = mixedRows();
const [frozen, nearlyPerfect, frozenV2] = ["1", "1-perfect", "2"].map((version) =>
  JSON.parse(
    readFileSync(new URL(`../fixtures/stream.saved-v${version}.json`, import.meta.url), "utf8"),
  ),
);
const withUnused = (row) => ({ ...row, z: 0, t: 0 });
const resealed = ({ checksum: _, ...content }) => ({ ...content, checksum: checksumOf(content) });

test.each(frozen.cases)(
  "a version 1 state of $state.formula takes more rows",
  ({ state, options }) => {
    const fit = restoreAccumulator(state).add(rows).fit();
    expectSame(fit, (options.by ? olsBy : ols)(state.formula, [...frozen.rows, ...rows], options));
  },
);

test.each(frozen.cases)(
  "a version 1 state of $state.formula is saved again with nothing lost",
  ({ state, options }) => {
    const saved = restoreAccumulator(state).toJSON();
    expect(saved.version).toBe(2);
    expectSame(
      restoreAccumulator(saved).fit(),
      (options.by ? olsBy : ols)(state.formula, frozen.rows.map(withUnused), options),
    );
  },
);

test.each(frozenV2.cases)(
  "a version 2 state of $state.formula opens unchanged, and takes more rows",
  ({ state, options }) => {
    const sums = restoreAccumulator(state);
    expect(sums.toJSON()).toEqual(state);
    const all = [...frozenV2.rows, ...frozenV2.rows.slice(3)];
    expectSame(
      sums.add(frozenV2.rows.slice(3)).fit(),
      (options.by ? olsBy : ols)(state.formula, all, options),
    );
  },
);

test("a version 1 state whose sums cannot measure its residuals warns", () => {
  const { warnings } = restoreAccumulator(nearlyPerfect).fit();
  expect(warnings.join()).toContain("give ols the rows");
});

test("a restored accumulator goes on with the same bits as the original", () => {
  for (const sums of [
    createAccumulator("y ~ ."),
    added("y ~ x * g", [rows.slice(0, 30)], { by: "s" }),
  ]) {
    const copy = restoreAccumulator(JSON.stringify(sums, null, 2));
    expect(copy.add(rows).toJSON()).toEqual(sums.add(rows).toJSON());
  }
});

test("what is not a whole state of this version is refused, with the reason", () => {
  const saved = added("y ~ x", [rows]).toJSON();
  const refuses = (json, reason) =>
    expectError(() => restoreAccumulator(json), "BAD_SAVED_FIT", reason);
  refuses(undefined, "restoreAccumulator takes");
  refuses(ols("y ~ x", rows).toJSON(), '"fastols-fit"');
  refuses({ ...saved, version: 3 }, "Upgrade");
  refuses(resealed({ ...saved, version: 0 }), "its version is 0");
  refuses(resealed({ ...saved, version: 1 }), "do not agree");
  refuses({ ...saved, formula: "y ~ z" }, "checksum");
  refuses(JSON.stringify(saved).slice(0, -9), "not whole JSON");
  refuses(resealed({ ...saved, groups: [...saved.groups, ...saved.groups] }), "do not agree");
  expectError(() => restoreFit(saved), "BAD_SAVED_FIT", '"fastols-accumulator"');
});
