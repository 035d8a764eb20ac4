import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parsers } from "prettier/plugins/markdown";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const names = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));

/** The syntax tree of the README and of each page, by its path in the repository. */
export const pages = new Map();
for (const path of ["README.md", ...names.map((name) => `docs/${name}`)]) {
  pages.set(path, await parsers.markdown.parse(readFileSync(join(root, path), "utf8")));
}

/** The nodes of some types under `node`, in the order of the text. */
export function nodesOf(node, ...types) {
  const below = (node.children ?? []).flatMap((child) => nodesOf(child, ...types));
  return types.includes(node.type) ? [node, ...below] : below;
}

export function textOf(node) {
  return nodesOf(node, "text", "inlineCode")
    .map(({ value }) => value)
    .join("");
}
