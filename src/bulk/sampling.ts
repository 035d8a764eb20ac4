import { columnsOf, type Table } from "../data/table";
import { FastolsError } from "../errors";
import { bindRequest } from "../fit/request";
import { badOption } from "../options";
import { formatCount, formatCounted } from "../report/numbers";
import { BULK_OPTIONS, type BulkOptions, countOf, errorKindOf, shaped } from "./jobs";
import {
  type AbortOptions,
  checkJobKeys,
  type Job,
  REPLICATION_OPTIONS,
  type ReplicationOptions,
  readReplications,
  runJob,
  runJobAsync,
} from "./replications";
import { ResampledTable, Resampling } from "./resampling";

/** The options of `samplingDistribution`. */
export interface SamplingOptions extends BulkOptions, ReplicationOptions {
  /** How many rows each sample has. */
  readonly size: number;
  /** Whether a sample may hold a row more than once; true unless set. */
  readonly replace?: boolean | undefined;
}

const OPTIONS = ["size", "replace", ...BULK_OPTIONS, ...REPLICATION_OPTIONS];

export function prepare(
  formula: string,
  data: Table,
  options: SamplingOptions,
): Job<ResampledTable> {
  checkJobKeys(options, OPTIONS, "samplingDistribution");
  const size = countOf("size", options.size);
  const { replace = true } = options;
  if (typeof replace !== "boolean") throw badOption("replace", "true or false", replace);
  const { replications, seed } = readReplications(options);
  const errors = errorKindOf(options.vcov);
  const { design } = bindRequest(formula, columnsOf(data), options, {});
  let available = 0;
  const resampling = new Resampling(
    shaped(design, errors),
    { scheme: replace ? "WithReplacement" : "WithoutReplacement", seed, size },
    replications,
    (rows) => {
      available = rows;
      if (replace || size <= rows) return;
      throw new FastolsError(
        "BAD_OPTION",
        `A sample of ${size} cannot be drawn without replacement from ${formatCounted(rows, "complete row")}. Lower size, or set replace to true.`,
      );
    },
  );
  const title = () =>
    `${formula} in ${formatCounted(replications, "sample")} of ${formatCount(size)}, drawn ${replace ? "with" : "without"} replacement from ${formatCounted(available, "row")}`;
  return resampling.job(
    () =>
      new ResampledTable(design.names, resampling, {
        seed,
        population: resampling.coefficients(),
        title,
      }),
  );
}

/**
 * Treats the data as a population, draws random samples of its complete rows and fits each, to
 * show how the estimates vary from sample to sample. The true values are the coefficients of the
 * fit to all the rows. Every row is equally likely to be drawn: `weights` weight the fits.
 *
 * Greene, Econometric Analysis, chapter 4.
 *
 * @example
 * const samples = samplingDistribution("income ~ hsat", health, { size: 52, replications: 500 });
 * console.log(samples.summary());
 * console.log(samples.histogramText("hsat"));
 */
export function samplingDistribution(
  formula: string,
  data: Table,
  options: SamplingOptions,
): ResampledTable {
  return runJob(prepare(formula, data, options ?? {}), options);
}

/**
 * `samplingDistribution` in slices that leave the event loop free. The results have the same bits.
 *
 * @example
 * await samplingDistributionAsync("y ~ x", data, { size: 52, signal: AbortSignal.timeout(5000) });
 */
export function samplingDistributionAsync(
  formula: string,
  data: Table,
  options: SamplingOptions & AbortOptions,
): Promise<ResampledTable> {
  return runJobAsync<SamplingOptions, ResampledTable>(options ?? {}, (rest) =>
    prepare(formula, data, rest),
  );
}
