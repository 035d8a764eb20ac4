// The robust covariances. Each is only a rule for weighting and gathering the scores, and a factor.

import { isColumn } from "../data/cells";
import { perColumn } from "../engine/factorisation";
import { constant, type Node, step } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { type Meats, type ScoreRule, sumScores } from "../engine/sandwich";
import { arrayNode, lagProducts, present, valuesOf } from "../engine/series";
import { totals } from "../engine/survey";
import { dataChanged } from "../engine/revisit";
import { FastolsError } from "../errors";
import type { Key } from "../formula/design";
import type { ColumnOption } from "../formula/extra";
import { badOption, checkKeys } from "../options";
import { fittedRows, leveragedRows, onFittedRows, type Solved } from "../solve/rows";
import type { Solution } from "../solve/solution";
import { type Covariance, classical, type Estimates } from "./covariance";
import { missingKey, plainLabel } from "./keys";

const NAMED = ["classical", "HC0", "HC1", "HC2", "HC3"] as const;

/** Which covariance a fit's errors, tests and intervals use. */
export type Vcov =
  | (typeof NAMED)[number]
  | {
      readonly cluster:
        ColumnOption | readonly [ColumnOption] | readonly [ColumnOption, ColumnOption];
    }
  | { readonly neweyWest: number | "auto" };

/** A checked `Vcov`. */
export type VcovChoice =
  | { readonly kind: (typeof NAMED)[number] }
  | { readonly kind: "cluster"; readonly keys: readonly unknown[] }
  | { readonly kind: "neweyWest"; readonly lag: number | "auto" };

const CLASSICAL: VcovChoice = { kind: "classical" };

/** An array is a list of keys if it holds columns, or too few strings to be a column itself. */
function clusterKeys(cluster: unknown): readonly unknown[] {
  if (!Array.isArray(cluster)) return [cluster];
  const isList =
    isColumn(cluster[0]) ||
    isColumn(cluster[1]) ||
    (cluster.length <= 2 && cluster.every((each) => typeof each === "string"));
  if (!isList) return [cluster];
  if (cluster.length === 1 || cluster.length === 2) return cluster;
  throw badOption("cluster", "a column or its name, or two of them", cluster);
}

export function readVcov(value: unknown): VcovChoice {
  if (value === undefined) return CLASSICAL;
  if (typeof value !== "object" || value === null || isColumn(value)) {
    if (NAMED.includes(value as "HC0")) return { kind: value as "HC0" };
    throw badOption(
      "vcov",
      '"classical", "HC0" to "HC3", { cluster: name } or { neweyWest: lag }',
      value,
    );
  }
  checkKeys(value, ["cluster", "neweyWest"]);
  const { cluster, neweyWest } = value as { cluster?: unknown; neweyWest?: unknown };
  if ((cluster === undefined) === (neweyWest === undefined)) {
    throw new FastolsError(
      "BAD_OPTION",
      "The option vcov must have either cluster or neweyWest, and not both.",
    );
  }
  if (cluster !== undefined) return { kind: "cluster", keys: clusterKeys(cluster) };
  if (neweyWest === "auto" || (Number.isSafeInteger(neweyWest) && Number(neweyWest) >= 0)) {
    return { kind: "neweyWest", lag: neweyWest as number | "auto" };
  }
  throw badOption("neweyWest", 'a lag of 0 or more, or "auto"', neweyWest);
}

/**
 * The series from which the automatic lag is judged: the sum of the slopes' scores, or the
 * intercept's if there is no slope. Only ratios matter and a product might overflow, so each factor
 * is brought near 1 by its entry in `units`, which is set here if it has none.
 */
export function pilotScores(solved: Solved, units: number[] = []): Float64Array {
  const { design, solution } = solved;
  const { rowCount, weights } = design.frame;
  const remainders = perColumn(solution.factorisation, "Remainder");
  const slopes = design.predictors.filter((_, j) => remainders[j + 1] !== 0);
  const sum = slopes.length > 0 ? slopes.reduce((a, b) => step("Add", a, b)) : constant(1);
  const factors = weights ? [sum, weights] : [sum];
  const parts = [evaluateFit(fittedRows(solved), "residuals"), ...onFittedRows(solved, factors)];
  const scaled = parts.map((part, i): Node => {
    units[i] ||= totals(rowCount, arrayNode(part)).peak;
    return step("Divide", arrayNode(part), constant(units[i] || 1));
  });
  return present(
    valuesOf(
      rowCount,
      scaled.reduce((a, b) => step("Multiply", a, b)),
    ),
  );
}

/** How many lags of the pilot scores count, for n rows. */
export function pilotLags(n: number): number {
  return Math.floor(4 * (n / 100) ** (2 / 9));
}

/** Newey and West's (1994) bandwidth for the Bartlett kernel, rounded down. */
export function automaticLag(products: Float64Array, n: number): number {
  const spectrum = products.reduce((total, product) => total + 2 * product, -products[0]);
  const slope = products.reduce((total, product, lag) => total + 2 * lag * product, 0);
  return Math.min(Math.floor(1.1447 * Math.cbrt((slope / spectrum) ** 2 * n)) || 0, n - 1);
}

