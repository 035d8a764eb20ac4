import { Readable } from "node:stream";
import { openInput, sizeOf } from "./bytes";
import { chunksOf } from "./formats/open";
import { addHabits, type ColumnHabits, checkHabits, type Habits } from "./habits";
import { nameKey } from "./header";
import { nameOf, type Settings, type Source, sourcesIn } from "./options";
import type { Column } from "./values/cells";
import type { Kind } from "./values/kinds";
import type { Assumptions } from "./values/numbers";

/** The columns to read, and those of them in which words and numbers may mix. */
export interface Selection {
  names: readonly string[];
  asText: readonly string[];
  /** For new rows, the levels that a fit found in some of the columns. Those are read as text. */
  levels?: ReadonlyMap<string, readonly string[]>;
  /** The fields of JSON Lines to read as well, should they first come after its first rows. */
  latecomers?: "all" | readonly string[];
  /** Whether one of `asText` that holds only dates is epoch milliseconds, and not ISO text. */
  datesAsNumbers?: boolean;
  /** Whether `Chunk.rows` is needed. */
  keepRows?: boolean;
}

/** Some consecutive rows of a file. */
export interface Chunk {
  /**
   * In the file's order. A column that has had no value so far is NaN, whatever it turns out to be.
   * A latecomer is absent until its first chunk.
   */
  columns: Map<string, Column>;
  /** What each column has shown itself to be so far. Those read as labels have no kind. */
  kinds: ReadonlyMap<string, Kind | undefined>;
  /** What else they have shown, in a format whose cells are text. */
  habits?: ReadonlyMap<string, ColumnHabits | undefined>;
  /** Every field of the header and of each row, as text. Rows may be absent without `keepRows`. */
  header: readonly string[];
  rows: readonly (readonly string[])[];
  /** The line of the file on which each row starts, or its number if there are no lines. */
  lines: readonly number[];
  /** What comes before one of those numbers in a message, such as "a.csv, line". */
  place: string;
  /** The columns that are text only because the selection allows words in them. */
  mixed: ReadonlySet<string>;
  levels: Selection["levels"];
  datesAsNumbers?: boolean | undefined;
  assumptions: Assumptions;
}

/**
 * Streams a file, or several as one table, as chunks of columns. `select` chooses the columns once
 * the first header is known. Some errors need a whole column and so come after the last chunk: read
 * to the end before trusting a result.
 */
export async function* readChunks(
  source: Source,
  settings: Settings,
  select: (header: readonly string[]) => Selection,
): AsyncGenerator<Chunk> {
  const sources = sourcesIn(source);
  sources.forEach(holdErrors);
  const sizes = await Promise.all(sources.map(sizeOf));
  const totalBytes = sizes.includes(undefined)
    ? undefined
    : (sizes as number[]).reduce((sum, size) => sum + size, 0);
  const earlier: Habits = [];
  const { spellings = new Map() } = settings;
  let selection: Selection | undefined;
  let header: readonly string[] = [];
  let names: string[] = [];
  let before = 0;
  for (const [f, each] of sources.entries()) {
    const fileName = sources.length > 1 ? nameOf(each) : settings.fileName;
    const own = { ...settings, fileName, spellings };
    let read = 0;
    const advance = (count: number) => {
      // A file with an index has its ends read twice.
      read = Math.min(read + count, sizes[f] ?? Infinity);
      settings.onProgress?.({ bytes: before + read, totalBytes });
    };
    let habits: Habits = [];
    const input = await openInput(each, own, advance);
    try {
      for await (const chunk of await chunksOf(
        input,
        own,
        (found) => (selection ??= select(found)),
      )) {
        if (f === 0) header = chunk.header;
        if (f === 0 && chunk.columns.size > names.length) names = [...chunk.columns.keys()];
        habits = habitsIn(chunk, own.fileName);
        checkHabits(earlier, habits, settings.spell);
        yield f > 0 && selection?.keepRows ? underHeader(chunk, header) : chunk;
      }
      // The first file decides which columns there are.
      if (selection?.latecomers) selection = { ...selection, names, latecomers: [] };
    } finally {
      // Closes the file when an error or the caller stops the reading early.
      await input.close();
    }
    addHabits(earlier, habits);
    if (settings.habits) addHabits(settings.habits, habits);
    advance(sizes[f] ?? 0);
    before += read;
  }
}

function habitsIn({ columns, kinds, habits }: Chunk, part: string): Habits {
  return [...columns.keys()].map((column) => ({
    column,
    part,
    kind: kinds.get(column),
    ...habits?.get(column),
  }));
}

/** A stream that fails while it waits for its turn would otherwise end the process. */
function holdErrors(source: unknown): void {
  if (source instanceof Readable) source.on("error", () => {});
}

/** Puts a later file's fields in the order of the first file's. */
function underHeader(chunk: Chunk, header: readonly string[]): Chunk {
  const keys = chunk.header.map(nameKey);
  const places = header.map((name, j) =>
    chunk.header[j] === name ? j : keys.indexOf(nameKey(name)),
  );
  return { ...chunk, header, rows: chunk.rows.map((row) => places.map((j) => row[j] ?? "")) };
}
