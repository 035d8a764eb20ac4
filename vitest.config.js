import { defineConfig } from "vitest/config";
import { asBase64 } from "./packaging/wasm.js";

const wasm = {
  name: "wasm",
  enforce: "pre",
  load: (id) => (id.endsWith(".wasm") ? asBase64(id) : null),
};

export default defineConfig({
  plugins: [wasm],
  test: { include: ["test/**/*.test.js"], testTimeout: 120_000 },
});
