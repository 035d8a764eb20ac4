import {
  appendFileSync,
  createReadStream,
  mkdtempSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, describe, expect, test } from "vitest";
import { ols, olsBy } from "../../src/index";
import { fitFile, readTable } from "../../src/node/index";
import { seeded } from "../support/random";
import { streamOf } from "./read";

const ROWS = 20_000;
const folder = mkdtempSync(join(tmpdir(), "fastols-"));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name, columns, from = 0, to = ROWS) {
  const lines = [Object.keys(columns).join()];
  for (let i = from; i < to; i++)
    lines.push(
      Object.values(columns)
        .map((of) => of[i] ?? "")
        .join(),
    );
  writeFileSync(join(folder, name), `${lines.join("\n")}\n`);
  return join(folder, name);
}

const { normal } = seeded(5);
const column = (cell) => Array.from({ length: ROWS }, (_, i) => cell(i));
const x = column(() => normal());
const columns = {
  y: column((i) => (i % 97 === 0 ? null : Math.exp(x[i] + Math.sin(i / 9) + normal() / 2))),
  x,
  time: column((i) => 1.7e12 + 1000 * i),
  step: column((i) => Math.floor(i / 5000)),
  w: column((i) => i % 5),
  // "gone" is only on rows with no response, "a" comes late, and `late` starts with nothing.
  g: column((i) => (i % 97 === 0 ? "gone" : i > 17_000 ? "a" : ["north", "south"][i % 2])),
  late: column((i) => (i < 9000 ? null : ["up", "down", "flat"][i % 3])),
  code: column((i) => (i === 19_000 ? "x" : i > 19_990 ? "2" : ["1.0", "1", "2"][i % 3])),
  firm: column((i) => (i % 101 === 0 ? null : `firm ${(i * 7) % (1 + (i >> 3))}`)),
  day: column((i) => (i % 89 === 0 ? null : `${13 + (i % 4)}/01/2024`)),
  line: column((i) => 1 + 2 * x[i] + 1e-13 * normal()),
};
const path = save("all.csv", columns);
const table = await readTable(path, { text: ["code"] });

function expectSame(actual, expected, tolerance = 1e-10) {
  expect(actual.terms).toEqual(expected.terms);
  for (const [j, error] of expected.standardErrors.entries()) {
    const size = Math.max(Math.abs(expected.coefficients[j]), error);
    expect(Math.abs(actual.coefficients[j] - expected.coefficients[j]) / size).toBeLessThan(
      tolerance,
    );
    expect(Math.abs(actual.standardErrors[j] / error - 1)).toBeLessThan(tolerance);
  }
  for (const field of ["nObs", "dropped", "vcov", "dfTest", "warnings"])
    expect(actual[field]).toEqual(expected[field]);
}

