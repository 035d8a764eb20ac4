// What the plots need of a fit of any estimator, or of a lowess curve.

import { describe, otherCopyAdvice } from "../describe";
import { type Influence, influence } from "../diagnostics/influence";
import { isPerfect } from "../diagnostics/residuals";
import { constant, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { Lowess } from "../estimators/lowess-fit";
import { Fit, rowsOf } from "../fit/fit";
import { type StateWithRows, withRows } from "../fit/state";
import type { Design } from "../formula/design";
import { type ColumnOption, extraColumn } from "../formula/extra";
import type { Variable } from "../formula/syntax";
import { labelAt } from "../formula/values";
import { badOption } from "../options";
import { formatCounted } from "../report/numbers";
import { type Categories, type Column, categoriesOf, columnOf, dateText } from "./columns";
import { type Axis, rangeOf } from "./draw/axis";
import type { FigureOptions } from "./draw/figure";
import { type Highlights, rowsWith } from "./draw/marks";

/** What every plot of a fit's rows takes. */
export interface PointOptions extends FigureOptions {
  /** The column that names the rows. Unless it is set they are numbered from 1. */
  readonly label?: ColumnOption | undefined;
  /** How many of the most extreme rows are labelled; 3 unless set. */
  readonly labelCount?: number | undefined;
}

export const POINT_OPTIONS = ["label", "labelCount"];

/** A row is unusual beyond either of these, and so many of the worst are drawn even in a crowd. */
const UNUSUAL = { residual: 4, cooksDistance: 0.5, most: 200 };

/** The result, or undefined where the work has no meaning for a fit. */
export function ifApplicable<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof FastolsError && error.code === "NOT_APPLICABLE") return undefined;
    throw error;
  }
}

function nextBeyond(values: Float64Array, from: number, floor: number): number {
  let row = from;
  while (row < values.length && !(Math.abs(values[row]) > floor)) row++;
  return row;
}

/** The rows of the `count` largest magnitudes above `least`, the largest first. */
export function largest(values: Float64Array, count: number, least = 0): number[] {
  const sorted = (rows: number[]) =>
    rows.sort((a, b) => Math.abs(values[b]) - Math.abs(values[a]) || a - b).slice(0, count);
  let rows: number[] = [];
  let floor = least;
  for (let row = 0; count > 0; row++) {
    row = nextBeyond(values, row, floor);
    if (row === values.length) break;
    if (rows.push(row) < 8 * count) continue;
    rows = sorted(rows);
    floor = Math.abs(values[rows[count - 1]]);
  }
  return sorted(rows);
}

export function fitOf(fit: unknown, caller: string): Fit {
  if (Fit.stateOf(fit)) return fit as Fit;
  if (fit instanceof Lowess)
    throw new FastolsError("NOT_APPLICABLE", `${caller}() has no meaning for a lowess curve.`);
  const advice = otherCopyAdvice(fit, Fit) || otherCopyAdvice(fit, Lowess);
  throw new FastolsError("BAD_OPTION", `${caller}() takes a fit, not ${describe(fit)}.${advice}`);
}

export class Subject {
  readonly design: Design;
  /** Present for plain least squares, which alone has measures of influence. */
  readonly plain: StateWithRows | undefined;
  /** Whether the residuals are only rounding. They are then taken as zero. */
  readonly isPerfect: boolean;
  /** For each row of the data, as is the next. */
  readonly residuals: Float64Array;
  /** Times the roots of the weights, so that they should have one spread. */
  readonly comparable: Float64Array;
  #influence: Influence | undefined;
  #fitted: Float64Array | undefined;
  #unusual: number[] | undefined;

  constructor(
    readonly fit: Fit | Lowess,
    readonly caller: string,
  ) {
    const state = Fit.stateOf(fit instanceof Lowess ? undefined : fitOf(fit, caller));
    this.design = state
      ? withRows(state, `${caller}()`).design
      : (Lowess.smoothedOf(fit)?.design as Design);
    this.plain = ifApplicable(() => rowsOf(fit, caller));
    this.isPerfect =
      this.plain !== undefined && ((fit as Fit).dfResidual === 0 || isPerfect(this.plain.solution));
    const residuals = fit.residuals();
    this.residuals = this.isPerfect ? residuals.map((residual) => 0 * residual) : residuals;
    const weights = this.plain?.design.frame.weights;
    this.comparable = weights
      ? valuesOf(
          residuals.length,
          step("Multiply", arrayNode(this.residuals), step("Sqrt", weights)),
        )
      : this.residuals;
  }

