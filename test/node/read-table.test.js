import { Readable } from "node:stream";
import { expect, it } from "vitest";
import { readTable } from "../../src/node/index.js";
import { read, streamOf } from "./read.js";

it("reads a real file into typed columns", async () => {
  const path = new URL(
    "../../node_modules/vega-datasets/data/seattle-weather.csv",
    import.meta.url,
  );
  const { date, temp_max, weather } = await readTable(path);
  // Every day of 2012 to 2015.
  expect(temp_max).toBeInstanceOf(Float64Array);
  expect(temp_max).toHaveLength(4 * 365 + 1);
  expect([date[0], temp_max[0], weather[0]]).toEqual([Date.UTC(2012, 0, 1), 12.8, "drizzle"]);
});

it("does not look at values in columns that were not asked for", async () => {
  expect(await read("x,y\n1,2\noops,3\n4,5", { columns: ["y"] })).toEqual({ y: [2, 3, 5] });
});

it("holds columns named __proto__ and constructor", async () => {
  const table = await readTable(streamOf("__proto__,constructor\n1,a"));
  expect(Object.getPrototypeOf(table)).toBeNull();
  expect(Object.entries(table)).toEqual([
    ["__proto__", Float64Array.of(1)],
    ["constructor", ["a"]],
  ]);
});

it("gives empty columns for a header alone", async () => {
  expect(await read("x,y\n")).toEqual({ x: [], y: [] });
});

it("closes the stream after an error", async () => {
  const stream = Readable.from(streamOf(`x,y\n${"1,2\n".repeat(100_000)}`));
  await expect(readTable(stream, { columns: ["z"] })).rejects.toThrow('no column "z"');
  expect(stream.destroyed).toBe(true);
});

it("says why a file cannot be opened", async () => {
  await expect(readTable("absent.csv")).rejects.toMatchObject({
    code: "BAD_FILE",
    message: "Cannot read absent.csv: there is no such file.",
  });
});

it.each([
  [{ colums: ["x"] }, 'Did you mean "columns"?'],
  [{ columns: "x" }, "an array of strings"],
  [{ delimiter: ";;" }, "one character"],
  [{ headerLine: 0 }, "counted from 1"],
  [{ encoding: "klingon" }, '"klingon"'],
])("refuses the options %j before opening the file", async (options, message) => {
  await expect(readTable("absent.csv", options)).rejects.toMatchObject({
    code: "BAD_OPTION",
    message: expect.stringContaining(message),
  });
});

it.each(["columns", "sheet", "headerLine"])("refuses an unprintable value of %s", async (name) => {
  await expect(readTable("absent.csv", { [name]: Object.create(null) })).rejects.toMatchObject({
    code: "BAD_OPTION",
    message: expect.stringMatching(`^The option ${name} must be .*, not an object.$`),
  });
});
