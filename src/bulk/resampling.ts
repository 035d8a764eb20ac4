import { createArrays, type FitArrays } from "../engine/bulk/results";
import {
  checkSampleSize,
  type Draws,
  type Population,
  withPopulation,
} from "../engine/bulk/sampler";
import { type Factorisation, figuresOf, perColumn } from "../engine/factorisation";
import { planRows } from "../solve/solution";
import { type Shaped, withoutAliased } from "./jobs";
import { checkReplication, type Job } from "./replications";
import { type Experiment, ReplicationTable } from "./summaries";

/** Replications drawn from a design's rows. Its first run loads and fits those rows. */
export class Resampling {
  readonly arrays: FitArrays;
  /** The fit to all the rows, once there has been a run. */
  population: Factorisation | undefined;
  private checksum: number | undefined;

  /** `checkRows` may refuse the number of rows that there turn out to be. */
  constructor(
    private model: Shaped,
    private readonly draws: Draws,
    readonly total: number,
    private readonly checkRows?: (rows: number) => void,
  ) {
    if (draws.size !== undefined) checkSampleSize(draws.size, model.shape.terms);
    this.arrays = createArrays(total, model.shape.terms);
  }

  job<Result>(finish: () => Result): Job<Result> {
    return {
      total: this.total,
      run: (from, pauses) => this.run(from, pauses),
      task: () => {
        const { model, draws, checksum } = this;
        return {
          kind: "resample",
          plan: planRows(model.design),
          shape: model.shape,
          draws,
          checksum,
        };
      },
      arrays: this.arrays,
      finish,
    };
  }

  /** The population's, once there has been a run. */
  coefficients(): Float64Array {
    const { intercept, terms } = this.model.shape;
    const first = Number(!intercept);
    return perColumn(this.population as Factorisation, "Coefficient", first, first + terms);
  }

  run(from: number, pauses: (done: number) => boolean): number {
    const done = this.withRows((rows) => {
      if (this.population === undefined) {
        if (rows.rows === 0) throw this.model.design.frame.noRows();
        this.checkRows?.(rows.rows);
        this.population = rows.factorisation();
        if (figuresOf(this.population).rank < this.model.shape.fullRank) return undefined;
      }
      this.checksum = rows.checksum;
      return rows.resample(this.draws, this.model.shape, this.arrays, from, pauses);
    });
    if (done !== undefined) return done;
    // A scheme that draws the response keeps the rows as they are.
    const usesAllRows = this.draws.noise !== undefined;
    this.model = withoutAliased(this.model, this.population as Factorisation, usesAllRows);
    return this.run(from, pauses);
  }

  /** Which rows of the table a replication fitted, and their response if the scheme draws one. */
  replication(index: unknown): { rows: Int32Array; response: Float64Array | undefined } {
    const checked = checkReplication(index, this.total);
    return this.withRows((rows) => rows.replication(this.draws, checked));
  }

  private withRows<Result>(job: (rows: Population) => Result): Result {
    return withPopulation(
      planRows(this.model.design),
      this.model.shape.intercept,
      this.checksum,
      job,
    );
  }
}

/**
 * Replications that were drawn from a table's rows.
 *
 * @example
 * samplingDistribution("mpg ~ wt", cars, { size: 10 }).rows(0); // the first sample's ten rows
 */
export class ResampledTable extends ReplicationTable {
  readonly #resampling: Resampling;

  /** @internal */
  constructor(terms: readonly string[], resampling: Resampling, experiment: Experiment) {
    super(terms, resampling.arrays, experiment);
    this.#resampling = resampling;
  }

  /** The rows that a replication fitted, as indices into the data. They are drawn again on each call. */
  rows(replication: number): Int32Array {
    return this.#resampling.replication(replication).rows;
  }
}
