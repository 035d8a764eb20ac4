import { leaveOneOut } from "../diagnostics/influence";
import { present } from "../engine/series";
import { FastolsError } from "../errors";
import { type Fit, type LevelOptions, rowsOf } from "../fit/fit";
import { coefficientsOf } from "../fit/report";
import type { StateWithRows } from "../fit/state";
import { standardErrorsOf } from "../inference/covariance";
import { checkKeys, choiceOf, levelOf } from "../options";
import type { Block } from "../report/document";
import { formatCounted, formatNumber, formatPercent } from "../report/numbers";
import { onFittedRows } from "../solve/rows";
import {
  bcaLimits,
  clusterAccelerations,
  type Limits,
  percentileLimits,
  rowAccelerations,
  tLimits,
} from "./intervals";
import { ResampledTable, type Resampling } from "./resampling";
import { type BootstrapMethod, matchingCovariance, type Scheme } from "./schemes";
import { meanOf, spreadOf } from "./spread";
import { rough, termTable } from "./summaries-text";

const INTERVAL_TYPES = ["percentile", "bca", "t"] as const;

/** The options of a bootstrap's `intervals`. */
export interface IntervalOptions extends LevelOptions {
  /** `"percentile"` unless set. */
  readonly type?: (typeof INTERVAL_TYPES)[number] | undefined;
}

/** One term's bootstrap confidence interval. */
export interface BootstrapInterval extends Limits {
  term: string;
  /** The original fit's. */
  estimate: number;
  /** The standard deviation of the replications' estimates. */
  standardError: number;
  /** How many replications had an estimate. */
  count: number;
}

function titleOf(formula: string, { method, details }: Scheme, replications: number): string {
  const name = method[0].toUpperCase() + method.slice(1).replace("-", " ");
  return `${name} bootstrap of ${formula}: ${[formatCounted(replications, "replication"), ...details].join(", ")}`;
}

/**
 * A fit's bootstrap replications. Their `population` is the fit's coefficients.
 *
 * @example
 * const draws = bootstrap(ols("mpg ~ wt", cars), { seed: 1 });
 * draws.intervals({ type: "bca" }); // one for each term
 */
export class BootstrapTable extends ResampledTable {
  readonly method: BootstrapMethod;

  readonly #fit: Fit;
  readonly #state: StateWithRows;
  readonly #scheme: Scheme;
  readonly #resampling: Resampling;
  #errors: Float64Array | undefined;
  #accelerations: number[] | undefined;

  /** @internal */
  constructor(fit: Fit, scheme: Scheme, resampling: Resampling, seed: number) {
    const state = rowsOf(fit, "bootstrap");
    super(state.solution.names, resampling, {
      seed,
      population: coefficientsOf(state.solution),
      title: () => titleOf(state.request.formula, scheme, resampling.total),
    });
    this.method = scheme.method;
    this.#fit = fit;
    this.#state = state;
    this.#scheme = scheme;
    this.#resampling = resampling;
  }

  /** The bootstrap standard error of each term. `standardErrors` are each replication's own. */
  get bootstrapErrors(): Float64Array {
    this.#errors ??= this.population.map((_, j) => spreadOf(this.ofTerm(this.coefficients, j)));
    return this.#errors;
  }

