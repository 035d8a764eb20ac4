// Runs each page's samples against the built package, in a folder like a user's. The `js` blocks of
// a page are one module. A `text` block straight after a sample is what that sample prints.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import ts from "typescript";
import { describe, expect, it, onTestFinished } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { nodesOf, pages, root, textOf } from "./markdown.js";
import * as shown from "./shown.js";

const NOT_RUN = [
  /from "nodejs-polars"/, // not a dependency
  /from "@duckdb\/node-api"/, // not a dependency
  /\.addEventListener\("click"/, // needs a page
  /^spark-submit /, // .ci/spark runs it
  /^Rscript /, // the tests need only Node
  /^npx esbuild worker\.js /, // .ci/embedding bundles a worker
  /\bnpm (install|start|test|run) ?/, // these install, or work on a clone
];

const vegaPath = (name) => join(root, "node_modules/vega-datasets/data", name);
const isVega = (name) => existsSync(vegaPath(name));

// A sample can read only the files whose source the manual gives.
const FILES = nodesOf(pages.get("docs/sample-data.md"), "table")
  .flatMap((table) => table.children.slice(1))
  .map((row) => textOf(row.children[0]));

function samplesOf(page) {
  const all = nodesOf(page, "root", "listItem").flatMap(({ children }) =>
    children.map((node, i) => ({ ...node, next: children[i + 1] })),
  );
  return all
    .filter(({ lang, value }) => /^(js|sh)$/.test(lang) && !NOT_RUN.some((it) => it.test(value)))
    .map(({ lang, value, next }) => ({
      lang,
      code: value,
      output: next?.lang === "text" ? next.value : undefined,
    }));
}

/** The code, with a check round each statement whose comment shows its value. */
function withChecks(code) {
  const file = ts.createSourceFile("sample.js", code, ts.ScriptTarget.Latest, true);
  const statements = file.statements.map((statement) => {
    const comment = /^ *\/\/ (.*)/.exec(code.slice(statement.end))?.[1];
    const expected = comment && shown.shownBy(comment);
    if (!expected) return statement.getText();
    const place = JSON.stringify(`${statement.getText()} // ${comment}`);
    return `shown.check(${statement.expression.getText()}, ${expected}, ${place});`;
  });
  return statements.join("\n");
}

function projectWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "fastols-docs-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(root, join(folder, "node_modules/fastols"));
  for (const name of files) {
    symlinkSync(isVega(name) ? vegaPath(name) : dataPath(name), join(folder, name));
  }
  return folder;
}

function run(cwd, command, ...args) {
  const env = { ...process.env, NODE: process.execPath };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: "utf8" });
  expect.soft(status, stderr).toBe(0);
  return stdout;
}

/** What each block printed. */
function runModule(folder, samples) {
  if (samples.length === 0) return [];
  const checker = `import * as shown from "${new URL("shown.js", import.meta.url)}";\n`;
  const blocks = samples.map(({ code }) => withChecks(code));
  writeFileSync(join(folder, "page.mjs"), checker + blocks.join('\nconsole.log("\\0");\n'));
  return run(folder, process.execPath, "page.mjs").split("\0\n");
}

function runShell(folder, { code }) {
  const command = 'fastols() { "$NODE" node_modules/fastols/dist/cli.js "$@"; }';
  const script = `${command}\n${code.replaceAll("npx fastols", "fastols")}`;
  return run(folder, "bash", "-eo", "pipefail", "-c", script);
}

/** A last line of `...` stands for the rest. */
function expectPrinted(printed, { output }) {
  if (output === undefined) return;
  const [start, rest] = output.split(/\n *\.\.\.$/);
  const text = printed.trimEnd();
  expect.soft(rest === undefined ? text : text.slice(0, start.length)).toBe(start);
}

for (const [path, page] of pages) {
  const samples = samplesOf(page);
  if (samples.length === 0) continue;
  const files = FILES.filter((name) => samples.some(({ code }) => code.includes(name)));

  it.skipIf(!hasData && !files.every(isVega))(`the samples of ${path} do as they show`, () => {
    const folder = projectWith(files);
    const [js, sh] = ["js", "sh"].map((lang) => samples.filter((it) => it.lang === lang));
    for (const [i, printed] of runModule(folder, js).entries()) expectPrinted(printed, js[i]);
    for (const sample of sh) expectPrinted(runShell(folder, sample), sample);
  });
}

describe("a comment's value", () => {
  const agrees = (actual, comment) =>
    shown.matches(actual, new Function("shown", `return ${shown.shownBy(comment)}`)(shown));

  it.each([
    ["55.400", 55.4004, 55.4006],
    ["4: the rows", 4, 4.1],
    ["2.02e-9", 2.024e-9, 2.026e-9],
    ["[0.5, NaN]", Float64Array.of(0.5, NaN), Float64Array.of(0.5, NaN, 1)],
    ['{ term: "x2", df: [1] }', { term: "x2", df: [1] }, { term: "x2", df: [1], more: 0 }],
    ["{ p95: 0.92, ... }", { p95: 0.921, more: 0 }, { more: 0 }],
  ])("%s is held to the digits shown", (comment, right, wrong) => {
    expect([agrees(right, comment), agrees(wrong, comment)]).toEqual([true, false]);
  });

  it("may not hide in prose", () => {
    expect(() => shown.shownBy("the slope is 2.2")).toThrow("Not a plain value");
    expect(shown.shownBy("one thread a core")).toBeUndefined();
  });
});
