import type { Table } from "../data/table";
import { describe } from "../describe";
import { perColumn } from "../engine/factorisation";
import { FastolsError } from "../errors";
import { stateOf } from "../fit/fit";
import { ols } from "../fit/ols";
import { tTwoSided } from "../inference/distributions";
import type { TestResult } from "../inference/linear";
import { badOption, checkKeys } from "../options";
import { effectsOf } from "./subspaces";
import { type TableOptions, TableRows } from "./table-rows";

/** The options of `correlationMatrix` and `covarianceMatrix`. */
export interface MatrixOptions extends TableOptions {
  /** Names or expressions; unless set, every column that is neither text nor empty. */
  readonly columns?: readonly string[] | undefined;
}

/** `matrix`, `means` and `standardDeviations` are in the order of `columns`. */
export interface ColumnMatrix {
  columns: string[];
  matrix: number[][];
  means: number[];
  standardDeviations: number[];
  /** How many rows were complete in all the columns. The others are left out of every entry. */
  nObs: number;
}

/** The options of `partialCorrelation`. */
export interface PartialOptions extends TableOptions {
  readonly x: string;
  readonly y: string;
  /** What to hold constant: names or expressions, which may be factors. */
  readonly given?: string | readonly string[] | undefined;
}

/** `statistic` is t, and `pValue` is two-sided. */
export interface PartialCorrelation extends TestResult {
  estimate: number;
  nObs: number;
}

/** What other columns leave of one is rounding when it is below this share of its norm. */
const ROUNDING = 1e-15;

/**
 * Pearson's correlations, on the rows that are complete in all the columns. A column that never
 * varies has NaN.
 *
 * Reference: R's `cor` with `use = "complete.obs"`.
 *
 * @example
 * correlationMatrix({ x: [1, 2, 3], y: [1, 3, 2] }).matrix; // [[1, 0.5], [0.5, 1]]
 */
export function correlationMatrix(data: Table, options: MatrixOptions = {}): ColumnMatrix {
  checkKeys(options, ["columns", "subset"]);
  const table = new TableRows(data, options.subset);
  const columns = options.columns ?? table.numericNames();
  if (!Array.isArray(columns)) throw badOption("columns", "an array of names", columns);
  if (columns.length === 0)
    throw new FastolsError("BAD_DATA", "There is no column of numbers to use.");
  const nodes = Array.from(columns, (text) => table.number("columns", text));
  const { rows: nObs, means, spreads, triangle } = table.correlations(nodes);
  if (nObs < 2)
    throw new FastolsError("NOT_APPLICABLE", "Only one row is complete, and two are needed.");
  const entry = (i: number, j: number) => triangle[(i * (i + 1)) / 2 + j];
  return {
    columns: columns.slice(),
    matrix: nodes.map((_, i) => nodes.map((_, j) => entry(Math.max(i, j), Math.min(i, j)))),
    means: Array.from(means),
    standardDeviations: Array.from(spreads, (spread) => spread * Math.sqrt(nObs / (nObs - 1))),
    nObs,
  };
}

/**
 * Sample covariances, with the divisor n - 1, on the rows that are complete in all the columns.
 *
 * Reference: R's `cov` with `use = "complete.obs"`.
 *
 * @example
 * covarianceMatrix({ x: [1, 2, 3], y: [2, 6, 4] }).matrix; // [[1.0, 1.0], [1.0, 4.0]]
 */
export function covarianceMatrix(data: Table, options: MatrixOptions = {}): ColumnMatrix {
  const result = correlationMatrix(data, options);
  const sizes = result.standardDeviations;
  const matrix = result.matrix.map((row, i) =>
    row.map((r, j) => (sizes[i] === 0 || sizes[j] === 0 ? 0 : r * (sizes[i] * sizes[j]))),
  );
  return { ...result, matrix };
}

/**
 * The correlation of what `given` leaves of x with what it leaves of y, and its t test, on the
 * rows that are complete in all of them. With nothing given, it is Pearson's correlation and test.
 *
 * Reference: Greene, Econometric Analysis, chapter 3.
 *
 * @example
 * partialCorrelation(data, { x: "educ", y: "log(wage)", given: ["age", "region"] }).estimate;
 */
export function partialCorrelation(data: Table, options: PartialOptions): PartialCorrelation {
  checkKeys(options, ["x", "y", "given", "subset"]);
  const { x, y, given = [], subset } = options;
  const table = new TableRows(data, subset);
  table.number("x", x);
  table.number("y", y);
  const controls = [given].flat().map((text) => {
    const { expression, label } = table.side("given", text);
    return expression.kind === "name" ? label : `I(${label})`;
  });
  // The wrappers keep x and y apart from each other and from the controls, whatever they are.
  const terms = [...controls, `numeric(${table.side("x", x).label})`].join(" + ");
  const fit = ols(`as.numeric(${table.side("y", y).label}) ~ ${terms}`, data, { subset });
  const { solution } = stateOf(fit, "partialCorrelation");
  const { size, residualSquares } = solution.figures;
  const effect = effectsOf(solution)[size - 2];
  const left = Math.hypot(effect, Math.sqrt(residualSquares));
  const isAliased = Number.isNaN(fit.coefficients.at(-1));
  if (fit.dfResidual === 0) {
    const message = `The ${fit.nObs} complete rows are too few for this correlation and its test.`;
    throw new FastolsError("NOT_APPLICABLE", message);
  }
  if (isAliased || left <= ROUNDING * perColumn(solution.factorisation, "Norm")[size - 1]) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `${describe(isAliased ? x : y)} has no variation of its own left to correlate.`,
    );
  }
  const statistic = effect / Math.sqrt(residualSquares / fit.dfResidual);
  return {
    name: controls.length > 0 ? "Partial correlation" : "Correlation",
    estimate: effect / left,
    statistic,
    df: [fit.dfResidual],
    pValue: tTwoSided(statistic, fit.dfResidual),
    nObs: fit.nObs,
  };
}