describe("a file fits as its table does", () => {
  test.each([
    ["y ~ x * g + time", {}],
    ["y ~ x + late + offset(step)", { weights: "w", subset: "x > -1", vcov: "HC1" }],
    ["y ~ x + factor(code)", { vcov: "HC0" }],
    ['y ~ x + I(code == "x") + 0', {}],
    ["y ~ poly(time, 5) + poly(step, 3) + scale(x) + scale(w, FALSE)", {}],
    ["scale(y) ~ poly(scale(x), 2)", { subset: "scale(time) > -1", vcov: "HC2" }],
    ["y ~ x * g + time", { weights: "1 / (1 + w)", vcov: "HC3" }],
    ["y ~ x + g", { vcov: { cluster: "firm" } }],
    ["y ~ x + g", { weights: "w", vcov: { cluster: ["firm", "step"] } }],
    ["y ~ x + g", { vcov: { neweyWest: 12 } }],
    ["log(y) ~ x + g", { weights: "w", vcov: { neweyWest: "auto" } }],
    ["y ~ x + g", { method: "qr" }],
    ["line ~ x", {}],
    ["y ~ x + factor(day)", { subset: 'day >= "2024-01-14"', vcov: "HC1" }],
  ])("%s with %j", async (formula, options) => {
    expectSame(await fitFile(formula, path, options), ols(formula, table, options));
  });

  test("in several files", async () => {
    const paths = [save("a.csv", columns, 0, 9001), save("b.csv", columns, 9001)];
    const options = { vcov: { cluster: "firm" } };
    const formula = "y ~ poly(x, 2) + g";
    expectSame(await fitFile(formula, paths, options), ols(formula, table, options));
    await expect(fitFile("y ~ log(1700015000000 - time)", paths)).rejects.toThrow(
      `${paths[1]}, line ${15_000 - 9001 + 2}`,
    );
  });

  test.each([
    ["y ~ x + time", { by: "step", vcov: "HC0" }],
    ["y ~ poly(x, 2) + g + offset(step)", { by: "late", weights: "w", vcov: "HC1" }],
    ["y ~ x + I(2 * x) + time + 0", { by: ["late", "g"], subset: "x > -1", vcov: "HC2" }],
    ["y ~ x + g", { by: "firm", vcov: "HC3" }],
    ["y ~ x + g", { by: "firm", weights: "w", vcov: "HC1" }],
    ["y ~ x + I(time == 1700000001000)", { by: "g", vcov: "HC3" }],
    ["step ~ x", { by: "step", vcov: "HC3" }],
  ])("%s by group, with %j", async (formula, options) => {
    const fits = await fitFile(formula, path, options);
    const expected = olsBy(formula, table, options);
    for (const field of ["keys", "terms", "status", "nObs", "dfTest"])
      expect(fits[field]).toEqual(expected[field]);
    const differing = [...expected.standardErrors.keys()].filter((at) => {
      const [actual, error] = [fits.standardErrors[at], expected.standardErrors[at]];
      return !Object.is(actual, error) && !(Math.abs(actual / error - 1) < 1e-10);
    });
    expect(differing.map((at) => [fits.standardErrors[at], expected.standardErrors[at]])).toEqual(
      [],
    );
  });

  test.each(["classical", "HC3"])("nearly perfect groups, with %s errors", async (vcov) => {
    const fits = await fitFile("line ~ x", path, { by: "late", vcov });
    expect(fits.status).toEqual(["ok", "ok", "ok"]);
    const expected = olsBy("line ~ x", table, { by: "late", vcov });
    for (const [at, error] of expected.standardErrors.entries())
      expect(Math.abs(fits.standardErrors[at] / error - 1)).toBeLessThan(1e-10);
  });

  test("by group", async () => {
    const fits = await fitFile("y ~ scale(x)", path, { by: "step" });
    const expected = olsBy("y ~ scale(x)", table, { by: "step" });
    expect(fits.keys).toEqual(expected.keys);
    expectSame(fits, expected);
  });

  test.each([
    ["CSV", path],
    ["Parquet", new URL("../fixtures/files/snappy.parquet", import.meta.url)],
  ])("with dates as keys, from %s", async (_, source) => {
    const [formula, by, columns] = ["y ~ 1", "day", ["y", "day"]];
    const { keys } = olsBy(formula, await readTable(source, { columns }), { by });
    expect(keys[0]).toBeTypeOf("number");
    expect((await fitFile(formula, source, { by })).keys).toEqual(keys);
  });

  test("with the exact reach and smearing after a second pass", async () => {
    const options = { weights: "w", vcov: "HC1" };
    const rows = { x: Array.from({ length: 50 }, (_, i) => 3 + i / 20) };
    const [actual, expected] = [
      await fitFile("log(y) ~ x", path, options),
      ols("log(y) ~ x", table, options),
    ].map((fit) => fit.predict(rows, { original: "mean" }));
    expect(actual.extrapolated).toEqual(expected.extrapolated);
    expect(actual.fit[0] / expected.fit[0]).toBeCloseTo(1, 11);
  });

  test("while other fits run", async () => {
    const vcovs = [{ cluster: "firm" }, { neweyWest: 3 }];
    const onProgress = () => ols("y ~ x", { x: [1, 2, 3], y: [1, 3, 4] });
    const fits = await Promise.all(
      vcovs.map((vcov) => fitFile("y ~ x", path, { vcov, onProgress })),
    );
    for (const [i, vcov] of vcovs.entries()) expectSame(fits[i], ols("y ~ x", table, { vcov }));
  });
});

