import {
  CompressionType,
  getCompressionCodec,
  setCompressionCodec,
  tableFromIPC,
} from "@uwdata/flechette";
import { ArrowCells } from "../../data/arrow";
import { type ArrowType, type ArrowVector, kindOfType } from "../../data/arrow-values";
import type { Input } from "../bytes";
import { damaged } from "../messages";
import type { Settings } from "../options";
import {
  describeMessage,
  FILE_SIGNATURE,
  fileMessages,
  MESSAGE,
  streamMessages,
} from "./arrow-messages";
import { unlz4Frame } from "./lz4";
import type { TypedTable, Wanted } from "./typed-table";
import { unzstd } from "./zstd";

const DECODERS = [
  [CompressionType.LZ4_FRAME, unlz4Frame],
  [CompressionType.ZSTD, unzstd],
] as const;

/** flechette's codecs are global, so those of a program that also uses it are put back. */
function decodeTable(messages: Uint8Array[]) {
  const earlier = DECODERS.map(([type]) => getCompressionCodec(type));
  // flechette then writes the bytes as they are, marked as not compressed.
  const encode = (bytes: Uint8Array) => bytes;
  for (const [type, decode] of DECODERS) setCompressionCodec(type, { decode, encode });
  try {
    return tableFromIPC(messages, { useBigInt: true });
  } finally {
    for (const [i, codec] of earlier.entries())
      if (codec) setCompressionCodec(DECODERS[i][0], codec);
  }
}

export async function openArrow(input: Input, settings: Settings): Promise<TypedTable> {
  const messages = input.head.toString("latin1").startsWith(FILE_SIGNATURE)
    ? fileMessages(await input.seekable(), settings)
    : streamMessages(input.pieces, settings);
  let schema: Uint8Array;
  let fields: TypedTable["fields"];
  try {
    schema = (await messages.next()).value;
    fields = tableFromIPC([schema]).schema.fields.map(({ name, type }) => ({
      name,
      kind: kindOfType(type as ArrowType),
    }));
  } catch (error) {
    throw damaged(settings, "its Arrow schema", error);
  }

  async function* batches(wanted: readonly Wanted[]) {
    const dictionaries = new Map<number, Uint8Array[]>();
    let count = 0;
    try {
      for await (const message of messages) {
        const { type, id, isDelta } = describeMessage(message);
        if (type === MESSAGE.dictionary) {
          dictionaries.set(id, [...((isDelta && dictionaries.get(id)) || []), message]);
          continue;
        }
        const parts = [schema, ...[...dictionaries.values()].flat(), message];
        const table = decodeTable(parts);
        const cells = wanted.map(
          ({ position }) => new ArrowCells(table.getChildAt(position) as unknown as ArrowVector),
        );
        yield { length: table.numRows, cells };
        count++;
      }
    } catch (error) {
      throw damaged(settings, `record batch ${count + 1}`, error);
    }
  }
  return { fields, batches };
}