function scoresOf(solved: Solved, rule: ScoreRule, keys: readonly Key[]) {
  const nodes = keys.map(({ node }) => node);
  const rows = rule.power > 0 ? leveragedRows(solved) : fittedRows(solved, nodes);
  return sumScores(rows, rule, (key, row) => missingKey("cluster", keys[key].label, row));
}

function clustered(
  { parts, blind }: Meats,
  labels: readonly string[],
  n: number,
  dfResidual: number,
  parameters: number | undefined,
): Covariance {
  const counts = labels.map((label, i) => {
    if (parts[i].clusters > 1) return `${label} (${parts[i].clusters} clusters)`;
    throw new FastolsError(
      "BAD_CLUSTERS",
      `Clustered errors need at least two clusters, but ${plainLabel(label)} has one value on the rows fitted.`,
    );
  });
  // CR1 for each key, less that of their pairs, which both have counted (Cameron, Gelbach and Miller 2011).
  const fewest = Math.min(...parts.map(({ clusters }) => clusters));
  const factors = parts.map(({ clusters }, i) => {
    const [count, df] =
      parameters === undefined ? [clusters, dfResidual] : [fewest, n - parameters];
    return (((i === 2 ? -1 : 1) * count) / (count - 1)) * ((n - 1) / df);
  });
  const meat = parts[0].matrix.map((_, at) =>
    parts.reduce((sum, { matrix }, i) => sum + factors[i] * matrix[at], 0),
  );
  return {
    name: `clustered by ${counts.join(" and ")}`,
    df: fewest - 1,
    meat,
    blind,
  };
}

/** How a robust choice gathers the scores of n rows. `automatic` is the lag for `"auto"`. */
export function scoreRule(choice: VcovChoice, n: number, automatic: number): ScoreRule {
  const lag = choice.kind !== "neweyWest" ? 0 : choice.lag === "auto" ? automatic : choice.lag;
  if (lag >= n) throw badOption("neweyWest", `less than the ${n} rows fitted`, lag);
  return {
    power: choice.kind === "HC3" ? 2 : Number(choice.kind === "HC2"),
    keys: choice.kind === "cluster" ? choice.keys.length : 0,
    lag,
  };
}

export function needsAutomaticLag(choice: VcovChoice): boolean {
  return choice.kind === "neweyWest" && choice.lag === "auto";
}

/** A robust covariance from the scores that its rule gathered. `labels` name any cluster keys. */
export function robustCovariance(
  solution: Solution,
  choice: VcovChoice,
  { lag }: ScoreRule,
  meats: Meats,
  labels: readonly string[],
  parameters?: number,
): Covariance {
  const { df } = classical(solution);
  const n = solution.tally.rows;
  const factor = choice.kind === "HC1" ? n / df : 1;
  const name =
    choice.kind === "neweyWest"
      ? `Newey-West, lag ${lag}${choice.lag === "auto" ? " (automatic)" : ""}`
      : choice.kind;
  const covariance =
    choice.kind === "cluster"
      ? clustered(meats, labels, n, df, parameters)
      : {
          name,
          df,
          meat: meats.parts[0].matrix.map((value) => value * factor),
          blind: meats.blind,
          ...(choice.kind === "neweyWest" && { lag }),
        };
  // What residuals a perfect fit has are rounding.
  if (solution.figures.residualSquares === 0) covariance.meat?.fill(df > 0 ? 0 : NaN);
  return covariance;
}

/** `keys` are the columns of a clustered choice. */
export function estimateCovariance(
  solved: Solved,
  choice: VcovChoice,
  keys: readonly Key[],
): Covariance {
  const { solution } = solved;
  if (choice.kind === "classical") return classical(solution);
  const n = solution.tally.rows;
  const automatic = needsAutomaticLag(choice)
    ? automaticLag(lagProducts(pilotScores(solved), pilotLags(n)), n)
    : 0;
  const rule = scoreRule(choice, n, automatic);
  const labels = keys.map(({ label }) => label);
  const meats = scoresOf(solved, rule, keys);
  const parameters = rule.keys > 0 ? solved.clusterParameters?.(keys) : undefined;
  const covariance = robustCovariance(solution, choice, rule, meats, labels, parameters);
  return { ...covariance, choice, ...(choice.kind === "cluster" && { clusters: keys }) };
}

/** The kind of covariance that a fit has, for another model of the same rows. */
export function covarianceLike(fit: Solved & Estimates, other: Solved): Covariance {
  const { choice = CLASSICAL, clusters = [], meat } = fit.covariance;
  // The checksum leaves the clusters out, so a change in them shows only in what they give.
  const again = clusters.length > 0 ? estimateCovariance(fit, choice, clusters).meat : undefined;
  if (again?.some((value, at) => !Object.is(value, meat?.[at]))) throw dataChanged();
  return estimateCovariance(other, choice, clusters);
}