describe("a stream", () => {
  test("serves a model that needs one pass", async () => {
    const formula = "y ~ poly(x, 2, raw = TRUE) + g";
    expectSame(await fitFile(formula, createReadStream(path)), ols(formula, table));
  });

  test.each([
    ["y ~ poly(x, 2)", {}, /poly\(x, 2\) needs a second pass/],
    ["y ~ x", { vcov: "HC1" }, /robust covariance needs a second pass/],
    ["y ~ factor(code)", {}, /Read it as text with \{ text: \["code"\] \}/],
  ])("refuses %s with %j", async (formula, options, message) => {
    const stream = createReadStream(path);
    await expect(fitFile(formula, stream, options)).rejects.toThrow(message);
    stream.destroy();
  });
});

describe("fitFile refuses", () => {
  test.each([
    ["y ~ lag(x)", {}, /lag\(\) needs the earlier rows/],
    ["y ~ poly(step, 4)", {}, /needs 5 distinct values, but step has 4/],
    ["y ~ x", { weights: "1700012000000 - time" }, /all\.csv, line 12003/],
    ["y ~ x", { wieghts: "w" }, /"weights"/],
    ["y ~ x", { columns: ["y"] }, /no option "columns"/],
    ["y ~ x", { by: "g", vcov: { cluster: "firm" } }, /"HC3"/],
    ["y ~ x", { signal: true }, /AbortSignal/],
    ["y ~ x", null, /must be an object/],
  ])("%s with %j", async (formula, options, message) => {
    await expect(fitFile(formula, path, options)).rejects.toThrow(message);
  });

  test("a file or a stream that is given twice, under any name", async () => {
    const link = join(folder, "link.csv");
    symlinkSync(path, link);
    const stream = streamOf("y,x\n1,2\n");
    await expect(fitFile("y ~ x", [path, path])).rejects.toThrow(`${path} is named twice`);
    await expect(readTable([path, pathToFileURL(link)])).rejects.toThrow(`same file as ${path}`);
    await expect(fitFile("y ~ x", [stream, stream])).rejects.toThrow("would count twice");
  });

  test("a file that changes between the passes", async () => {
    const changing = save("changing.csv", { y: columns.y, x });
    let isChanged = false;
    const onProgress = ({ bytes, totalBytes }) => {
      if (isChanged || bytes < totalBytes) return;
      isChanged = true;
      appendFileSync(changing, "1,2\n");
    };
    await expect(fitFile("y ~ x", changing, { vcov: "HC1", onProgress })).rejects.toMatchObject({
      code: "DATA_CHANGED",
    });
  });

  test("to go on once aborted, even while a stream is stalled", async () => {
    const controller = new AbortController();
    async function* stalled() {
      yield new TextEncoder().encode("y,x\n1,2\n");
      controller.abort();
      await new Promise(() => {});
    }
    await expect(fitFile("y ~ x", stalled(), { signal: controller.signal })).rejects.toMatchObject({
      name: "AbortError",
    });
  });
});

test("progress counts the bytes of all the files", async () => {
  const seen = [];
  await fitFile("y ~ x", [path, save("copy.csv", columns)], {
    onProgress: (progress) => seen.push(progress),
  });
  const totalBytes = 2 * statSync(path).size;
  expect(seen.at(-1)).toEqual({ bytes: totalBytes, totalBytes });
  expect(seen).toEqual(seen.toSorted((a, b) => a.bytes - b.bytes));
});
