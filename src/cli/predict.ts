import { readFile } from "node:fs/promises";
import { type Command, Option } from "commander";
import { FastolsError } from "../errors";
import { restoreLowess } from "../estimators/lowess";
import { Lowess } from "../estimators/lowess-fit";
import { PraisWinstenFit } from "../estimators/prais-fit";
import type { Fit } from "../fit/fit";
import { restoreFit } from "../estimators/restore";
import type { Prediction } from "../inference/predict";
import type { Chunk } from "../node/chunks";
import { fileProblem } from "../node/messages";
import { levelOf } from "../options";
import { formatCount, formatCounted } from "../report/numbers";
import { csvLines, inputHeadings } from "./csv";
import { addInputOptions, type InputFlags, readInput, type Files } from "./input";
import { levelOption } from "./model";
import { selectNewRows } from "./new-rows";
import { checkTarget, jsonText, warn } from "./output";
import { deliver, isJsonName, outputOption } from "./results";

interface Flags extends InputFlags {
  interval?: "confidence" | "prediction";
  forecast?: boolean;
  level?: number;
  original?: "median" | "mean";
  weights?: string;
  json?: boolean;
  output?: string;
}

type InputRows = Pick<Chunk, "header" | "rows" | "lines">;

const RESULTS = [
  "fit",
  "meanError",
  "forecastError",
  "lower",
  "upper",
  "extrapolated",
  "inestimable",
] as const satisfies (keyof Prediction)[];

const EXAMPLES = `
Examples:
  fastols fit art.csv "log(price) ~ log(height * width)" --save art.json
  fastols predict art.json lots.csv --interval prediction --level 0.9 --original median`;

export function addPredictCommand(program: Command): void {
  const interval = new Option(
    "--interval <kind>",
    "for the mean (the default), or for one new case",
  );
  const original = new Option("--original <centre>", "undo the logarithm of the response");
  const command = program
    .command("predict")
    .summary("predict new rows from a saved fit")
    .description("Print each row of a file with its prediction and interval, as CSV.")
    .argument("<model>", "a fit saved by fastols fit --save")
    .argument("<file>", "one file of new rows or several, or - for standard input")
    .addOption(interval.choices(["confidence", "prediction"]))
    .addOption(levelOption())
    .addOption(original.choices(["median", "mean"]))
    .option("--weights <column>", "the new cases' weights, for prediction intervals")
    .option("--forecast", "after prais-winsten: carry the last residual into the periods ahead")
    .option("--json", "print the predictions as JSON")
    .addOption(outputOption("write to a file in place of standard output"))
    .helpOption("-h, --help", "display help for command");
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runPredict);
}

async function readModel(path: string): Promise<Fit | Lowess> {
  const text = await readFile(path, "utf8").catch((error) => {
    throw new FastolsError("BAD_FILE", `Cannot read ${path}: ${fileProblem(error)}.`);
  });
  if (/"format"\s*:\s*"fastols-fit"/.test(text)) return restoreFit(text);
  if (/"format"\s*:\s*"fastols-lowess"/.test(text)) return restoreLowess(text);
  throw new FastolsError(
    "BAD_SAVED_FIT",
    `${path} is not a saved fit. Make one with fastols fit --save, and name it before the new rows.`,
  );
}

async function runPredict(model: string, file: Files, flags: Flags): Promise<void> {
  const { interval, level, original, weights, forecast, ...rest } = flags;
  const { output, json = isJsonName(output), ...readOptions } = rest;
  if (output !== undefined) checkTarget(output, [model, ...file]);
  const fit = await readModel(model);
  if (forecast && !(fit instanceof PraisWinstenFit)) {
    const message =
      "--forecast needs a fit with serial errors. Fit with --estimator prais-winsten.";
    throw new FastolsError("BAD_OPTION", message);
  }
  const chunks: InputRows[] = [];
  const table = await readInput(
    file,
    readOptions,
    (header) => selectNewRows(fit, flags, header),
    ({ header, rows, lines }) => chunks.push({ header, rows: json ? [] : rows, lines }),
  );
  const lines = chunks.flatMap((chunk) => chunk.lines);
  // A model such as y ~ 1 reads no column, and still needs the number of rows.
  const rows = Object.keys(table).length > 0 ? table : { lines };
  const given = Object.entries({ interval, level, original, weights });
  const options = Object.fromEntries(given.filter(([, value]) => value !== undefined)) as Record<
    string,
    never
  >;
  const prediction: Partial<Prediction> & Pick<Prediction, "extrapolated"> =
    forecast && fit instanceof PraisWinstenFit
      ? fit.forecast(rows, options)
      : fit.predict(rows, options);
  const kind = interval ?? (forecast ? "prediction" : "confidence");
  warnOfExtrapolation(prediction, lines);
  const settings = fit instanceof Lowess ? {} : { interval: kind, level: levelOf(level) };
  await deliver(
    output,
    json ? [jsonText({ ...settings, lines, ...prediction })] : csvPieces(chunks, prediction),
  );
}

function* csvPieces(chunks: readonly InputRows[], prediction: Partial<Prediction>) {
  const columns = RESULTS.filter((name) => name in prediction);
  // The header of JSON Lines grows as its fields come.
  const { header } = chunks[chunks.length - 1];
  yield csvLines([[...inputHeadings(header, columns), ...columns]]);
  let start = 0;
  for (const chunk of chunks) {
    const results = (i: number) => columns.map((name) => prediction[name]?.[start + i] ?? null);
    const absent = header.slice(chunk.header.length).fill("");
    yield csvLines(chunk.rows.map((cells, i) => [...cells, ...absent, ...results(i)]));
    start += chunk.rows.length;
  }
}

/** A column in other units than it was fitted in, such as dates as day numbers, shows only here. */
function warnOfExtrapolation(
  { extrapolated }: Pick<Prediction, "extrapolated">,
  lines: readonly number[],
): void {
  const flagged = lines.filter((_, i) => extrapolated[i]);
  if (flagged.length === 0) return;
  const share = `${formatCount(flagged.length)} of ${formatCounted(lines.length, "row")}`;
  warn(`outside the range of the fitted data: ${share}, the first on line ${flagged[0]}.`);
}
