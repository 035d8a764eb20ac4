import { availableParallelism } from "node:os";
import { expect, test } from "vitest";
import { createPool, readTable } from "../../src/node/index.js";

async function* endless(start, filler) {
  yield Buffer.from(start);
  const piece = Buffer.alloc(2 ** 20, filler);
  for (;;) yield piece;
}

const refusal = (words) => ({ code: "TOO_LARGE", message: expect.stringContaining(words) });

test.each([
  ["json", '[{"x": 1},'],
  ["jsonl", '{"x": 1}\n{"x":'],
])("%s with a value too long for a string is refused", async (format, start) => {
  const reading = readTable(endless(start, " "), { format });
  await expect(reading).rejects.toMatchObject(refusal("over 500,000,000 characters"));
});

test("a CSV row that never ends is blamed on a quote only if it has one", async () => {
  const rows = `x,note\n${"1,a\n".repeat(3000)}2,`;
  await expect(readTable(endless(rows, "a"))).rejects.toMatchObject(
    refusal("line 3002: this row has over 16,777,216 characters"),
  );
  await expect(readTable(endless(`${rows}"`, "a"))).rejects.toThrow("line 3002: a quote opens");
});

test("a pool has at most four threads a core", () => {
  expect(createPool({ threads: 100_000 }).threads).toBe(4 * availableParallelism());
  expect(createPool({ threads: 3 }).threads).toBe(3);
});
