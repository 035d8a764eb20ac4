import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { taperedRanges } from "../../../src/node/pool/costs.ts";
import { Lanes } from "../../../src/node/pool/lanes.ts";

/** Lanes whose pieces end when the test says. */
function heldLanes(names) {
  const begun = [];
  const runner = (name) => (piece) =>
    new Promise((resolve, reject) => begun.push({ name, piece, resolve, reject }));
  return { begun, lanes: new Lanes(names.map(runner)) };
}

test("a piece waits for the first lane that is free, even after a failure", async () => {
  const { begun, lanes } = heldLanes(["a", "b"]);
  const results = Promise.allSettled([1, 2, 3].map((piece) => lanes.run(piece)));
  expect(begun.map(({ piece }) => piece)).toEqual([1, 2]);
  begun[1].reject("failed");
  await setImmediate();
  expect(begun[2]).toMatchObject({ piece: 3, name: begun[1].name });
  begun[2].resolve("third");
  begun[0].resolve("first");
  expect((await results).map(({ value, reason }) => value ?? reason)).toEqual([
    "first",
    "failed",
    "third",
  ]);
});

test("no piece begins after a stop", async () => {
  const { begun, lanes } = heldLanes(["a"]);
  for (const piece of [1, 2]) lanes.run(piece);
  lanes.stop();
  begun[0].resolve();
  await setImmediate();
  expect(begun).toHaveLength(1);
});

test.each([1, 2, 16])("tapered ranges for %d threads cover a job and never grow", (threads) => {
  const ranges = taperedRanges(7, 100_000, { each: 0.03, overhead: 0.2 }, threads);
  expect(ranges.map(([from]) => from)).toEqual([7, ...ranges.slice(0, -1).map(([, to]) => to)]);
  expect(ranges.at(-1)[1]).toBe(100_000);
  const lengths = ranges.map(([from, to]) => to - from);
  expect(lengths).toEqual(lengths.toSorted((a, b) => b - a));
});
