// One page about a fit, which needs no network and no script.

import { type Diagnosis, diagnose } from "../diagnostics/diagnose";
import { checkText, testText } from "../diagnostics/diagnose-text";
import type { Check, Finding } from "../diagnostics/findings";
import { FastolsError } from "../errors";
import { Fit, type LevelOptions } from "../fit/fit";
import type { ColumnOption } from "../formula/extra";
import { badOption, checkKeys } from "../options";
import type { Column } from "../report/document";
import { escapeMarkup, pageText, renderHtml } from "../report/html";
import { formatNumber } from "../report/numbers";
import { list } from "../report/summary";
import { plotAddedVariables } from "./added-variables";
import { plotAutocorrelations } from "./autocorrelations";
import { plotResidualsByGroup } from "./by-group";
import { plotCoefficients } from "./coefficients";
import { plotLeverage, plotQQ, plotScaleLocation } from "./diagnostics";
import { legible } from "./draw/style";
import { plotFit } from "./fit";
import { plotResidualHistogram } from "./histograms";
import { reportStyle } from "./report-style";
import { plotResidualSeries, plotResiduals } from "./residuals";
import { fitOf, ifApplicable, largest, Subject } from "./subject";
import { chooseTerms } from "./terms";

/** The options of `htmlReport`. */
export interface ReportOptions extends LevelOptions {
  /** The heading; the formula unless set. */
  readonly title?: string | undefined;
  /** The column that names the rows. */
  readonly label?: ColumnOption | undefined;
  /** As for `diagnose`. Each adds its checks and its plots. */
  readonly group?: ColumnOption | undefined;
  readonly time?: ColumnOption | undefined;
}

/** Plots of this width fill a phone, and stand two abreast on a desk or on paper. */
const PLOT_WIDTH = 400;
const MOST_ROWS = 10;
const MOST_ADDED = 6;

function tag(name: string, text: string): string {
  return `<${name}>${pageText(legible(text))}</${name}>`;
}

function section(heading: string, parts: readonly string[]): string[] {
  return parts.length > 0 ? ["<section>", tag("h2", heading), ...parts, "</section>"] : [];
}

function findingHtml({ kind, severity, message, test, advice, call, remedy }: Finding): string {
  return [
    `<div class="finding ${severity}">`,
    tag("h3", `${severity[0].toUpperCase()}${severity.slice(1)}: ${kind}`),
    tag("p", test ? `${message} (${testText(test)}.)` : message),
    tag("p", advice),
    tag("code", call),
    ...(remedy ? [tag("p", remedy.reason), tag("code", remedy.call)] : []),
    "</div>",
  ].join("\n");
}

function findingsHtml({ findings, passed, skipped }: Diagnosis): string[] {
  const checks = (title: string, all: Check[]) => list(title, all.map(checkText));
  return [
    ...(findings.length > 0 ? findings.map(findingHtml) : [tag("p", "Nothing was found.")]),
    renderHtml([...checks("Passed", passed), ...checks("Skipped", skipped)]),
  ];
}

function plotsHtml(fit: Fit, hasRows: boolean, { label, group, time, level }: ReportOptions) {
  const size = { width: PLOT_WIDTH };
  const common = { ...size, label };
  const isMultiple = fit.rank > 2;
  const isUsable = (j: number) => !Number.isNaN(fit.coefficients[j]);
  const added = isMultiple ? chooseTerms(fit.terms, {}, MOST_ADDED, isUsable).chosen : [];
  const coefficients = () => plotCoefficients(fit, { ...size, level });
  const plots = [
    () => plotFit(fit, { ...common, level, title: "The fit" }),
    coefficients,
    () => plotResiduals(fit, common),
    () => plotQQ(fit, common),
    () => plotScaleLocation(fit, common),
    () => plotLeverage(fit, common),
    () => plotResidualHistogram(fit, size),
    () => group !== undefined && plotResidualsByGroup(fit, { ...common, group }),
    () => time !== undefined && plotResidualSeries(fit, { ...common, time, group }),
    // Rows that share a time have no lags, as the findings will have said.
    () =>
      time !== undefined &&
      unless("BAD_DATA", () => plotAutocorrelations(fit, { ...size, time, group })),
    ...added.map((j) => () => {
      const terms = fit.terms[j];
      return plotAddedVariables(fit, { ...common, terms, title: `Added variable: ${terms}` });
    }),
  ];
  const figures = (hasRows ? plots : [coefficients]).flatMap((plot) => {
    const svg = ifApplicable(plot);
    return svg ? `<figure>${svg}</figure>` : [];
  });
  return figures.length > 0 ? ['<div class="plots">', ...figures, "</div>"] : [];
}

