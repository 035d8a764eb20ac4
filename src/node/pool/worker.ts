// The entry of a worker thread.

import { Tinypool } from "tinypool";
import { type ErrorCode, FastolsError } from "../../errors";
import type { FileTask } from "./file-piece";
import { type PackedPiece, runPiece, unpackPiece } from "./pieces";

/** Two calls may send pieces to one worker, and two files read at once would take twice the memory. */
let reading: Promise<unknown> = Promise.resolve();

async function readPiece(task: FileTask) {
  const [{ sumFilePiece }, { NeedsOneReading }] = await Promise.all([
    import("./file-piece"),
    import("./file-checks"),
  ]);
  return sumFilePiece(task).catch((error) => {
    if (error instanceof NeedsOneReading) return undefined;
    throw error;
  });
}

const handlers = {
  file(task: FileTask) {
    const read = () => readPiece(task);
    const result = reading.then(read, read);
    reading = result;
    return result;
  },
  piece: (packed: PackedPiece) => runPiece(unpackPiece(packed)),
};

export type Handlers = typeof handlers;

/** An error's class and code would not survive being thrown across threads. */
export type Reply = { value: unknown } | { error: { code: ErrorCode; message: string } };

/** A reply whose arrays move to the caller instead of being copied. */
function moving(value: unknown): Reply {
  const buffers = Object.values(value ?? {})
    .filter((each) => ArrayBuffer.isView(each))
    .map(({ buffer }) => buffer);
  return Tinypool.move({
    [Tinypool.transferableSymbol]: buffers,
    [Tinypool.valueSymbol]: { value },
  } as never) as unknown as Reply;
}

export default async function work(task: { name: keyof Handlers; input: never }): Promise<Reply> {
  try {
    return moving(await handlers[task.name](task.input));
  } catch (error) {
    if (!(error instanceof FastolsError)) throw error;
    return { error: { code: error.code, message: error.message } };
  }
}
