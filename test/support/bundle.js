import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

/** Some of the package's exports as a user's esbuild would bundle and minify them. */
export async function bundleOf(names, format = "esm") {
  const { outputFiles, metafile } = await build({
    stdin: {
      contents: `export { ${names} } from "fastols";`,
      resolveDir: fileURLToPath(new URL(".", import.meta.url)),
    },
    bundle: true,
    minify: true,
    format,
    write: false,
    metafile: true,
  });
  const [{ text }] = outputFiles;
  const [{ inputs, imports }] = Object.values(metafile.outputs);
  return { text, gzipped: gzipSync(text).length, files: Object.keys(inputs), imports };
}
