import { zstdDecompressSync } from "node:zlib";

export function unzstd(bytes: Uint8Array): Uint8Array {
  const result = zstdDecompressSync(bytes);
  // A short result is a view of a pool, which a Float64Array may not be able to share.
  return result.byteOffset % 8 === 0 ? result : new Uint8Array(result);
}
