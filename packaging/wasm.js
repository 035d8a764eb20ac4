// What an import of a .wasm file can turn into. Each gives the code of a module whose default
// export is a `WasmSource`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { pack, unpack } from "./packed.js";

/** How each table starts, in the order that `exchangeTables` takes them. */
const TABLE_HEADS = [
  [0x3ff734f0c3e0de9fn],
  [0x3fe61000014fb66bn],
  [0x3ff724286bb1acf8n],
  [0x3fe6200012b90a8en],
  [0x3ff6a00000000000n, 0n],
  [0n, 0x3ff0000000000000n, 0x3c9b3b4f1a88bf6en],
];

/** The quickest to load. */
export function asBase64(path) {
  return `export default function compile() {
    return new WebAssembly.Module(Uint8Array.fromBase64("${readFileSync(path, "base64")}"));
  }`;
}

/** The smallest to download. */
export function asPacked(path) {
  const bytes = readFileSync(path);
  const tables = TABLE_HEADS.map((head) =>
    bytes.indexOf(new Uint8Array(BigUint64Array.from(head).buffer)),
  );
  const text = pack(bytes, tables);
  assert(bytes.equals(unpack(text, tables)), `${path} does not survive packing.`);
  const unpacker = fileURLToPath(new URL("./packed.js", import.meta.url));
  return `import { unpack } from ${JSON.stringify(unpacker)};
  export default function compile() {
    return new WebAssembly.Module(unpack(${JSON.stringify(text)}, [${tables}]));
  }`;
}

/** For workerd, which compiles a .wasm file that is imported and refuses to compile bytes. */
export function asImport(path) {
  return `import module from "./${basename(path)}";
  export default () => module;`;
}
