import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, it } from "vitest";
import { readTable } from "../../src/node/index.js";
import { plain, read, streamOf } from "./read.js";

const pathOf = (name) => fileURLToPath(new URL(`../fixtures/files/${name}`, import.meta.url));
const bytesOf = (name) => readFileSync(pathOf(name));
const readFile = async (name, options) => plain(await readTable(pathOf(name), options));
const withNulls = (table) => JSON.parse(JSON.stringify(table));
const expected = JSON.parse(bytesOf("expected.json"));
const columns = Object.keys(expected);

describe.each([
  "snappy.parquet",
  "gzip.parquet",
  "brotli.parquet",
  "lz4.parquet",
  "polars.parquet",
  "plain.arrows",
  "lz4.feather",
  "zstd.arrow",
  "polars.arrow",
  "polars-lz4.arrow",
])("%s", (name) => {
  it("gives every type its value", async () => {
    expect(withNulls(await readFile(name, { columns }))).toEqual(expected);
  });

  it("is known by its first bytes in a gzipped stream", async () => {
    expect(withNulls(await read(gzipSync(bytesOf(name)), { columns }, 97))).toEqual(expected);
  });

  it("keeps 64-bit keys apart as text", async () => {
    const { key } = await readFile(name, { columns: ["key"], text: ["key"] });
    expect(key.slice(0, 2)).toEqual(["-1152921504606846976", "-1152921504606846977"]);
  });

  it("says where it is cut off", async () => {
    const bytes = bytesOf(name);
    for (const size of [20, bytes.length >> 1, bytes.length - 8, bytes.length - 1])
      await expect(read(bytes.subarray(0, size), { columns })).rejects.toThrow(
        `cut off: it ends at byte ${size}`,
      );
  });

  it("refuses a nested column by name", async () => {
    await expect(readFile(name)).rejects.toThrow(/"list" .* nested/);
  });
});

describe("a file with declared types", () => {
  it("has its columns when it has no rows", async () => {
    expect(await readFile("empty.parquet")).toEqual({ y: [], word: [] });
  });

  it("reads LZ4 of several blocks, and of none", async () => {
    expect((await readFile("blocks.arrow")).x).toEqual(
      Array.from({ length: 20_000 }, (_, i) => i % 7),
    );
    expect(await readFile("gaps.parquet")).toEqual({ x: [NaN, NaN] });
  });

  it("follows dictionaries that grow or are replaced", async () => {
    expect((await readFile("dictionaries.arrows")).g.join("")).toBe("ababcz");
  });

  it("takes markers of missing values and any letter case", async () => {
    const table = await readFile("lz4.feather", {
      columns: ["SMALL", "word"],
      missing: ["-5", "NA"],
    });
    expect([table.SMALL[0], table.word[0]]).toEqual([NaN, null]);
  });

  it("refuses an option that would choose other rows", async () => {
    await expect(readFile("lz4.parquet", { skipLines: [2] })).rejects.toThrow("does not apply");
  });
});

describe("xlsx", () => {
  it("reads past a title, blank rows, numbers as text and #N/A", async () => {
    expect(await readFile("book.xlsx")).toEqual({
      Shop: ["north", "south", "east"],
      Amount: [1.234, 2.5, NaN],
      When: ["2024-01-31", "2024-02-01T12:20Z", "2024-02-02"].map(Date.parse),
      Open: [true, false, null],
    });
  });

  it("never takes the point of a true number for a thousands separator", async () => {
    await expect(readFile("book.xlsx", { sheet: "2024" })).rejects.toThrow("decimal");
    expect((await readFile("book.xlsx", { sheet: 2, decimal: "," })).x).toEqual([1.234, 2.5, 3.5]);
  });

  it("names the row of a formula's error", async () => {
    await expect(readFile("book.xlsx", { sheet: "3" })).rejects.toThrow('row 4: "#DIV/0!"');
  });

  it("points to the other sheets when a column is not found", async () => {
    await expect(readFile("book.xlsx", { columns: ["x"] })).rejects.toThrow("{ sheet: 2 }");
  });

  it("lists the sheets when one is not found", async () => {
    await expect(readFile("book.xlsx", { sheet: "x" })).rejects.toThrow(
      '"Sales", "2024", "Broken"',
    );
  });

  it("says where it is cut off", async () => {
    await expect(read(bytesOf("book.xlsx").subarray(0, 3000))).rejects.toThrow("byte 3000");
  });
});

