import lz4 from "lz4js";

const MAGIC = 0x184d2204;
const FLAGS = { dictionary: 1, contentSize: 8, blockChecksums: 16 };
const STORED = 2 ** 31;

function checked(output: Uint8Array, written: number): Uint8Array {
  if (written === output.length) return output;
  throw new Error(`its LZ4 data gives ${written} of ${output.length} bytes`);
}

/** Parquet's LZ4. The decoder that comes with hyparquet fails on an empty page. */
export function unlz4Block(bytes: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  return checked(output, lz4.decompressBlock(bytes, output, 0, bytes.length, 0));
}

/**
 * Arrow's LZ4. lz4js looks for a block's checksum before the block and not after it, so it decodes
 * Polars' frames, which have them, into other bytes.
 */
export function unlz4Frame(bytes: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  if (length === 0) return output;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error("its LZ4 data is damaged");
  const has = (flag: number) => Number((bytes[4] & flag) !== 0);
  let at = 7 + 8 * has(FLAGS.contentSize) + 4 * has(FLAGS.dictionary);
  let written = 0;
  for (let word = view.getUint32(at, true); word !== 0; word = view.getUint32(at, true)) {
    const block = bytes.subarray(at + 4, at + 4 + (word % STORED));
    if (word < STORED) written = lz4.decompressBlock(block, output, 0, block.length, written);
    else {
      output.set(block, written);
      written += block.length;
    }
    at += 4 + block.length + 4 * has(FLAGS.blockChecksums);
  }
  return checked(output, written);
}
