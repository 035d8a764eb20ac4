/* The coefficients of a fit, as an equation and as a table. */
import type { Block, Table } from "./document.js";
import { DIGITS, formatCounted, formatNumber, formatP, formatPercent } from "./numbers.js";
import type { FitReport, TermEstimate } from "./record.js";

/** A longer equation is cut to its first terms; the table has them all. */
const LONGEST_EQUATION = 20;
const SHORTENED_EQUATION = 12;
const MOST_DIGITS = 9;

/** Each mark is for p-values below its bound. The smallest bound comes first. */
export type Stars = readonly { below: number; mark: string }[];

const STARS: Stars = [
  { below: 0.001, mark: "***" },
  { below: 0.01, mark: "**" },
  { below: 0.05, mark: "*" },
  { below: 0.1, mark: "." },
];

export const isAliased = (term: TermEstimate): boolean => Number.isNaN(term.estimate);

/** False for an estimator that gives estimates alone. */
export const hasErrors = (report: FitReport): boolean => report.covariance !== "none";

export function starsFor(p: number, stars: Stars): string {
  return stars.find(({ below }) => p < below)?.mark ?? "";
}

export function starLegend(stars: Stars): string {
  return stars.map(({ below, mark }) => `${mark} p < ${below}`).join("   ");
}

/**
 * Enough digits to reach the first of the standard error, so that an interval's ends differ. A fit
 * that is perfect to rounding is beyond any such number, and keeps the usual digits.
 */
export function digitsFor({ estimate, standardError }: TermEstimate, usual = DIGITS): number {
  const place = (value: number) => Math.floor(Math.log10(Math.abs(value)));
  const needed = place(estimate) - place(standardError) + 1;
  return needed > usual && needed <= MOST_DIGITS ? needed : usual;
}

/** The fitted equation, such as `income = 0.31237 + 0.0058527 hsat`. */
export function equation(report: FitReport): Block {
  const kept = report.terms.filter((term) => !isAliased(term));
  const shown = kept.length > LONGEST_EQUATION ? kept.slice(0, SHORTENED_EQUATION) : kept;
  const pieces = shown.map((term) => {
    const size = formatNumber(Math.abs(term.estimate), digitsFor(term));
    const name = report.intercept && term === report.terms[0] ? "" : ` ${term.term}`;
    return `${term.estimate < 0 ? "-" : "+"} ${size}${name}`;
  });
  if (shown !== kept)
    pieces.push(`+ ... (${formatCounted(kept.length - shown.length, "more term")})`);
  const others = [...report.offsets, ...(report.estimator?.absorbed ?? [])];
  const [first = "0", ...rest] = [...pieces, ...others.map((part) => `+ ${part}`)];
  const opening = first.replace(/^\+ /, "").replace(/^- /, "-");
  return { kind: "equation", pieces: [report.response, `= ${opening}`, ...rest] };
}

function row(term: TermEstimate): string[] {
  if (isAliased(term)) return [term.term, "aliased", "", "", "", "", "", ""];
  const digits = digitsFor(term);
  return [
    term.term,
    formatNumber(term.estimate, digits),
    formatNumber(term.standardError),
    formatT(term.tValue),
    formatP(term.pValue),
    starsFor(term.pValue, STARS),
    formatNumber(term.lower, digits),
    formatNumber(term.upper, digits),
  ];
}

/** A t is read against 2 or 3, so more decimals of a small one would only widen its column. */
function formatT(t: number): string {
  return Math.abs(t) < 1e5 ? t.toFixed(3) : formatNumber(t);
}

/** Every term with its test and interval. With `explained`, notes say what the marks mean. */
export function coefficientTable(report: FitReport, explained: boolean): Block {
  if (report.terms.length === 0) return { kind: "paragraph", text: "There are no coefficients." };
  const level = formatPercent(report.level);
  const notes: string[] = [];
  if (explained && report.terms.some((term) => starsFor(term.pValue, STARS) !== "")) {
    notes.push(starLegend(STARS));
  }
  if (explained && report.terms.some(isAliased)) {
    notes.push("An aliased term adds nothing to the terms before it, so it has no estimate.");
  }
  const columns: Table["columns"] = [
    { heading: "Term", kind: "label" },
    { heading: "Estimate", kind: "number" },
    { heading: "Std. error", kind: "number" },
    { heading: "t", kind: "number" },
    { heading: "p", kind: "number" },
    { heading: "", kind: "mark" },
    { heading: `Lower ${level}`, kind: "number" },
    { heading: `Upper ${level}`, kind: "number" },
  ];
  const width = hasErrors(report) ? columns.length : 2;
  const rows = report.terms.map((term) => row(term).slice(0, width));
  return { kind: "table", columns: columns.slice(0, width), rows, notes };
}
