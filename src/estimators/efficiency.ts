import { describe } from "../describe";
import { constant, type Node, step } from "../engine/graph";
import { groupMeans } from "../engine/group-means";
import { numberKeys } from "../engine/number-keys";
import { arrayNode, present, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { type AbsorbedDetails, AbsorbedFit } from "../fit/absorbed-fit";
import { detailsOf } from "../fit/estimator";
import { anyStateOf, type Fit } from "../fit/fit";
import { type StateWithRows, withRows } from "../fit/state";
import { quoteName } from "../formula/deparse";
import { type ColumnOption, extraColumn } from "../formula/extra";
import { labelAt, type Simple } from "../formula/values";
import { checkComplete, plainLabel } from "../inference/keys";
import { logarithmOf } from "../inference/predict";
import { badOption, checkKeys, choiceOf } from "../options";
import { UNCONNECTED } from "../solve/absorb";
import { onFittedRows } from "../solve/rows";

/** The options of `efficiency`. */
export interface EfficiencyOptions {
  /**
   * The units. With absorbed effects it names one, by default the first. Otherwise it is a column
   * whose units are judged by their mean residual, and without it each row is a unit.
   */
  readonly by?: ColumnOption | undefined;
  /** `"highest"` unless set. For a cost, the best unit has the `"lowest"` response. */
  readonly best?: "highest" | "lowest" | undefined;
}

/** One unit's standing. */
export interface Efficiency {
  /** Its level of `by`, or else its row's index. */
  unit: string | number;
  /** Its effect, or its residual. */
  value: number;
  /** How far that is from the best unit's, on the scale of the formula's response. */
  distance: number;
  /** The share of the frontier that it reaches, from 0 to 1. NaN if the response is not positive. */
  score: number;
  /** From 1 for the best. Units that tie share the better rank. */
  rank: number;
}

interface Standing {
  readonly unit: string | number;
  readonly value: number;
  /** The mean of its response. */
  readonly observed: number;
}

/** Mean residuals below this share of s are the rounding of zero. */
const FITTED_AWAY = 1e-9;

function refusal(message: string): FastolsError {
  return new FastolsError("NOT_APPLICABLE", `efficiency() ${message}`);
}

/** Each unit's label, and its weighted mean of each of some columns on the fitted rows. */
function meansBy(state: StateWithRows, label: string, key: Simple, columns: readonly Node[]) {
  const { rowCount, weights = constant(1) } = state.design.frame;
  const [weight, keys] = onFittedRows(state, [weights, key.node]);
  checkComplete("by", label, keys, weight);
  const { ids, keys: units } = numberKeys(present(keys));
  const meansOf = (node: Node) =>
    groupMeans(
      present(valuesOf(rowCount, step("Multiply", arrayNode(weight), node))),
      ids,
      units.length,
    );
  const [totals, ...sums] = [constant(1), ...columns].map(meansOf);
  return Array.from(units, (unit, g) => ({
    unit: labelAt(key, unit),
    means: sums.map((each) => each[g].mean / totals[g].mean),
  }));
}

function byEffect(fit: AbsorbedFit, state: StateWithRows, by: unknown, observed: Node): Standing[] {
  const all = fit.effects();
  const isNamed = ({ name }: { name: string }) =>
    typeof by === "string" && [by, quoteName(by)].includes(name);
  const position = by === undefined ? 0 : all.findIndex(isNamed);
  if (position < 0)
    throw badOption(
      "by",
      `an absorbed effect (${all.map(({ name }) => describe(plainLabel(name))).join(", ")})`,
      by,
    );
  const { name, levels, values } = all[position];
  const { effects, cancelling } = detailsOf<AbsorbedDetails>(state);
  const free = cancelling?.[effects.findIndex((each) => each.position === position)];
  if (free?.some((value) => Math.abs(value - free[0]) > UNCONNECTED)) {
    throw refusal(
      `cannot compare the levels of ${plainLabel(name)}, since the other absorbed effects could take up their differences. Absorb it alone.`,
    );
  }
  const { keys } = state.design;
  const key = keys[keys.length - all.length + position].value as Simple;
  const effectOf = new Map(levels.map((level, l) => [level, values[l]]));
  return meansBy(state, name, key, [observed]).map(({ unit, means }) => ({
    unit,
    value: effectOf.get(unit) as number,
    observed: means[0],
  }));
}

function byResidual(fit: Fit, state: StateWithRows, by: unknown, observed: Node): Standing[] {
  const residuals = fit.residuals();
  if (by === undefined) {
    const [response] = onFittedRows(state, [observed]);
    return Array.from(residuals, (value, unit) => ({
      unit,
      value,
      observed: response[unit],
    })).filter(({ value }) => !Number.isNaN(value));
  }
  const { label, value } = extraColumn(state.design, "by", by);
  const units = meansBy(state, label, value, [arrayNode(residuals), observed]);
  if (units.every(({ means }) => Math.abs(means[0]) < FITTED_AWAY * fit.sigma)) {
    throw refusal(
      `finds a mean residual of zero for every ${plainLabel(label)}, since the model fits each its own level. Move it from the formula to the option absorb.`,
    );
  }
  return units.map(({ unit, means }) => ({ unit, value: means[0], observed: means[1] }));
}

/**
 * Who does best with what they have. The frontier is the fit moved to pass through the best unit,
 * which has the best effect if effects are absorbed, and else the best residual. The units come
 * best first. With a logged response the score is the antilog of minus the distance.
 *
 * Reference: Schmidt and Sickles (1984), Production frontiers and panel data; Greene, Econometric
 * Analysis, on corrected least squares.
 *
 * @example
 * const fit = ols("log(attainment) ~ log(spending)", panel, { absorb: "country" });
 * efficiency(fit)[0]; // { unit, value, distance: 0, score: 1, rank: 1 }
 */
export function efficiency(fit: Fit, options: EfficiencyOptions = {}): Efficiency[] {
  const state = withRows(anyStateOf(fit, "efficiency"), "efficiency()");
  checkKeys(options, ["by", "best"]);
  const sign = choiceOf("best", options.best, ["highest", "lowest"]) === "highest" ? 1 : -1;
  // The first required value is the response before any offset is taken from it.
  const [response] = state.design.frame.required;
  const units =
    fit instanceof AbsorbedFit
      ? byEffect(fit, state, options.by, response)
      : byResidual(fit, state, options.by, response);
  units.sort((a, b) => sign * (b.value - a.value));
  const logarithm = logarithmOf(state.request.model.response?.expression);
  let rank = 1;
  return units.map(({ unit, value, observed }, i) => {
    if (i > 0 && value !== units[i - 1].value) rank = i + 1;
    const distance = Math.abs(units[0].value - value);
    const [least, most] =
      sign > 0 ? [observed, observed + distance] : [observed - distance, observed];
    const share = least > 0 ? least / most : NaN;
    const score = logarithm ? Math.exp(-distance * Math.abs(logarithm.factor)) : share;
    return { unit, value, distance, score, rank };
  });
}
