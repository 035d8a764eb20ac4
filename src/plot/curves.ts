// The curves, bands and points of `plotFit`, as numbers.

import { refitWithout } from "../diagnostics/influence";
import { FastolsError } from "../errors";
import { Lowess, type Smoothed } from "../estimators/lowess-fit";
import type { Fit, LevelOptions } from "../fit/fit";
import { coefficientsOf } from "../fit/report";
import type { ColumnOption } from "../formula/extra";
import { tCritical } from "../inference/distributions";
import { badOption, choiceOf, levelOf } from "../options";
import { areDays, axisOf, type Column, jittered } from "./columns";
import { type Axis, evenly, rangeOf } from "./draw/axis";
import { colourOf } from "./draw/marks";
import { COLOURS } from "./draw/style";
import { Section } from "./section";
import { ifApplicable, type PointOptions, type Subject } from "./subject";

/** The options of `plotFit`. */
export interface FitPlotOptions extends PointOptions, LevelOptions {
  /** A column or an expression that the model uses; its first numeric one unless set. */
  readonly x?: string | undefined;
  /** Colours the points, and has a curve for each value if it is in the model. `false` for none. */
  readonly group?: ColumnOption | false | undefined;
  /** Unless set, those that the fit has, but no prediction bands if there are several curves. */
  readonly bands?: "both" | "confidence" | "prediction" | "none" | undefined;
  /** Draws lines this many residual standard errors to each side, such as 2 or `[2, 3]`. */
  readonly sigmas?: number | readonly number[] | undefined;
  /** Whether to add a lowess smooth of the points; false unless set. */
  readonly smooth?: boolean | undefined;
  /** The indices of some rows. It labels them, and adds the line that the other rows give. */
  readonly without?: readonly number[] | undefined;
}

export type Interval = "confidence" | "prediction";

export interface Curve {
  readonly colour: string;
  readonly x: Float64Array;
  readonly y: Float64Array;
  /** The heights without some rows, if that was asked for. */
  readonly without?: Float64Array | undefined;
  /** The widest first. */
  readonly bands: { kind: Interval; lower: Float64Array; upper: Float64Array }[];
}

const GRID = 160;

function refusal(what: string, subject: Subject): FastolsError {
  const why = subject.hasWeights ? "With weights, each row has a spread of its own." : "";
  return new FastolsError("NOT_APPLICABLE", `plotFit() has no ${what} for this fit. ${why}`.trim());
}

export function sigmasOf(subject: Subject, { sigmas = [] }: FitPlotOptions): number[] {
  const list = [sigmas].flat();
  if (!list.every((each) => Number.isFinite(each) && each > 0))
    throw badOption("sigmas", "a positive number, or a list of them", sigmas);
  const { fit } = subject;
  if (list.length === 0) return list;
  // Under some estimators, s is the spread of transformed residuals and not of those that are drawn.
  const hasSpread =
    !(fit instanceof Lowess || subject.hasWeights || Number.isNaN(fit.sigma)) &&
    (subject.plain || hasPlainInterval(fit, "prediction"));
  if (hasSpread) return list;
  throw refusal("lines of ± s", subject);
}

/** Whether another estimator has an interval and, for a new case, adds the same s² in every row. */
function hasPlainInterval(fit: Fit, interval: Interval): boolean {
  const own = ifApplicable(() => fit.predict(undefined, { interval }));
  if (own === undefined || own.lower.every(Number.isNaN)) return false;
  const differs = (error: number, row: number) =>
    Math.abs(error / Math.hypot(own.meanError[row], fit.sigma) - 1) > 1e-6;
  return interval === "confidence" || !own.forecastError.some(differs);
}

function intervalsOf(subject: Subject, section: Section | undefined, { bands }: FitPlotOptions) {
  const choice = choiceOf("bands", bands, ["both", "confidence", "prediction", "none"]);
  const wanted = (["prediction", "confidence"] as const).filter((kind) =>
    [kind, "both"].includes(choice),
  );
  return wanted.filter((interval) => {
    const hasMeaning =
      section?.hasEffects === false &&
      !(interval === "prediction" && subject.hasWeights) &&
      (subject.plain || hasPlainInterval(subject.fit as Fit, interval));
    if (!hasMeaning && bands !== undefined) throw refusal(`${interval} band`, subject);
    return hasMeaning;
  });
}

