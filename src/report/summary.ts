/* What the summary of one fit says, and in what order. */
import { coefficientTable, equation, hasErrors } from "./coefficients.js";
import type { Block, Column, Document, Field } from "./document.js";
import {
  formatCount,
  formatCounted,
  formatNumber,
  formatP,
  formatRSquared,
  formatScore,
  formatTest,
} from "./numbers.js";
import type { FitReport } from "./record.js";
import { type Format, rendererFor } from "./render.js";
import { renderText } from "./text.js";

const label = (heading: string): Column => ({ heading, kind: "label" });
const number = (heading: string): Column => ({ heading, kind: "number" });
const isClassical = (report: FitReport): boolean => report.covariance === "classical";
const isClustered = (report: FitReport): boolean => report.covariance.startsWith("clustered");

export function isUncentred({ intercept, estimator, rSquared }: FitReport): boolean {
  return !intercept && !(estimator && (estimator.absorbed || Number.isNaN(rSquared)));
}

function rowsUsed({ nObs, dropped }: FitReport): string {
  const reasons = [
    { count: dropped.subset, why: "outside the subset" },
    { count: dropped.missing, why: "missing values" },
    { count: dropped.zeroWeight, why: "zero weight" },
  ].filter(({ count }) => count > 0);
  const total = reasons.reduce((sum, { count }) => sum + count, 0);
  const used = `${formatCount(nObs)} used`;
  if (total === 0) return `${used}, none dropped`;
  const each = reasons.map(({ count, why }) => `${why}: ${formatCount(count)}`).join("; ");
  return `${used}, ${formatCount(total)} dropped (${reasons.length > 1 ? each : reasons[0].why})`;
}

function setting(report: FitReport): Block {
  const fields: Field[] = [{ label: "Formula", text: report.formula }];
  if (report.estimator) fields.push({ label: "Estimator", text: report.estimator.title });
  if (report.weights !== undefined) fields.push({ label: "Weights", text: report.weights });
  if (report.subset !== undefined) fields.push({ label: "Subset", text: report.subset });
  fields.push(
    { label: "Rows", text: rowsUsed(report) },
    ...(report.estimator ? [] : [{ label: "Method", text: report.method }]),
    { label: "Covariance", text: report.covariance },
  );
  return { kind: "fields", fields };
}

function measures(report: FitReport): [string, string][] {
  return [
    ["R²", formatRSquared(report.rSquared)],
    ["Adjusted R²", formatRSquared(report.adjustedRSquared)],
    ["Residual SD (s)", formatNumber(report.sigma)],
    ["Response mean", formatNumber(report.responseMean)],
    ["Response SD", formatNumber(report.responseSd)],
    ["Root MSE", formatNumber(report.rootMse)],
    ["Log-likelihood", formatScore(report.logLikelihood)],
    ["AIC", formatScore(report.aic)],
    ["BIC", formatScore(report.bic)],
  ];
}

function statistics(report: FitReport): Block {
  const pairs = measures(report).filter(([, text]) => !(report.estimator && text === "NaN"));
  const width = Math.ceil(pairs.length / 3);
  const columns = Array.from({ length: width }, () => [label(""), number("")]).flat();
  const rows = pairs
    .slice(0, 3)
    .map((_, i) => Array.from({ length: width }, (_, j) => pairs[3 * j + i] ?? ["", ""]).flat());
  return { kind: "table", columns, rows, notes: report.estimator ? overallTest(report) : [] };
}

/** Why a robust covariance gives no F where the classical one would. */
function untestable(report: FitReport): string[] {
  const { dfModel, dfResidual, ssResidual, fTest } = report;
  if (isClassical(report) || dfModel === 0 || dfResidual === 0 || ssResidual === 0) return [];
  const most = fTest.df[1];
  const reason =
    isClustered(report) && most < dfModel
      ? `${formatCounted(most + 1, "cluster")} are too few to test ${formatCounted(dfModel, "coefficient")} at once`
      : "this covariance gives no usable variance for some combination of the coefficients";
  return [`There is no overall F test: ${reason}.`];
}

function overallTest(report: FitReport): string[] {
  if (!hasErrors(report)) return [];
  if (Number.isNaN(report.fTest.statistic)) return untestable(report);
  return [formatTest(isClassical(report) && !report.estimator ? "F" : "Wald F", report.fTest)];
}

