import { type Command, Option } from "commander";
import { FastolsError } from "../errors";
import type { Lowess } from "../estimators/lowess-fit";
import { Fit } from "../fit/fit";
import { levelOf } from "../options";
import type { Format } from "../report/render";
import { fitByGroup } from "./by";
import {
  addEstimatorOptions,
  type EstimatorFlags,
  fitWithEstimator,
  isPlain,
  ownFields,
} from "./estimators";
import { fitAnySize } from "./fit-any-size";
import { addInputOptions, type Files } from "./input";
import {
  addModelOptions,
  columnNames,
  fitInput,
  formatOption,
  levelOption,
  threadsOption,
} from "./model";
import { checkTarget, jsonText, writeAtomically } from "./output";
import { deliver, isJsonName, type OutputFlags, outputOption } from "./results";

export interface FitOutputFlags extends OutputFlags {
  format?: Format | undefined;
  save?: string | undefined;
}

interface Flags extends EstimatorFlags, FitOutputFlags {
  threads?: number;
  by?: string[];
  inMemory?: boolean;
}

const JSON_FIELDS = [
  "terms",
  "coefficients",
  "standardErrors",
  "tValues",
  "pValues",
  "aliased",
  "warnings",
  "nObs",
  "rank",
  "dfResidual",
  "sigma",
  "rSquared",
  "adjustedRSquared",
  "logLikelihood",
  "aic",
  "bic",
  "fTest",
  "estimator",
  "vcov",
  "dfTest",
  "method",
] as const satisfies (keyof Fit)[];

const EXAMPLES = `
Examples:
  fastols fit cars.csv "mpg ~ wt + factor(cyl)"
  fastols fit art.csv "log(price) ~ log(height * width)" --subset "signed == 1"
  fastols fit survey.csv "income ~ age * sex" --weights weight --missing -999
  fastols fit panel.csv "y ~ x" --cluster firm,year --format latex --save model.json
  fastols fit panel.csv "y ~ x" --by firm --vcov HC3 -o firms.csv
  fastols fit panel.csv "y ~ x" --absorb firm,year --cluster firm
  fastols fit wages.csv "log(wage) ~ educ + age | distance + age" --estimator iv
  gzip -dc big.csv.gz | fastols fit - "y ~ ." --json`;

export function addFitCommand(program: Command): void {
  const command = program
    .command("fit")
    .summary("fit a linear model to a file")
    .description("Fit a linear model to a file by least squares, and print the regression table.");
  const by = new Option("--by <columns>", "fit each group of A, or of A,B, and write CSV");
  addModelOptions(command)
    .addOption(
      by.argParser(columnNames).conflicts(["cluster", "method", "format", "save", "absorb"]),
    )
    .addOption(threadsOption())
    .addOption(levelOption())
    .addOption(formatOption())
    .option("--json", "print the fit as JSON")
    .addOption(outputOption("write to a file in place of standard output"))
    .option("--save <file>", "also save the fit, for fastols predict")
    .option("--in-memory", "load the input whole, though it has over 100,000 rows");
  addInputOptions(addEstimatorOptions(command)).addHelpText("after", EXAMPLES).action(runFit);
}

async function runFit(file: Files, formula: string, flags: Flags): Promise<void> {
  const { json, format: _, level, save, by, output, inMemory, threads, ...rest } = flags;
  for (const target of [save, output]) if (target !== undefined) checkTarget(target, file);
  if (!isPlain(rest)) {
    if (by) {
      const message = `--by fits least squares, so it cannot be used with --estimator ${rest.estimator}.`;
      throw new FastolsError("BAD_OPTION", message);
    }
    const fit = await fitWithEstimator(file, formula, rest);
    return fit instanceof Fit
      ? writeFit(fit, flags, ownFields(fit, rest.estimator))
      : writeCurve(fit, flags);
  }
  const { estimator: __, ...model } = rest;
  if (by) return fitByGroup(file, formula, by, model, { json, level, output }, threads, inMemory);
  const fit = await (inMemory
    ? fitInput(file, formula, model)
    : fitAnySize(file, formula, model, threads));
  await writeFit(fit, flags);
}

function wantsJson({ json, format, output }: FitOutputFlags): boolean {
  return json ?? (format === undefined && isJsonName(output));
}

/** `own` are the fields that the fit's estimator adds to the JSON. */
export async function writeFit(fit: Fit, flags: FitOutputFlags, own = {}): Promise<void> {
  const { format, level, save, output } = flags;
  if (save !== undefined) await writeAtomically(save, [JSON.stringify(fit)]);
  await deliver(output, [
    wantsJson(flags) ? toJson(fit, level, own) : `${fit.summary({ format, level })}\n`,
  ]);
}

async function writeCurve(curve: Lowess, flags: FitOutputFlags): Promise<void> {
  const { format, level, save, output } = flags;
  if (level !== undefined)
    throw new FastolsError(
      "BAD_OPTION",
      "A lowess curve has no intervals, so --level does not apply.",
    );
  if (save !== undefined) await writeAtomically(save, [JSON.stringify(curve)]);
  await deliver(output, [wantsJson(flags) ? jsonText(curve) : `${curve.summary({ format })}\n`]);
}

function toJson(fit: Fit, level: number | undefined, own: object): string {
  const terms = fit.tidy({ level });
  return jsonText({
    ...Object.fromEntries(JSON_FIELDS.map((name) => [name, fit[name]])),
    level: levelOf(level),
    lower: terms.map(({ lower }) => lower),
    upper: terms.map(({ upper }) => upper),
    ...own,
  });
}
