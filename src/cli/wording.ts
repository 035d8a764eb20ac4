// The library's errors name its options and functions. These say the same in flags and commands.

import type { Command } from "commander";
import { FastolsError } from "../errors";
import { flagFor } from "./input";

/** The name after "option". Text in quotes is the user's, and is matched so as to be passed over. */
const OPTION_NAME = /"(?:[^"\\]|\\.)*"|(?<=\b[Oo]ption )[a-zA-Z]+/g;

/** The library's name for each of the estimators' flags that has another. */
export const OPTION_NAMES: Readonly<Record<string, string>> = { group: "by", span: "f" };

type Phrase = readonly [library: string | RegExp, commandLine: string];

/** Where `by` is `--group`. Elsewhere it is `--by`. */
const ESTIMATOR_PHRASES: readonly Phrase[] = [
  ["pass by as well", "pass --group as well"],
  ["Check time and by", "Check --time and --group"],
  ["either by, a column of groups, or variance,", "either --group, a column, or --variance,"],
  ["Raise delta, or lower f or iter", "Lower --span"],
  ['raise tuning, or use psi: "huber"', "raise --tuning, or use --estimator huber"],
  ['use method: "prais-winsten"', "use --estimator prais-winsten"],
  ["or do not iterate", "or leave out --iterate"],
  ["pass that as time", "pass that as --time"],
  ["from. Use ols.", "from. Use --estimator ols."],
  [/^feasibleWls\(\)/, "--estimator fwls"],
  [/^(iv|lowess)\(\)/, "--estimator $1"],
];

/** `fit` goes before a flag of `fastols fit` that the running command lacks. */
function phrases(fit: string): readonly Phrase[] {
  return [
    [
      "Use iv() for instruments, the option absorb for",
      `Use ${fit}--estimator iv for instruments, ${fit}--absorb for`,
    ],
    ["use ns() in ols", `use ns() with ${fit}--estimator ols`],
    [/Use ols(?: or fitFile|, or fitFile from fastols\/node|(?=, or write))/, "Use fastols fit"],
    ["Use olsBy, which", "Use fastols fit --by --in-memory, which"],
    ["or pass by if", "or pass --by if"],
    ["pass group as well", "pass --group as well"],
    ["Lower size, or set replace to true", "Lower --size, or leave out --no-replace"],
    [/use the type "(\w+)"/, "use --interval $1"],
    ["out of the fit with a subset", "out of the fit with --subset"],
    ["Pass vcov to ols,", "Pass --cluster,"],
    ["Fit with time.", "Fit with --time."],
    ["Use predict for other rows", "Leave out --forecast for other rows"],
    [/(?<=^|formula, )forecast\(\)/, "--forecast"],
    [/^efficiency\(\)/, "fastols efficiency"],
    [/^htmlReport\(\)/, "The report"],
    [/^plot[A-Z]\w+\(\)/, "This plot"],
  ];
}

/** Only the first line is reworded, since any others show the user's formula. */
function reword(
  message: string,
  list: readonly Phrase[],
  flagOf: (option: string) => string | undefined,
): string {
  const [first, ...rest] = message.split("\n");
  const phrased = list.reduce((text, [from, to]) => text.replace(from, to), first);
  return [phrased.replace(OPTION_NAME, (name) => flagOf(name) ?? name), ...rest].join("\n");
}

/** Runs an estimator's code, and rewords its errors with the flags that its options go by. */
export function inEstimatorFlags<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof FastolsError)) throw error;
    const flags = new Map(Object.entries(OPTION_NAMES).map(([flag, name]) => [name, `--${flag}`]));
    error.message = reword(error.message, ESTIMATOR_PHRASES, (name) => flags.get(name));
    throw error;
  }
}

/** A message in the words of the command that is running. */
export function inFlags(message: string, command: Command): string {
  const has = (flag: string) => command.options.some(({ long }) => long === flag);
  return reword(message, phrases(has("--estimator") ? "" : "fastols fit "), (name) => {
    const flag = flagFor(name);
    return has(flag) ? flag : undefined;
  });
}
