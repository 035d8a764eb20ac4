import { describe, expect, it } from "vitest";
import { read, readColumn, repeat } from "./read.js";

describe("numbers", () => {
  it.each([
    [
      ["1e3", "+2", ".5", "5.", "−3", "-1.5E-2", "007"],
      [1000, 2, 0.5, 5, -3, -0.015, 7],
    ],
    [
      ["1,234.5", "2,000", "12,34,567"],
      [1234.5, 2000, 1234567],
    ],
    [
      ["1.234,5", "2.000", "0,25"],
      [1234.5, 2000, 0.25],
    ],
    [
      ["1\u00a0234,5", "1 000", "1'000"],
      [1234.5, 1000, 1000],
    ],
    [
      ["1,234", "1,234,567"],
      [1234, 1234567],
    ],
    [
      ["1.234", "2.345"],
      [1.234, 2.345],
    ],
    [
      ["Inf", "-Infinity", "1"],
      [Infinity, -Infinity, 1],
    ],
    [
      ["1", "", " ", "NA", "n/a", ".", "#N/A", "NaN", "NULL"],
      [1, ...repeat(NaN, 8)],
    ],
    [
      ["１２．５", "－３", "4\0\0"],
      [12.5, -3, 4],
    ],
  ])("reads %j", async (cells, values) => {
    expect(await readColumn(cells)).toEqual(values);
  });

  it("asks which mark is decimal when the file does not show it", async () => {
    await expect(readColumn(["5", "1,234"])).rejects.toThrow(
      /line 3: "1,234" .*decimal: "\." } for 1234, or .*decimal: "," } for 1\.234/,
    );
    await expect(read("x;y\n1.234;2")).rejects.toMatchObject({ code: "AMBIGUOUS_COLUMN" });
    expect(await readColumn(["1,234"], { decimal: "." })).toEqual([1234]);
    expect(await readColumn(["1,234", "1.234"], { decimal: "," })).toEqual([1.234, 1234]);
  });

  it("learns a decimal comma from another column", async () => {
    expect(await read("x;y\n1,234;2,5")).toEqual({ x: [1.234], y: [2.5] });
  });

  it("finds a decimal comma that first appears far down", async () => {
    expect((await readColumn([...repeat("1", 3000), "2,5"])).at(-1)).toBe(2.5);
  });

  it("does not let one value change the mark of the rest", async () => {
    await expect(readColumn(["1.234", "2,5", "3.456"])).rejects.toThrow('line 3: "2,5"');
    await expect(readColumn(["1,5", "2.5", "3,5"])).rejects.toThrow('line 3: "2.5"');
  });

  it.each(["about 5", "0x1F", "0b1", "-", "#DIV/0!", "1.2.3", "5 6", "TRUE", "1e"])(
    "names the line of a stray %j",
    async (word) => {
      const message = `line 3: "${word}" in column "x"`;
      await expect(readColumn(["1", word, "3"])).rejects.toThrow(message);
    },
  );

  it.each([
    ["first", ["oops", "1", "2"], 2],
    ["far down", [...repeat("1", 5000), "oops"], 5002],
    ["in most rows", ["1", "2", ...repeat("oops", 9)], 4],
    ["alone in the first thousands of rows", ["oops", ...repeat("", 3000), "1", "2"], 2],
  ])("never makes text of them for a word that is %s", async (_, cells, line) => {
    await expect(readColumn(cells)).rejects.toThrow(`line ${line}: "oops"`);
  });

  it("takes further markers of missing, and text on request", async () => {
    expect(await readColumn(["1", "?", "-99.0"], { missing: ["?", "-99"] })).toEqual([1, NaN, NaN]);
    expect(await readColumn(["007", "x", "1"], { text: ["x"] })).toEqual(["007", "x", "1"]);
  });

  it("drops a unit only when told to", async () => {
    await expect(readColumn(["5 kg", "6 kg"])).rejects.toThrow('{ units: ["kg"] }');
    await expect(readColumn(["$5", "$6"])).rejects.toThrow('{ units: ["$"] }');
    expect(await readColumn(["$1,200.50", "-$3", "4 $"], { units: ["$"] })).toEqual([
      1200.5, -3, 4,
    ]);
  });
});

