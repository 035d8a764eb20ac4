// `fastols/csv`: the CSV reader without Node, for pages and workers.

import { describe } from "../../describe";
import { FastolsError } from "../../errors";
import { collect, everyColumn, type FileTable, type TableWith } from "../collect";
import { openCsv, textChunks } from "../formats/text-table";
import { checkReadOptions, type ReadOptions, spellAsProperty } from "../options";

export type { FileTable, TableWith };

/** Those of `readTable` that a CSV in memory has a use for. */
export type CsvOptions = Omit<ReadOptions, (typeof FOR_FILES)[number]>;

const FOR_FILES = ["format", "sheet", "onProgress"] as const;

async function* piecesOf(blob: Blob): AsyncGenerator<Uint8Array> {
  const reader = blob.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

/**
 * Reads CSV or TSV by the rules of `readTable`, from its text or from a `Blob`, such as a file that
 * was dropped on a page. Where it can be read in two ways, the error names the option that settles it.
 *
 * @example
 * const table = await readCsv("x;y\n1,5;2\n2,5;4\n");
 * table.x; // [1.5, 2.5]
 */
export async function readCsv<Name extends string = never>(
  source: Blob | string,
  options: CsvOptions & { columns?: readonly Name[] } = {},
): Promise<TableWith<Name>> {
  if (typeof source !== "string" && typeof source?.stream !== "function") {
    const message = `readCsv() takes the text of a CSV, or a Blob or File, not ${describe(source)}.`;
    throw new FastolsError("BAD_OPTION", message);
  }
  checkReadOptions(options, FOR_FILES);
  const isText = typeof source === "string";
  const settings = {
    ...options,
    ...(isText && { encoding: "utf-8" }),
    fileName: (source as File).name ?? "input",
    spell: spellAsProperty,
  };
  const table = await openCsv(piecesOf(isText ? new Blob([source]) : source), settings);
  const chunks = textChunks(table, settings, everyColumn(settings));
  return (await collect(chunks, settings)) as TableWith<Name>;
}
