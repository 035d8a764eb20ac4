// From a fit and the bootstrap's options to the way that its samples are drawn.

import type { ErrorKind } from "../engine/bulk/results";
import type { Draws } from "../engine/bulk/sampler";
import { constant, step } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { numberKeys } from "../engine/number-keys";
import { arrayNode, present, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import type { StateWithRows } from "../fit/state";
import type { Key } from "../formula/design";
import type { ColumnOption } from "../formula/extra";
import { type Covariance, classical } from "../inference/covariance";
import { covarianceLike, estimateCovariance } from "../inference/robust";
import { plainLabel, keyOf } from "../inference/keys";
import { badOption, choiceOf } from "../options";
import { formatCounted } from "../report/numbers";
import { fittedRows, onFittedRows } from "../solve/rows";
import { countOf, errorKindOf } from "./jobs";
import { meanOf } from "./spread";

export const METHODS = ["pairs", "residual", "wild", "cluster", "wild-cluster", "block"] as const;

/** What each replication of a bootstrap draws. */
export type BootstrapMethod = (typeof METHODS)[number];

/** A wild bootstrap's multipliers: Rademacher's are ±1, and Webb's ±√½, ±1 and ±√1½. */
export type Multipliers = "rademacher" | "webb";

/** The options of the bootstraps that keep clusters together. */
export interface ClusterOptions {
  /** The column that names the clusters; the fit's own unless set. */
  readonly cluster?: ColumnOption | undefined;
  /** What a wild scheme multiplies residuals by: unless set, Webb's for up to 12 clusters, or else ±1. */
  readonly multipliers?: Multipliers | undefined;
}

export interface SchemeOptions extends ClusterOptions {
  /** Unless set, `"cluster"` for a clustered fit, `"block"` for a Newey-West one, or else `"pairs"`. */
  readonly method?: BootstrapMethod | undefined;
  /** Rows in a moving block; unless set, the cube root of the rows, or the Newey-West lag + 1 if more. */
  readonly blockLength?: number | undefined;
}

/** Which methods each option is for. */
const USES = {
  cluster: ["cluster", "wild-cluster"],
  multipliers: ["wild", "wild-cluster"],
  blockLength: ["block"],
} as const;

/** Up to here, the 2^G samples that signs can make are too few (Webb 2023). */
const FEW_CLUSTERS = 12;

export interface Clusters {
  readonly label: string;
  /** For each fitted row, numbered from 0. */
  readonly ids: Int32Array;
  readonly count: number;
  /** The fit's covariance under these clusters. */
  readonly covariance: Covariance;
}

export interface Scheme {
  readonly method: BootstrapMethod;
  readonly draws: Omit<Draws, "seed">;
  /** The errors that each replication reports. */
  readonly errors: ErrorKind;
  readonly clusters?: Clusters;
  /** Its settings, in words. */
  readonly details: readonly string[];
}

function ownKey({ covariance: { clusters = [] } }: StateWithRows): Key {
  if (clusters.length === 1) return clusters[0];
  const reason =
    clusters.length === 0
      ? "The fit is not clustered"
      : `The fit is clustered by ${clusters.map(({ label }) => label).join(" and ")}, and a bootstrap draws by one`;
  throw new FastolsError(
    "BAD_OPTION",
    `${reason}, so set the option cluster to the column to resample.`,
  );
}

export function clustersOf(state: StateWithRows, option: unknown): Clusters {
  const key = option === undefined ? ownKey(state) : keyOf(state.design, "cluster", option);
  // These refuse changed data, a fitted row with no cluster, and a single cluster.
  const covariance =
    option === undefined
      ? covarianceLike(state, state)
      : estimateCovariance(state, { kind: "cluster", keys: [option] }, [key]);
  const { ids, keys } = numberKeys(present(onFittedRows(state, [key.node])[0]));
  return { label: plainLabel(key.label), ids, count: keys.length, covariance };
}

export function multipliersOf(
  option: unknown,
  clusters: Clusters | undefined,
): { name: Multipliers; values: number[] } {
  const isFew = clusters !== undefined && clusters.count <= FEW_CLUSTERS;
  const name = choiceOf<Multipliers>(
    "multipliers",
    option,
    isFew ? ["webb", "rademacher"] : ["rademacher", "webb"],
  );
  const squares = name === "webb" ? [0.5, 1, 1.5] : [1];
  return { name, values: squares.flatMap((square) => [-Math.sqrt(square), Math.sqrt(square)]) };
}

/** The fit's covariance of the kind that the replications report. */
export function matchingCovariance(state: StateWithRows, { errors, clusters }: Scheme): Covariance {
  return (
    clusters?.covariance ?? (errors === "Classical" ? classical(state.solution) : state.covariance)
  );
}

function methodOf(state: StateWithRows, options: SchemeOptions): BootstrapMethod {
  const { clusters, lag } = state.covariance;
  let method = choiceOf("method", options.method, METHODS);
  if (options.method === undefined) {
    if (clusters || options.cluster !== undefined) method = "cluster";
    else if (lag !== undefined || options.blockLength !== undefined) method = "block";
  }
  for (const [option, methods] of Object.entries<readonly string[]>(USES)) {
    if (options[option as keyof typeof USES] === undefined || methods.includes(method)) continue;
    throw new FastolsError(
      "BAD_OPTION",
      `The option ${option} is for the method "${methods.join('" or "')}", not for "${method}".`,
    );
  }
  return method;
}

function blockLengthOf(state: StateWithRows, option: unknown): number {
  const { rows } = state.solution.tally;
  const { lag = 0 } = state.covariance;
  if (option === undefined)
    return Math.min(Math.max(Math.ceil(Math.cbrt(rows)), lag + 1), rows - 1);
  const length = countOf("blockLength", option);
  if (length < rows) return length;
  throw badOption("blockLength", `less than the ${rows} rows fitted`, option);
}

/** Centred, and enlarged to make up for the variance that fitting took from them. */
function rescaled(residuals: Float64Array, rank: number): Float64Array {
  const rows = residuals.length;
  const centred = step("Subtract", arrayNode(residuals), constant(meanOf(residuals)));
  return valuesOf(rows, step("Multiply", centred, constant(Math.sqrt(rows / (rows - rank)))));
}

export function schemeOf(state: StateWithRows, options: SchemeOptions): Scheme {
  const method = methodOf(state, options);
  const { tally, figures } = state.solution;
  const perRow = (what: "residuals" | "weighted" | "fitted") =>
    present(evaluateFit(fittedRows(state), what));
  // Every method makes this pass, which shows that the data is unchanged.
  const residuals = perRow(method === "residual" ? "weighted" : "residuals");
  if (tally.rows <= Math.max(figures.rank, 1)) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `A bootstrap needs more rows than coefficients, and the fit has ${formatCounted(tally.rows, "row")}.`,
    );
  }
  const kind = state.covariance.choice?.kind;
  const plain = {
    method,
    errors: errorKindOf(kind?.startsWith("HC") ? kind : undefined),
    details: [],
  };
  if (method === "pairs") return { ...plain, draws: { scheme: "WithReplacement" } };
  if (method === "residual") {
    const noise = rescaled(residuals, figures.rank);
    return { ...plain, draws: { scheme: "Residuals", base: perRow("fitted"), noise } };
  }
  if (method === "block") {
    const blockLength = blockLengthOf(state, options.blockLength);
    const details = [`blocks of ${formatCounted(blockLength, "row")}`];
    return { ...plain, draws: { scheme: "MovingBlocks", blockLength }, details };
  }
  const clusters = method === "wild" ? undefined : clustersOf(state, options.cluster);
  const grouped: Omit<Scheme, "draws"> = clusters
    ? {
        method,
        errors: "Clustered",
        clusters,
        details: [`${formatCounted(clusters.count, "cluster")} by ${clusters.label}`],
      }
    : plain;
  if (method === "cluster") return { ...grouped, draws: { scheme: "Clusters", clusters } };
  const multipliers = multipliersOf(options.multipliers, clusters);
  return {
    ...grouped,
    draws: {
      scheme: "Wild",
      base: perRow("fitted"),
      noise: residuals,
      multipliers: multipliers.values,
      clusters,
    },
    details: [
      ...grouped.details,
      `${multipliers.name === "webb" ? "Webb" : "Rademacher"} multipliers`,
    ],
  };
}
