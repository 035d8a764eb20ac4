// Cuts a Parquet file between its row groups, and an Arrow file between its record batches.

import { openInput, type Seekable } from "../bytes";
import { type BatchIndex, FILE_SIGNATURE, indexBatches } from "../formats/arrow-messages";
import type { Settings } from "../options";
import type { FilePiece } from "./file-cuts";

/** Fewer values than this are read sooner than workers could start and warm up. */
const LEAST_CUT_VALUES = 2 ** 24;
const PIECE_VALUES = 2 ** 21;

/** Every piece reads the file's index, of which a byte costs about as much as a value. */
const INDEXES = 16;

/** Rough milliseconds for reading and summing one value. */
const PARQUET_MS = 30e-6;
const ARROW_MS = 4e-6;

async function indexOf(head: Buffer, open: () => Promise<Seekable>, settings: Settings) {
  const signature = head.toString("latin1", 0, FILE_SIGNATURE.length);
  if (signature === FILE_SIGNATURE)
    return { ...(await indexBatches(await open(), settings)), valueMs: ARROW_MS };
  const { indexRowGroups } = await import("../formats/parquet");
  return { ...(await indexRowGroups(await open())), valueMs: PARQUET_MS };
}

function piecesOf(
  { path, to: size }: FilePiece,
  { rows, indexBytes, valueMs }: BatchIndex & { valueMs: number },
  columns: number,
): FilePiece[] | undefined {
  const total = rows.reduce((sum, count) => sum + count, 0);
  if (!(total * columns >= LEAST_CUT_VALUES)) return undefined;
  const least = Math.max(PIECE_VALUES, INDEXES * indexBytes) / columns;
  const pieces: FilePiece[] = [];
  for (let first = 0, end = 1, before = 0, done = 0; end <= rows.length; end++) {
    done += rows[end - 1];
    if (end < rows.length && (done - before < least || done === total)) continue;
    const [from, to] = [before, done].map((row) => Math.round(size * (row / total)));
    const milliseconds = (done - before) * columns * valueMs;
    pieces.push({ path, from, to, batches: { first, end, rows: done - before, milliseconds } });
    first = end;
    before = done;
  }
  return pieces;
}

/** Whether a file that starts with these bytes has an index of its batches. */
export function isIndexed(start: Buffer): boolean {
  return /^(PAR1|ARROW1)/.test(start.toString("latin1"));
}

/** The pieces of a file that `isIndexed`, of which so many columns are read. */
export async function cutBatches(
  whole: FilePiece,
  settings: Settings,
  columns: number,
): Promise<FilePiece[]> {
  const input = await openInput(whole.path, settings, () => {});
  try {
    // Reading the file whole will say what is wrong with its index.
    const index = await indexOf(input.head, input.seekable, settings).catch(() => undefined);
    return (index && piecesOf(whole, index, columns)) ?? [whole];
  } finally {
    await input.close();
  }
}
