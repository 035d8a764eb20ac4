// Jobs whose rows are too many to hold. The threshold is lowered, so that exact arithmetic is quick.
import { afterEach, expect, test, vi } from "vitest";
import { mayHoldWhole } from "../../src/engine/bulk/fits.ts";
import { mostHeldRows } from "../../src/engine/bulk/passes.ts";
import { heap } from "../../src/engine/core.ts";
import { ols, olsBy, olsMany, olsScan } from "../../src/index.ts";
import { fitAt, range, traitSets } from "../support/bulk.js";
import { checkCandidates, checkGroups, checkResponses } from "../support/bulk-jobs.js";
import { expectClose, expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

vi.mock("../../src/engine/bulk/fits.ts", { spy: true });
vi.mock("../../src/engine/bulk/passes.ts", { spy: true });
const holdAtMost = (rows) => vi.mocked(mostHeldRows).mockReturnValue(rows);
afterEach(() => vi.mocked(mostHeldRows).mockRestore());

const vcovOf = ({ seed }) => [undefined, `HC${seed % 4}`, undefined][seed % 3];

test.each(traitSets(8))("every fit equals its own: $seed $traits", (each) => {
  holdAtMost(8);
  checkResponses(30 + each.seed, each, vcovOf(each));
  checkCandidates(30 + each.seed, each, vcovOf(each));
  checkGroups([1, 40, 2, 3, 17, 9, 8, 4, 64], each, each.seed % 2, vcovOf(each));
  vi.mocked(mayHoldWhole).mockReturnValueOnce(false);
  checkGroups([1, 12, 2, 3, 7, 9, 8, 4, 6, 5], each, true, vcovOf(each));
});

test.each([
  { n: 8192, traits: [] },
  { n: 8193, traits: ["gaps", "weights", "offset"] },
  { n: 4099, traits: ["subset", "timestamps"], vcov: "HC3" },
])("$n rows cross the edges of blocks: $traits", ({ n, traits, vcov }) => {
  holdAtMost(8);
  checkResponses(n, { traits, seed: 4 }, vcov);
  checkCandidates(n, { traits, seed: 4 }, vcov);
  checkGroups([5, n, 3], { traits, seed: 4 }, false, vcov);
});

const x = [1, 2, 3, 4, 5, 7];
const y = [2, 1, 5, 3, 8, 9];

test("more responses than share a pass each keep their place", () => {
  holdAtMost(2);
  const responses = range(0, 601).map(String);
  const columns = responses.map((name) => [name, y.map((value) => name * value)]);
  const table = olsMany("~ x", { x, ...Object.fromEntries(columns) }, { responses });
  const slope = ols("y ~ x", { x, y }).term("x").estimate;
  expectClose(
    table.column("x"),
    responses.map((name) => name * slope),
    1e-13,
  );
});

test("a bad value is named, with its row, only if that row would be fitted", () => {
  holdAtMost(2);
  const data = { x: x.with(1, null), y, big: y.with(4, Infinity), idle: y.with(1, Infinity) };
  const run = (name, right = "x") => olsMany(`~ ${right}`, data, { responses: ["y", name] });
  expectError(() => run("big"), "NOT_FINITE", '"big"', "index 4");
  expectError(() => run("y", "big"), "NOT_FINITE", "big is Infinity", "index 4");
  expect(fitAt(run("idle"), 1)).toEqual(fitAt(run("idle"), 0));
  expectError(() => olsMany("~ x", data, { responses: ["y"], subset: "y > 9" }), "NO_ROWS");
});

test("a long table needs no more working memory than a short one", () => {
  const n = 1_000_000;
  const [x, y, z] = [1, 2, 3].map((seed) => seeded(seed).normals(n));
  const data = { x, y, z: z.with(9, NaN), half: x.map((_, i) => i < n / 2) };
  const before = heap().byteLength;
  const tables = [
    olsMany("~ x", data, { responses: ["y", "z"] }).coefficients.subarray(2),
    olsScan("z ~ 1", data, { candidates: ["x"] }).coefficients,
    olsBy("z ~ x", data, { by: "1" }).coefficients,
  ];
  olsBy("z ~ x", data, { by: "half", vcov: "HC3" });
  expect(heap().byteLength - before).toBeLessThan(2 ** 20);
  for (const coefficients of tables)
    expectClose(coefficients, ols("z ~ x", data).coefficients, 1e-10);
});