/** Whatever is not as in a plain fit with an intercept. */
function caveats(report: FitReport): string[] {
  const { estimator } = report;
  const notes = [...(estimator?.notes ?? [])];
  if (isClustered(report)) {
    const freedom = `${formatCounted(report.fTest.df[1], "degree")} of freedom`;
    notes.push(`The t tests and intervals have ${freedom}, which the number of clusters sets.`);
  }
  if (isUncentred(report)) {
    notes.push(
      "With no intercept, the sums of squares, R² and F are uncentred: the mean is not subtracted.",
    );
  }
  if (report.offsets.length > 0) {
    notes.push("The mean, SD, R² and sums of squares are of the response less its offsets.");
  }
  if (report.weights !== undefined) {
    notes.push(
      estimator
        ? "The measures of fit are weighted, and each residual is multiplied by the root of its weight."
        : "The mean, SD, R², sums of squares and residuals are weighted.",
    );
  }
  return notes;
}

function anova(report: FitReport): Block {
  const { dfModel, dfResidual, ssModel, ssResidual, fTest } = report;
  const source = (name: string, df: number, sum: number) => [
    name,
    formatCount(df),
    formatNumber(sum),
    df > 0 ? formatNumber(sum / df) : "",
  ];
  const columns = [label("Source"), ...["DF", "Sum of squares", "Mean square"].map(number)];
  const rows = [
    source("Regression", dfModel, ssModel),
    source("Residual", dfResidual, ssResidual),
    source("Total", dfModel + dfResidual, ssModel + ssResidual),
  ];
  // Under any other covariance, F is not the ratio of these mean squares.
  if (isClassical(report) && !Number.isNaN(fTest.statistic)) {
    columns.push(number("F"), number("p"));
    rows[0].push(formatNumber(fTest.statistic), formatP(fTest.pValue));
    for (const row of rows.slice(1)) row.push("", "");
  }
  if (dfModel === 0) rows.shift();
  return { kind: "table", columns, rows, notes: overallTest(report) };
}

function residuals({ residualQuartiles, ssResidual }: FitReport): Block[] {
  if (residualQuartiles === undefined) return [];
  const columns = [label(""), ...["Min", "Q1", "Median", "Q3", "Max"].map(number)];
  // What residuals a perfect fit has are rounding.
  const cells = residualQuartiles.map((value) => formatNumber(ssResidual === 0 ? 0 : value));
  const row = ["Residuals", ...cells];
  return [{ kind: "table", columns, rows: [row], notes: [] }];
}

/** A titled list, or nothing if it would be empty. */
export function list(title: string, items: readonly string[]): Block[] {
  return items.length === 0 ? [] : [{ kind: "list", title, items }];
}

/** The full summary of a fit, ready for any renderer. */
export function summaryDocument(report: FitReport): Document {
  return [
    setting(report),
    equation(report),
    coefficientTable(report, true),
    statistics(report),
    report.estimator ? { kind: "fields", fields: report.estimator.facts } : anova(report),
    ...residuals(report),
    ...list("Notes", caveats(report)),
    ...list("Warnings", report.warnings),
  ];
}

/** The full summary of a fit: text of at most 100 columns, unless `format` names another. */
export function summaryText(report: FitReport, format?: Format): string {
  return rendererFor(format)(summaryDocument(report));
}

/** What `console.log(fit)` shows: the formula, the coefficients, n, s, R² and any warnings. */
export function briefText(report: FitReport): string {
  const { subset, missing, zeroWeight } = report.dropped;
  const dropped = subset + missing + zeroWeight;
  const note = dropped > 0 ? ` (${formatCounted(dropped, "row")} dropped)` : "";
  const facts = [
    `n = ${formatCount(report.nObs)}${note}`,
    `s = ${formatNumber(report.sigma)}`,
    `R² = ${formatRSquared(report.rSquared)}`,
  ].filter((fact) => !(report.estimator && fact.endsWith("NaN")));
  if (report.estimator) facts.unshift(report.estimator.title);
  if (!isClassical(report) && hasErrors(report)) facts.push(`covariance: ${report.covariance}`);
  return renderText([
    { kind: "paragraph", text: report.formula },
    coefficientTable(report, false),
    { kind: "paragraph", text: facts.join(", ") },
    ...list("Warnings", report.warnings),
  ]);
}
