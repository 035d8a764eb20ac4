import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.ts";
import { hasData, readRows } from "../support/data.js";
import { expectError } from "../support/expect.js";
import { seeded } from "../support/random.js";

const { diagnose, ols, restoreFit } = library;

/** `response` takes a row's a, b, normal error and index. */
function sample(n, response = (a, b, e) => a + b + e, random = seeded(n)) {
  const [a, b] = [random.normals(n), random.normals(n)];
  const y = a.map((value, i) => response(value, b[i], random.normal(), i));
  return { a, b, y, t: a.map((_, i) => i), g: a.map((_, i) => Math.floor((20 * i) / n)) };
}

function autocorrelated(n) {
  let error = 0;
  return sample(n, (a, _, e) => {
    error = 0.7 * error + e;
    return a + error;
  });
}

const kindsOf = ({ findings }) => findings.map(({ kind }) => kind);
const find = (list, kind) => list.find((each) => each.kind === kind);

/** Runs a recommended call as a user would. */
function follow(call, scope) {
  const names = { ...library, ...scope };
  return new Function(...Object.keys(names), `return ${call}`)(...Object.values(names));
}

describe.skipIf(!hasData)("on textbook data", () => {
  test("finds the missing square in electricity costs, and nothing once it is added", () => {
    const data = readRows("electricity.csv");
    const [{ kind, call }] = diagnose(ols("log(cost) ~ log(output)", data)).findings;
    expect([kind, call]).toEqual([
      "curvature",
      'ols("log(cost) ~ log(output) + I(log(output)^2)", data)',
    ]);
    expect(diagnose(follow(call, { data })).findings).toEqual([]);
  });

  test("finds the unequal spread in OECD gasoline, and recommends one covariance", () => {
    const fit = ols("lgaspcar ~ lincomep + lrpmg + lcarpcap", readRows("gasoline-oecd.csv"));
    const { findings } = diagnose(fit, { group: "country" });
    for (const kind of ["group-spread", "group-correlation"])
      expect(find(findings, kind).call).toBe('fit.withVcov({ cluster: "country" })');
  });

  test("finds the autocorrelation in US gasoline, but only notes it without a time", () => {
    const formula = "log(1e6*gasexp/(gasp*pop)) ~ log(gasp) + log(income) + log(pnc) + log(puc)";
    const fit = ols(formula, readRows("gasoline-1953.csv"));
    expect(find(diagnose(fit, { time: "year" }).findings, "autocorrelation").severity).toBe(
      "serious",
    );
    expect(find(diagnose(fit).findings, "row-order").severity).toBe("note");
  });

  test("tells Anscombe's four sets apart", () => {
    const data = readRows("anscombe.csv");
    const kinds = [1, 2, 3, 4].map((i) => kindsOf(diagnose(ols(`y${i} ~ x${i}`, data))));
    expect(kinds).toEqual([[], ["curvature"], ["outlier"], ["leverage"]]);
  });
});

test.each([
  [20, 300],
  [200, 200],
  [5000, 30],
])("is quiet on most clean samples of %i rows", (n, count) => {
  const random = seeded(1);
  const noisy = Array.from({ length: count }, () =>
    diagnose(ols("y ~ a + b", sample(n, undefined, random)), { time: "t" }),
  ).filter(({ findings }) => findings.length > 0);
  expect(noisy.length / count).toBeLessThan(0.12);
});

test("passes faults that only a huge sample can detect", () => {
  const data = sample(100_000, (a, b, e) => a + b + 0.03 * a * a + e * (1 + 0.03 * b));
  const { findings, passed } = diagnose(ols("y ~ a + b", data));
  expect(findings).toEqual([]);
  for (const kind of ["curvature", "unequal-variance"])
    expect(find(passed, kind).message).toContain("too slight");
});

