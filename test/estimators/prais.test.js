import { describe, expect, test } from "vitest";
import * as fastols from "../../src/index.ts";
import { expectClose, expectError } from "../support/expect.js";
import { changed, expectRestorable, remedies, testEach } from "../support/remedies.js";

const { ols, praisWinsten } = fastols;
const { data, ahead } = remedies;

describe("praisWinsten matches generalised least squares in R", () => {
  testEach(remedies.prais, (expected, table) => {
    const { formula, options, forecast } = expected;
    const fit = praisWinsten(formula, table, options);
    const tolerance = options.iterate ? 1e-6 : 1e-8;
    const close = (actual, name) => expectClose(actual, expected[name], tolerance, name);
    expect([fit.converged, fit.warnings]).toEqual([true, []]);
    for (const name of ["rho", "coefficients", "standardErrors", "sigma", "nObs"])
      close(fit[name], name);
    close([fit.durbinWatson.before, fit.durbinWatson.after], "watson");
    close(fit.withVcov("HC3").standardErrors, "hc3");
    close(fastols.waldTest(fit, `\`${fit.terms.at(-1)}\` = 1`).statistic, "wald");
    close(Math.max(...fastols.influence(fit).cooksDistance.filter((d) => d >= 0)), "cooks");
    close(fastols.shapiroWilk(fit).statistic, "shapiro");
    expectClose(fastols.anova(fit).at(-2).statistic, fit.tValues.at(-1) ** 2, 1e-8);
    if (!options.by) {
      close(fastols.breuschGodfrey(fit, { lags: 1 }).statistic, "godfrey");
      close(fit.withVcov({ neweyWest: 2 }).standardErrors, "neweyWest");
      expectClose(fastols.durbinWatson(fit).statistic, expected.watson[1], tolerance);
    }
    if (forecast === null) return;
    const restored = expectRestorable(fit, ahead, { interval: "prediction" });
    expect(restored.forecast(ahead)).toEqual(fit.forecast(ahead));
    expectClose(fit.forecast(ahead).fit, forecast.fit, tolerance);
    expectClose(fit.forecast(ahead).forecastError, forecast.error, tolerance);
    expectClose(fit.predict(ahead).forecastError, forecast.lineError, tolerance);
  });
});

describe.each(["prais-winsten", "cochrane-orcutt"])("the method %s", (method) => {
  const panel = { method, time: "t", by: "g" };

  test("has the residuals, fitted values and effects of the data itself", () => {
    const fit = praisWinsten("slow ~ x + offset(z)", data, { method });
    const [a, b] = fit.coefficients;
    const line = data.x.map((x, i) => a + b * x + data.z[i]);
    expectClose(fit.fitted(), line);
    expectClose(fit.predict().fit, line);
    const last = data.slow[59] - line[59];
    expectClose(fit.residuals()[59], last);
    expectClose(fit.forecast([{ x: 1, z: 2 }]).fit, [a + b + 2 + fit.rho * last]);
    expectClose(fastols.marginalEffects(fit)[0].standardError, fit.standardErrors[1]);
  });

  test("takes the rows of a panel in any order", () => {
    const order = data.row.map((_, i) => (i * 37) % 60);
    const columns = Object.entries(data).map(([name, all]) => [name, order.map((i) => all[i])]);
    const [sorted, shuffled] = [data, Object.fromEntries(columns)].map((table) =>
      praisWinsten("slow ~ x + gappy", table, { ...panel, vcov: { cluster: "t" } }),
    );
    expectClose(shuffled.standardErrors, sorted.standardErrors);
    expectClose(shuffled.forecast(ahead).upper, sorted.forecast(ahead).upper);
  });

  test("is unmoved by scale, a huge offset or an aliased term", () => {
    const plain = praisWinsten("slow ~ row + x + z", data, { method });
    const formula = "I(slow * 1e-200) ~ I(1.7e12 + 864e5 * row) + x + z + sum";
    const fit = praisWinsten(formula, data, { method });
    expectClose(fit.rho, plain.rho);
    expectClose(fit.tValues.slice(1), [...plain.tValues.slice(1), NaN], 1e-9);
    const rows = ["sum", "x"].map((name) => ({ ...data, sum: data[name] }));
    expect(rows.map((table) => fit.predict(table).inestimable[0])).toEqual([false, true]);
  });
});

