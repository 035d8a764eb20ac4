import { type Command, InvalidArgumentError, Option } from "commander";
import { type Chunk, readChunks, type Selection } from "../node/chunks";
import { collect, type FileTable } from "../node/collect";
import {
  FILE_FORMATS,
  type FileFormat,
  type OneSource,
  type Progress,
  type ReadOptions,
  type Settings,
  type Source,
  type Spell,
} from "../node/options";
import { settingsFor } from "../node/settings";
import { warn } from "./output";
import { withProgress } from "./progress";

/** The paths of the files that make one table. "-" is standard input. */
export type Files = readonly string[];

/** `--format` is for what a command prints, so the file's format has another flag. */
export interface InputFlags extends Omit<ReadOptions, "format"> {
  inputFormat?: FileFormat;
}

/** Makes the argument named "file" a list. Commander allows that only of the last argument. */
function gatherFiles(command: Command): void {
  const { args, registeredArguments: declared } = command;
  const at = declared.findIndex((argument) => argument.name() === "file");
  if (at < 0 || declared[at].variadic) return;
  const end = at + 1 + args.length - declared.length;
  const files = args.slice(at, end);
  const rest = args.slice(end);
  // The words of a formula with no quotes would pass for files.
  if (files.length > 1 && rest.length > 0 && (files.includes("~") || !rest[0].includes("~")))
    command.error("error: too many arguments. Put the formula in quotes, after the files.");
  command.processedArgs = [...command.processedArgs.slice(0, at), files, ...rest];
}

/** Adds the options of every command that reads a file. Each sets the `ReadOptions` of its name. */
export function addInputOptions(command: Command): Command {
  return command
    .allowExcessArguments()
    .hook("preAction", gatherFiles)
    .optionsGroup("Reading the file (an error names the option when one is needed):")
    .addOption(
      new Option("--input-format <name>", "if the extension does not say").choices(FILE_FORMATS),
    )
    .option("--sheet <name>", "the sheet of a workbook, by name or number (default: the first)")
    .option("--delimiter <character>", 'the character between fields, or "tab"', delimiter)
    .addOption(new Option("--decimal <mark>", "the decimal mark").choices([".", ","]))
    .addOption(
      new Option("--dates <order>", "the order in 01/02/2024").choices(["dmy", "mdy", "ymd"]),
    )
    .option("--units <unit>", "drop a unit such as $ or kg from numbers (repeatable)", append)
    .option("--missing <value>", "another value that means missing (repeatable)", append)
    .option("--not-missing <value>", "a value such as NA that is a label (repeatable)", append)
    .option("--text <column>", "read a column as text (repeatable)", append)
    .option("--header-line <line>", "the line that holds the column names", lineNumber)
    .option("--skip-lines <lines>", "lines to leave out, such as 2,48", lineNumbers)
    .option("--keep-total", 'read a last row labelled "Total" as data')
    .option("--encoding <name>", "such as windows-1252 or utf-16le (default: utf-8)");
}

export function sourcesOf(files: Files): OneSource[] {
  return files.map((path) => (path === "-" ? process.stdin : path));
}

/** Runs a job on some files, or on standard input for "-". */
export function withInput<Result>(
  file: Files,
  options: InputFlags,
  job: (sources: readonly OneSource[], settings: Settings) => Promise<Result>,
): Promise<Result> {
  const source = sourcesOf(file);
  return withProgress(
    "Reading",
    (show) => {
      const onProgress = ({ bytes, totalBytes }: Progress) => totalBytes && show(bytes, totalBytes);
      return job(source, inputSettings(source, { ...options, onProgress }));
    },
    { blocks: true },
  );
}

/** How to read a source, with messages that speak of flags. */
function inputSettings(source: Source, { inputFormat: format, ...options }: InputFlags): Settings {
  return settingsFor(source, { ...options, format, onWarning: warn }, spellAsFlag);
}

/** Reads the selected columns whole. */
export function readInput(
  file: Files,
  options: InputFlags,
  select: (header: readonly string[]) => Selection,
  onChunk?: (chunk: Chunk) => void,
): Promise<FileTable> {
  return withInput(file, options, (source, settings) =>
    collect(readChunks(source, settings, select), settings, onChunk),
  );
}

/** `--min-rows` for `minRows`. */
export function flagFor(name: string): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export const spellAsFlag: Spell = (name, value) => {
  if (name === "format") return `--input-format ${value}`;
  const flag = flagFor(name);
  if (value === true) return flag;
  if (name === "skipLines") return `${flag} ${value}`;
  return [value]
    .flat()
    .map((each) => `${flag} ${shellWord(String(each))}`)
    .join(" ");
};

function shellWord(text: string): string {
  if (/^[\w-]+$/.test(text)) return text;
  const visible = text.replace(/\p{Cc}/gu, "?");
  return `'${visible.replaceAll("'", "'\\''")}'`;
}

function delimiter(text: string): string {
  return text === "tab" || text === "\\t" ? "\t" : text;
}

function append(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function lineNumber(text: string): number {
  if (!/^[1-9]\d*$/.test(text.trim())) throw new InvalidArgumentError("Lines are counted from 1.");
  return Number(text);
}

function lineNumbers(text: string, earlier: number[] = []): number[] {
  return [...earlier, ...text.split(",").map(lineNumber)];
}