describe("recommends a call that deals with", () => {
  const curved = sample(400, (a, b, e) => a + b * b + e);
  const cubic = sample(400, (a, _, e) => a ** 3 + e);
  const twins = sample(60, (a, _, e) => a + e);
  test.each([
    ["curvature", "y ~ a + b", curved, "I(b^2)"],
    ["curvature", "y ~ 0 + a + b", curved, "I(b^2)"],
    [
      "curvature",
      "y ~ a + stamp",
      { ...curved, stamp: curved.b.map((b) => 1.7e12 + 1e3 * b) },
      "scale(stamp)",
    ],
    ["curvature", "y ~ a + I(a^2)", cubic, "+ I(a^3)"],
    ["curvature", "y ~ poly(a, 2)", cubic, "+ I(a^3)"],
    ["curvature", "y ~ a + b", sample(400, (a, b, e) => 3 * (a - b) + a * b + e), "+ a:b"],
    ["unequal-variance", "y ~ a", sample(400, (a, _, e) => a + e * Math.exp(a / 2)), "HC3"],
    ["aliased", "y ~ a + I(2 * a)", twins, "- I(2 * a)"],
    [
      "collinearity",
      "y ~ a + c",
      { ...twins, c: twins.a.map((a, i) => a + twins.b[i] / 100) },
      " - ",
    ],
    ["autocorrelation", "y ~ a", autocorrelated(400), "neweyWest", { time: "t" }],
    ["autocorrelation", "y ~ a", autocorrelated(400), "cluster", { time: "t", group: "g" }],
    ["group-correlation", "y ~ a", autocorrelated(400), 'cluster: "g"', { group: "g" }],
    [
      "group-correlation",
      "y ~ a",
      sample(400, (a, _, e, i) => a + e + (i < 200)),
      "factor(g < 10)",
      { group: "g < 10" },
    ],
    [
      "group-spread",
      "y ~ a",
      sample(400, (a, _, e, i) => a + e * (i < 200 ? 1 : 3)),
      "HC3",
      { group: "g < 10" },
    ],
  ])("%s in %s", (kind, formula, data, piece, options = {}) => {
    const fit = ols(formula, data);
    const { call } = find(diagnose(fit, options).findings, kind);
    expect(call).toContain(piece);
    const after = diagnose(follow(call, { fit, data }), options);
    expect(kindsOf(after)).not.toContain(kind);
  });

  const alike = { ...twins, c: twins.a.map((a, i) => a + twins.b[i] / 100) };
  test.each([
    ["outlier", "Huber", sample(60, (a, _, e, i) => a + e + 30 * (i === 7))],
    ["non-normality", "quantile", sample(400, (a, _, e) => a + Math.exp(e / 2))],
    ["unequal-variance", "feasible", sample(400, (a, _, e) => a + e * Math.exp(a / 2))],
    [
      "group-spread",
      "feasible",
      sample(400, (a, _, e, i) => a + e * (i < 200 ? 1 : 3)),
      { group: "g < 10" },
    ],
    ["group-correlation", "absorbed", autocorrelated(400), { group: "g" }],
    ["autocorrelation", "Prais", autocorrelated(400), { time: "t", group: "g" }],
    ["collinearity", "ridge", alike, {}, "y ~ a + c"],
  ])("%s by another estimator too", (kind, title, data, options = {}, formula = "y ~ a") => {
    const fit = ols(formula, data, { subset: "a > -5" });
    const diagnosis = diagnose(fit, options);
    const { reason, call } = find(diagnosis.findings, kind).remedy;
    const cured = follow(call, { fit, data });
    expect(cured.estimator).toContain(title);
    expect(cured.summary()).toContain("a > -5");
    expect(String(diagnosis)).toContain(reason);
  });

  test.each([
    ["group-correlation", autocorrelated(400)],
    ["autocorrelation", autocorrelated(400)],
  ])("%s by an estimator that keeps the clusters", (kind, data) => {
    const fit = ols("y ~ a", data, { vcov: { cluster: "t %% 17" } });
    const { call } = find(diagnose(fit, { time: "t", group: "g" }).findings, kind).remedy;
    expect(follow(call, { data }).vcov).toBe(fit.vcov);
  });

  test("an outlier by an estimator that is said to have no clusters", () => {
    const data = sample(60, (a, _, e, i) => a + e + 30 * (i === 7));
    const { findings } = diagnose(ols("y ~ a", data, { vcov: { cluster: "g" } }));
    const { reason, call } = find(findings, "outlier").remedy;
    expect(reason).toContain("assume independent rows");
    expect(follow(call, { data }).estimator).toContain("Huber");
  });

  test("curvature by a smooth of the residuals too", () => {
    const fit = ols(
      "y ~ a",
      sample(400, (a, _, e) => a + a * a + e / 10),
    );
    const { curve } = follow(find(diagnose(fit).findings, "curvature").remedy.call, { fit });
    expect(Math.min(curve.y[0], curve.y.at(-1))).toBeGreaterThan(Math.min(...curve.y) + 1);
  });

  test.each(["HC1", { neweyWest: 3 }, { cluster: ["g", "t %% 17"] }])(
    "curvature, keeping the options and %o",
    (vcov) => {
      const options = { weights: "2 + sin(t)", subset: 'label != "b"', vcov };
      const data = { ...curved, label: Array.from(curved.t, (t) => (t % 9 ? "a" : "b")) };
      const { call } = find(diagnose(ols("y ~ a + b", data, options)).findings, "curvature");
      expect(follow(call, { data }).summary()).toBe(
        ols("y ~ a + b + I(b^2)", data, options).summary(),
      );
    },
  );
});

