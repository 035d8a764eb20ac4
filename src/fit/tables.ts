import { describe } from "../describe";
import { FastolsError } from "../errors";
import { INTERCEPT } from "../formula/design";
import { badOption, checkKeys, levelOf } from "../options";
import type { Stars } from "../report/coefficients";
import { comparisonDocument } from "../report/comparison";
import type { FitReport } from "../report/record";
import { type Format, rendererFor } from "../report/render";
import { anyStateOf, type Fit } from "./fit";
import { reportOf } from "./report";
import { termIndex } from "./term-index";

/** The options of `compareFits`. */
export interface CompareOptions {
  /** `"text"` unless set. */
  readonly format?: Format | undefined;
  /** A heading for each fit; (1), (2) and so on unless set. */
  readonly names?: readonly string[] | undefined;
  /** The terms to show, in order; all unless set. */
  readonly terms?: readonly string[] | undefined;
  /** Significant digits; 4 unless set. */
  readonly digits?: number | undefined;
  /** The p-values below which one star, two and so on are given; `[0.05, 0.01, 0.001]` unless set. */
  readonly stars?: readonly number[] | undefined;
}

function isStrings(value: unknown): value is string[] {
  return Array.isArray(value) && Array.from(value).every((each) => typeof each === "string");
}

function namesIn(names: unknown, count: number): string[] {
  if (names === undefined) return Array.from({ length: count }, (_, i) => `(${i + 1})`);
  if (isStrings(names) && names.length === count) return names;
  throw badOption("names", `an array with one string for each fit (${count})`, names);
}

function termsIn(terms: unknown, reports: readonly FitReport[]): string[] {
  const found = reports.flatMap((report) => report.terms.map(({ term }) => term));
  const all = [...new Set(found.includes(INTERCEPT) ? [INTERCEPT, ...found] : found)];
  if (terms === undefined) return all;
  if (!isStrings(terms)) throw badOption("terms", "an array of the terms' names", terms);
  return [...new Set(terms.map((name) => all[termIndex(all, name)]))];
}

function digitsIn(digits = 4): number {
  if (Number.isInteger(digits) && digits >= 1 && digits <= 15) return digits;
  throw badOption("digits", "a whole number from 1 to 15", digits);
}

function starsIn(stars: readonly number[] = [0.05, 0.01, 0.001]): Stars {
  const isBound = (p: number, i: number) =>
    typeof p === "number" && p > 0 && p < (i === 0 ? 1 : stars[i - 1]);
  if (!Array.isArray(stars) || !Array.from(stars).every(isBound))
    throw badOption("stars", "falling p-values, such as [0.1, 0.05, 0.01], or [] for none", stars);
  return stars.map((below, i) => ({ below, mark: "*".repeat(i + 1) })).reverse();
}

/**
 * Sets fits side by side, as papers print them: each estimate with its stars and its standard error
 * beneath, and then n, R², adjusted R², s and the covariance. Terms are matched by name. It reads
 * no rows, so restored fits serve too. The layout follows the tables in Wooldridge,
 * Introductory Econometrics.
 *
 * @example
 * const fits = [ols("mpg ~ wt", cars), ols("mpg ~ wt + hp", cars, { vcov: "HC3" })];
 * console.log(compareFits(fits, { names: ["Short", "Long"], format: "markdown" }));
 */
export function compareFits(fits: readonly Fit[], options: CompareOptions = {}): string {
  if (!Array.isArray(fits) || fits.length === 0) {
    const given = Array.isArray(fits) ? "an empty one" : describe(fits);
    throw new FastolsError(
      "BAD_OPTION",
      `compareFits() takes an array of fits, as in compareFits([a, b]), not ${given}.`,
    );
  }
  checkKeys(options, ["format", "names", "terms", "digits", "stars"]);
  const render = rendererFor(options.format);
  const reports = Array.from(fits, (fit) =>
    reportOf(anyStateOf(fit, "compareFits"), levelOf(undefined), false),
  );
  return render(
    comparisonDocument({
      reports,
      names: namesIn(options.names, reports.length),
      terms: termsIn(options.terms, reports),
      digits: digitsIn(options.digits),
      stars: starsIn(options.stars),
    }),
  );
}
