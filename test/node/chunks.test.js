import { describe, expect, it } from "vitest";
import { readChunks } from "../../src/node/chunks.js";
import { collect } from "../../src/node/collect.js";
import { settingsFor } from "../../src/node/settings.js";
import { repeat, streamOf } from "./read.js";

it("gives chunks before the source has ended", async () => {
  async function* endless() {
    yield Buffer.from("x,y\n");
    for (;;) yield Buffer.from("1,2\n".repeat(100));
  }
  const source = endless();
  const chunks = readChunks(source, settingsFor(source, {}), () => ({ names: ["y"], asText: [] }));
  const { value } = await chunks.next();
  await chunks.return();
  expect(new Set(value.columns.get("y"))).toEqual(new Set([2]));
  expect(value.lines.slice(0, 2)).toEqual([2, 3]);
});

describe("a column in which words are allowed", () => {
  async function readMixed(cells) {
    const source = streamOf(["id;x", ...cells.map((cell) => `0;${cell}`)].join("\n"));
    const settings = settingsFor(source, {});
    const chunks = readChunks(source, settings, () => ({ names: ["x"], asText: ["x"] }));
    return (await collect(chunks, settings)).x;
  }

  it.each([
    ["is numbers if it has no words", ["10", "9", "NA"], Float64Array.of(10, 9, NaN)],
    ["is text if it has one", ["1", "2", "3+"], ["1", "2", "3+"]],
    ["is text if one comes late", [...repeat("1", 3000), "x"], [...repeat("1", 3000), "x"]],
    ["has its decimal commas made points", ["1,5", "2,5", "none"], ["1.5", "2.5", "none"]],
    ["keeps leading zeros", ["007", "7"], ["007", "7"]],
    [
      "keeps long identifiers apart",
      ["9007199254740992", "9007199254740993"],
      ["9007199254740992", "9007199254740993"],
    ],
    ["has dates as ISO text", ["31/01/2024", ""], ["2024-01-31", null]],
    ["has TRUE and FALSE as booleans", ["TRUE", "false"], [true, false]],
  ])("%s", async (_, cells, expected) => {
    expect(await readMixed(cells)).toEqual(expected);
  });
});