/** How far leaving some rows out moves each coefficient. */
function changesWithout(subject: Subject, { without = [] }: FitPlotOptions) {
  const { length } = subject.residuals;
  const isRow = (row: number) => Number.isInteger(row) && row >= 0 && row < length;
  if (!(Array.isArray(without) && without.every(isRow)))
    throw badOption("without", `a list of rows' indices, from 0 to ${length - 1}`, without);
  if (without.length === 0) return undefined;
  const { plain } = subject;
  const solution = plain && refitWithout(plain, without);
  if (!(plain && solution?.figures.rank === plain.solution.figures.rank)) {
    const why = plain
      ? "The other rows cannot estimate every term."
      : "It needs a plain fit from ols.";
    throw new FastolsError("NOT_APPLICABLE", `plotFit() has no line without those rows. ${why}`);
  }
  const before = coefficientsOf(plain.solution);
  return coefficientsOf(solution).map((value, j) => value - before[j] || 0);
}

/** What is drawn, in the units of the axes. */
export function layOut(subject: Subject, options: FitPlotOptions) {
  const { fit } = subject;
  const section = fit instanceof Lowess ? undefined : new Section(subject, fit);
  let intervals = intervalsOf(subject, section, options);
  const changes = changesWithout(subject, options);
  let group: Column | undefined;
  if (options.group)
    group =
      (typeof options.group === "string" ? section : undefined)?.column("group", options.group) ??
      subject.column("group", options.group);
  if (!section) {
    if (options.x !== undefined) throw badOption("x", "left out for a lowess curve", options.x);
    const { x, y } = Lowess.smoothedOf(fit) as Smoothed;
    const { curve } = Lowess.outlineOf(fit as Lowess);
    const axis: Axis = { label: subject.design.names[1], range: rangeOf(x), isTime: areDays(x) };
    const curves: Curve[] = [{ ...curve, colour: "currentColor", bands: [] }];
    return { axis, x, y, curves, groups: group && subject.categories(group), isAdjusted: false };
  }
  const input = options.x === undefined ? section.firstInput() : section.column("x", options.x);
  if (!section.uses(input))
    throw badOption("x", "a column or an expression that the model uses", options.x);
  const isFactor = input.value.kind !== "number" || subject.levelsOf(input) !== undefined;
  const levels = isFactor ? subject.categories(input) : undefined;
  const factor = options.group === undefined && !isFactor ? section.onlyFactor() : undefined;
  if (factor && (subject.levelsOf(factor)?.length ?? 0) <= COLOURS.length) group = factor;
  const groups = group && subject.categories(group);
  const splitBy =
    groups &&
    groups.names.length <= COLOURS.length &&
    group?.label !== input.label &&
    section.uses(group as Column)
      ? group
      : undefined;
  if (splitBy && options.bands === undefined)
    intervals = intervals.filter((kind) => kind === "confidence");

  const critical = tCritical(levelOf(options.level), (fit as Fit).dfTest);
  const curves = (splitBy && groups ? groups.codes : [NaN]).map((code, g, { length }): Curve => {
    // A group's curve spans only that group's rows.
    const own = splitBy
      ? input.values.filter((_, row) => splitBy.values[row] === code)
      : input.values;
    const values = levels ? Float64Array.from(levels.codes) : evenly(rangeOf(own), GRID);
    const at: [Column, Float64Array][] = [[input, values]];
    if (splitBy) at.push([splitBy, values.map(() => code)]);
    const { y, moved, meanError, forecastError } = section.curve(at, intervals.length > 0, changes);
    const bands = intervals.map((kind) => {
      const errors = (kind === "confidence" ? meanError : forecastError) as Float64Array;
      const [lower, upper] = [-critical, critical].map((t) =>
        y.map((mean, i) => mean + t * errors[i]),
      );
      return { kind, lower, upper };
    });
    const x = levels ? values.map((_, i) => i + (0.6 * (g + 0.5)) / length - 0.3) : values;
    return { colour: splitBy ? colourOf(g) : "currentColor", x, y, without: moved, bands };
  });
  const axis: Axis = { ...axisOf(input), ...(levels && { levels: levels.names, isTime: false }) };
  const x = levels ? jittered(levels.places) : input.values;
  return { axis, x, curves, groups, ...section.points(splitBy ? [input, splitBy] : [input]) };
}
