/**
 * The entries that run anywhere, by the name of their file in dist/. In package.json's exports each
 * needs the same conditions as the main one, or a program would load two copies of the engine.
 */
export const portable = {
  index: "src/index.ts",
  plot: "src/plot/index.ts",
  csv: "src/node/csv/portable.ts",
};

/** All that users import. */
export const library = { ...portable, node: "src/node/index.ts" };

/** Files that are built once, as ES modules. The CommonJS build starts the same worker. */
export const programs = {
  cli: "src/cli/bin.ts",
  worker: "src/node/pool/worker.ts",
  // The "imports" of package.json give this to browsers as "#dom".
  "no-dom": "src/plot/no-dom.ts",
};