  /**
   * The response that a residual or wild replication fitted: a value of the formula's left side for
   * each row of the data, offsets included, with NaN in rows that were dropped.
   */
  response(replication: number): Float64Array {
    const { rows, response } = this.#resampling.replication(replication);
    if (response === undefined) {
      throw new FastolsError(
        "NOT_APPLICABLE",
        `The ${this.method} bootstrap draws rows with their own responses. Call rows(${replication}).`,
      );
    }
    const { offset, frame } = this.#state.design;
    const offsets = offset && onFittedRows(this.#state, [offset])[0];
    const values = new Float64Array(frame.rowCount).fill(NaN);
    for (const [i, row] of rows.entries()) values[row] = response[i] + (offsets?.[row] ?? 0);
    return values;
  }

  /**
   * A confidence interval for each term, from the replications that could estimate it. BCa is for
   * the pairs and cluster methods, and t for all but blocks.
   *
   * @example
   * bootstrap(fit, { seed: 1 }).intervals({ type: "bca", level: 0.9 });
   */
  intervals(options: IntervalOptions = {}): BootstrapInterval[] {
    checkKeys(options, ["type", "level"]);
    const level = levelOf(options.level);
    const limitsOf = this.#rule(choiceOf("type", options.type, INTERVAL_TYPES), level);
    return this.terms.map((term, j) => {
      const estimates = this.ofTerm(this.coefficients, j);
      return {
        term,
        estimate: this.population[j],
        standardError: this.bootstrapErrors[j],
        ...limitsOf(estimates, j),
        count: present(estimates).length,
      };
    });
  }

  /** @internal */
  override jsonFields(): Record<string, unknown> {
    return { method: this.method, bootstrapErrors: this.bootstrapErrors, ...super.jsonFields() };
  }

  /** @internal */
  protected override get truthName(): string {
    return "estimate";
  }

  /** @internal */
  protected override table(level: number): Block {
    const rows = this.intervals({ level }).map((row, j) => ({
      ...row,
      bias: meanOf(this.ofTerm(this.coefficients, j)) - row.estimate,
    }));
    const caution = rows.some(({ truncated }) => truncated)
      ? " There are too few replications for that level, so they are too close."
      : "";
    return termTable(
      rows,
      this.length,
      [
        ["Estimate", (row) => rough(row.estimate)],
        ["Bias", (row) => formatNumber(row.bias, 2)],
        ["Bootstrap SE", (row) => rough(row.standardError)],
        ["Lower", (row) => rough(row.lower)],
        ["Upper", (row) => rough(row.upper)],
      ],
      `The limits are those of ${formatPercent(level)} percentile intervals.${caution}`,
    );
  }

  #rule(
    type: IntervalOptions["type"],
    level: number,
  ): (estimates: Float64Array, j: number) => Limits {
    const { method, population } = this;
    if (type === "percentile") return (estimates) => percentileLimits(estimates, level);
    if (type === "bca") {
      this.#accelerations ??= this.#accelerate();
      const accelerations = this.#accelerations;
      return (estimates, j) => bcaLimits(estimates, population[j], accelerations[j], level);
    }
    if (method === "block") {
      throw new FastolsError(
        "NOT_APPLICABLE",
        'The block bootstrap has no t interval, since its replications\' standard errors ignore serial correlation. Use the type "percentile".',
      );
    }
    const { solution } = this.#state;
    const original = standardErrorsOf({
      solution,
      covariance: matchingCovariance(this.#state, this.#scheme),
    });
    return (estimates, j) => {
      const errors = this.ofTerm(this.standardErrors, j);
      const tValues = estimates.map((estimate, i) => (estimate - population[j]) / errors[i]);
      return tLimits(tValues, population[j], original[j], level);
    };
  }

  #accelerate(): number[] {
    const { method, clusters } = this.#scheme;
    if (method === "cluster" && clusters) return clusterAccelerations(this.#state, clusters);
    if (method === "pairs") {
      return rowAccelerations(this.#state, (row) => {
        const without = leaveOneOut(this.#fit, row);
        // A row that has a term to itself moves none of those that can be estimated without it.
        const isAlone = present(without).length < this.#state.solution.figures.rank;
        return this.population.map((estimate, j) => (isAlone ? 0 : estimate - without[j]));
      });
    }
    throw new FastolsError(
      "NOT_APPLICABLE",
      `BCa intervals are for the pairs and cluster bootstraps, whose draws the jackknife describes. For the ${method} bootstrap, use the type "${method === "block" ? "percentile" : "t"}".`,
    );
  }
}
