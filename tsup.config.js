import { defineConfig } from "tsup";
import { asBase64, wasmPlugin } from "./packaging/wasm.js";

const library = { index: "src/index.ts", node: "src/node/index.ts" };
// The CommonJS build starts the same worker.
const programs = { cli: "src/cli/main.ts", worker: "src/node/pool/worker.ts" };

/** @type {import("tsup").Options} */
const shared = {
  target: "es2022",
  platform: "neutral",
  esbuildPlugins: [wasmPlugin(asBase64)],
  external: [/^node:/],
  removeNodeProtocol: false,
  // The entries share chunks, so that there is one engine and one FastolsError class.
  splitting: true,
};

export default defineConfig(({ dts = true }) => {
  const types = dts && { entry: library };
  return [
    { ...shared, format: "esm", entry: { ...library, ...programs }, dts: types },
    // With `treeshake`, Rollup makes the CommonJS. Sucrase would turn each `??` into a closure.
    { ...shared, format: "cjs", entry: library, dts: types, treeshake: true },
  ];
});
