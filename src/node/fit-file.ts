import type { FitTable } from "../bulk/fit-table";
import type { GroupKey } from "../bulk/grouping";
import type { Fit } from "../fit/fit";
import type { Vcov } from "../inference/robust";
import { badOption, checkKeys } from "../options";
import type { MethodChoice } from "../solve/solution";
import type { AccumulatorOptions } from "../stream/accumulator";
import { READ_OPTIONS, type ReadOptions, type Source } from "./options";
import { settingsFor } from "./settings";
import { inputOf, selectionFor } from "./passes/accumulate";
import { type FileModel, fileModelOf, fitInPasses } from "./passes/fit";
import type { Input } from "./passes/pass";

/** The options of `fitFile`, which include those for reading the file. */
export interface FitFileOptions extends AccumulatorOptions, Omit<ReadOptions, "columns"> {
  /** Any but `"classical"` reads the file again. Clusters are given by name. With `by`, up to `"HC3"`. */
  readonly vcov?: Vcov | undefined;
  /** `"qr"` reads the file again. */
  readonly method?: MethodChoice | undefined;
  /** Stops the fit, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
}

const OPTIONS = ["weights", "subset", "by", "vcov", "method", "signal"];

/** Rejects at once on an abort, though the job may be waiting on a stalled stream. */
function untilAborted<Result>(job: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    if (signal.aborted) abort();
    job.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** The options of `fitFile` for a fit of each group. */
export interface GroupedFitFileOptions extends FitFileOptions {
  /** Fits each value of this column, or these, apart. */
  readonly by: string | readonly string[];
}

/**
 * Fits a linear model to a file, or to several as one table, in memory that does not grow with the
 * rows. The result is that of `ols` on `readTable`, less the methods that need the rows.
 * `poly()`, `scale()` and robust errors each read the file once more; `lag()` and `diff()` are refused.
 *
 * @example
 * const fit = await fitFile("mpg ~ wt", "mtcars.csv");
 * fit.coefficients; // [37.285, -5.344]
 */
export function fitFile(
  formula: string,
  source: Source | readonly Source[],
  options: GroupedFitFileOptions,
): Promise<FitTable<GroupKey>>;
export function fitFile(
  formula: string,
  source: Source | readonly Source[],
  options?: FitFileOptions,
): Promise<Fit>;
export function fitFile(
  formula: string,
  source: Source | readonly Source[],
  options: Partial<GroupedFitFileOptions> = {},
): Promise<Fit | FitTable<GroupKey>> {
  return fitFileWith((model, input) => fitInPasses(model, input), formula, source, options);
}

/** `fitFile`, with `run` to make the passes. */
export async function fitFileWith(
  run: (
    model: FileModel,
    input: Input,
    sources: readonly Source[],
  ) => ReturnType<typeof fitInPasses>,
  formula: string,
  source: Source | readonly Source[],
  options: Partial<GroupedFitFileOptions>,
): Promise<Fit | FitTable<GroupKey>> {
  checkKeys(options, [...OPTIONS, ...READ_OPTIONS.filter((name) => name !== "columns")]);
  const { weights, subset, by, vcov, method, signal, ...readOptions } = options;
  if (signal !== undefined && !(signal instanceof AbortSignal))
    throw badOption("signal", "an AbortSignal", signal);
  const checked = fileModelOf(formula, {
    weights,
    subset,
    vcov,
    method,
    ...(by !== undefined && { by }),
  });
  const model = { ...checked, specification: { ...checked.specification, datesAsNumbers: true } };
  const sources = [source].flat();
  const settings = settingsFor(sources.flat(), readOptions);
  const job = run(
    model,
    inputOf(sources, settings, selectionFor(model.specification), signal),
    sources,
  );
  return signal ? untilAborted(job, signal) : job;
}
