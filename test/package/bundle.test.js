import { execFileSync } from "node:child_process";
import { build } from "esbuild";
import { expect, it } from "vitest";
import manifest from "../../package.json";
import { portable } from "../../packaging/entries.js";
import { pack, unpack } from "../../packaging/packed.js";
import { expectNodesAnswers } from "../embedding/project.js";
import { bundleOf } from "../support/bundle.js";

/** A little above today's size, to catch growth. The benchmark reports on the goal of 60,000. */
const MOST_BYTES = 85_000;

it(`bundles ols to at most ${MOST_BYTES} bytes gzipped`, async () => {
  expect((await bundleOf("ols")).gzipped).toBeLessThanOrEqual(MOST_BYTES);
});

it("leaves the second WASM module out of a bundle of ols", async () => {
  const { files } = await bundleOf("ols");
  expect(files.filter((file) => file.includes("/wasm/"))).toEqual(["dist/modules/wasm/core.js"]);
});

it("bundles to a plain script, which can hold no top-level await, with no imports", async () => {
  expect((await bundleOf("ols, olsBy, olsStream", "iife")).imports).toEqual([]);
});

it.each(["csv", "plot"])(
  "bundles fastols/%s for a browser, with no Node built-in",
  async (name) => {
    const stdin = { contents: `export * from "fastols/${name}";`, resolveDir: process.cwd() };
    const { warnings } = await build({ stdin, bundle: true, format: "esm", write: false });
    expect(warnings).toEqual([]);
  },
);

it("gives the same answers from a bundle, whose WASM is packed", async () => {
  const { text } = await bundleOf(
    "ols, olsBy, olsRolling, bootstrap, influence, restoreFit, simulate",
  );
  const input = `const fastols = await import(${JSON.stringify(`data:text/javascript;base64,${btoa(text)}`)});
    const { answers } = await import("./test/embedding/answers.js");
    console.log(JSON.stringify(answers(fastols)));`;
  const output = execFileSync(process.execPath, ["--input-type=module"], { input });
  expectNodesAnswers(JSON.parse(output));
});

it("packs every byte as printable text, and back", () => {
  const bytes = Uint8Array.from({ length: 512 }, (_, i) => (i < 256 ? i : 511 - i));
  const noTables = Array(6).fill(-1);
  const text = pack(bytes, noTables);
  expect(text).toMatch(/^[ -~]+$/);
  expect(unpack(text, noTables)).toEqual(bytes);
});

it.each(Object.keys(portable))("resolves %s to the same build as every other entry", (name) => {
  const conditions = manifest.exports[name === "index" ? "." : `./${name}`].import;
  expect(Object.entries(conditions)).toEqual([
    ["types", `./dist/${name}.d.ts`],
    ["workerd", `./dist/workerd/${name}.js`],
    ["node", `./dist/${name}.js`],
    ["default", `./dist/modules/${name}.js`],
  ]);
});
