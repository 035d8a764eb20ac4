import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, it } from "vitest";
import { nodesOf, pages, root, textOf } from "./markdown.js";

/** As GitHub makes them. */
function anchorsOf(page) {
  return nodesOf(page, "heading").map((heading) =>
    textOf(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function resolves(url, from) {
  const [file, anchor] = url.split("#");
  const path = file ? posix.join(posix.dirname(from), file) : from;
  if (!existsSync(join(root, path))) return false;
  return anchor === undefined || anchorsOf(pages.get(path)).includes(anchor);
}

it.each([...pages])("every relative link of %s leads somewhere", (path, page) => {
  const urls = nodesOf(page, "link", "image", "definition").map(({ url }) => url);
  expect(urls.filter((url) => !url.startsWith("https:") && !resolves(url, path))).toEqual([]);
});

it("the README's table has each page once", () => {
  const table = nodesOf(pages.get("README.md"), "table").at(-1);
  const listed = nodesOf(table, "link").map(({ url }) => url);
  expect(["README.md", ...listed].sort()).toEqual([...pages.keys()].sort());
});
