import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, it } from "vitest";

const PROGRAM = `
import { ols } from "../../src/index";
import { readCsv } from "../../src/node/csv/portable";
import type { ReadOptions } from "../../src/node/options";
import { readTable } from "../../src/node/read-table";

declare const options: ReadOptions;
declare const name: string;
const cars = await readTable("cars.csv", { columns: ["mpg", "wt"] });
ols({ y: cars.mpg, x: cars.wt });
cars[name]?.length;
(await readCsv("x,y", { columns: ["x"], decimal: "," })).x.length;
(await readTable("cars.csv", options)).mpg?.length;
// @ts-expect-error: it was not asked for
cars.hp.length;
// @ts-expect-error: nothing was asked for
(await readTable("cars.csv")).mpg.length;
`;

it("types a table as having the columns that were asked for", () => {
  const path = fileURLToPath(new URL("user.ts", import.meta.url)).replaceAll("\\", "/");
  const options = {
    strict: true,
    noUncheckedIndexedAccess: true,
    target: ts.ScriptTarget.ES2025,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    types: ["node"],
  };
  const host = ts.createCompilerHost(options);
  host.readFile = (name) => (name === path ? PROGRAM : ts.sys.readFile(name));
  const program = ts.createProgram([path], options, host);
  const errors = program.getSemanticDiagnostics(program.getSourceFile(path));
  expect(errors.map(({ messageText }) => messageText)).toEqual([]);
});
