import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { restoreFit } from "../../src/index.ts";
import { hasData, readRows } from "./data.js";

export const remedies = JSON.parse(
  readFileSync(new URL("../fixtures/remedies.json", import.meta.url), "utf8"),
);

/** A test for each of R's fits. Those of the reference data skip where it is absent. */
export function testEach(cases, check) {
  for (const expected of cases) {
    const { formula, options, file } = expected;
    test.skipIf(file && !hasData)(`${formula} ${JSON.stringify(options)}`, () =>
      check(expected, file ? readRows(file) : remedies.data),
    );
  }
}

/** The fixture's table with a column changed or added. */
export function changed(name, value, data = remedies.data) {
  return { ...data, [name]: data.row.map((_, i) => value(data[name]?.[i], i)) };
}

/** Restores a fit, and expects it to print, predict and save as the original does. */
export function expectRestorable(fit, rows, options) {
  const restored = restoreFit(JSON.stringify(fit));
  expect(restored.constructor).toBe(fit.constructor);
  expect(String(restored)).toBe(String(fit));
  expect(restored.predict(rows, options)).toEqual(fit.predict(rows, options));
  expect(restored.toJSON()).toEqual(fit.toJSON());
  return restored;
}
