import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { type Command, Option } from "commander";
import { FastolsError } from "../errors";
import { Fit } from "../fit/fit";
import { addHabits, checkHabits, type Habits } from "../node/habits";
import { fileProblem, quote } from "../node/messages";
import { nameOf } from "../node/options";
import type { AnyAccumulator } from "../node/passes/accumulate";
import { refuseRepeats } from "../node/repeats";
import { withPlainSpaces } from "../node/values/cells";
import { restoreAccumulator } from "../stream/restore";
import { stateLine } from "./accumulate";
import { writeGroups } from "./by";
import { type FitOutputFlags, writeFit } from "./fit";
import { sourcesOf, spellAsFlag } from "./input";
import { formatOption, levelOption } from "./model";
import { checkTarget, warn } from "./output";
import { deliver, outputOption } from "./results";

interface Flags extends FitOutputFlags {
  state?: boolean;
}

const EXAMPLES = `
Examples:
  fastols merge north.state south.state
  cat states.jsonl | fastols merge --json --save model.json
  fastols merge total.state today.state --state -o total.state`;

export function addMergeCommand(program: Command): void {
  const state = new Option("--state", "write the merged state in place of its fit");
  program
    .command("merge")
    .summary("combine states from fastols accumulate into a fit")
    .description(
      "Combine states from fastols accumulate, and print the fit to all their rows. States made with --by give CSV.",
    )
    .argument("[files...]", "files with one state on each line (default: standard input)")
    .addOption(levelOption())
    .addOption(formatOption())
    .option("--json", "print the fit as JSON")
    .addOption(state.conflicts(["level", "format", "json", "save"]))
    .addOption(outputOption("write to a file in place of standard output"))
    .option("--save <file>", "also save the fit, for fastols predict")
    .addHelpText("after", EXAMPLES)
    .action(runMerge);
}

/** An empty file is refused, since it is what a failed `fastols accumulate > file` leaves. */
async function* statesIn(file: string): AsyncGenerator<{ text: string; place: string }> {
  const name = file === "-" ? "input" : file;
  const input = file === "-" ? process.stdin : createReadStream(file);
  let line = 0;
  let isEmpty = true;
  try {
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      line++;
      if (text.trim() === "") continue;
      isEmpty = false;
      yield { text, place: `${name}, line ${line}` };
    }
  } catch (error) {
    throw new FastolsError("BAD_FILE", `Cannot read ${name}: ${fileProblem(error)}.`);
  } finally {
    input.destroy();
  }
  if (isEmpty)
    throw new FastolsError("BAD_FILE", `${name} holds no state. Make one with fastols accumulate.`);
}

/** Each part of a file is read by itself, and 1.10 is the level 1.1 only where all are numbers. */
function checkReadAlike(whole: AnyAccumulator, part: AnyAccumulator): void {
  const earlier = whole.contents.state.variables;
  for (const [label, { kind }] of part.contents.state.variables) {
    if (kind === (earlier.get(label)?.kind ?? kind)) continue;
    throw new FastolsError(
      "AMBIGUOUS_COLUMN",
      `${label} was read as numbers in some parts and as text in others. If it holds categories, give every fastols accumulate --text with its column. If not, correct the words in it.`,
    );
  }
}

/** One reading would have made these one label, unless it was given --text, which a state does not say. */
function warnOfSpaces({ contents: { state } }: AnyAccumulator): void {
  const levels = [...state.variables.values()].map((seen) => seen.levels);
  const keys = [...state.groups.values()].map(({ key }) => [key].flat().join(", "));
  for (const labels of [...levels, keys]) {
    const plain = [...new Set(labels)].map(withPlainSpaces).sort();
    const twin = plain.find((label, i) => label === plain[i - 1]);
    if (twin !== undefined)
      warn(
        `${quote(twin)} is spelled with and without a no-break space, and counts as two values.`,
      );
  }
}

async function mergeFiles(files: readonly string[], habits: Habits): Promise<AnyAccumulator> {
  let whole: AnyAccumulator | undefined;
  for (const file of files) {
    for await (const { text, place } of statesIn(file)) {
      try {
        const part: AnyAccumulator = restoreAccumulator(text);
        if (whole) checkReadAlike(whole, part);
        const saved: { habits?: Habits } = JSON.parse(text.trim());
        const found = (saved.habits ?? []).map((habit) => ({ ...habit, part: place }));
        checkHabits(
          habits,
          found,
          (option, value) => `${spellAsFlag(option, value)} in every fastols accumulate`,
        );
        addHabits(habits, found);
        whole = whole?.merge(part) ?? part;
      } catch (error) {
        throw error instanceof FastolsError
          ? new FastolsError(error.code, `${place}: ${error.message}`)
          : error;
      }
    }
  }
  return whole as AnyAccumulator;
}

async function runMerge(given: string[], { state, ...flags }: Flags): Promise<void> {
  const files = given.length > 0 ? given : ["-"];
  refuseRepeats(sourcesOf(files), nameOf);
  // A state may replace one that went into it, as a running total does. A fit may not.
  for (const target of [flags.save, flags.output])
    if (target !== undefined) checkTarget(target, state ? [] : files);
  const habits: Habits = [];
  const whole = await mergeFiles(files, habits);
  warnOfSpaces(whole);
  if (state) return deliver(flags.output, [stateLine(whole, habits)]);
  const { by = [] } = whole.contents.specification;
  if (by.length > 0 && (flags.save ?? flags.format) !== undefined)
    throw new FastolsError(
      "BAD_OPTION",
      "--save and --format are for a single fit, and these states were made with --by.",
    );
  const result = whole.fit();
  return result instanceof Fit ? writeFit(result, flags) : writeGroups(result, by, flags);
}
