// A folder served on loopback, and Chromium to open it. Only the checks of `.ci/embedding` use it.
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = {
  ".css": "text/css",
  ".csv": "text/csv",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Without these, Chromium calls its makers' servers as it starts. */
const OFFLINE = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Serves a folder, with `headers` on every answer. Gives its `url`, which ends in /, and `close`. */
export async function serveFolder(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    // A parsed path has no ".." left in it.
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const path = join(folder, pathname.replace(/\/$/, "/index.html"));
    const body = await readFile(path).catch(() => undefined);
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body ? 200 : 404, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Starts the Chromium that FASTOLS_CHROMIUM names, or else the one on PATH, as Playwright's `Browser`. */
export function openChromium() {
  const folders = process.env.PATH.split(delimiter);
  const executablePath =
    process.env.FASTOLS_CHROMIUM ??
    NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (executablePath === undefined)
    throw new Error("There is no Chromium on PATH. Install it, or name it in FASTOLS_CHROMIUM.");
  return chromium.launch({ executablePath, args: OFFLINE });
}

/**
 * Opens a page, with Playwright's `options` such as `viewport`. `problems` collects its uncaught
 * errors and its console's errors, which include failed loads and breaches of a security policy.
 */
export async function openPage(browser, url, options = {}) {
  const page = await browser.newPage(options);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => {
    const isIcon = message.location().url.endsWith("/favicon.ico");
    if (message.type() === "error" && !isIcon) problems.push(message.text());
  });
  await page.goto(url);
  return { page, problems };
}
