import { expect, test } from "vitest";
import { readCsv } from "../../src/node/csv/portable.ts";
import { plain } from "./read.js";

test("text and a Blob are read as a file is", async () => {
  const text = "\uFEFFname;x\r\nZoë;1,5\r\n\r\nb;NA\r\n";
  for (const source of [text, new Blob([text])])
    expect(plain(await readCsv(source))).toEqual({ name: ["Zoë", "b"], x: [1.5, NaN] });
});

test("a file in another encoding is refused by its name until that is given", async () => {
  const file = new File([Buffer.from("name,x\nZoë,1\n", "latin1")], "old.csv");
  await expect(readCsv(file)).rejects.toThrow("old.csv is not utf-8");
  expect((await readCsv(file, { encoding: "windows-1252", columns: ["name"] })).name).toEqual([
    "Zoë",
  ]);
});

test("what is no CSV or no option of one is an error", async () => {
  for (const call of [() => readCsv([1]), () => readCsv(), () => readCsv("x\n1\n", { sheet: 1 })])
    await expect(call()).rejects.toMatchObject({ code: "BAD_OPTION" });
});
