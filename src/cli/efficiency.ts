import type { Command } from "commander";
import { efficiency } from "../estimators/efficiency";
import type { Fit } from "../fit/fit";
import { csvLines } from "./csv";
import { addEstimatorOptions, type EstimatorFlags, fitWithEstimator } from "./estimators";
import { addInputOptions, type Files } from "./input";
import { addModelOptions } from "./model";
import { checkTarget, jsonText } from "./output";
import { deliver, isJsonName, type OutputFlags, outputOption } from "./results";

interface Flags extends EstimatorFlags, OutputFlags {
  by?: string;
  cost?: boolean;
}

const COLUMNS = ["rank", "unit", "score", "distance", "value"] as const;

const EXAMPLES = `
Examples:
  fastols efficiency who.csv "log(comp) ~ log(hexp) + log(hc3)" --absorb country
  fastols efficiency plants.csv "log(cost) ~ log(output)" --by plant --cost`;

export function addEfficiencyCommand(program: Command): void {
  const command = program
    .command("efficiency")
    .summary("rank units by their distance from the best")
    .description("Rank units by their absorbed effects or their residuals, and print CSV.");
  addModelOptions(command)
    .option("--by <column>", "the units (default: the first absorbed effect, or each row)")
    .option("--cost", "the lowest response is the best")
    .option("--json", "print JSON")
    .addOption(outputOption("write to a file in place of standard output"));
  addInputOptions(addEstimatorOptions(command)).addHelpText("after", EXAMPLES).action(run);
}

async function run(file: Files, formula: string, flags: Flags): Promise<void> {
  const { by, cost, output, json = isJsonName(output), ...model } = flags;
  if (output !== undefined) checkTarget(output, file);
  const fit = await fitWithEstimator(file, formula, model, by === undefined ? [] : [by]);
  const units = efficiency(fit as Fit, { by, best: cost ? "lowest" : "highest" });
  const rows = units.map((unit) => COLUMNS.map((name) => unit[name]));
  await deliver(output, [json ? jsonText({ units }) : csvLines([COLUMNS, ...rows])]);
}