function unless<Result>(code: string, work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof FastolsError && error.code === code) return undefined;
    throw error;
  }
}

function rowsHtml(subject: Subject, label: ColumnOption | undefined): string[] {
  const { residuals, fitted, influence } = subject;
  // A row of leverage one has no distance, and alone decides a coefficient.
  const scores = influence?.cooksDistance.map((each, row) =>
    influence.leverage[row] === 1 ? Infinity : each,
  );
  const rows = largest(scores ?? residuals, MOST_ROWS);
  const nameOf = subject.namer(label);
  const figures: [string, (row: number) => number, number][] = [
    ["Observed", (row) => fitted[row] + residuals[row], 5],
    ["Fitted", (row) => fitted[row], 5],
  ];
  if (influence) {
    figures.unshift(["Cook's D", (row) => influence.cooksDistance[row], 3]);
    figures.push(
      ["Studentised", (row) => influence.studentized[row], 3],
      ["Leverage", (row) => influence.leverage[row], 3],
    );
  } else figures.unshift(["Residual", (row) => residuals[row], 5]);
  const columns: Column[] = [
    { heading: "Row", kind: "label" },
    ...figures.map(([heading]): Column => ({ heading, kind: "number" })),
  ];
  const cells = rows.map((row) => [
    label === undefined ? String(row + 1) : `${row + 1}: ${nameOf(row)}`,
    ...figures.map(([, of, digits]) =>
      Number.isNaN(of(row)) ? "none" : formatNumber(of(row), digits),
    ),
  ]);
  const notes = ["Rows of the data are counted from 1, without any header."];
  const table = renderHtml([{ kind: "table", columns, rows: cells, notes }]);
  return section(
    influence ? "Most influential rows" : "Largest residuals",
    rows.length > 0 ? [table] : [],
  );
}

/**
 * A whole HTML page about a fit: its equation and tables, the findings of `diagnose`, its plots and
 * its most influential rows. It needs no network or script, and suits a phone and paper. Parts that
 * have no meaning for the fit are left out.
 *
 * @example
 * writeFileSync("report.html", htmlReport(ols("box ~ budget", films), { label: "title" }));
 */
export function htmlReport(fit: Fit, options: ReportOptions = {}): string {
  checkKeys(options, ["title", "label", "group", "time", "level"]);
  const hasRows = Fit.stateOf(fitOf(fit, "htmlReport"))?.design !== undefined;
  const { title = fit.formula, label, group, time, level } = options;
  if (typeof title !== "string") throw badOption("title", "text", title);
  const summary = fit.summary({ format: "html", level });
  const diagnosis = hasRows ? ifApplicable(() => diagnose(fit, { group, time })) : undefined;
  const noRows = "This fit has no rows, and so no findings or plots of its residuals.";
  return [
    "<!doctype html>",
    '<html lang="en">',
    "<head>",
    '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`,
    `<title>${escapeMarkup(legible(title))}</title>`,
    `<style>${reportStyle()}</style>`,
    "</head>",
    "<body>",
    tag("h1", title),
    ...section("Model", hasRows ? [summary] : [summary, tag("p", noRows)]),
    ...section("Findings", diagnosis ? findingsHtml(diagnosis) : []),
    ...section("Plots", plotsHtml(fit, hasRows, options)),
    ...(hasRows ? rowsHtml(new Subject(fit, "htmlReport"), label) : []),
    "</body>",
    "</html>\n",
  ].join("\n");
}
