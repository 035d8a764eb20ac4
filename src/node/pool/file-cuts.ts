// Where files can be cut so that the pieces read as the whole would.
//
// A range of a CSV file is read after a copy of the file's head, whose rows are then dropped. The head
// settles the layout and the columns' kinds for every piece, just as it does in a single reading. A
// range starts after a line end. If that is inside a quoted field, the range before it ends in an
// open quote, which is an error, and any error has the file read again in one piece.

import { type FileHandle, open, stat } from "node:fs/promises";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { type Chunk, readChunks, type Selection } from "../chunks";
import type { Settings } from "../options";
import { cutBatches, isIndexed } from "./batch-cuts";
import { openColumns } from "./file-checks";

/** Less than this is read sooner than workers could start and warm up. */
const LEAST_CUT_BYTES = 2 ** 24;
const PIECE_BYTES = 2 ** 23;

/** A range is at most this share of what is left of its file, so that threads end together. */
const PIECE_SHARE = 1 / 3;
const LEAST_PIECE_BYTES = 2 ** 21;

/** More than the rows from which a reading infers anything. */
const HEAD_LINES = 1100;
const MOST_HEAD_BYTES = 2 ** 22;

/** A range is at least this many times as long as the head that it repeats. */
const HEADS = 16;

/** A file with less than this share of all the bytes is a small enough piece as it is. */
const LEAST_SHARE = 1 / 32;

const NEWLINE = 10;
const PLAIN_TEXT = /\.(csv|tsv|txt)$/i;

/** What the pieces of one CSV file share. */
export interface Head {
  readonly bytes: number;
  readonly rows: number;
  /** The columns of text, and those whose spelling of numbers or dates it does not settle. */
  readonly labelled: readonly string[];
  readonly unsettled: readonly string[];
  readonly warnings: readonly string[];
}

/** Row groups or record batches [first, end), with their rough size and cost. */
interface Batches {
  readonly first: number;
  readonly end: number;
  readonly rows: number;
  readonly milliseconds: number;
}

/** A whole file, or bytes [from, to) of one that has a `head`, or about so many bytes of `batches`. */
export interface FilePiece {
  readonly path: string;
  readonly from: number;
  readonly to: number;
  readonly head?: Head;
  readonly batches?: Batches;
}

export interface FileCuts {
  readonly pieces: readonly FilePiece[];
  readonly selection: Selection;
  readonly bytes: number;
}

/** About how many rows the files that are cut hold. */
export function estimatedRows({ pieces }: FileCuts): number {
  return pieces.reduce(
    (rows, { from, to, head, batches }) =>
      rows + (head ? ((to - from) * head.rows) / head.bytes : (batches?.rows ?? 0)),
    0,
  );
}

/** The position after `count` line ends from `start`, if they come within a head's length. */
async function afterLines(file: FileHandle, start: number, count: number) {
  const buffer = Buffer.alloc(2 ** 16);
  let left = count;
  for (let offset = start; offset < start + MOST_HEAD_BYTES; offset += buffer.length) {
    const { bytesRead } = await file.read(buffer, 0, buffer.length, offset);
    for (let i = 0; i < bytesRead; i++)
      if (buffer[i] === NEWLINE && --left === 0) return offset + i + 1;
    if (bytesRead < buffer.length) break;
  }
  return undefined;
}

async function readHead(
  file: FileHandle,
  settings: Settings,
  selection: Selection,
): Promise<Head | undefined> {
  const lines = (settings.headerLine ?? 0) + HEAD_LINES;
  const bytes = await afterLines(file, 0, lines);
  if (bytes === undefined || settings.skipLines?.some((line) => line > lines)) return undefined;
  const { buffer } = await file.read(Buffer.alloc(bytes), 0, bytes, 0);
  const warnings: string[] = [];
  const own = { ...settings, onWarning: (text: string) => warnings.push(text) };
  const chunks: Chunk[] = [];
  for await (const chunk of readChunks(Readable.from([buffer]), own, () => selection))
    chunks.push(chunk);
  // Only a full first chunk is the one that a single reading would infer from.
  const columns = chunks.length > 1 && openColumns(chunks[0], settings);
  const rows = chunks.reduce((sum, { lines }) => sum + lines.length, 0);
  return columns ? { bytes, rows, warnings, ...columns } : undefined;
}

async function startOf(path: string): Promise<Buffer> {
  const file = await open(path);
  return (await file.read(Buffer.alloc(8), 0, 8, 0).finally(() => file.close())).buffer;
}

async function cutText(
  whole: FilePiece,
  settings: Settings,
  selection: Selection,
): Promise<FilePiece[]> {
  const { path, to: size } = whole;
  // In other encodings, a byte of 10 need not be a line end.
  if (!PLAIN_TEXT.test(path) || settings.encoding !== undefined || size < 2 * PIECE_BYTES)
    return [whole];
  const file = await open(path);
  try {
    const head = await readHead(file, { ...settings, fileName: path }, selection);
    if (head === undefined) return [whole];
    const least = Math.max(LEAST_PIECE_BYTES, HEADS * head.bytes);
    const after = (start: number) =>
      start + Math.max(Math.min(Math.floor((size - start) * PIECE_SHARE), PIECE_BYTES), least);
    const starts = [0];
    for (let near = after(0); near < size - least / 2; near = after(near)) {
      const start = await afterLines(file, near, 1);
      if (start !== undefined && start < size && start > starts[starts.length - 1])
        starts.push(start);
    }
    return starts.map((from, i) => ({ path, from, to: starts[i + 1] ?? size, head }));
  } finally {
    await file.close();
  }
}

/** The columns that `select` chooses from the first header, which is all that is read. */
async function selectionIn(
  path: string,
  settings: Settings,
  select: (header: readonly string[]) => Selection,
): Promise<Selection> {
  let selection: Selection | undefined;
  const chunks = readChunks(path, { ...settings, onWarning: () => {} }, (header) => {
    selection = select(header);
    throw new Error("The header has been read.");
  });
  await chunks.next().catch((error) => {
    if (selection === undefined) throw error;
  });
  return selection as Selection;
}

/** The pieces depend on the files alone. There are none for streams, or for little data. */
export async function cutFiles(
  sources: readonly unknown[],
  settings: Settings,
  select: (header: readonly string[]) => Selection,
): Promise<FileCuts | undefined> {
  const wholes: FilePiece[] = [];
  for (const source of sources) {
    const path = source instanceof URL ? fileURLToPath(source) : source;
    if (typeof path !== "string") return undefined;
    const found = await stat(path);
    if (!found.isFile()) return undefined;
    wholes.push({ path, from: 0, to: found.size });
  }
  const bytes = wholes.reduce((sum, { to }) => sum + to, 0);
  // However well such a file is compressed, its index tells how much there is to read.
  const indexed = new Set<FilePiece>();
  for (const whole of wholes)
    if (whole.to >= LEAST_SHARE * bytes && isIndexed(await startOf(whole.path))) indexed.add(whole);
  if (bytes < LEAST_CUT_BYTES && indexed.size === 0) return undefined;
  const selection = await selectionIn(wholes[0].path, settings, select);
  const pieces: FilePiece[] = [];
  for (const whole of wholes) {
    const own = indexed.has(whole)
      ? await cutBatches(whole, settings, selection.names.length)
      : await cutText(whole, settings, selection);
    for (const piece of own) pieces.push(piece);
  }
  if (bytes < LEAST_CUT_BYTES && pieces.length === wholes.length) return undefined;
  return pieces.length > 1 ? { pieces, selection, bytes } : undefined;
}
