/* Several fits side by side, as papers print them. */
import {
  digitsFor,
  hasErrors,
  isAliased,
  type Stars,
  starLegend,
  starsFor,
} from "./coefficients.js";
import type { Column, Document } from "./document.js";
import { formatCount, formatCounted, formatNumber, formatRSquared } from "./numbers.js";
import type { FitReport, TermEstimate } from "./record.js";
import { isUncentred, list } from "./summary.js";
import { displayWidth, visible } from "./width.js";

export interface Comparison {
  reports: readonly FitReport[];
  /** One for each report. */
  names: readonly string[];
  /** The terms to show, in order. */
  terms: readonly string[];
  digits: number;
  stars: Stars;
}

/** Longer text would widen a whole column, so it is cut, and a note gives it in full. */
const LONGEST_CELL = 24;

function shorten(text: string): string {
  if (displayWidth(visible(text)) <= LONGEST_CELL) return text;
  const kept = [...text].slice(0, LONGEST_CELL);
  while (displayWidth(visible(`${kept.join("")}…`)) > LONGEST_CELL) kept.pop();
  return `${kept.join("")}…`;
}

/** "clustered" or "Newey-West", without the columns or the lag. */
function kindOfCovariance({ covariance }: FitReport): string {
  return covariance.split(/[ ,]/)[0];
}

/** Each fit's terms by name. Two can share one, as level 1 of `a` and a column `a1` do. */
function byName({ terms }: FitReport): Map<string, TermEstimate[]> {
  const found = new Map<string, TermEstimate[]>();
  for (const each of terms) found.set(each.term, [...(found.get(each.term) ?? []), each]);
  return found;
}

function coefficientRows({ reports, terms, digits, stars }: Comparison): string[][] {
  const estimate = (term: TermEstimate | undefined): string[] => {
    if (term === undefined) return ["", ""];
    if (isAliased(term)) return ["aliased", ""];
    return [formatNumber(term.estimate, digitsFor(term, digits)), starsFor(term.pValue, stars)];
  };
  const error = (term: TermEstimate | undefined): string[] => [
    term === undefined || isAliased(term) ? "" : `(${formatNumber(term.standardError, digits)})`,
    "",
  ];
  const fits = reports.map(byName);
  return terms.flatMap((name) => {
    const rows: string[][] = [];
    for (let i = 0; ; i++) {
      const found = fits.map((fit) => fit.get(name)?.[i]);
      if (found.every((term) => term === undefined)) return rows;
      rows.push([name, ...found.flatMap(estimate)]);
      const errors = found.flatMap((term, f) => error(hasErrors(reports[f]) ? term : undefined));
      if (errors.some(Boolean)) rows.push(["", ...errors]);
    }
  });
}

/** What the table has no room to say of one fit. */
function remarksOn(report: FitReport, shown: ReadonlySet<string>): string[] {
  const { response, covariance, weights, subset, offsets, estimator } = report;
  const hidden = report.terms.filter(({ term }) => !shown.has(term)).length;
  return [
    shorten(response) !== response && `The response is ${response}.`,
    estimator !== undefined && `The estimator is ${estimator.title}.`,
    estimator?.absorbed !== undefined && `The model has ${estimator.absorbed.join(" and ")}.`,
    kindOfCovariance(report) !== covariance && `The covariance is ${covariance}.`,
    weights !== undefined && `The weights are ${weights}.`,
    subset !== undefined && `The subset is ${subset}.`,
    offsets.length > 0 && `R² is of the response less ${offsets.join(" and ")}.`,
    isUncentred(report) && "With no intercept, R² is uncentred.",
    hidden > 0 && `${formatCounted(hidden, "term")} not shown.`,
  ].filter((remark) => remark !== false);
}

/** Each remark once, after the names of the fits that it is about unless that is all of them. */
function attributed(names: readonly string[], remarks: readonly (readonly string[])[]): string[] {
  const owners = new Map<string, string[]>();
  names.forEach((name, i) => {
    for (const remark of new Set(remarks[i]))
      owners.set(remark, [...(owners.get(remark) ?? []), shorten(name)]);
  });
  return [...owners].map(([remark, fits]) =>
    fits.length === names.length ? remark : `${fits.join(", ")}: ${remark}`,
  );
}

function notes({ reports, names, terms }: Comparison): string[] {
  const shown = new Set(terms);
  const remarks = reports.map((report) => remarksOn(report, shown));
  return [
    ...names.filter((name) => shorten(name) !== name).map((name) => `${shorten(name)} is ${name}.`),
    ...attributed(names, remarks),
  ];
}

/** The comparison, ready for any renderer. */
export function comparisonDocument(comparison: Comparison): Document {
  const { reports, names, digits, stars } = comparison;
  const row = (label: string, cell: (report: FitReport) => string) => [
    label,
    // A figure that has no meaning for an estimator is left blank.
    ...reports.flatMap((report) => [
      report.estimator && cell(report) === "NaN" ? "" : cell(report),
      "",
    ]),
  ];
  const columns = names.flatMap((name): Column[] => [
    { heading: shorten(name), kind: "number" },
    { heading: "", kind: "mark" },
  ]);
  const coefficients = coefficientRows(comparison);
  const legend = stars.length > 0 ? `   ${starLegend(stars)}` : "";
  const warnings = reports.map((report) => report.warnings);
  return [
    {
      kind: "table",
      columns: [{ heading: "", kind: "label" }, ...columns],
      rows: [
        row("Response", ({ response }) => shorten(response)),
        ...coefficients,
        row("n", ({ nObs }) => formatCount(nObs)),
        row("R²", ({ rSquared }) => formatRSquared(rSquared, digits)),
        row("Adjusted R²", ({ adjustedRSquared }) => formatRSquared(adjustedRSquared, digits)),
        row("Residual SD (s)", ({ sigma }) => formatNumber(sigma, digits)),
        row("Covariance", (report) => shorten(kindOfCovariance(report))),
      ],
      rules: [1, 1 + coefficients.length],
      notes: [`Standard errors are in parentheses.${legend}`, ...notes(comparison)],
    },
    ...list("Warnings", attributed(names, warnings)),
  ];
}
