import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { checksumOf } from "../../src/fit/saved.ts";
import { ols, restoreFit } from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { column, fitOf, longTable, recorded } from "../support/inference.js";
import { seeded } from "../support/random.js";

const { table, newRows } = recorded;
const scaled = (values, by) => values.map((value) => value && value * by);
const odd = Object.fromEntries([
  ["y", table.y],
  ["__proto__", table.g.map((g) => ({ a: "__proto__", b: "constructor", c: '"\ud800\n' })[g])],
  ["toJSON", table.x],
  ["a `b`", table.p],
]);

const KINDS = {
  "a plain fit": ["y ~ x + z", table],
  "a dot": ["y ~ . - firm - w", table],
  "awkward names": ["y ~ .", odd],
  "learned terms": ["y ~ poly(p, 3) + scale(z) + factor(year) + lag(x)", table, { vcov: "HC1" }],
  "weights and a subset": ["log(y) ~ g * x", table, { weights: table.w, subset: "p > 1" }],
  "an alias and an offset": ["y ~ x + I(2 * x) + p + offset(z)", table, { method: "qr" }],
  "a constant column": ["y ~ I(0 * x + 0.1) + I(0 * x) + p", table],
  "no intercept": ["y ~ 0 + x + g", table, { vcov: { neweyWest: "auto" } }],
  "no terms": ["y ~ 0", table],
  "two-way clusters": ["y ~ x + z", table, { vcov: { cluster: ["firm", "year"] } }],
  "a leverage of one": [
    `y ~ x + I(x == ${table.x[0]} & p == ${table.p[0]})`,
    table,
    { vcov: "HC3" },
  ],
  "a perfect fit": ["I(2 * year + 1) ~ year", table, { vcov: "HC0" }],
  "a constant response": ["I(0 * x) ~ p", table],
  "a saturated fit": ["y ~ x + z", { x: [1, 2], y: [3, 7], z: [5, 1] }, { vcov: "HC1" }],
  timestamps: ["y ~ I(1.7e12 + 1000 * x) + I(1.7e12 + 1000 * x + p)", table, { vcov: "HC2" }],
  "huge values": ["y ~ x", { y: scaled(table.y, 1e300), x: scaled(table.x, 1e290) }],
  "tiny values": ["y ~ x", { y: scaled(table.y, 1e-300), x: scaled(table.x, 1e-290) }],
  "many rows": ["y ~ x + g", longTable(), { vcov: { cluster: "firm" } }],
};

const FIELDS = `terms coefficients standardErrors tValues pValues nObs rank dfResidual dfTest sigma
  formula vcov aliased warnings dropped method precision rSquared adjustedRSquared logLikelihood aic
  bic fTest`.split(/\s+/);

/** All that a fit can say without its rows. */
function answersOf(fit, rows) {
  const original = fit.formula.startsWith("log(") ? "mean" : undefined;
  return [
    FIELDS.map((name) => fit[name]),
    [fit.tidy(), fit.covariance(), String(fit), fit.withVcov("classical").standardErrors],
    fit.predict(rows, { interval: "prediction", original }),
  ];
}

test.each(Object.keys(KINDS))("%s comes back from JSON text to the last bit", (kind) => {
  const [formula, data, options] = KINDS[kind];
  const fit = ols(formula, data, options);
  const text = JSON.stringify(fit);
  const restored = restoreFit(text);
  expect(answersOf(restored, data)).toEqual(answersOf(fit, data));
  expect(JSON.stringify(restored)).toBe(text);
  expect(JSON.parse(text)).toEqual(fit.toJSON());
  const lines = fit.summary().split("\n");
  for (const line of restored.summary().split("\n")) expect(lines).toContain(line);
});

test("a fit with no formula comes back too", () => {
  const fit = ols({ y: table.y, x: table.x.map((x, i) => [x, table.p[i]]) });
  expect(restoreFit(fit.toJSON()).predict([[1, 2]])).toEqual(fit.predict([[1, 2]]));
});

test("a restored fit shares nothing with its JSON, and says that it has no rows", () => {
  const fit = ols("y ~ g + scale(x)", table);
  const saved = fit.toJSON();
  const restored = restoreFit(saved);
  for (const list of [saved.terms, saved.relations, saved.levels[0].values]) list.reverse();
  expect(answersOf(restored, newRows)).toEqual(answersOf(fit, newRows));
  for (const method of ["residuals", "fitted", "predict"])
    expectError(() => restored[method](), "NO_DATA");
});

/** Every value within some JSON, with the object that holds it. */
function* placesIn(holder) {
  for (const [key, value] of Object.entries(holder)) {
    yield [holder, key];
    if (typeof value === "object" && value !== null) yield* placesIn(value);
  }
}

