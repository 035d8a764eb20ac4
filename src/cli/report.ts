import type { Command } from "commander";
import { addInputOptions, type Files } from "./input";
import { addModelOptions, fitInput, levelOption, type ModelFlags } from "./model";
import { checkTarget, print, warn, writeAtomically } from "./output";

interface Flags extends ModelFlags {
  output?: string;
  title?: string;
  label?: string;
  group?: string;
  time?: string;
  level?: number;
}

const EXAMPLES = `
Examples:
  fastols report films.csv "log(box) ~ log(budget)" --label title -o report.html
  fastols report panel.csv "demand ~ price" --group country --time year -o report.html`;

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .summary("write a model's tables, findings and plots as one HTML file")
    .description("Fit a linear model to a file, and write a page that needs no network or script.");
  addModelOptions(command)
    .option("-o, --output <file>", "where to write the page (default: standard output)")
    .option("--title <text>", "the heading (default: the formula)")
    .option("--label <column>", "the column that names the rows")
    .option("--group <column>", "compare the residuals of these groups")
    .option("--time <column>", "look for autocorrelation in this order")
    .addOption(levelOption());
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runReport);
}

async function runReport(file: Files, formula: string, flags: Flags): Promise<void> {
  const { output, title, label, group, time, level, ...model } = flags;
  if (output !== undefined) checkTarget(output, file);
  const keys = [label, group, time].filter((key) => key !== undefined);
  const fit = await fitInput(file, formula, model, keys);
  fit.warnings.forEach(warn);
  const { htmlReport } = await import("../plot/index");
  const page = htmlReport(fit, { title, label, group, time, level });
  await (output === undefined ? print(page) : writeAtomically(output, [page]));
}
