// Every first stage at once, from one factorisation of [exogenous, excluded, endogenous, y]. In
// its orthonormal basis, what the excluded instruments explain of a column is a short vector, so
// identification and strength are settled by regressions with a row for each instrument.

import { perColumn, relationOf } from "../engine/factorisation";
import { constant, type Node, step } from "../engine/graph";
import { remainderNode } from "../engine/remainders";
import { locate } from "../analysis/subspaces";
import { FastolsError } from "../errors";
import { coefficientsOf } from "../fit/report";
import { dot } from "../inference/dense";
import { formatCounted } from "../report/numbers";
import { regress, regressArrays } from "../solve/rows";
import type { Solution } from "../solve/solution";
import type { Instrumented } from "./instruments";

/** Instruments that explain less than this share of a regressor's size explain only rounding. */
const UNEXPLAINED = 1e-11;

export interface Endogenous {
  /** Its index among the design's predictors, and its name. */
  readonly column: number;
  readonly name: string;
  /** What the instruments leave of it. */
  readonly residual: Node;
  /** A first value of its two-stage coefficient. */
  readonly estimate: number;
  /** Sanderson and Windmeijer's (2016) F, which for one regressor is the first-stage F. */
  readonly strength: number;
}

export interface FirstStage {
  readonly endogenous: readonly Endogenous[];
  /** The exogenous regressors, then the excluded instruments that add something to them. */
  readonly instruments: readonly Node[];
  readonly excluded: readonly string[];
}

export function underIdentified(cause: string): FastolsError {
  return new FastolsError("UNDER_IDENTIFIED", `The model is under-identified: ${cause}`);
}

/** `aliased` flags the design's predictors that have no coefficient under any estimator. */
export function firstStage(model: Instrumented, aliased: readonly boolean[]): FirstStage {
  const { design } = model;
  const { predictors, names } = design;
  const { intercept } = design.model;
  const own = model.endogenous.filter((j) => !aliased[j]);
  const exogenous = model.exogenous.filter((j) => !aliased[j]).map((j) => predictors[j]);
  // One that endogenous regressors add up to leaves the model, but is still an instrument.
  const excluded = model.exogenous
    .filter((j) => aliased[j])
    .map((j) => ({ name: names[j + Number(intercept)], node: predictors[j] }))
    .concat(model.excluded);
  const given = [...exogenous, ...excluded.map(({ node }) => node)];
  const columns = [...given, ...own.map((j) => predictors[j])];
  // Only the factor is wanted. As the last predictor, y costs no pass to refine its coefficients.
  const joint = regress(design, {
    response: constant(0),
    predictors: [...columns, design.response as Node],
    intercept,
  }) as Solution;
  const { factorisation, tally } = joint;
  const [remainders, scales, norms] = (["Remainder", "Scale", "ShiftedNorm"] as const).map(
    (which) => perColumn(factorisation, which),
  );
  const first = given.length + 1;
  const useful = excluded
    .map((each, i) => ({ ...each, at: exogenous.length + 1 + i }))
    .filter(({ at }) => remainders[at] !== 0);
  const nameOf = (i: number) => names[own[i] + Number(intercept)];
  if (useful.length < own.length) {
    const listed = own.map((_, i) => nameOf(i)).join(", ");
    const idle = model.excluded.length > useful.length ? " that the others do not determine" : "";
    throw underIdentified(
      `it has ${formatCounted(own.length, "endogenous regressor")} (${listed}) but ${formatCounted(useful.length, "excluded instrument")}${idle}. After the |, list every exogenous regressor too, and at least one more instrument for each endogenous one.`,
    );
  }

  const indices = [...own.keys(), own.length];
  const places = locate(
    joint,
    indices.map((i) => first + i),
  );
  for (const i of own.keys()) places[i][first + i] = Math.sqrt(remainders[first + i]);
  const explained = places.map((place) => Float64Array.from(useful, ({ at }) => place[at]));
  const rank = remainders.subarray(0, first).filter((value) => value !== 0).length;

  /** Regresses column i's explained part on the other regressors', which leaves `relation`. */
  const against = (i: number) => {
    const others = [...own.keys()].filter((l) => l !== i);
    const solution = regressArrays(
      others.map((l) => explained[l]),
      explained[i],
    );
    const slopes = coefficientsOf(solution).map((slope) => slope || 0);
    const left = places[i].map((value, at) =>
      others.reduce((sum, l, c) => sum - slopes[c] * places[l][at], value),
    );
    const signal = useful.reduce((sum, { at }) => sum + left[at] ** 2, 0);
    return { slopes, signal, noise: dot(left, left, first) };
  };

  const slopes = own.length > 0 ? against(own.length).slopes : [];
  const residuals: Node[] = [];
  const endogenous = own.map((column, i): Endogenous => {
    const at = first + i;
    const { signal, noise } = against(i);
    if (Math.sqrt(signal) <= UNEXPLAINED * norms[at]) {
      const others = own.length > 1 ? " apart from the other endogenous regressors" : "";
      throw underIdentified(
        `the excluded instruments explain nothing of ${nameOf(i)}${others}. Find an instrument that moves it.`,
      );
    }
    // The relation also takes out the earlier endogenous regressors, whose residuals put that back.
    const relation = relationOf(factorisation, at);
    residuals.push(
      residuals.reduce(
        (sum, earlier, l) => {
          const share = (relation[first + l] * scales[first + l]) / scales[at];
          return step("Subtract", sum, step("Multiply", earlier, constant(share)));
        },
        remainderNode(factorisation, columns, at),
      ),
    );
    return {
      column,
      name: nameOf(i),
      residual: residuals[i],
      estimate: (slopes[i] * scales[at]) / scales[first + own.length],
      strength: signal / (useful.length - own.length + 1) / (noise / (tally.rows - rank)),
    };
  });
  return {
    endogenous,
    instruments: [...exogenous, ...useful.map(({ node }) => node)],
    excluded: useful.map(({ name }) => name),
  };
}
