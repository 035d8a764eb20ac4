import { readChunks } from "./chunks";
import { collect, everyColumn, type TableWith } from "./collect";
import type { ReadOptions, Source } from "./options";
import { settingsFor } from "./settings";

/**
 * Reads a CSV, TSV, JSON, JSON Lines, Parquet, Arrow or xlsx file, or several as one table, into
 * columns that `ols` takes. Numbers and dates (epoch milliseconds) come as `Float64Array`s with
 * NaN for missing; text and TRUE/FALSE come as arrays with null for missing.
 * Where the file can be read in two ways, the error names the line and the option that settles it.
 *
 * @example
 * const cars = await readTable("mtcars.csv", { columns: ["mpg", "wt"] });
 * ols("mpg ~ wt", cars).coefficients; // [37.285, -5.344]
 */
export async function readTable<Name extends string = never>(
  source: Source,
  options: ReadOptions & { columns?: readonly Name[] } = {},
): Promise<TableWith<Name>> {
  const settings = settingsFor(source, options);
  const table = await collect(readChunks(source, settings, everyColumn(settings)), settings);
  return table as TableWith<Name>;
}
