import { type Command, InvalidArgumentError } from "commander";
import { describe } from "../describe";
import { FastolsError } from "../errors";
import { createPool } from "../node/pool/pool";
import { addInputOptions, type Files } from "./input";
import { type KeyedTable, readKeyed } from "./keys";
import {
  addRowOptions,
  columnNames,
  levelOption,
  positiveCount,
  type RowFlags,
  threadsOption,
} from "./model";
import { checkTarget } from "./output";
import { withProgress } from "./progress";
import {
  deliver,
  isSvgName,
  type OutputFlags,
  outputOption,
  warnOfStatuses,
  writeFits,
} from "./results";

/** `span` is in milliseconds if it was written with a unit. */
interface Window {
  span: number | "expanding";
  hasUnit: boolean;
}

interface Flags extends RowFlags, OutputFlags {
  window: Window;
  minRows?: number;
  time?: string;
  by?: string[];
  threads?: number;
}

const UNITS = new Map([
  ["ms", 1],
  ["s", 1000],
  ["min", 60_000],
  ["h", 3_600_000],
  ["d", 86_400_000],
  ["w", 604_800_000],
]);

const EXAMPLES = `
Examples:
  fastols rolling days.csv "stock ~ market" --window 250 -o betas.csv
  fastols rolling days.csv "stock ~ market" --time date --window 30d --by ticker
  fastols rolling years.csv "y ~ lag(y)" --window expanding --min-rows 10`;

export function addRollingCommand(program: Command): void {
  const command = program
    .command("rolling")
    .summary("fit a model on a moving window")
    .description("Fit a linear model on the window that ends at each row, and write CSV.");
  addRowOptions(command)
    .requiredOption("--window <size>", 'rows, a span of --time such as 30d, or "expanding"', window)
    .option("--time <column>", "measure the window in this column of dates or numbers")
    .option("--min-rows <count>", "fit once a window has this many complete rows", positiveCount)
    .option("--by <columns>", "keep windows within the groups of A, or of A,B", columnNames)
    .addOption(threadsOption())
    .addOption(levelOption())
    .option("--json", "write JSON")
    .addOption(outputOption("write to a file; a name that ends in .svg gets a plot"));
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runRolling);
}

function window(text: string): Window {
  if (text === "expanding") return { span: text, hasUnit: false };
  const [, count, unit] = /^([\d.]+(?:e[-+]?\d+)?) ?([a-z]+)?$/.exec(text) ?? [];
  const span = Number(count) * (unit === undefined ? 1 : (UNITS.get(unit) ?? NaN));
  if (span > 0) return { span, hasUnit: unit !== undefined };
  throw new InvalidArgumentError(
    `Give a positive number, "expanding", or a span such as 30d. The units are ${[...UNITS.keys()].join(", ")}; months and years vary, so give those in days.`,
  );
}

/** Dates are milliseconds inside, so a bare 30 would be no one's meaning. */
function checkUnit({ span, hasUnit }: Window, time: string | undefined, isDates: boolean): void {
  if (span === "expanding" || hasUnit === isDates) return;
  const message = isDates
    ? `${describe(time)} holds dates, so --window needs a unit, such as ${span}d for days.`
    : time === undefined
      ? "A --window with a unit needs --time, to name the column of dates."
      : `${describe(time)} does not hold dates, so give --window as a plain number in its units.`;
  throw new FastolsError("BAD_OPTION", message);
}

/** Dates that the model compares with text, as in `date >= "2020-01-01"`, are read as ISO text. */
function timesOf({ table, dates }: KeyedTable, time: string): string | number[] {
  const column = table[time];
  if (!dates.has(time) || column instanceof Float64Array) return time;
  return column.map((text) => Date.parse(String(text)));
}

async function runRolling(file: Files, formula: string, flags: Flags): Promise<void> {
  const { window, minRows, time, by, json, level, output, threads, ...rows } = flags;
  if (output !== undefined) checkTarget(output, file);
  if (time === undefined) checkUnit(window, time, false);
  const input = await readKeyed(file, formula, rows, by, time);
  const { table, dates, spell } = input;
  if (time !== undefined) checkUnit(window, time, dates.has(time));
  const options = {
    window: window.span,
    minRows,
    by,
    time: time === undefined ? undefined : timesOf(input, time),
    weights: rows.weights,
    subset: rows.subset,
  };
  const fits = await withProgress(
    "Fitting",
    (onProgress) => createPool({ threads }).olsRolling(formula, table, { ...options, onProgress }),
    { blocks: true },
  );
  warnOfStatuses(fits);
  const shown = [...(by ?? []), time].filter((name): name is string => (name ?? "") in table);
  const labels = shown.map((name) => [name, (i: number) => spell(name, table[name][i])] as const);
  if (isSvgName(output) && !json) {
    const { plotRolling } = await import("../plot/index");
    const keys = labels.filter(([name]) => by?.includes(name));
    const group = by && fits.keys.map((row) => keys.map(([, cellOf]) => cellOf(row)).join(", "));
    const times = typeof options.time === "string" ? table[options.time] : options.time;
    return deliver(output, [
      `${plotRolling(fits, { level, time: times, timeLabel: time, group })}\n`,
    ]);
  }
  const { forecastErrors } = fits;
  const fields = () => ({
    labels: Object.fromEntries(labels.map(([name, cellOf]) => [name, fits.keys.map(cellOf)])),
  });
  await writeFits(
    fits,
    { index: "row", labels, columns: { forecastError: forecastErrors }, fields },
    { json, level, output },
  );
}
