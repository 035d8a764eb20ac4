// What an import of a .wasm file turns into: a module whose default export is a `WasmSource`.
import { readFileSync } from "node:fs";

/** The bytes as base64, which is the quickest to load. Buffer decodes it faster, where it exists. */
export function asBase64(path) {
  return `export default function compile() {
    const text = "${readFileSync(path, "base64")}";
    return new WebAssembly.Module(
      globalThis.Buffer?.from(text, "base64") ?? Uint8Array.from(atob(text), (c) => c.charCodeAt(0)),
    );
  }`;
}

/** An esbuild plugin that loads each .wasm file as the code that `embed` writes for its path. */
export function wasmPlugin(embed) {
  return {
    name: "wasm",
    setup(build) {
      build.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({ contents: embed(path) }));
    },
  };
}
