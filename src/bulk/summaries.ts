import type { FitArrays } from "../engine/bulk/results";
import { present } from "../engine/series";
import type { LevelOptions, SummaryOptions } from "../fit/fit";
import { termIndex } from "../fit/term-index";
import { tCritical } from "../inference/distributions";
import { quantiles } from "../data/quantiles";
import { badOption, checkKeys, levelOf } from "../options";
import type { Block } from "../report/document";
import { rendererFor } from "../report/render";
import { FitTable } from "./fit-table";
import { type Histogram, histogramOf, meanOf, spreadOf } from "./spread";
import { histogramText, summaryDocument, truthTable } from "./summaries-text";

const DEFAULT_PROBABILITIES = [0.025, 0.25, 0.5, 0.75, 0.975];

/** What a set of replications was. */
export interface Experiment {
  readonly seed: number;
  /** Each term's true value, or NaN where it has none. */
  readonly population: Float64Array;
  /** The opening sentence of the summary, without the seed or a full stop. */
  title(): string;
}

/** The options of `summarize`. */
export interface SummarizeOptions extends LevelOptions {
  /** Which quantiles to give; 0.025, 0.25, 0.5, 0.75 and 0.975 unless set. */
  readonly probabilities?: readonly number[] | undefined;
}

/** The options of `histogram` and `histogramText`. */
export interface HistogramOptions {
  /** How many bins there are; unless set, twice the cube root of the count, up to 30. */
  readonly bins?: number | undefined;
}

/** One term over the replications that could estimate it. */
export interface TermSummary {
  term: string;
  trueValue: number;
  mean: number;
  /** The mean less the true value. */
  bias: number;
  /** The standard deviation of the estimates. */
  spread: number;
  /** The mean of the standard errors that the fits reported. */
  meanError: number;
  /** One for each of the probabilities, by R's default rule. */
  quantiles: number[];
  /** The share of the fits' t intervals that hold the true value. */
  coverage: number;
  /** The share of the fits' t tests that reject a coefficient of zero, at 1 - level. */
  rejectionRate: number;
  /** How many replications had an estimate. */
  count: number;
}

function probabilitiesOf(value: unknown = DEFAULT_PROBABILITIES): readonly number[] {
  if (Array.isArray(value) && value.every((p) => typeof p === "number" && p >= 0 && p <= 1))
    return value;
  throw badOption("probabilities", "an array of numbers from 0 to 1", value);
}

/**
 * Fits of random samples from a model whose coefficients are known. Summaries are made on demand.
 *
 * @example
 * simulate({ coefficients: { x: 2 } }, { size: 50 }).summarize()[1].coverage; // about 0.95
 */
export class ReplicationTable extends FitTable<number> {
  /** Passing it again gives the same replications. */
  readonly seed: number;
  /** The true coefficients, in the order of `terms`. */
  readonly population: Float64Array;

  readonly #experiment: Experiment;

  /** @internal */
  constructor(terms: readonly string[], arrays: FitArrays, experiment: Experiment) {
    super(terms, arrays);
    this.seed = experiment.seed;
    this.population = experiment.population;
    this.#experiment = experiment;
  }

  /** How each term's estimates, errors, intervals and tests behaved. */
  summarize(options: SummarizeOptions = {}): TermSummary[] {
    checkKeys(options, ["level", "probabilities"]);
    const level = levelOf(options.level);
    const probabilities = probabilitiesOf(options.probabilities);
    // Solving for t is slow, and the fits have few distinct degrees of freedom.
    const critical = new Map(Array.from(new Set(this.dfTest), (df) => [df, tCritical(level, df)]));
    return this.terms.map((term, j) => {
      const estimates = this.ofTerm(this.coefficients, j);
      const errors = this.ofTerm(this.standardErrors, j);
      const margins = errors.map((error, i) => error * (critical.get(this.dfTest[i]) ?? NaN));
      const shareWithin = (value: number, isWithin: boolean) =>
        meanOf(
          margins.map((margin, i) => {
            const excess = Math.abs(estimates[i] - value) - margin;
            return Number.isNaN(excess) ? NaN : Number(excess <= 0 === isWithin);
          }),
        );
      const trueValue = this.population[j];
      return {
        term,
        trueValue,
        mean: meanOf(estimates),
        bias: meanOf(estimates.map((estimate) => estimate - trueValue)),
        spread: spreadOf(estimates),
        meanError: meanOf(errors),
        quantiles: quantiles(estimates, probabilities),
        coverage: shareWithin(trueValue, true),
        rejectionRate: shareWithin(0, false),
        count: present(estimates).length,
      };
    });
  }

  /** One term's estimates in equal bins, from the least to the greatest. */
  histogram(term: string, options: HistogramOptions = {}): Histogram {
    checkKeys(options, ["bins"]);
    const j = termIndex(this.terms, term);
    return histogramOf(this.terms[j], this.ofTerm(this.coefficients, j), options.bins);
  }

  /** The same as bars for a terminal, with the true value marked. */
  histogramText(term: string, options: HistogramOptions = {}): string {
    const truth = this.population[termIndex(this.terms, term)];
    return histogramText(this.histogram(term, options), truth, this.truthName);
  }

  /** A table of the terms, as text or in another format. */
  summary(options: SummaryOptions = {}): string {
    checkKeys(options, ["format", "level"]);
    const render = rendererFor(options.format);
    const table = this.table(levelOf(options.level));
    return render(summaryDocument(this.#experiment.title(), this.seed, table, this.status));
  }

  override toString(): string {
    return this.summary();
  }

  /** @internal */
  protected get truthName(): string {
    return "true value";
  }

  /** @internal */
  protected table(level: number): Block {
    return truthTable(this.summarize({ level, probabilities: [] }), level, this.length);
  }

  /** @internal */
  override jsonFields(): Record<string, unknown> {
    return { seed: this.seed, population: this.population, ...super.jsonFields() };
  }
}