describe("text", () => {
  it("is trimmed, with null for missing", async () => {
    const values = await readColumn([" male ", "", "NA", "None", "female"]);
    expect(values).toEqual(["male", null, null, "None", "female"]);
  });

  it("may hold ordinals, versions and a few numbers", async () => {
    for (const cells of [
      ["1st", "2nd", "3rd"],
      ["1.2.3", "1.2.10"],
      ["Up", "300", "Jaws"],
    ]) {
      expect(await readColumn(cells)).toEqual(cells);
    }
  });

  it("asks about NA among codes", async () => {
    const codes = ["DE", "NA", "FR"];
    await expect(readColumn(codes)).rejects.toThrow(/line 3: "NA" .*notMissing.*missing/);
    expect(await readColumn(codes, { notMissing: ["NA"] })).toEqual(codes);
    expect(await readColumn(codes, { missing: ["NA"] })).toEqual(["DE", null, "FR"]);
  });

  it("asks about NA, or keeps it, when the other codes come much later", async () => {
    const codes = [...repeat("NA", 3000), "DE"];
    await expect(readColumn(codes)).rejects.toThrow('line 2: "NA"');
    expect(await readColumn(codes, { notMissing: ["NA"] })).toEqual(codes);
  });

  it("may start far down an empty column", async () => {
    expect(await readColumn([...repeat("", 3000), "a"])).toEqual([...repeat(null, 3000), "a"]);
  });

  it("brings a warning when two labels look alike", async () => {
    const warnings = [];
    await readColumn(["Paris", "Oslo", "paris."], { onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringMatching(/line 4: "paris\." .*"Paris" on line 2/)]);
  });
});

it("reads TRUE and FALSE in any case, and nothing else among them", async () => {
  expect(await readColumn(["TRUE", "false", "NA", "True"])).toEqual([true, false, null, true]);
  await expect(readColumn(["TRUE", "maybe", "FALSE"])).rejects.toThrow('line 3: "maybe"');
});

describe("dates", () => {
  const day = Date.UTC(2024, 0, 31);

  it.each([
    ["2024-01-31", day],
    ["2024/01/31", day],
    ["31/01/2024", day],
    ["31.01.2024", day],
    ["1/31/2024", day],
    ["31 Jan 2024", day],
    ["January 31, 2024", day],
    ["2024-01-31 10:20", Date.UTC(2024, 0, 31, 10, 20)],
    ["2024-01-31T10:20:30.125Z", Date.UTC(2024, 0, 31, 10, 20, 30, 125)],
    ["2024-01-31T10:20:00-05:30", Date.UTC(2024, 0, 31, 15, 50)],
    ["1/31/2024 12:05 AM", Date.UTC(2024, 0, 31, 0, 5)],
  ])("reads %s as epoch milliseconds", async (text, epoch) => {
    expect(await readColumn([text, "NA"])).toEqual([epoch, NaN]);
  });

  it("takes the order from a value that shows it, or else asks", async () => {
    expect(await readColumn(["01/02/2024", "31/01/2024"])).toEqual([Date.UTC(2024, 1, 1), day]);
    await expect(readColumn(["01/02/2024"])).rejects.toThrow(/line 2: .*dates: "dmy"/);
    expect(await readColumn(["01/02/2024"], { dates: "mdy" })).toEqual([Date.UTC(2024, 0, 2)]);
  });

  it("reads a two-digit year only with the order given", async () => {
    await expect(readColumn(["31/01/24"])).rejects.toThrow("two-digit year");
    const values = await readColumn(["31/01/24", "31/01/70"], { dates: "dmy" });
    expect(values).toEqual([day, Date.UTC(1970, 0, 31)]);
  });

  it.each(["2023-02-29", "2024-01-31 25:00", "1/31/2024", "soon"])("refuses %s", async (text) => {
    await expect(readColumn(["31/01/2024", text])).rejects.toThrow(`line 3: "${text}"`);
  });
});
