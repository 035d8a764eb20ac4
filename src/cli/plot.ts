import { type Command, InvalidArgumentError, Option } from "commander";
import { FastolsError } from "../errors";
import type { Fit } from "../fit/fit";
import { addDrawnFitOptions, fitToDraw, shapesFit } from "./drawn-fit";
import type { EstimatorFlags } from "./estimators";
import { addInputOptions, type Files, spellAsFlag } from "./input";
import { addModelOptions, levelOption, positiveCount, wholeNumber } from "./model";
import { checkTarget, print, writeAtomically } from "./output";

const POINTS = ["label", "labelCount"] as const;

/** Each kind's function, and the options that it takes beside those of every figure. */
const KINDS = {
  fit: ["plotFit", "x", "group", "bands", "level", "sigmas", "smooth", ...POINTS],
  diagnostics: ["plotDiagnostics", ...POINTS],
  residuals: ["plotResiduals", "x", "group", ...POINTS],
  qq: ["plotQQ", ...POINTS],
  "scale-location": ["plotScaleLocation", ...POINTS],
  leverage: ["plotLeverage", ...POINTS],
  series: ["plotResidualSeries", "time", "group", ...POINTS],
  groups: ["plotResidualsByGroup", "group", ...POINTS],
  histogram: ["plotResidualHistogram", "bins"],
  autocorrelations: ["plotAutocorrelations", "time", "group", "lags"],
  "added-variables": ["plotAddedVariables", "terms", ...POINTS],
  coefficients: ["plotCoefficients", "terms", "level"],
} as const;

const FIGURE = ["width", "height", "title", "theme"];
const SHARED = ["group", "time"];

interface Flags extends EstimatorFlags {
  x?: string;
  label?: string;
  kind: keyof typeof KINDS;
  output?: string;
}

const EXAMPLES = `
Examples:
  fastols plot films.csv "box ~ budget" --label title --sigmas 2 -o fit.svg
  fastols plot films.csv "box ~ budget" --kind diagnostics -o checks.svg
  fastols plot films.csv "box ~ budget" --estimator quantile --tau 0.9 -o fit.svg`;

function numbers(text: string): number[] {
  const values = text.split(",").map(Number);
  if (values.every((value) => value > 0)) return values;
  throw new InvalidArgumentError("Give positive numbers, such as 2 or 2,3.");
}

export function addPlotCommand(program: Command): void {
  const command = program
    .command("plot")
    .summary("draw a model or its residuals as SVG")
    .description("Fit a linear model to a file, and draw one plot of it as SVG.");
  const bands = ["both", "confidence", "prediction", "none"];
  addModelOptions(command)
    .option("-o, --output <file>", "where to write the SVG (default: standard output)")
    .addOption(new Option("--kind <name>", "which plot").choices(Object.keys(KINDS)).default("fit"))
    .option("--x <column>", "what the horizontal axis shows")
    .option("--label <column>", "the column that names the rows")
    .option("--label-count <count>", "how many extreme rows to label (default: 3)", wholeNumber)
    .addOption(new Option("--bands <which>", "the bands about the fit").choices(bands))
    .addOption(levelOption())
    .option("--sigmas <counts>", "lines this many s from the fit, such as 2,3", numbers)
    .option("--smooth", "add a lowess smooth to the fit")
    .option("--terms <term>", "a term to show (repeatable)", (term, earlier: string[] = []) => [
      ...earlier,
      term,
    ])
    .option("--bins <count>", "the bins of the histogram", positiveCount)
    .option("--lags <count>", "the longest lag", positiveCount)
    .option("--width <pixels>", "(default: 640)", positiveCount)
    .option("--height <pixels>", "(default: to suit the width)", positiveCount)
    .option("--title <text>", "in place of the plot's own")
    .addOption(new Option("--theme <name>", "the colours").choices(["auto", "light", "dark"]));
  addDrawnFitOptions(command, {
    group: "the groups to colour or compare",
    time: "the order of the rows",
  });
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runPlot);
}

async function runPlot(file: Files, formula: string, { kind, output, ...flags }: Flags) {
  const [name, ...own] = KINDS[kind];
  const known = new Set<string>([...FIGURE, ...Object.values(KINDS).flat()]);
  const given = Object.entries(flags).filter(([flag]) => known.has(flag));
  const isDrawn = (flag: string) => [...FIGURE, ...own].includes(flag);
  const [stray] = given.find(([flag]) => !isDrawn(flag) && !shapesFit(flags, flag)) ?? [];
  if (stray)
    throw new FastolsError(
      "BAD_OPTION",
      `--kind ${kind} takes no ${spellAsFlag(stray as never, true)}.`,
    );
  if (kind === "groups" && !("group" in flags))
    throw new FastolsError("BAD_OPTION", "--kind groups needs --group.");
  if (output !== undefined) checkTarget(output, file);
  const model = Object.entries(flags).filter(([flag]) => !known.has(flag) || SHARED.includes(flag));
  const keys = [flags.x, flags.label];
  const fit = await fitToDraw(file, formula, Object.fromEntries(model) as never, keys);
  const options = Object.fromEntries(given.filter(([flag]) => isDrawn(flag)));
  const plots = await import("../plot/index");
  const svg = `${plots[name](fit as Fit, options as never)}\n`;
  await (output === undefined ? print(svg) : writeAtomically(output, [svg]));
}
