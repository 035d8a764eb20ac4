import { type Command, Option } from "commander";
import { FastolsError } from "../errors";
import { sealed } from "../fit/saved";
import { openInput } from "../node/bytes";
import { formatOf } from "../node/formats/detect";
import type { Habits } from "../node/habits";
import type { Settings } from "../node/options";
import type { AnyAccumulator } from "../node/passes/accumulate";
import { specificationOf } from "../stream/accumulator";
import { addInputOptions, withInput } from "./input";
import { columnNames, type RowFlags, threadsOption } from "./model";
import { checkTarget } from "./output";
import { deliver, outputOption } from "./results";
import { sumPart } from "./sum-part";

interface Flags extends RowFlags {
  by?: string[];
  header?: string;
  output?: string;
  threads?: number;
}

const EXAMPLES = `
Examples:
  fastols accumulate "price ~ area + region" 2023.csv 2024.csv -o sales.state
  cat part-0007 | fastols accumulate "y ~ x" --header "id,x,y" >> states.jsonl`;

export function addAccumulateCommand(program: Command): void {
  const header = new Option(
    "--header <line>",
    "the line of column names, for standard input that lacks it",
  );
  const command = program
    .command("accumulate")
    .summary("reduce some of the rows to a state, for fastols merge")
    .description(
      "Reduce some of a model's rows to one line of JSON, which fastols merge combines with others into a fit.",
    )
    .argument("<formula>", 'an R formula in quotes, such as "y ~ x + log(z)"')
    .argument("[files...]", "the files of rows (default: standard input)")
    .option("--weights <column>", "the column of weights")
    .option("--subset <condition>", 'take only the rows that meet it, such as "age >= 18"')
    .option("--by <columns>", "keep a state for each group of A, or of A,B", columnNames)
    .addOption(header.conflicts(["headerLine", "encoding"]))
    .addOption(threadsOption())
    .addOption(outputOption("write to a file in place of standard output"))
    .helpOption("-h, --help", "display help for command");
  addInputOptions(command).addHelpText("after", EXAMPLES).action(runAccumulate);
}

/** Some bytes below a header, which is not repeated if they are the part that begins with it. */
async function* below(header: string, bytes: AsyncIterable<Uint8Array>) {
  const line = Buffer.from(`${header}\n`);
  const startOf = (top: Buffer) =>
    top
      .toString()
      .split(/[\r\n]/, 1)[0]
      .trim() === header.trim()
      ? top
      : Buffer.concat([line, top]);
  let top: Buffer | undefined = Buffer.alloc(0);
  for await (const piece of bytes) {
    if (top === undefined) yield piece;
    else top = Buffer.concat([top, piece]);
    // The margin is for a byte order mark and a line end.
    if (top === undefined || top.length < line.length + 8) continue;
    yield startOf(top);
    top = undefined;
  }
  if (top !== undefined) yield startOf(top);
}

/** A saved state, with how its columns were read, so that `merge` can tell if parts disagree. */
export function stateLine(sums: AnyAccumulator, habits: Habits): string {
  const { checksum: _, ...saved } = sums.toJSON();
  const content = { ...saved, habits: habits.map(({ part: _, ...habit }) => habit) };
  return `${JSON.stringify(sealed(content))}\n`;
}

/** Standard input as CSV below a header. Any gzip is undone first, since the header is plain text. */
async function* headedInput(header: string, settings: Settings) {
  const input = await openInput(process.stdin, settings, () => {});
  try {
    const format = input.head.length > 0 ? formatOf(input.head, settings) : "csv";
    if (format !== "csv" && format !== "tsv") {
      const message = `--header is for CSV, and the input is ${format}, which names its own columns. Leave it out.`;
      throw new FastolsError("BAD_OPTION", message);
    }
    yield* below(header, input.pieces);
  } finally {
    await input.close();
  }
}

async function runAccumulate(formula: string, given: string[], flags: Flags): Promise<void> {
  const { weights, subset, by, header, output, threads, ...readOptions } = flags;
  const files = given.length > 0 ? given : ["-"];
  const specification = specificationOf(formula, { weights, subset, ...(by && { by }) });
  if (header !== undefined && files.join() !== "-")
    throw new FastolsError("BAD_OPTION", "--header is for standard input. Pipe the rows in.");
  if (output !== undefined) checkTarget(output, files);
  const options = header === undefined ? readOptions : { ...readOptions, headerLine: 1 };
  const { sums, habits } = await withInput(files, options, (sources, settings) =>
    sumPart(
      specification,
      header === undefined ? sources : [headedInput(header, settings)],
      settings,
      threads,
    ),
  );
  await deliver(output, [stateLine(sums, habits)]);
}
