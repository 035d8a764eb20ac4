import { fileURLToPath } from "node:url";
import ts from "typescript";
import { describe, expect, it } from "vitest";
import { library } from "../../packaging/entries.js";

const pathOf = (file) => fileURLToPath(new URL(`../../${file}`, import.meta.url));

// Names and comments need no types, and leaving out the standard ones saves most of the time.
const program = ts.createProgram(Object.values(library).map(pathOf), {
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  noLib: true,
  types: [],
});
const checker = program.getTypeChecker();

function exportsOf(file) {
  const entry = checker.getSymbolAtLocation(program.getSourceFile(pathOf(file)));
  return checker.getExportsOfModule(entry).map((alias) => {
    const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    return {
      name: alias.name,
      isValue: Boolean(symbol.flags & ts.SymbolFlags.Value),
      hasComment: symbol.getDocumentationComment(checker).length > 0,
      hasExample: symbol.getJsDocTags(checker).some((tag) => tag.name === "example" && tag.text),
    };
  });
}

describe.each(Object.entries(library))("the %s entry", (_, file) => {
  const exported = exportsOf(file);
  const namesOf = (matches) => exported.filter(matches).map(({ name }) => name);

  it("has a doc comment on every export", () => {
    expect(exported.length).toBeGreaterThan(0);
    expect(namesOf(({ hasComment }) => !hasComment)).toEqual([]);
  });

  it("has an example for every function and class", () => {
    expect(namesOf(({ isValue, hasExample }) => isValue && !hasExample)).toEqual([]);
  });
});
