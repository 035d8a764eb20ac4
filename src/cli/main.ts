import { Command, CommanderError } from "commander";
import { version } from "../../package.json";
import { FastolsError } from "../errors";
import { addAccumulateCommand } from "./accumulate";
import { addBootstrapCommand } from "./bootstrap";
import { addDiagnoseCommand } from "./diagnose";
import { addEfficiencyCommand } from "./efficiency";
import { addFitCommand } from "./fit";
import { addMergeCommand } from "./merge";
import { addPlotCommand } from "./plot";
import { addPredictCommand } from "./predict";
import { addReportCommand } from "./report";
import { addRollingCommand } from "./rolling";
import { addSampleCommand } from "./sample";
import { inFlags } from "./wording";

const EXIT_FAILED = 1;
const EXIT_USAGE = 2;

const HELP = `
Example:
  fastols fit cars.csv "mpg ~ wt + factor(cyl)"

Exit codes:
  0  success
  1  the data or the model cannot be fitted
  2  the command line is wrong`;

function report(error: unknown): number {
  // Commander has already printed its message, or the help or version that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE;
  const command = program.commands.find((each) => each.name() === program.args[0]) ?? program;
  const message = error instanceof Error ? inFlags(error.message, command) : error;
  process.stderr.write(`error: ${message}\n`);
  return error instanceof FastolsError && error.code === "BAD_OPTION" ? EXIT_USAGE : EXIT_FAILED;
}

// A reader such as `head` closes the pipe once it has what it wants, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.exit(error.code === "EPIPE" ? 0 : report(error));
});
process.stderr.on("error", () => {});

const program = new Command("fastols")
  .description("Fast, accurate least squares with R formulas.")
  .version(version)
  .showHelpAfterError("(add --help for usage)")
  .addHelpText("after", HELP)
  .exitOverride();
addFitCommand(program);
addDiagnoseCommand(program);
addReportCommand(program);
addPlotCommand(program);
addPredictCommand(program);
addEfficiencyCommand(program);
addRollingCommand(program);
addSampleCommand(program);
addBootstrapCommand(program);
addAccumulateCommand(program);
addMergeCommand(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