describe("JSON", () => {
  it.each([
    ["rows", '[{"x":1.234,"g":"a"},{},{"g":"b","x":"3"}]'],
    ["columns", '{"x":[1.234,NaN,3],"g":["a",null,"b"]}'],
    ["pandas' columns", '{"x":{"0":1.234,"1":null,"2":3},"g":{"0":"a","1":null,"2":"b"}}'],
    [
      "pandas' split",
      '{"columns":["x","g"],"index":[0,1,2],"data":[[1.234,"a"],[null,null],[3,"b"]]}',
    ],
    ["wrapped rows", '{"n":3,"data":[{"x":1.234,"g":"a"},{},{"x":3,"g":"b"}]}'],
    ["lines", '\uFEFF{"x":1.234,"g":"a"}\r\n{"x":null}\r\n\r\n{"x":3,"g":"b"}'],
  ])("reads %s", async (_, text) => {
    expect(await read(text, {}, 5)).toEqual({ x: [1.234, NaN, 3], g: ["a", null, "b"] });
  });

  it("reads an array that is named as JSON Lines", async () => {
    expect(await read('[\n{"x":1},\n{"x":2}\n]', { format: "jsonl" })).toEqual({ x: [1, 2] });
  });

  it("keeps long keys apart", async () => {
    const { id } = await read('{"id":[9007199254740992,9007199254740993]}', { text: ["id"] });
    expect(id).toEqual(["9007199254740992", "9007199254740993"]);
  });

  it.each([
    ['[{"x":1},\n{"x":2},\n{"x":', "line 3: the JSON is cut off"],
    ['{"x":1}\n{"x":2}\n{"x":3', "line 3: the JSON is cut off"],
    ['[{"x":1},{"x":2},{"x":"oops"}]', 'row 3: "oops" in column "x" is not a number'],
    ['{"x":[1,2],"y":[1]}', '"y" of input has 1 values'],
    ['{"columns":["x","y"],"data":[[1,2],[3]]}', "row 2: it has 1 of the 2 values"],
    ['[{"x":1},5]', 'row 2: "5" is not an object'],
  ])("refuses %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("the format", () => {
  it.each([
    [bytesOf("lz4.parquet"), "csv", 'holds Parquet, not CSV. Read it with { format: "parquet" }'],
    ["x,y\n1,2\n", "parquet", "does not start as Parquet does"],
    ['[{"x":1}]', "csv", "holds JSON, not CSV"],
  ])("is checked against the content (%#)", async (content, format, message) => {
    await expect(read(content, { format })).rejects.toThrow(message);
  });

  it("may be gzipped text, which must be whole", async () => {
    const bytes = gzipSync(`x\ty\n${"1\t2\n".repeat(5000)}`);
    expect((await read(bytes, {}, 7)).y).toHaveLength(5000);
    await expect(read(bytes.subarray(0, -4))).rejects.toThrow(/cut off near byte \d+/);
  });
});

describe("several files", () => {
  const readAll = async (texts, options) =>
    plain(
      await readTable(
        texts.map((text) => streamOf(text)),
        options,
      ),
    );

  it("are matched by name, each in its own format", async () => {
    const table = await readAll(["x,g\n1.5,\n", "G;X\na;2,5\n", '[{"g":"b","x":3}]']);
    expect(table).toEqual({ x: [1.5, 2.5, 3], g: [null, "a", "b"] });
  });

  it.each([
    ["x,y\n1,2\n", "x,z\n1,2\n", 'has no column "y"'],
    ["x,y\n1,2\n", "x,y\n1,a\n", '"y" holds text in input, but numbers'],
    ["x,y\n1,2\n", "x,y\n1,2024-01-01\n", '"y" holds dates in input, but numbers'],
  ])("must agree (%#)", async (first, second, message) => {
    await expect(readAll([first, second])).rejects.toThrow(message);
  });

  it("report progress that rises to their total size", async () => {
    const names = ["snappy.parquet", "plain.arrows", "zstd.arrow"];
    const totalBytes = names.reduce((sum, name) => sum + bytesOf(name).length, 0);
    const seen = [];
    await readTable(names.map(pathOf), { columns: ["y"], onProgress: (each) => seen.push(each) });
    expect(seen).toEqual(seen.toSorted((a, b) => a.bytes - b.bytes));
    expect(seen.at(-1)).toEqual({ bytes: totalBytes, totalBytes });
  });
});