test("does not trust Newey-West errors on rows out of order", () => {
  const ordered = autocorrelated(400);
  const rows = Array.from(ordered.t, (t) => ({ t, a: ordered.a[t], y: ordered.y[t] })).sort(
    (p, q) => p.a - q.a,
  );
  const { findings } = diagnose(ols("y ~ a", rows, { vcov: { neweyWest: 4 } }), { time: "t" });
  expect(find(findings, "autocorrelation").advice).toContain("Sort the rows by t");
});

test("names an outlier by its place in the table", () => {
  const data = sample(50);
  data.a[3] = NaN;
  data.y[30] = -999;
  expect(diagnose(ols("y ~ a + b", data)).findings).toMatchObject([
    { kind: "outlier", severity: "serious", rows: [30], call: "leaveOneOut(fit, 30)" },
  ]);
});

test("accounts for every check, however degenerate the fit", () => {
  const random = seeded(3);
  const formulas = [
    "y ~ 1",
    "y ~ 0 + a",
    "y ~ 0 + offset(a)",
    "y ~ a * b",
    "y ~ factor(t)",
    "a ~ I(a / 3)",
    "I(0 * y) ~ a",
    "I(y > 0) ~ I(a > 0) + b",
    "I(y * 1e200) ~ I(a * 1e-100) + offset(b)",
  ];
  for (const formula of formulas) {
    for (const n of [2, 3, 4, 5, 6, 9, 40]) {
      const data = sample(n, undefined, random);
      data.a.set([-1, 1]);
      for (const options of [{}, { group: "t", time: "t" }, { group: "t < 0", time: "g" }]) {
        const diagnosis = diagnose(ols(formula, data, { weights: "1 + t" }), options);
        // A statistic is rightly infinite where the other rows fit perfectly.
        expect(String(diagnosis), `${formula} on ${n} rows`).not.toMatch(
          /NaN|undefined|Infinity(?! on)/,
        );
        expect(String(diagnosis)).toContain("non-normality");
      }
    }
  }
});

test("calls a fit that misses only by rounding perfect", () => {
  expect(
    kindsOf(
      diagnose(
        ols(
          "y ~ a",
          sample(50, (a) => 0.1 + a / 3),
        ),
      ),
    ),
  ).toEqual(["perfect-fit"]);
});

test("is plain data that prints within 100 columns, with calls that still run", () => {
  const { a, b, y } = sample(400, (a, b, e) => a + b * b + e);
  const [first, second] = ["first", "second"].map((word) => `the ${word} ${"long ".repeat(9)}name`);
  const data = { y, [first]: a, [second]: b };
  const diagnosis = diagnose(ols(`y ~ \`${first}\` + \`${second}\``, data));
  const text = String(diagnosis);
  expect(JSON.parse(JSON.stringify(diagnosis))).toEqual(structuredClone(diagnosis));
  expect(inspect(diagnosis)).toBe(text);
  for (const line of text.split("\n")) expect(line.length).toBeLessThanOrEqual(100);
  expect(follow(/Call: (.*?)\nAlso:/s.exec(text)[1], { data }).rank).toBe(4);
});

test("refuses unknown options and columns, restored fits and changed data", () => {
  const data = sample(30);
  const fit = ols("y ~ a", data);
  expectError(() => diagnose(fit, { groups: "g" }), "BAD_OPTION", "group");
  expectError(() => diagnose(fit, { time: "year" }), "UNKNOWN_COLUMN", "year");
  expectError(() => diagnose(restoreFit(fit.toJSON())), "NO_DATA");
  data.y[0]++;
  expectError(() => diagnose(fit), "DATA_CHANGED");
});
