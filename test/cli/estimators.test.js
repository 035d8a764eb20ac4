import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, expect, test } from "vitest";
import {
  feasibleWls,
  iv,
  lowess,
  ols,
  praisWinsten,
  quantileRegression,
  ridge,
  robustRegression,
} from "../../src/index.ts";
import { reference, rowsIn } from "../estimators/reference.js";
import { expectClose } from "../support/expect.js";
import { fastols } from "./run.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-"));
afterAll(() => rmSync(folder, { recursive: true }));

const rows = rowsIn(reference.small, [...reference.small.y.keys()]).map((row, t) => ({
  ...row,
  t,
}));
const csv = Papa.unparse(rows);
const ahead = rows.slice(0, 3).map((row, i) => ({ ...row, t: 60 + i }));

function json(args, input = csv) {
  const { stdout, stderr } = fastols([...args, "--json"], input);
  expect(stdout, stderr).not.toBe("");
  return JSON.parse(stdout);
}

const model = "y ~ x1 + w";

test.each([
  [
    "--absorb firm,g --cluster firm",
    "withinRSquared",
    ols,
    { absorb: ["firm", "g"], vcov: { cluster: "firm" } },
  ],
  ["--estimator iv --vcov HC1", "wuHausman", iv, { vcov: "HC1" }, `${model} | z1 + log(z3) + w`],
  ["--estimator bisquare --tuning 4", "psi", robustRegression, { psi: "bisquare", tuning: 4 }],
  ["--estimator quantile --tau 0.7", "objective", quantileRegression, { tau: 0.7 }],
  ["--estimator fwls --group g --iterate", "iterations", feasibleWls, { by: "g", iterate: true }],
  ["--estimator fwls --variance ~z3", "converged", feasibleWls, { variance: "~z3" }],
  [
    "--estimator cochrane-orcutt --time t",
    "rho",
    praisWinsten,
    { time: "t", method: "cochrane-orcutt" },
  ],
  ["--estimator ridge --lambda 2", "gcv", ridge, { lambda: 2 }],
])(
  "fit %s prints, saves and predicts as the library does",
  (flags, field, fitWith, options, formula = model) => {
    const fit = fitWith(formula, rows, options);
    const saved = join(folder, "fit.json");
    const printed = json(["fit", "-", formula, ...flags.split(" "), "--save", saved]);
    expect(printed.estimator).toBe(fit.estimator);
    expect(printed[field]).toEqual(fit[field]);
    expectClose(fit.coefficients, printed.coefficients, 0);
    expectClose(fit.standardErrors, printed.standardErrors, 0);
    const predicted = json(["predict", saved, "-"], Papa.unparse(ahead));
    for (const name of ["fit", "forecastError"])
      expectClose(fit.predict(ahead)[name], predicted[name], 1e-14);
  },
);

test("predict --forecast carries the last residual on", () => {
  const saved = join(folder, "serial.json");
  json(["fit", "-", model, "--estimator", "prais-winsten", "--time", "t", "--save", saved]);
  const { upper, interval } = json(["predict", saved, "-", "--forecast"], Papa.unparse(ahead));
  expectClose(upper, praisWinsten(model, rows, { time: "t" }).forecast(ahead).upper, 1e-14);
  expect(interval).toBe("prediction");
});

test("a lowess curve is printed, saved and predicted from", () => {
  const saved = join(folder, "curve.json");
  const smooth = lowess("y ~ x1", rows, { f: 0.5 });
  const { curve } = json([
    "fit",
    "-",
    "y ~ x1",
    "--estimator",
    "lowess",
    "--span",
    "0.5",
    "--save",
    saved,
  ]);
  expect(curve.y).toEqual([...smooth.curve.y]);
  expect(json(["predict", saved, "-"], Papa.unparse(ahead)).fit).toEqual([
    ...smooth.predict(ahead).fit,
  ]);
});

test("an option of another estimator is refused, with those that take it", () => {
  const { status, stderr } = fastols(["fit", "-", model, "--tau", "0.9"], csv);
  expect([status, stderr]).toEqual([2, expect.stringContaining("--estimator quantile")]);
  const robust = fastols(["fit", "-", model, "--estimator", "huber", "--vcov", "HC3"], csv);
  expect([robust.status, robust.stdout]).toEqual([2, ""]);
});

test("efficiency ranks units, and their names stay text", () => {
  const input = "firm,y\n=1+1,2\n=1+1,4\nb,6\nb,6\n";
  const { stdout } = fastols(["efficiency", "-", "y ~ 1", "--absorb", "firm"], input);
  expect(stdout).toBe(`rank,unit,score,distance,value\n1,b,1,0,6\n2,"'=1+1",0.5,3,3\n`);
  expect(json(["efficiency", "-", "y ~ 1", "--by", "firm", "--cost"], input).units[0].unit).toBe(
    "=1+1",
  );
});

test("--by goes with the estimator ols and no other", () => {
  const args = ["fit", "-", model, "--by", "g"];
  expect(json([...args, "--estimator", "ols"])).toEqual(json(args));
  const { status, stderr } = fastols([...args, "--estimator", "huber"], csv);
  expect([status, stderr]).toEqual([2, expect.stringContaining("with --estimator huber")]);
});
