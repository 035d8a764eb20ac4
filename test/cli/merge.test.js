import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { expectSame, mixedRows } from "../stream/support.js";
import { fastols } from "./run.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-"));
afterAll(() => rmSync(folder, { recursive: true }));

const FORMULA = "y ~ x + g";
const HEADER = "y,x,g,s";
const lines = mixedRows().map(({ y, x, g, s }) => `${[y, x, g, s]}\n`);
const csv = (from, to) => `${HEADER}\n${lines.slice(from, to).join("")}`;

function output(args, input) {
  const { status, stdout, stderr } = fastols(args, input);
  expect(status, stderr).toBe(0);
  return stdout;
}

function file(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

function expectFailure(args, input, status, message) {
  const result = fastols(args, input);
  expect(result.stderr).toContain(message);
  expect([result.status, result.stdout]).toEqual([status, ""]);
}

const parsed = (text) => JSON.parse(text, (_, value) => value ?? NaN);

const wholeFit = (...options) =>
  parsed(output(["fit", "-", FORMULA, "--json", ...options], csv(0)));

test.each([[[]], [["--by", "s"]]])(
  "parts with a header, with none and with no rows merge, given %j",
  (options) => {
    const parts = [
      `\ufeff${csv(0, 30).replaceAll("\n", "\r\n")}`,
      "",
      lines[30].trim(),
      lines.slice(31).join(""),
    ];
    const states = parts.map((part) =>
      output(["accumulate", FORMULA, "--header", HEADER, ...options], part),
    );
    for (const state of states) expect(state).toMatch(/^\{.*\}\n$/);
    expectSame(parsed(output(["merge", "--json"], states.join(""))), wholeFit(...options));
  },
);

test("a running total takes in several files, and its fit can be saved", () => {
  const [total, model] = ["total", "model.json"].map((name) => join(folder, name));
  output([
    "accumulate",
    FORMULA,
    file("a.csv", csv(0, 20)),
    file("b.csv", csv(20, 40)),
    "-o",
    total,
  ]);
  output(["merge", total, "-", "--state", "-o", total], output(["accumulate", FORMULA], csv(40)));
  expectSame(JSON.parse(output(["merge", total, "--json", "--save", model])), wholeFit());
  expect(JSON.parse(readFileSync(model, "utf8")).format).toBe("fastols-fit");
  expectFailure(["merge", total, "-o", total], "", 2, "it is the input file");
  expectFailure(["merge", total, total], "", 2, "named twice");
  expectFailure(["merge", total, file("empty", "")], "", 1, "holds no state");
});

test("a bad row gives no state", () => {
  expectFailure(["accumulate", FORMULA, "--header", HEADER], `${lines[0]}1,2\n`, 1, "line 3");
});

test("--header serves gzipped rows, and is refused for a format that names its columns", () => {
  const args = ["accumulate", FORMULA, "--header", HEADER];
  expect(output(args, gzipSync(lines.join("")))).toBe(output(args, csv(0)));
  expectFailure(args, gzipSync(csv(0)).subarray(0, -20), 1, "error: input is cut off");
  expectFailure(args, '{"y":1}\n{"y":2}\n', 2, "--header is for CSV");
});

test("a file that is shared among threads gives one state, which says how it was read", () => {
  const note = "n".repeat(500);
  const rows = Array.from({ length: 36_000 }, (_, i) => `${i % 7},${i % 5}.5,${note}\n`);
  const path = file("large.csv", `y,x,note\n${rows.join("")}`);
  const [one, two] = ["1", "2"].map((n) => output(["accumulate", "y ~ x", path, "--threads", n]));
  expect(two).toBe(one);
  expect(JSON.parse(two).habits).toContainEqual(
    expect.objectContaining({ column: "x", kind: "number", mark: "." }),
  );
  expect(parsed(output(["merge", "--json"], two)).nObs).toBe(rows.length);
});

test("a state that is cut off, or of another model, is named by its line", () => {
  const state = output(["accumulate", FORMULA], csv(0));
  expectFailure(
    ["merge"],
    state + state.slice(0, 99),
    1,
    "input, line 2: This saved accumulator is damaged",
  );
  expectFailure(
    ["merge"],
    state + output(["accumulate", "y ~ x"], csv(0)),
    1,
    "line 2: These are not parts",
  );
  expectFailure(["merge", join(folder, "absent")], "", 1, "Cannot read");
});

test("codes that only some parts read as numbers need --text", () => {
  const parts = ["y,g\n1,1.10\n2,1.10\n", "y,g\n3,1.10\n5,none\n4,none\n"];
  const states = (...options) =>
    parts.map((part) => output(["accumulate", "y ~ factor(g)", ...options], part)).join("");
  expectFailure(["merge"], states(), 1, "--text");
  expect(JSON.parse(output(["merge", "--json"], states("--text", "g"))).terms).toHaveLength(2);
});

test("parts that spell a label with and without a no-break space are pointed out", () => {
  const state = (city) => output(["accumulate", "y ~ g"], `y,g\n1,${city}\n2,${city}\n4,Rome\n`);
  const [plain, fixed] = [state("New York"), state("New\u00A0York")];
  expect(fastols(["merge"], plain + fixed).stderr).toContain("with and without a no-break space");
  expect(fastols(["merge"], fixed + fixed).stderr).toBe("");
});
