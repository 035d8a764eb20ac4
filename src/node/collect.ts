import type { Chunk, Selection } from "./chunks";
import type { Settings } from "./options";
import { type Column, gaps } from "./values/cells";
import { settleLevels } from "./values/levels";
import { settleMixed } from "./values/mixed";

/** Columns by name. It has no prototype, so any name is safe, `__proto__` included. */
export type FileTable = Record<string, Column>;

/** A table that is known to have the columns that were asked for. */
export type TableWith<Name extends string> = FileTable & Record<Name, Column>;

/** Chooses the option `columns`, or else all. */
export function everyColumn({ columns }: Settings): (header: readonly string[]) => Selection {
  return (header) =>
    columns ? { names: columns, asText: [] } : { names: header, asText: [], latecomers: "all" };
}

/** Joins a stream of chunks into whole columns. `onChunk` sees each as it passes. */
export async function collect(
  chunks: AsyncIterable<Chunk>,
  settings: Settings,
  onChunk?: (chunk: Chunk) => void,
): Promise<FileTable> {
  const parts = new Map<string, Column[]>();
  const lines: number[] = [];
  const mixed = new Set<string>();
  let last: Chunk | undefined;
  let rowCount = 0;
  for await (const chunk of chunks) {
    for (const [name, column] of chunk.columns) {
      if (!parts.has(name)) parts.set(name, rowCount > 0 ? [gaps(rowCount)] : []);
      parts.get(name)?.push(column);
    }
    if (chunk.mixed.size + mixed.size > 0) for (const line of chunk.lines) lines.push(line);
    for (const name of chunk.mixed) mixed.add(name);
    onChunk?.(chunk);
    last = chunk;
    rowCount += chunk.lines.length;
  }
  const table: FileTable = Object.create(null);
  for (const [name, pieces] of parts) {
    const column = join(pieces);
    // Frees each column's chunks before the next is copied.
    parts.delete(name);
    table[name] = column;
    if (!last || !mixed.has(name)) continue;
    const labels = column as (string | null)[];
    const levels = last.levels?.get(name);
    table[name] = levels
      ? settleLevels(labels, levels, lines, { name, settings }, last.assumptions)
      : settleMixed(labels, lines, { name, settings }, last.assumptions);
  }
  return table;
}

export function join(pieces: readonly Column[]): Column {
  if (pieces.every((piece) => piece instanceof Float64Array)) {
    const values = new Float64Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
    let start = 0;
    for (const piece of pieces) {
      values.set(piece, start);
      start += piece.length;
    }
    return values;
  }
  const values: unknown[] = [];
  for (const piece of pieces) {
    // Chunks from before the column's first value are NaN.
    for (const value of piece) values.push(typeof value === "number" ? null : value);
  }
  return values as Column;
}
