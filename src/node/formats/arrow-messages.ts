// Cuts Arrow IPC into its messages, so that flechette can be given one record batch at a time.
// https://arrow.apache.org/docs/format/Columnar.html#serialization-and-interprocess-communication-ipc

import type { Seekable } from "../bytes";
import { cutOff } from "../messages";
import type { Settings } from "../options";

export const FILE_SIGNATURE = "ARROW1";
export const MESSAGE = { schema: 1, dictionary: 2, batch: 3 };

/** A marker and the length of the metadata come before each message. */
const PREFIX = 8;
/** The footer's length and the signature end a file. */
const TRAILER = 4 + FILE_SIGNATURE.length;
const BLOCK = 24;

function bufferOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Where a field of a FlatBuffers table is, or 0 if it has its default. */
function fieldAt(bytes: Buffer, table: number, field: number): number {
  const vtable = table - bytes.readInt32LE(table);
  const slot = 4 + 2 * field;
  const offset = slot < bytes.readUInt16LE(vtable) ? bytes.readUInt16LE(vtable + slot) : 0;
  return offset && table + offset;
}

const follow = (bytes: Buffer, at: number) => at + bytes.readUInt32LE(at);
const rootOf = (message: Buffer) => follow(message, message.readInt32LE(0) === -1 ? PREFIX : 4);
const longAt = (bytes: Buffer, at: number) => at && Number(bytes.readBigInt64LE(at));

/** What a message's metadata says of it. `id` and `isDelta` are those of a dictionary. */
export function describeMessage(message: Uint8Array) {
  const bytes = bufferOf(message);
  const root = rootOf(bytes);
  const type = bytes[fieldAt(bytes, root, 1)];
  const bodyLength = longAt(bytes, fieldAt(bytes, root, 3));
  if (type !== MESSAGE.dictionary) return { type, bodyLength, id: 0, isDelta: false };
  const header = follow(bytes, fieldAt(bytes, root, 2));
  const delta = fieldAt(bytes, header, 2);
  const id = longAt(bytes, fieldAt(bytes, header, 0));
  return { type, bodyLength, id, isDelta: delta > 0 && bytes[delta] > 0 };
}

/** The messages of the streaming format, as they arrive. */
export async function* streamMessages(
  pieces: AsyncIterator<Uint8Array>,
  settings: Settings,
): AsyncGenerator<Uint8Array> {
  let piece: Uint8Array = new Uint8Array(0);
  let position = 0;
  const extend = async (start: Uint8Array, count: number) => {
    const bytes = Buffer.allocUnsafeSlow(start.length + count);
    bytes.set(start);
    for (let filled = start.length; filled < bytes.length;) {
      if (piece.length === 0) {
        const { done, value } = await pieces.next();
        if (done) throw cutOff(settings, position, "the end of its Arrow stream");
        piece = value;
      }
      const part = piece.subarray(0, bytes.length - filled);
      bytes.set(part, filled);
      piece = piece.subarray(part.length);
      filled += part.length;
      position += part.length;
    }
    return bytes;
  };
  for (;;) {
    const prefix = await extend(new Uint8Array(0), PREFIX);
    if (prefix.readInt32LE(0) !== -1)
      throw new Error(`no message starts at byte ${position - PREFIX}`);
    if (prefix.readInt32LE(4) === 0) break;
    const metadata = await extend(prefix, prefix.readUInt32LE(4));
    yield await extend(metadata, describeMessage(metadata).bodyLength);
  }
  if (piece.length > 0 || !(await pieces.next()).done)
    throw new Error(`more follows the end of the stream, at byte ${position}`);
}

/** A file's footer, and where each of its dictionaries and record batches is. */
async function readFooter({ size, read }: Seekable, settings: Settings) {
  const trailer = bufferOf(await read(Math.max(0, size - TRAILER), size));
  if (trailer.toString("latin1", 4) !== FILE_SIGNATURE)
    throw cutOff(settings, size, "its Arrow index");
  const footer = bufferOf(await read(size - TRAILER - trailer.readInt32LE(0), size - TRAILER));
  const root = follow(footer, 0);
  const [dictionaries, batches] = [2, 3].map((field) => {
    const at = fieldAt(footer, root, field);
    const list = at && follow(footer, at);
    return Array.from({ length: at && footer.readUInt32LE(list) }, (_, i) => {
      const block = list + 4 + i * BLOCK;
      const start = longAt(footer, block);
      const body = start + footer.readInt32LE(block + 8);
      return { start, body, end: body + longAt(footer, block + 16) };
    });
  });
  return { footer, root, dictionaries, batches };
}

/**
 * The messages of the file format, found through its footer. Reading in order would not do:
 * Polars leaves the prefix off the schema, and may put dictionaries after their batches.
 */
export async function* fileMessages(
  file: Seekable,
  settings: Settings,
): AsyncGenerator<Uint8Array> {
  const { footer, root, dictionaries, batches } = await readFooter(file, settings);
  yield schemaMessage(footer, root);
  const wanted = batches.slice(settings.batches?.first, settings.batches?.end);
  for (const { start, end } of [...dictionaries, ...wanted]) yield await file.read(start, end);
}

/** About how many rows each of a file's batches has, and how much is read to get at any of them. */
export interface BatchIndex {
  readonly rows: readonly number[];
  readonly indexBytes: number;
}

/** The footer gives only bytes, so the rows to a byte are taken from a batch of middling size. */
export async function indexBatches(file: Seekable, settings: Settings): Promise<BatchIndex> {
  const { footer, dictionaries, batches } = await readFooter(file, settings);
  const indexBytes = dictionaries.reduce((sum, { start, end }) => sum + end - start, footer.length);
  const bySize = batches.toSorted((a, b) => b.end - b.start - (a.end - a.start));
  const usual = bySize.at(bySize.length >> 1);
  if (usual === undefined) return { rows: [], indexBytes };
  const metadata = bufferOf(await file.read(usual.start, usual.body));
  const header = follow(metadata, fieldAt(metadata, rootOf(metadata), 2));
  const perByte = longAt(metadata, fieldAt(metadata, header, 0)) / (usual.end - usual.start);
  return { rows: batches.map(({ start, end }) => Math.round((end - start) * perByte)), indexBytes };
}

/** The footer behind a Message table of three fields: its version, its type and its schema. */
function schemaMessage(footer: Buffer, root: number): Uint8Array {
  const [vtable, table, end] = [4, 16, 32];
  const message = Buffer.alloc(PREFIX + end + footer.length);
  message.writeInt32LE(-1, 0);
  message.writeInt32LE(end + footer.length, 4);
  const metadata = message.subarray(PREFIX);
  metadata.writeUInt32LE(table, 0);
  // The sizes of the vtable and the table, and then the place of each field in the table.
  for (const [i, entry] of [10, 12, 4, 6, 8].entries())
    metadata.writeUInt16LE(entry, vtable + 2 * i);
  metadata.writeInt32LE(table - vtable, table);
  const version = fieldAt(footer, root, 0);
  metadata.writeInt16LE(version && footer.readInt16LE(version), table + 4);
  metadata[table + 6] = MESSAGE.schema;
  metadata.writeUInt32LE(end + follow(footer, fieldAt(footer, root, 1)) - (table + 8), table + 8);
  footer.copy(metadata, end);
  return message;
}
