import { expect, test } from "vitest";
import { changesBetween } from "../../bench/harness/changes.js";

const timed = (name, ms, holds, ...ratios) => ({
  suite: "fit",
  name,
  ms,
  peers: [{ skipped: "absent" }, ...ratios.map((ratio) => ({ ratio }))],
  targets: [{ goal: "2x", holds }],
});

test("two benchmark runs are compared case by case, the worst slowdown first", () => {
  const before = { cases: [timed("a", 4, false), timed("b", 1, true, 5, 3), timed("c", 1, true)] };
  const after = { cases: [timed("a", 2, false), timed("b", 2, false, 1.5), timed("d", 1, true)] };
  expect(changesBetween(before, after)).toEqual([
    { name: "fit b", ms: [1, 2], speed: 0.5, lead: [3, 1.5], lost: [{ goal: "2x", holds: false }] },
    { name: "fit a", ms: [4, 2], speed: 2, lead: [undefined, undefined], lost: [] },
  ]);
});