test("the size does not grow with the rows, and no cluster is named", () => {
  const long = { ...longTable(), firm: column(10_000, (i) => `secret ${i % 999}`) };
  const text = JSON.stringify(ols("y ~ x + p", long, { vcov: { cluster: "firm" } }));
  expect(text.length).toBeLessThan(2500);
  expect(text).not.toContain("secret");
});

test("a row that stood alone at the top of the table leaves no trace", () => {
  const { normals } = seeded(5);
  const [x, y] = [normals(6000), normals(6000)];
  const kept = column(6000, (i) => i === 0 || i >= 4096);
  const [one, other] = [0, 5000].map((first) => {
    const swapped = (values) => values.with(0, values[first]).with(first, values[0]);
    const data = { x: swapped(x), y: swapped(y), kept };
    const { Shift, ShiftedNorm, Scale } = ols("y ~ x", data, { subset: "kept" }).toJSON().perColumn;
    return [Shift, ShiftedNorm].map((values) => values.map((value, j) => value / Scale[j]));
  });
  expectClose(one, other, 1e-10);
});

describe("damage", () => {
  const fit = ols("log(y) ~ g + poly(p, 2)", table, { vcov: "HC3" });
  const text = JSON.stringify(fit);
  const answers = answersOf(fit, newRows);

  test("is not what a database or an editor does to JSON", () => {
    const reordered = JSON.parse(text, (_, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    const respaced = `\ufeff${JSON.stringify(reordered, null, 2).replaceAll("\n", "\r\n")}`;
    expect(answersOf(restoreFit(respaced), newRows)).toEqual(answers);
  });

  test("to the text is refused, unless it changes no value", () => {
    const { below, pick } = seeded(1);
    for (let trial = 0; trial < 1500; trial++) {
      const at = below(text.length);
      const rest = text.slice(at + pick([0, 1, 1, 20, text.length]));
      let restored;
      try {
        restored = restoreFit(text.slice(0, at) + pick(["", ...'07-e.,"]x']) + rest);
      } catch (error) {
        expect(error.code).toBe("BAD_SAVED_FIT");
        continue;
      }
      expect(answersOf(restored, newRows)).toEqual(answers);
    }
  });

  test("to a field's type is named", () => {
    const { checksum: _, ...content } = { ...fit.toJSON(), farthest: null };
    const saved = { ...content, checksum: checksumOf(content) };
    expectError(() => restoreFit(saved), "BAD_SAVED_FIT", "farthest");
  });

  test("is told from a newer version, and from something that is no saved fit", () => {
    const newer = { format: "fastols-fit", version: 3 };
    expectError(() => restoreFit(newer), "BAD_SAVED_FIT", "version 3", "Upgrade");
    for (const other of [undefined, null, 3, "null", [], {}, fit])
      expectError(() => restoreFit(other), "BAD_SAVED_FIT", "toJSON");
    const circular = fit.toJSON();
    circular.rows.self = circular;
    for (const broken of ["", text.slice(0, -1), circular])
      expectError(() => restoreFit(broken), "BAD_SAVED_FIT", "damaged");
  });
});

// These files stand for those that users hold. Add to them, but never write them again.
const VERSION_1 = JSON.parse(
  readFileSync(new URL("../fixtures/inference.saved-v1.json", import.meta.url), "utf8"),
);

describe.each(VERSION_1)("version 1 of $saved.formula under $vcov", ({ saved, vcov }) => {
  const model = recorded.fits.find(({ formula }) => formula === saved.formula);
  const r = model.covariances.find((each) => JSON.stringify(each.vcov) === JSON.stringify(vcov));

  test("opens, and tests and predicts as R does", () => {
    const fit = restoreFit(saved);
    const pValues = fit.pValues.filter((p) => !Number.isNaN(p));
    expectClose([pValues, [fit.fTest.statistic, fit.fTest.pValue]], [r.pValues, r.f], 1e-8);
    const options = { interval: "prediction", level: 0.9, weights: model.weights ?? undefined };
    const { fit: centres, meanError, upper, extrapolated } = fit.predict(newRows, options);
    const margins = upper.map((limit, i) => limit - centres[i]);
    expectClose([centres, meanError, margins], [model.prediction[0], r.meanError, r.margin], 1e-8);
    expect(extrapolated).toEqual(fitOf(model, table).predict(newRows).extrapolated);
    if (!saved.formula.startsWith("log(")) return;
    const means = model.prediction[0].map((value) => model.smearing * Math.exp(value));
    expectClose(fit.predict(newRows, { original: "mean" }).fit, means, 1e-8);
  });

  test("has the fields that are written now, while the version is 1", () => {
    const fieldsOf = (json) =>
      [...placesIn(json)].flatMap(([holder, key]) => (Array.isArray(holder) ? [] : key)).sort();
    const now = fitOf(model, table, vcov).toJSON();
    expect([now.version, fieldsOf(now)]).toEqual([1, fieldsOf(saved)]);
  });
});
