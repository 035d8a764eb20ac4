// What every command that fits a model shares: its arguments and options, the reading and the fit.

import { type Command, InvalidArgumentError, Option } from "commander";
import type { BulkVcov } from "../bulk/jobs";
import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { ols } from "../fit/ols";
import type { Vcov } from "../inference/robust";
import { selectForModel } from "../node/model-columns";
import { FORMATS } from "../report/render";
import { type InputFlags, readInput, type Files } from "./input";

export interface RowFlags extends InputFlags {
  weights?: string;
  subset?: string;
}

export interface ModelFlags extends RowFlags {
  method: "auto" | "cholesky" | "qr";
  vcov?: Vcov;
  cluster?: [string] | [string, string];
}

/** Adds FILE, FORMULA and the options that choose and weight the rows. */
export function addRowOptions(command: Command): Command {
  return command
    .argument("<file>", "one data file or several, or - for standard input")
    .argument("<formula>", 'an R formula in quotes, such as "y ~ x + log(z)"')
    .option("--weights <column>", 'the column of weights, or an expression such as "1/x"')
    .option("--subset <condition>", 'fit only the rows that meet it, such as "age >= 18"')
    .helpOption("-h, --help", "display help for command");
}

/** Adds those and a single fit's options. Follow them with the command's own, then `addInputOptions`. */
export function addModelOptions(command: Command): Command {
  const method = new Option("--method <name>", "how to solve");
  const cluster = new Option("--cluster <columns>", "cluster the errors by A, or by A,B");
  return addRowOptions(command)
    .option("--vcov <name>", "classical, HC0 to HC3, newey-west or newey-west:LAG", vcovNamed)
    .addOption(cluster.argParser(clusterNames).conflicts("vcov"))
    .addOption(method.choices(["auto", "cholesky", "qr"]).default("auto"));
}

/**
 * Reads what the model needs of a file, and fits it. `keys` are further columns to read, such as
 * groups and times. `flags` must not hold the command's own options.
 */
export async function fitInput(
  file: Files,
  formula: string,
  flags: ModelFlags,
  keys: readonly string[] = [],
): Promise<Fit> {
  const { weights, subset, method, vcov, cluster, ...readOptions } = flags;
  const table = await readInput(file, readOptions, (header) =>
    selectForModel(formula, { weights, subset, keys: [...(cluster ?? []), ...keys] }, header),
  );
  return ols(formula, table, { weights, subset, method, vcov: cluster ? { cluster } : vcov });
}

/** `--level`, for commands that give intervals. */
export function levelOption(): Option {
  return new Option("--level <level>", "the level of intervals (default: 0.95)").argParser(level);
}

/** `--format`, for commands that print tables. */
export function formatOption(): Option {
  return new Option("--format <name>", "how to write the table").choices(FORMATS).conflicts("json");
}

function level(text: string): number {
  const value = Number(text);
  if (value > 0 && value < 1) return value;
  throw new InvalidArgumentError("It must be between 0 and 1, such as 0.9 for 90%.");
}

/** `--threads`, for commands that run on a pool. */
export function threadsOption(): Option {
  const option = new Option(
    "--threads <count>",
    "the most threads to use (default: one a core, or 2 to read a file)",
  );
  return option.argParser(positiveCount);
}

export function wholeNumber(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (Number.isSafeInteger(value)) return value;
  throw new InvalidArgumentError("It must be a whole number.");
}

export function positiveCount(text: string): number {
  if (wholeNumber(text) >= 1) return Number(text);
  throw new InvalidArgumentError("It must be at least 1.");
}

export function vcovNamed(text: string): Vcov {
  if (/^classical$/i.test(text)) return "classical";
  if (/^HC[0-3]$/i.test(text)) return text.toUpperCase() as Vcov;
  const match = /^newey-west(?::(\d+))?$/i.exec(text);
  if (match) return { neweyWest: match[1] === undefined ? "auto" : Number(match[1]) };
  throw new InvalidArgumentError(
    "Choose classical, HC0, HC1, HC2, HC3, newey-west or newey-west:LAG, or use --cluster.",
  );
}

/** The covariance of a command that makes many fits. */
export function bulkVcov(vcov: Vcov | undefined): BulkVcov | undefined {
  if (typeof vcov !== "object") return vcov;
  throw new FastolsError("BAD_OPTION", "With many fits, --vcov must be classical or HC0 to HC3.");
}

/** A list such as `firm,year`, added to those of earlier uses of the option. */
export function columnNames(text: string, earlier: string[] = []): string[] {
  // A comma within backticks or brackets belongs to the name or the expression.
  const names = (text.match(/(?:`[^`]*`|\([^)]*\)|[^,])+/g) ?? [""]).map((name) => name.trim());
  if (!names.includes("")) return [...earlier, ...names];
  throw new InvalidArgumentError("Name one column or more, such as firm,year.");
}

function clusterNames(text: string, earlier?: string[]): string[] {
  const names = columnNames(text, earlier);
  if (names.length <= 2) return names;
  throw new InvalidArgumentError("Name one column or two, such as firm,year.");
}
