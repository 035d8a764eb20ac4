// The examples that have a theory to agree with are in test/package/examples.test.js.
import { execFileSync } from "node:child_process";
import { expect, it } from "vitest";
import { root } from "./markdown.js";

it.each([
  ["life-expectancy.js", /twice the income goes with \d\.\d more years[\s\S]+<- true value/],
  ["picture.js", /^<svg [\s\S]+response ~ poly\(dose, 2\)[\s\S]+<\/svg>\n$/],
])("the example %s runs to its end", (name, output) => {
  const options = { cwd: root, encoding: "utf8" };
  expect(execFileSync(process.execPath, [`examples/${name}`], options)).toMatch(output);
});
