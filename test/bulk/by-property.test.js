import { expect, test } from "vitest";
import { olsBy } from "../../src/index.ts";
import { awkwardTable, fitAt, range, rowsOf, traitSets } from "../support/bulk.js";
import { checkGroups } from "../support/bulk-jobs.js";

const SMALL = [1, 40, 2, 3, 17, 1, 4, 5, 6, 64, 7, 9, 12, 33];

test.each(traitSets(30))("every group equals its own fit: $seed $traits", (each) => {
  checkGroups(SMALL, each, each.seed % 2);
});

test.each(traitSets(12))("every group has its own robust errors: $seed $traits", (each) => {
  checkGroups(SMALL, each, each.seed % 3, `HC${each.seed % 4}`);
});

test.each([
  { sizes: [255, 256, 257, 1, 511, 512, 513], traits: ["spikeBoth", "weights"] },
  { sizes: [4095, 1, 4096, 4097, 3], traits: ["gaps"] },
  { sizes: [3, 20_000, 5], traits: ["timestamps", "subset"] },
])("groups of $sizes rows cross the edges of panels and blocks", ({ sizes, traits }) => {
  checkGroups(sizes, { traits, seed: 1 }, false);
  checkGroups(sizes, { traits, seed: 7 }, true, "HC3");
});

test.each(traitSets(5))("a group's bits do not depend on its neighbours: $seed $traits", (each) => {
  const by = SMALL.flatMap((size, key) => Array(size).fill(key));
  const { data, right, options } = awkwardTable(by.length, each);
  const vcov = each.seed % 2 ? "HC3" : undefined;
  const run = (table) => olsBy(`y ~ ${right}`, table, { ...options, by: "by", vcov });
  const backwards = range(0, by.length).sort((a, b) => by[b] - by[a]);
  const [first, second] = [{ ...data, by }, rowsOf({ ...data, by }, backwards)].map(run);
  for (const key of first.keys) expect(fitAt(second, key)).toEqual(fitAt(first, key));
});
