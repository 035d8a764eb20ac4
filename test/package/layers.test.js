import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";

const root = new URL("../../", import.meta.url);

/** The folders of `src/` in the order of the architecture page's table, which is the rule. */
const layers = [
  ...readFileSync(new URL("docs/architecture.md", root), "utf8").matchAll(/^\| `src\/(\w+)\/`/gm),
].map(([, folder]) => folder);

const files = readdirSync(new URL("src", root), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && path !== "index.ts");

/** Files at the top of `src/`, such as the error class, come before every folder. */
function layerOf(path) {
  return path.includes("/") ? layers.indexOf(path.split("/")[0]) : -1;
}

function importsOf(path) {
  const text = readFileSync(new URL(`src/${path}`, root), "utf8");
  return ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
}

test("the architecture page lists each folder once", () => {
  const folders = new Set(files.flatMap((path) => (path.includes("/") ? path.split("/")[0] : [])));
  expect(layers.toSorted()).toEqual([...folders].sort());
});

test("a folder imports only from those above it", () => {
  const upward = files.flatMap((path) =>
    importsOf(path)
      .filter((name) => name.startsWith("."))
      .map((name) => posix.join(posix.dirname(path), name))
      .filter((target) => target === "index" || layerOf(target) > layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

test("only the engine loads the kernels, and the core imports no package", () => {
  const strays = files.flatMap((path) =>
    importsOf(path)
      .filter((name) =>
        name.startsWith(".")
          ? name.includes("/build/") && !path.startsWith("engine/")
          : layerOf(path) < layers.indexOf("plot"),
      )
      .map((name) => `${path} imports ${name}`),
  );
  expect(strays).toEqual([]);
});

// The compiler accepts a repeated name, and one kernel then stands in for the other.
test("no two kernels are exported under one name", () => {
  const names = ["core", "index"].flatMap((entry) => {
    const text = readFileSync(new URL(`assembly/${entry}.ts`, root), "utf8");
    const { statements } = ts.createSourceFile(entry, text, ts.ScriptTarget.Latest);
    return statements.flatMap((each) => each.exportClause.elements.map(({ name }) => name.text));
  });
  expect(names.filter((name, i) => names.indexOf(name) < i)).toEqual([]);
});
