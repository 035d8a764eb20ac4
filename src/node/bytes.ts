// A source's bytes: in order for the formats that stream, and by position for those with an index.

import { createReadStream } from "node:fs";
import { open, stat } from "node:fs/promises";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { FastolsError } from "../errors";
import { fileProblem } from "./messages";
import { isPath, type OneSource, type Settings } from "./options";

/** Enough to tell the formats apart. */
const HEAD_BYTES = 4096;

/** An opened source, with any gzip undone. */
export interface Input {
  head: Buffer;
  /** All the bytes, those of the head included. */
  pieces: AsyncGenerator<Uint8Array>;
  /** Use instead of `pieces`. A stream or a gzipped file is read into memory for it. */
  seekable(): Promise<Seekable>;
  close(): Promise<void>;
}

export interface Seekable {
  size: number;
  /** The result has a buffer to itself, so typed arrays over it are aligned. */
  read(start: number, end: number): Promise<Uint8Array<ArrayBuffer>>;
}

/** Undefined unless the source is an ordinary file. Opening it will explain any failure. */
export async function sizeOf(source: OneSource): Promise<number | undefined> {
  const found = isPath(source) ? await stat(source).catch(() => undefined) : undefined;
  return found?.isFile() ? found.size : undefined;
}

/** `onBytes` is told the length of each read from the source itself. */
export async function openInput(
  source: OneSource,
  settings: Settings,
  onBytes: (count: number) => void,
): Promise<Input> {
  const raw = readBytes(source, settings, onBytes);
  const outer = await peek(raw);
  const isGzip = outer.head[0] === 0x1f && outer.head[1] === 0x8b;
  const { head, pieces } = isGzip ? await peek(gunzip(outer.pieces, settings)) : outer;
  let file: Awaited<ReturnType<typeof open>> | undefined;
  return {
    head,
    pieces,
    async seekable() {
      const size = isGzip ? undefined : await sizeOf(source);
      if (size === undefined || !isPath(source)) return inMemory(await readAll(pieces));
      const handle = await open(source);
      file = handle;
      const read = async (start: number, end: number) => {
        if (!(start >= 0 && start <= end && end <= size)) throw outside(start, end, size);
        const bytes = new Uint8Array(Buffer.allocUnsafeSlow(end - start).buffer);
        for (let done = 0; done < bytes.length;) {
          const count = Math.min(bytes.length - done, 2 ** 30);
          const { bytesRead } = await handle.read(bytes, done, count, start + done);
          if (bytesRead === 0) throw outside(start, end, start + done);
          done += bytesRead;
        }
        onBytes(bytes.length);
        return bytes;
      };
      return { size, read };
    },
    async close() {
      await pieces.return(undefined);
      await raw.return(undefined);
      await file?.close();
    },
  };
}

function outside(start: number, end: number, size: number): Error {
  return new Error(`bytes ${start} to ${end} are wanted, but it ends at byte ${size}`);
}

function inMemory(bytes: Buffer): Seekable {
  const size = bytes.length;
  const read = async (start: number, end: number) => {
    if (!(start >= 0 && start <= end && end <= size)) throw outside(start, end, size);
    return new Uint8Array(bytes.subarray(start, end));
  };
  return { size, read };
}

export async function readAll(pieces: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const parts: Buffer[] = [];
  // Copied, because a stream may fill the same buffer again.
  for await (const piece of pieces) parts.push(Buffer.from(piece));
  return Buffer.concat(parts);
}

async function peek(rest: AsyncGenerator<Uint8Array>): Promise<Pick<Input, "head" | "pieces">> {
  const parts: Buffer[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const { done, value } = await rest.next();
    if (done) break;
    parts.push(Buffer.from(value));
    size += value.length;
  }
  async function* pieces() {
    yield* parts;
    yield* rest;
  }
  return { head: Buffer.concat(parts).subarray(0, HEAD_BYTES), pieces: pieces() };
}

async function* gunzip(pieces: AsyncIterable<Uint8Array>, { fileName }: Settings) {
  const inflater = createGunzip({ chunkSize: 2 ** 16 });
  try {
    // A failure at either end reaches the loop, by way of the inflater.
    yield* pipeline(pieces, inflater, () => {}) as AsyncIterable<Uint8Array>;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (!code?.startsWith("Z_")) throw error;
    const problem = code === "Z_BUF_ERROR" ? "is cut off" : `is damaged (${message})`;
    const where = `near byte ${inflater.bytesWritten} of its gzip data`;
    throw new FastolsError("BAD_FILE", `${fileName} ${problem} ${where}. Copy it again.`);
  }
}

async function* readBytes(source: OneSource, settings: Settings, onBytes: (count: number) => void) {
  for await (const bytes of readSource(source, settings)) {
    onBytes(bytes.length);
    yield bytes;
  }
}

async function* readSource(source: OneSource, { fileName }: Settings): AsyncGenerator<Uint8Array> {
  try {
    for await (const bytes of isPath(source) ? createReadStream(source) : source) {
      if (!ArrayBuffer.isView(bytes)) throw new Error("the stream must give bytes");
      yield new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
    }
  } catch (error) {
    if (error instanceof FastolsError) throw error;
    throw new FastolsError("BAD_FILE", `Cannot read ${fileName}: ${fileProblem(error)}.`);
  }
}
