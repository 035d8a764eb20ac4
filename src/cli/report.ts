import type { Command } from "commander";
import type { Fit } from "../fit/fit";
import { addDrawnFitOptions, fitToDraw } from "./drawn-fit";
import type { EstimatorFlags } from "./estimators";
import { addInputOptions, type Files } from "./input";
import { addModelOptions, levelOption } from "./model";
import { checkTarget, print, writeAtomically } from "./output";

interface Flags extends EstimatorFlags {
  output?: string;
  title?: string;
  label?: string;
  level?: number;
}

const EXAMPLES = `
Examples:
  fastols report films.csv "log(box) ~ log(budget)" --label title -o report.html
  fastols report panel.csv "demand ~ price" --group country --time year -o report.html
  fastols report films.csv "box ~ budget" --estimator huber -o report.html`;

export function addReportCommand(program: Command): void {
  const command = program
    .command("report")
    .summary("write a model's tables, findings and plots as one HTML file")
    .description("Fit a linear model to a file, and write a page that needs no network or script.");
  addModelOptions(command)
    .option("-o, --output <file>", "where to write the page (default: standard output)")
    .option("--title <text>", "the heading (default: the formula)")
    .option("--label <column>", "the column that names the rows")
    .addOption(levelOption());
  addDrawnFitOptions(command, {
    group: "compare the residuals of these groups",
    time: "look for autocorrelation in this order",
  });
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runReport);
}

async function runReport(file: Files, formula: string, flags: Flags): Promise<void> {
  const { output, title, label, level, ...model } = flags;
  const { group, time } = model;
  if (output !== undefined) checkTarget(output, file);
  const fit = await fitToDraw(file, formula, model, [label]);
  const { htmlReport } = await import("../plot/index");
  const page = htmlReport(fit as Fit, { title, label, group, time, level });
  await (output === undefined ? print(page) : writeAtomically(output, [page]));
}
