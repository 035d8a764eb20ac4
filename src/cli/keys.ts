// Reading a file along with the columns that name groups and times.

import { quoteName } from "../formula/deparse";
import type { Chunk } from "../node/chunks";
import type { FileTable } from "../node/collect";
import { nameKey } from "../node/header";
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

export async function readKeyed(
  file: Files,
  formula: string,
  flags: RowFlags,
  by: readonly string[] = [],
  time?: string,
): Promise<KeyedTable> {
  const { weights, subset, ...readOptions } = flags;
  const times = time === undefined ? [] : [time];
  const keyNames = new Set([...by, ...times].map(nameKey));
  const unseen = new Set([...by, ...times]);
  const dates = new Set<string>();
  const select = (header: readonly string[]) => {
    const isColumn = (name: string) => header.some((each) => nameKey(each) === nameKey(name));
    // A dot in the formula must not claim a key, or codes such as 007 would be read as numbers.
    const others = header.filter((each) => !keyNames.has(nameKey(each)));
    const keys = by.map((name) => (isColumn(name) ? quoteName(name) : name));
    const selection = selectForModel(formula, { weights, subset, keys }, others);
    return { ...selection, names: [...selection.names, ...times] };
  };
  const findDates = ({ columns, kinds }: Chunk) => {
    for (const name of unseen) {
      const values: readonly unknown[] = Array.from<unknown>(columns.get(name) ?? []);
      const first = values.find((value) => value !== null && !Number.isNaN(value));
      if (first === undefined) continue;
      if (typeof first === "string" ? isDate(first) : kinds.get(name) === "date") dates.add(name);
      unseen.delete(name);
    }
  };
  return {
    table: await readInput(file, readOptions, select, findDates),
    dates,
    spell: (name, value) =>
      dates.has(name) && Number.isFinite(value) ? isoText(value as number) : value,
  };
}
