import { defineConfig } from "tsup";
import { library } from "./packaging/entries.js";

// Only the declaration files. packaging/bundle.js makes the code.
export default defineConfig({ entry: library, format: ["esm", "cjs"], dts: { only: true } });
