import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { read } from "./read.js";

const RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

/** Each sheet is a list of [row number, ...cells]. A cell that starts with # is an error. */
function workbookOf(...sheets) {
  const each = (write) => sheets.map((_, i) => write(i + 1)).join("");
  const cell = (row) => (value, j) =>
    `<c r="${"ABC"[j]}${row}"${typeof value === "string" ? ` t="${value[0] === "#" ? "e" : "str"}"` : ""}><v>${value}</v></c>`;
  const parts = {
    "xl/workbook.xml": `<workbook xmlns:r="${RELATION}"><sheets>${each((i) => `<sheet name="s${i}" sheetId="${i}" r:id="r${i}"/>`)}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${each((i) => `<Relationship Id="r${i}" Type="${RELATION}/worksheet" Target="worksheets/sheet${i}.xml"/>`)}</Relationships>`,
  };
  sheets.forEach((rows, i) => {
    const xml = rows.map(([r, ...cells]) => `<row r="${r}">${cells.map(cell(r)).join("")}</row>`);
    parts[`xl/worksheets/sheet${i + 1}.xml`] =
      `<worksheet><sheetData>${xml.join("")}</sheetData></worksheet>`;
  });
  return zipSync(Object.fromEntries(Object.entries(parts).map(([k, v]) => [k, strToU8(v)])));
}

const LONG = [
  [1, "x", "y"],
  [2, 1, 10],
  [131_072, 2, 20],
  [131_073, 3],
  [700_000, 4, 40],
];

test("a sheet is read whole across the edges of its slices, beside a short one", async () => {
  const workbook = workbookOf(
    [...LONG, [1_048_576, 5, 50]],
    [
      [1, "z"],
      [2, 7],
    ],
  );
  expect(await read(workbook)).toEqual({ x: [1, 2, 3, 4, 5], y: [10, 20, NaN, 40, 50] });
  expect(await read(workbook, { sheet: "s2" })).toEqual({ z: [7] });
});

test("an error far down a sheet is named by its own row", async () => {
  const workbook = workbookOf([...LONG, [900_001, 5, "#DIV/0!"]]);
  await expect(read(workbook)).rejects.toThrow(/900001: "#DIV\/0!"/);
});