  get response(): string {
    const { label, expression } = this.design.model.response as Variable;
    return expression.kind === "name" ? expression.name : label;
  }

  get fitted(): Float64Array {
    this.#fitted ??= this.fit.fitted();
    return this.#fitted;
  }

  /** The user's own, and not those that a robust estimator works out. */
  get hasWeights(): boolean {
    return Fit.stateOf(this.fit)?.request.weights !== undefined;
  }

  get residualLabel(): string {
    return this.comparable === this.residuals ? "Residual" : "Weighted residual";
  }

  get residualAxis(): Axis {
    return { label: this.residualLabel, range: rangeOf(this.comparable, [0]) };
  }

  missingNote({ label, values }: Column): string | false {
    const count = this.fit.nObs - rowsWith(values).length;
    return count > 0 && `Not shown: ${formatCounted(count, "row")} with no ${label}.`;
  }

  get perfectNote(): string | false {
    return this.isPerfect && "The fit is perfect: its residuals are zero but for rounding.";
  }

  /** Absent for other estimators, and for a perfect fit. */
  get influence(): Influence | undefined {
    if (this.plain && !this.isPerfect) this.#influence ??= influence(this.fit as Fit);
    return this.#influence;
  }

  /** The residuals over their standard errors, or failing those over their root mean square. */
  standardized(): Float64Array {
    if (this.influence) return this.influence.standardized;
    const { length } = this.residuals;
    const { peak, count } = totals(length, arrayNode(this.residuals));
    const small = step("Divide", arrayNode(this.residuals), constant(peak || 1));
    const spread = Math.sqrt(totals(length, step("Multiply", small, small)).sum / count);
    return valuesOf(length, step("Divide", small, constant(spread || 1)));
  }

  /** For a plot that has nothing to show without residuals. */
  requireResiduals(): void {
    if (!this.isPerfect && largest(this.residuals, 1).length > 0) return;
    throw new FastolsError(
      "NOT_APPLICABLE",
      `${this.caller}() has no residuals to show, since the fit is perfect.`,
    );
  }

  column(name: string, option: unknown): Column {
    const { label, value, scope } = extraColumn(this.design, name, option);
    const column = columnOf(
      scope,
      typeof option !== "string" ? name : scope.table.find(option) ? option : label,
      value,
      this.residuals,
    );
    if (!column.values.every(Number.isNaN)) return column;
    throw new FastolsError("NO_ROWS", `The option ${name} has no value in any fitted row.`);
  }

  /** The model's levels, if a column is one of its factors. */
  levelsOf({ label }: Column): readonly string[] | undefined {
    const { levels } = this.design.frame.scope.learned;
    return levels.get(label) ?? levels.get(`factor(${label})`);
  }

  categories(column: Column): Categories {
    return categoriesOf(column, this.levelsOf(column));
  }

  namer(label: ColumnOption | undefined): (row: number) => string {
    const names = label === undefined ? undefined : this.column("label", label);
    return (row) => {
      const code = names?.values[row] ?? NaN;
      if (!names || Number.isNaN(code)) return `row ${row + 1}`;
      return names.isDate ? dateText(code) : labelAt(names.value, code);
    };
  }

  /** The rows of largest `scores` are labelled. */
  highlights({ label, labelCount = 3 }: PointOptions, scores = this.comparable): Highlights {
    if (!Number.isInteger(labelCount) || labelCount < 0 || labelCount > 100)
      throw badOption("labelCount", "a whole number from 0 to 100", labelCount);
    this.#unusual ??= [
      ...largest(this.standardized(), UNUSUAL.most, UNUSUAL.residual),
      ...largest(
        this.influence?.cooksDistance ?? new Float64Array(0),
        UNUSUAL.most,
        UNUSUAL.cooksDistance,
      ),
    ];
    return {
      unusual: this.#unusual,
      labelled: largest(scores, labelCount),
      nameOf: this.namer(label),
    };
  }
}
