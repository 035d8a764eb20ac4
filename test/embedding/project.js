import { cpSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import * as csv from "../../dist/csv.js";
import * as fastols from "../../dist/index.js";
import * as plot from "../../dist/plot.js";
import { expectClose } from "../support/expect.js";
import { answers } from "./answers.js";
import { drawings } from "./drawings.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The start of a program that has `fastols` and `answers`. */
export const IMPORTS =
  'import * as fastols from "fastols"; import { answers } from "./answers.js";';

/** The start of a program in which `draw()` promises the drawings. */
export const DRAWING = `import * as fastols from "fastols";
  import * as csv from "fastols/csv";
  import * as plot from "fastols/plot";
  import { drawings } from "./drawings.js";
  const draw = () => drawings(fastols, csv, plot);`;

/** A user's folder for the length of one test: some files, and fastols without its dependencies. */
export function project(files) {
  const folder = mkdtempSync(join(tmpdir(), "fastols-embedding-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const installed = join(folder, "node_modules/fastols");
  mkdirSync(installed, { recursive: true });
  for (const name of ["package.json", "dist"])
    cpSync(join(root, name), join(installed, name), { recursive: true });
  for (const name of ["answers.js", "drawings.js"])
    cpSync(new URL(name, import.meta.url), join(folder, name));
  const manifest = JSON.stringify({ type: "module", dependencies: { fastols: "*" } });
  for (const [name, text] of Object.entries({ "package.json": manifest, ...files }))
    writeFileSync(join(folder, name), text);
  return folder;
}

/** The same, with the dependencies that `fastols/csv` and `fastols/plot` need. */
export function fullProject(files) {
  const folder = project(files);
  symlinkSync(join(root, "node_modules"), join(folder, "node_modules/fastols/node_modules"));
  return folder;
}

export const nodesDrawings = () => drawings(fastols, csv, plot);

let expected;

export function expectNodesAnswers({ exact, close }) {
  expected ??= answers(fastols);
  expect(exact).toEqual(expected.exact);
  for (const [name, values] of Object.entries(expected.close))
    expectClose(close[name].map(Number), values.map(Number), 1e-12, name);
}
