import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, describe, expect, it } from "vitest";
import { ols } from "../../src/index.js";
import { fastols, near } from "./run.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-"));
afterAll(() => rmSync(folder, { recursive: true }));

const MODEL = join(folder, "model.json");
// By hand: y = 0.5 + 1.4 x, with s² = 0.1 and a mean x of 2.5.
const LINE = "x,y\n1,2\n2,3\n3,5\n4,6\n";

function save(input, formula, ...flags) {
  const { status, stderr } = fastols(["fit", "-", formula, "--save", MODEL, ...flags], input);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
}

const run = (input, ...flags) => fastols(["predict", MODEL, "-", ...flags], input);
const json = (input, ...flags) => JSON.parse(run(input, "--json", ...flags).stdout);
const csv = (input) => Papa.parse(run(input).stdout, { header: true, skipEmptyLines: true }).data;

/** Rows whose mean y is 0 for the first level, 10 for the second, and so on. */
function groups(...levels) {
  return `g,y\n${levels.map((g, i) => `${g},${10 * i - 1}\n${g},${10 * i + 1}\n`).join("")}`;
}

describe("--save", () => {
  it("never writes over the input, even through a link", () => {
    const [data, link] = ["data.csv", "link.csv"].map((name) => join(folder, name));
    writeFileSync(data, LINE);
    symlinkSync(data, link);
    for (const target of [data, link]) {
      expect(fastols(["fit", data, "y ~ x", "--save", target])).toMatchObject({
        status: 2,
        stderr: expect.stringContaining("it is the input file"),
      });
    }
    expect(readFileSync(data, "utf8")).toBe(LINE);
  });

  it("keeps the old file when the fit fails, and leaves nothing beside it", () => {
    save(LINE, "y ~ x");
    expect(fastols(["fit", "-", "y ~ z", "--save", MODEL], LINE).status).toBe(1);
    expect(JSON.parse(readFileSync(MODEL, "utf8")).formula).toBe("y ~ x");
    expect(readdirSync(folder).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  });

  it.each([
    [folder, "not an ordinary file"],
    [join(folder, "absent", "model.json"), "its folder does not exist"],
  ])("says why it cannot write (%#)", (target, reason) => {
    expect(fastols(["fit", "-", "y ~ x", "--save", target], LINE).stderr).toContain(reason);
  });
});

describe("predict", () => {
  it("prints each input row with its results and flags, and warns of extrapolation", () => {
    save(LINE, "y ~ .");
    const input = "id,X\n007,2.5\nb,\nc,100\n";
    const rows = csv(input);
    expect(rows).toMatchObject([
      { id: "007", X: "2.5", extrapolated: "FALSE", inestimable: "FALSE" },
      { id: "b", fit: "", lower: "" },
      { id: "c", extrapolated: "TRUE" },
    ]);
    expect([rows[0].fit, rows[2].fit].map(Number)).toEqual(near(4, 140.5));
    expect(run(input).stderr).toMatch(/1 of 3 rows, the first on line 4/);
  });

  it("gives the interval asked for", () => {
    save(LINE, "y ~ x");
    // The upper quartile of t(2) is √(2/3).
    expect(json("x\n2.5\n", "--interval", "prediction", "--level", "0.5")).toMatchObject({
      lines: [2],
      upper: near(4 + Math.sqrt((2 / 3) * 0.1 * 1.25)),
    });
  });

  it("undoes a logarithm, also where the model uses no column", () => {
    save("y\n1\n100\n", "log(y) ~ 1");
    expect(json("id\na\nb\n", "--original", "median").fit).toEqual(near(10, 10));
    expect(json("id\na\n", "--original", "mean").fit).toEqual(near(50.5));
  });

  it("keeps rows and results together over many chunks", () => {
    save(LINE, "y ~ x");
    const rows = csv(`x\n${Array.from({ length: 2500 }, (_, i) => i).join("\n")}\n`);
    expect(rows).toHaveLength(2500);
    expect(rows.filter(({ x, fit }) => !(Math.abs(0.5 + 1.4 * x - fit) < 1e-9))).toEqual([]);
  });

  it("writes no spreadsheet formula, and no two columns of one name", () => {
    save(LINE, "y ~ x");
    expect(csv('=a,fit,x\n"=1+1\nb",-2+3,-5\n@a,+b,1\n')).toMatchObject([
      { "'=a": "'=1+1\nb", input_fit: "'-2+3", x: "-5", fit: expect.stringMatching(/^-6\./) },
      { "'=a": "'@a", input_fit: "'+b" },
    ]);
  });

  it("says when the model is not a saved fit", () => {
    writeFileSync(MODEL, LINE);
    expect(run(LINE)).toMatchObject({ status: 1, stderr: expect.stringContaining("--save") });
  });

  it("does not take a missing column named T for TRUE", () => {
    save(LINE.replace("x", "T"), "y ~ T");
    expect(run("x\n1\n").stderr).toContain('no column "T"');
  });
});

describe("a factor's column is read as it was when fitted", () => {
  it.each([
    ["codes", groups("01", "1", "10"), "factor(g)", ["01", "1"], [0, 10]],
    ["numbers among words", groups("a", "b", "c", "1.1", "1.10"), "g", ["1.10"], [40]],
    ["numbers spelled otherwise", groups(4, 6), "factor(g)", ["6.0", "4"], [10, 0]],
    ["only blanks", groups("a", "b"), "g", ["", ""], [null, null]],
    ["booleans", groups("FALSE", "TRUE"), "g", ["true"], [10]],
    ["dates", groups("2024-01-30", "2024-01-31"), "factor(g)", ["31/01/2024"], [10]],
    ["a comparison with a word", groups("a", "b"), 'I(g == "a")', ["3"], [10]],
    ["a comparison with a code", groups("01", "1"), 'I(g == "01")', ["1"], [10]],
    ["numbers also used as numbers", groups(1, 2), "factor(g) + offset(g)", ["2"], [10]],
  ])("%s", (_, data, terms, values, expected) => {
    save(data, `y ~ ${terms}`);
    const { fit } = json(`id,g\n${values.map((value) => `a,${value}\n`).join("")}`);
    expect(fit).toEqual(expected.map((value) => (value === null ? null : near(value)[0])));
  });

  it("dates whose levels are epoch milliseconds, as the library names them", () => {
    const g = [30, 30, 31, 31].map((day) => Date.UTC(2024, 0, day));
    writeFileSync(MODEL, JSON.stringify(ols("y ~ factor(g)", { g, y: [1, 3, 7, 9] })));
    expect(json("g\n31/01/2024\n30/01/2024\n").fit).toEqual(near(8, 2));
  });

  it("NA as a level", () => {
    save(groups("US", "NA"), "y ~ g", "--not-missing", "NA");
    expect(json("g\nNA\n").fit).toEqual(near(10));
  });

  it("1 is not taken for the level 01", () => {
    save(groups("01", "02"), "y ~ factor(g)");
    expect(run("g\n1\n").stderr).toContain('never saw the level "1"');
  });
});

describe("-o", () => {
  it.each([["out.csv"], ["out.json", "--json"]])(
    "writes to %s what it would print",
    (name, ...flags) => {
      save(LINE, "y ~ x");
      const path = join(folder, name);
      expect(run("x\n5\n", "-o", path)).toMatchObject({ status: 0, stdout: "" });
      expect(readFileSync(path, "utf8")).toBe(run("x\n5\n", ...flags).stdout);
    },
  );

  it("will not write over the model", () => {
    save(LINE, "y ~ x");
    expect(run("x\n5\n", "-o", MODEL).stderr).toContain("it is the input file");
  });
});
