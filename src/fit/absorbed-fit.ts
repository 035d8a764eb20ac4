import type { ColumnData, Table } from "../data/table";
import type { Tables } from "../engine/absorber";
import { type Node, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import type { Reach } from "../inference/absorbed";
import type { Prediction, PredictOptions } from "../inference/predict";
import type { Between, Dependency } from "../solve/absorb";
import { onFittedRows } from "../solve/rows";
import { predictAbsorbed } from "./absorbed-predict";
import { detailsOf, type EstimatorKind, NORMALITY, TESTS } from "./estimator";
import { Fit } from "./fit";
import { predict } from "./predict";
import { type FitState, withRows } from "./state";

/** One absorbed column's levels, in a factor's order, and the effect of each. */
export interface AbsorbedEffect {
  name: string;
  levels: string[];
  values: Float64Array;
}

/** All its lists of effects are in the order in which they were solved. */
export interface AbsorbedDetails {
  /** `position` is the effect's place in the option. */
  readonly effects: readonly { name: string; position: number; isText: boolean }[];
  readonly levels: readonly (readonly string[])[];
  readonly weights: Tables;
  readonly between: readonly Between[];
  readonly dependencies: readonly Dependency[];
  readonly cancelling: Tables | undefined;
  readonly withinRSquared: number;
}

/** What only a fit with its rows has. */
export interface AbsorbedRows {
  readonly levels: readonly Node[];
  readonly reach: Reach;
  /** The terms' own columns. Those of the design are what the effects leave of them. */
  readonly predictors: readonly Node[];
  /** The response, with no offset taken from it. */
  readonly observed: Node;
}

/**
 * A fit with absorbed effects. It has no intercept among its terms, since they take its place.
 *
 * @example
 * ols("inv ~ value + capital", firms, { absorb: "firm" }).effects()[0].values; // one a firm
 */
export class AbsorbedFit extends Fit {
  /** The share that the terms explain of the variation that the effects leave. */
  get withinRSquared(): number {
    return detailsOf<AbsorbedDetails>(ownState(this)).withinRSquared;
  }

  /**
   * The effects, in the order of the option. A fitted value is its terms plus its level of each.
   * The first effect holds the intercept, and the first level of each other is 0.
   *
   * @example
   * ols("y ~ x", data, { absorb: "firm" }).effects()[0]; // { name, levels, values }
   */
  effects(): AbsorbedEffect[] {
    const { effects, levels, between } = detailsOf<AbsorbedDetails>(ownState(this));
    const multiples = [...this.coefficients.map((value) => -value || 0), 1];
    const total = (part: (column: Between) => number) =>
      between.reduce((sum, column, j) => sum + multiples[j] * part(column), 0);
    const results: AbsorbedEffect[] = [];
    effects.forEach(({ name, position, isText }, f) => {
      const labels = levels[f];
      const ranks = labels.map((label) => (isText ? label : Number(label)));
      const order = [...labels.keys()].sort((a, b) => (ranks[a] < ranks[b] ? -1 : 1));
      const values = Float64Array.from(order, (l) => total(({ tables }) => tables[f][l]));
      results[position] = { name, levels: order.map((l) => labels[l]), values };
    });
    const bases = results.map(({ values }, i) => (i === 0 ? 0 : values[0]));
    bases[0] = -bases.reduce(
      (sum, base) => sum + base,
      total(({ shift }) => shift),
    );
    return results.map((each, i) => ({ ...each, values: each.values.map((v) => v - bases[i]) }));
  }

  override fitted(): Float64Array {
    const state = withRows(ownState(this), "fitted()");
    const { observed } = state.estimator as unknown as AbsorbedRows;
    const [response] = onFittedRows(state, [observed]);
    const difference = step("Subtract", arrayNode(response), arrayNode(this.residuals()));
    return valuesOf(response.length, difference);
  }

  override predict(rows?: Table | ColumnData, options: PredictOptions = {}): Prediction {
    return predict(ownState(this), rows, options, predictAbsorbed);
  }
}

export const ABSORB: EstimatorKind = {
  kind: "absorb",
  callers: [
    TESTS,
    NORMALITY,
    ["anova", "influence", "press", "outliers", "autocorrelations", "ljungBox"],
    ["marginalEffects", "elasticities"],
  ],
  wrap: (state) => new AbsorbedFit(state),
};

/** Unlike `anyStateOf`, this keeps the errors for a wrong argument out of a bundle of `ols`. */
function ownState(fit: AbsorbedFit): FitState {
  return Fit.stateOf(fit) as FitState;
}
