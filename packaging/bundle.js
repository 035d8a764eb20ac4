// Makes the code in dist/. docs/architecture.md says what each build is for.
import { chmodSync, copyFileSync, existsSync, readFileSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { transform } from "esbuild";
import { rollup } from "rollup";
import { library, portable, programs } from "./entries.js";
import { asBase64, asImport, asPacked } from "./wasm.js";

const tsconfigRaw = readFileSync("tsconfig.json", "utf8");
const compiled = new Map();

async function compile(path) {
  const { code } = await transform(readFileSync(path, "utf8"), {
    ...(path.endsWith(".json") ? { loader: "json", format: "esm" } : { loader: "ts" }),
    target: "es2025",
    sourcefile: path,
    tsconfigRaw,
  });
  // esbuild escapes all but regular expressions, and one wide character slows a file's loading.
  return code.replace(
    /[\x80-\uffff]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function sources(embed) {
  return {
    name: "sources",
    resolveId(name, importer) {
      if (importer === undefined || isAbsolute(name)) return resolve(name);
      // Packages stay imports, and so does the .wasm file that `asImport` names.
      if (!name.startsWith(".") || importer.endsWith(".wasm")) return { id: name, external: true };
      const path = resolve(dirname(importer), name);
      return [`${path.replace(/\.js$/, "")}.ts`, `${path}/index.ts`, path].find(existsSync);
    },
    load(path) {
      if (path.endsWith(".wasm")) return embed(path);
      if (path.endsWith(".js")) return null;
      return compiled.getOrInsertComputed(path, compile);
    },
  };
}

async function build(input, embed, output) {
  const bundle = await rollup({
    input,
    plugins: [sources(embed)],
    treeshake: { moduleSideEffects: false },
    onwarn(warning) {
      if (warning.code !== "CIRCULAR_DEPENDENCY") throw new Error(warning.message);
    },
  });
  const extension = output.format === "cjs" ? "cjs" : "js";
  await bundle.write({
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `[name]-[hash].${extension}`,
    generatedCode: "es2015",
    hoistTransitiveImports: false,
    ...output,
  });
}

/** All that the main entry reaches goes in one chunk, since Node pays for each file that it loads. */
function manualChunks(id, { getModuleInfo }) {
  const users = new Set([id]);
  for (const user of users) for (const each of getModuleInfo(user).importers) users.add(each);
  return users.has(resolve(portable.index)) ? "core" : undefined;
}

await build({ ...library, ...programs }, asBase64, { manualChunks, dir: "dist" });
chmodSync("dist/cli.js", 0o755);

await build(library, asBase64, {
  manualChunks,
  dir: "dist",
  format: "cjs",
  interop: "auto",
  esModule: true,
});

// The pool looks for its worker beside its own file.
await build({ ...library, "node/pool/worker": programs.worker }, asPacked, {
  dir: "dist/modules",
  preserveModules: true,
  preserveModulesRoot: "src",
  // Tools often ignore a folder named "build", and have rules of their own for ".wasm".
  entryFileNames: ({ name }) => `${name.replace(/^build\/(\w+)\.wasm$/, "wasm/$1")}.js`,
});

await build(portable, asImport, { manualChunks, dir: "dist/workerd" });
for (const name of ["core.wasm", "extra.wasm"])
  copyFileSync(`build/${name}`, `dist/workerd/${name}`);
