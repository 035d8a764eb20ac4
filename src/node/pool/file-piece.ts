// The sums of one piece of a file.

import { createReadStream } from "node:fs";
import type { Specification, State } from "../../stream/state";
import { type Chunk, readChunks, type Selection } from "../chunks";
import type { Habits } from "../habits";
import type { ReadOptions } from "../options";
import { settingsFor } from "../settings";
import { accumulateInput } from "../passes/accumulate";
import type { Input } from "../passes/pass";
import type { Spellings } from "../values/spaces";
import { type Labels, reviewChunk } from "./file-checks";
import type { FilePiece } from "./file-cuts";

export interface FileTask {
  readonly piece: FilePiece;
  readonly specification: Specification;
  readonly constants: State["constants"] | undefined;
  readonly selection: Selection;
  /** With no functions among them. */
  readonly options: ReadOptions;
  readonly readings: Input["readings"];
}

export interface FileSums {
  readonly state: State;
  readonly readings: Input["readings"];
  readonly habits: Habits;
  readonly labels: Labels;
  readonly spellings: Spellings;
  readonly warnings: readonly string[];
}

async function* headThenRange({ path, from, to }: FilePiece, headBytes: number) {
  if (from > 0) yield* createReadStream(path, { end: headBytes - 1 });
  yield* createReadStream(path, { start: from, end: to - 1 });
}

function withoutRows(chunk: Chunk, count: number): Chunk {
  return {
    ...chunk,
    columns: new Map([...chunk.columns].map(([name, column]) => [name, column.slice(count)])),
    rows: chunk.rows.slice(count),
    lines: chunk.lines.slice(count),
  };
}

export async function sumFilePiece(task: FileTask): Promise<FileSums> {
  const { piece, selection, options } = task;
  const { path, head, batches } = piece;
  const warnings = new Set<string>();
  const settings = settingsFor(path, { ...options, onWarning: (text) => warnings.add(text) });
  const labels: Labels = new Map();
  const habits: Habits = [];
  const spellings: Spellings = new Map();
  async function* chunks() {
    const source = head ? headThenRange(piece, head.bytes) : path;
    let repeated = head && piece.from > 0 ? head.rows : 0;
    for await (const whole of readChunks(
      source,
      { ...settings, habits, spellings, batches },
      () => selection,
    )) {
      const chunk = repeated > 0 ? withoutRows(whole, repeated) : whole;
      repeated = Math.max(repeated - whole.lines.length, 0);
      if (head) reviewChunk(chunk, head, labels);
      yield chunk;
    }
  }
  const readings = new Map(task.readings);
  const input = { settings, readings, isRepeatable: true, chunks };
  const { state } = (await accumulateInput(task.specification, input, task.constants)).contents;
  // A range's own warnings would have the wrong lines.
  return { state, readings, habits, labels, spellings, warnings: head?.warnings ?? [...warnings] };
}
