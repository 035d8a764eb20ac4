// Reading a file along with the columns that name groups and times.

import type { Chunk } from "../node/chunks";
import type { FileTable } from "../node/collect";
import { selectForModel } from "../node/model-columns";
import { isDate } from "../node/values/dates";
import { isoText } from "../node/values/mixed";
import type { CsvCell } from "./csv";
import { readInput, type Files } from "./input";
import type { RowFlags } from "./model";

export interface KeyedTable {
  readonly table: FileTable;
  /** Those of the keys and the time that the file gives as dates. */
  readonly dates: ReadonlySet<string>;
  /** A value of one of those columns as it should be written: a date in ISO form. */
  spell(name: string, value: CsvCell): CsvCell;
}

/** Finds which of some columns are dates, from the chunks that `watch` is shown. */
export function dateFinder(
  names: readonly string[],
): Omit<KeyedTable, "table"> & { watch(chunk: Chunk): void } {
  const unseen = new Set(names);
  const dates = new Set<string>();
  return {
    dates,
    spell: (name, value) =>
      dates.has(name) && Number.isFinite(value) ? isoText(value as number) : value,
    watch({ columns, kinds }) {
      for (const name of unseen) {
        const values: readonly unknown[] = Array.from<unknown>(columns.get(name) ?? []);
        const first = values.find((value) => value !== null && !Number.isNaN(value));
        if (first === undefined) continue;
        if (typeof first === "string" ? isDate(first) : kinds.get(name) === "date") dates.add(name);
        unseen.delete(name);
      }
    },
  };
}

export async function readKeyed(
  file: Files,
  formula: string,
  flags: RowFlags,
  by: readonly string[] = [],
  time?: string,
): Promise<KeyedTable> {
  const { weights, subset, ...readOptions } = flags;
  const { watch, ...found } = dateFinder(time === undefined ? by : [...by, time]);
  const select = (header: readonly string[]) =>
    selectForModel(formula, { weights, subset, by, time }, header);
  return { table: await readInput(file, readOptions, select, watch), ...found };
}
