import { zstdDecompressSync } from "node:zlib";

export function unzstd(bytes: Uint8Array): Uint8Array {
  const result = zstdDecompressSync(bytes);
  // Node does not promise a result that starts where a Float64Array can.
  return result.byteOffset % 8 === 0 ? result : new Uint8Array(result);
}
