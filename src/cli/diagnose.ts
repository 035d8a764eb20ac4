import type { Command } from "commander";
import { diagnose } from "../diagnostics/diagnose";
import { addInputOptions, type Files } from "./input";
import { addModelOptions, fitInput, type ModelFlags } from "./model";
import { checkTarget } from "./output";
import { deliver, isJsonName, outputOption } from "./results";

interface Flags extends ModelFlags {
  group?: string;
  time?: string;
  json?: boolean;
  output?: string;
}

const EXAMPLES = `
Examples:
  fastols diagnose plants.csv "log(cost) ~ log(output)"
  fastols diagnose panel.csv "demand ~ price + income" --group country --time year`;

export function addDiagnoseCommand(program: Command): void {
  const command = program
    .command("diagnose")
    .summary("say what looks wrong with a model")
    .description("Fit a linear model to a file, and say what looks wrong and what to do.");
  addModelOptions(command)
    .option("--group <column>", "compare the residuals of these groups")
    .option("--time <column>", "test for autocorrelation in this order")
    .option("--json", "print the diagnosis as JSON")
    .addOption(outputOption("write to a file in place of standard output"));
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runDiagnose);
}

async function runDiagnose(file: Files, formula: string, flags: Flags): Promise<void> {
  const { group, time, output, json = isJsonName(output), ...model } = flags;
  if (output !== undefined) checkTarget(output, file);
  const keys = [group, time].filter((key) => key !== undefined);
  const diagnosis = diagnose(await fitInput(file, formula, model, keys), { group, time });
  await deliver(output, [`${json ? JSON.stringify(diagnosis, null, 2) : diagnosis}\n`]);
}
