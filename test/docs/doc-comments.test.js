// Runs the @example blocks of the public API, and checks the values that their comments state.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import * as core from "fastols";
import * as csv from "fastols/csv";
import * as node from "fastols/node";
import * as plot from "fastols/plot";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { contextOf } from "./comment-context.js";
import { root } from "./markdown.js";
import * as shown from "./shown.js";

const INTERNAL = /suggest|deparse|distributions/;

const examples = readdirSync(join(root, "src"), { recursive: true })
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".ts") && !INTERNAL.test(path))
  .flatMap((path) =>
    Array.from(
      readFileSync(join(root, "src", path), "utf8").matchAll(/@example(.*?)\*\//gs),
      ([, text], i) => ({ path, number: i + 1, code: text.replace(/^\s*\* ?/gm, "") }),
    ),
  );

/** The code for the value that a comment states, if any. A field with no value is not checked. */
function statedBy(comment) {
  if (!/^[[{\d"-]/.test(comment) || /, \.\.\.\]/.test(comment)) return undefined;
  return shown.shownBy(comment.replace(/(?<=[{,] )(?!NaN|true|false)[a-z]\w*(?=,| })/gi, "..."));
}

function withChecks(code) {
  const { statements } = ts.createSourceFile("example.js", code, ts.ScriptTarget.Latest, true);
  const checked = statements.map((statement) => {
    const comment = /^ *\/\/ (.*)/.exec(code.slice(statement.end))?.[1];
    const expected = comment && statement.expression && statedBy(comment);
    if (!expected) return statement.getText();
    return `check(${statement.expression.getText()}, ${expected}, ${JSON.stringify(comment)});`;
  });
  return checked.join("\n");
}

function check(actual, expected, comment) {
  expect(shown.matches(actual, expected), `${inspect(actual)} against ${comment}`).toBe(true);
}

describe.skipIf(!hasData)("a doc comment", () => {
  it.each(examples)("does as it shows in $path, example $number", async ({ path, code }) => {
    const silent = { log() {}, table() {} };
    const scope = { ...core, ...csv, ...node, ...plot, ...contextOf(path), check, shown };
    Object.assign(scope, { console: silent, writeFileSync() {} });
    const body = withChecks(code).replace(/"([\w-]+\.csv)"/g, (_, name) =>
      JSON.stringify(dataPath(name)),
    );
    const run = new Function(...Object.keys(scope), `return (async () => {${body}\n})();`);
    await run(...Object.values(scope));
  });
});