describe("praisWinsten", () => {
  test("takes a dropped row for a gap, and months for periods", () => {
    const month = (row) => new Date(Date.UTC(2019, row));
    const dated = changed("month", (_, i) => month(i));
    const [plain, byRow, byMonth] = [undefined, "row", "month"].map((time) =>
      praisWinsten("slow ~ x + gappy", dated, { time }),
    );
    expectClose(plain.coefficients, byRow.coefficients);
    expectClose(byMonth.coefficients, byRow.coefficients);
    const rows = { ...ahead, month: ahead.row.map((row) => month(row - 1)) };
    expectClose(byMonth.forecast(rows).upper, byRow.forecast(rows).upper);
    expect(plain.summary()).toMatch(/Gaps:? +2/);
  });

  test("widens its forecasts towards the plain prediction", () => {
    const fit = praisWinsten("slow ~ 1", data, { time: "row" });
    const rows = { row: [61, 62, 63, 500] };
    const { forecastError, upper } = fit.forecast(rows);
    expect(forecastError).toEqual(forecastError.toSorted());
    expectClose(upper[3], fit.predict(rows, { interval: "prediction" }).upper[3]);
  });

  test("refuses to forecast the past or an unknown series", () => {
    const fit = praisWinsten("slow ~ x", data, { time: "t", by: "g" });
    expectError(() => fit.forecast([{ x: 1, g: "a", t: 24 }]), "BAD_DATA", "after the last time");
    expectError(() => fit.forecast([{ x: 1, g: "a", t: 25.5 }]), "BAD_DATA", "whole number");
    expectError(() => fit.forecast([{ x: 1, g: "d", t: 25 }]), "BAD_LEVELS", '"d"');
    expectError(() => fit.forecast(), "BAD_DATA");
    expectError(() => fit.predict(ahead, { weights: "x" }), "NOT_APPLICABLE", "weights");
    expect(fit.predict(ahead, { weights: undefined })).toEqual(fit.predict(ahead));
    expectClose(fit.forecast({ x: [1, 1], g: ["a", null], t: [null, 25] }).fit, [NaN, NaN]);
    expect(fit.forecast([]).fit).toHaveLength(0);
  });

  test("refuses times that tie, are uneven or are text", () => {
    const timed = (time) => () => praisWinsten("slow ~ x", data, { time });
    expectError(timed("t"), "BAD_DATA", "pass by");
    expectError(timed("row + 1.5 * (row > 30)"), "BAD_DATA", "whole periods");
    expectError(timed("g"), "BAD_DATA", "text");
    expectError(() => praisWinsten("slow ~ x", data, { by: "row" }), "NOT_APPLICABLE", "period");
  });

  test("refuses explosive errors and a perfect fit", () => {
    expectError(() => praisWinsten("I(1.3^row) ~ 1", data), "NOT_APPLICABLE", "rho is 1.2", "diff");
    expectError(() => praisWinsten("sum ~ x + z", data), "NOT_APPLICABLE", "exactly");
  });

  test("says when dropping the first row leaves an exact fit", () => {
    const table = { x: [1, 2, 3], y: [1, 3, 2] };
    const fit = praisWinsten("y ~ x", table, { method: "cochrane-orcutt" });
    expect([fit.nObs, fit.sigma]).toEqual([2, NaN]);
    expect(fit.warnings[0]).toContain("as many coefficients as rows");
  });

  test("refuses what would run one series into the next", () => {
    const fit = praisWinsten("slow ~ x", data, { by: "g" });
    expectError(() => fastols.durbinWatson(fit), "NOT_APPLICABLE", "one series");
    expectError(() => fit.withVcov({ neweyWest: 2 }), "NOT_APPLICABLE", "one series");
    expectError(() => praisWinsten("slow ~ lag(x)", data, { by: "g" }), "NOT_APPLICABLE", "lag");
  });

  test("forecasts with lags only by time, and warns of a lagged response", () => {
    const rows = { row: [60, 61], x: [data.x[59], 0] };
    const fit = praisWinsten("slow ~ lag(x)", data, { time: "row" });
    const next = fit.predict(rows).fit[1] + fit.rho * fit.residuals()[59];
    expectClose(fit.forecast(rows).fit, [NaN, next]);
    expectError(() => praisWinsten("slow ~ lag(x)", data).forecast(rows), "NOT_APPLICABLE", "time");
    expect(praisWinsten("slow ~ lag(slow)", data).warnings[0]).toContain("lag of the response");
  });

  test("says when it has not converged, and notices changed data", () => {
    const table = structuredClone(data);
    const fit = praisWinsten("slow ~ x", table, { iterate: true, maxIterations: 2 });
    expect([fit.converged, fit.iterations, fit.rSquared]).toEqual([false, 2, NaN]);
    expect(fit.warnings[0]).toContain("did not converge");
    expectClose(fit.durbinWatson.before, fastols.durbinWatson(ols("slow ~ x", data)).statistic);
    table.x[3]++;
    expectError(() => fit.residuals(), "DATA_CHANGED");
  });
});
