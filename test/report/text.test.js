import * as fc from "fast-check";
import { expect, it } from "vitest";
import { briefText, summaryText } from "../../src/report/summary.js";
import { health, term } from "./health.js";

/** Terminal columns, for the few characters that these tests use. */
const columns = (line) => line.replace(/[名長한Ａ😀]/gu, "..").replace(/\p{Mn}/gu, "").length;
const tableOf = (terms) =>
  briefText({ ...health, terms })
    .split("\n\n")[1]
    .split("\n")
    .slice(2);

it("lines up decimal points, also after wide and combining characters", () => {
  const lines = tableOf([
    term("名長한", { estimate: -1234.5 }),
    term("e\u0301😀", { estimate: 0.00012345 }),
    term("plain", { estimate: 1e-160 }),
  ]);
  const points = (line) => [...line.matchAll(/\./g)].map((m) => columns(line.slice(0, m.index)));
  expect(points(lines[1])).toEqual(points(lines[0]));
  expect(points(lines[2])).toEqual(points(lines[0]));
});

it("keeps the whole of a long name", () => {
  for (const length of [30, 100, 101, 350]) {
    const names = ["A", "B"].map((mark) => `${"x".repeat(length)}${mark}${"名".repeat(length)}`);
    const text = tableOf(names.map((name) => term(name)))
      .join("")
      .replaceAll(" ", "");
    for (const name of names) expect(text).toContain(`${name}0.0058527`);
  }
});

it.each([
  ["a\nb", "a\\nb"],
  ["a\\nb", "a\\\\nb"],
  ["\x1b[31mred", "\\u{1b}[31mred"],
  ["a\u202eb", "a\\u{202e}b"],
  ["\ud800", "\\u{d800}"],
  ["cityRome ", "cityRome\\u{20}"],
])("shows the name %j as %s", (name, shown) => {
  expect(tableOf([term(name)])[0].split(" ")[0]).toBe(shown);
});

it("fits 100 columns and prints no control character, whatever the names and numbers", () => {
  const unit = fc.constantFrom(
    ..."ab :\\\n\t\x1b\x9b名한Ａ😀\u0301",
    "x".repeat(40),
    "名".repeat(20),
  );
  const text = fc.string({ unit, maxLength: 40, size: "max" });
  const value = fc.oneof(fc.double(), fc.double({ min: -1e9, max: 1e9 }), fc.constant(-0.00012345));
  const numbers = (keys) => Object.fromEntries(keys.split(" ").map((key) => [key, value]));
  const estimate = fc.record({
    term: text,
    pValue: fc.double({ min: 0, max: 1 }),
    ...numbers("estimate standardError tValue lower upper"),
  });
  const changes = fc.record({
    formula: text,
    response: text,
    weights: text,
    subset: text,
    covariance: fc.oneof(text, fc.constant("classical")),
    offsets: fc.array(text, { maxLength: 2 }),
    warnings: fc.array(text, { maxLength: 2 }),
    terms: fc.array(estimate, { maxLength: 5 }),
    level: fc.double({ min: 0, max: 1, noNaN: true }),
    residualQuartiles: fc.array(value, { minLength: 5, maxLength: 5 }),
    ...numbers("responseMean responseSd ssModel ssResidual sigma rootMse rSquared aic bic"),
  });
  const property = fc.property(changes, (changed) => {
    const report = { ...health, ...changed };
    const lines = `${summaryText(report)}\n${briefText(report)}`.split("\n");
    expect(lines.filter((line) => columns(line) > 100 || /\p{Cc}| $/u.test(line))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
