import { join } from "node:path";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { openChromium, openPage, serveFolder } from "../support/browser.js";
import {
  DRAWING,
  expectNodesAnswers,
  fullProject,
  IMPORTS,
  nodesDrawings,
  project,
} from "./project.js";

const STRICT = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'";
const WITHOUT_WASM = "default-src 'none'; script-src 'self'";

const page = (script) => `<!doctype html><script type="module" src="${script}"></script>`;

/** A page and its worker each run the battery. A failure is an answer too. */
function appFiles(imports) {
  const attempt = `${imports}
    let own;
    try { own = answers(fastols); } catch ({ code, message }) { own = { code, message }; }`;
  return {
    "index.html": page("./main.js"),
    "worker.js": `${attempt} postMessage(own);`,
    "main.js": `${attempt}
      const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      worker.onmessage = ({ data }) => {
        globalThis.results = { page: own, worker: data };
        document.body.append(document.createElement("output"));
      };`,
  };
}

let browser;
beforeAll(async () => {
  browser = await openChromium();
});
afterAll(() => browser?.close());

async function resultsAt(url) {
  const { page, problems } = await openPage(browser, url);
  onTestFinished(() => page.close());
  await page.waitForSelector("output", { state: "attached" });
  return { ...(await page.evaluate("results")), problems };
}

async function resultsOf(folder, policy) {
  const server = await serveFolder(folder, { "content-security-policy": policy });
  onTestFinished(server.close);
  return resultsAt(server.url);
}

function expectAllWell({ page, worker, problems }) {
  expect(problems).toEqual([]);
  expectNodesAnswers(page);
  expectNodesAnswers(worker);
}

const unbundled = () =>
  project(appFiles(IMPORTS.replace('"fastols"', '"./node_modules/fastols/dist/index.js"')));

it("gives Node's answers in a page and a worker with no bundler, under a strict policy", async () => {
  expectAllWell(await resultsOf(unbundled(), STRICT));
});

it("does so when esbuild bundles it", async () => {
  const folder = project({ ...appFiles(IMPORTS), "index.html": page("./out/main.js") });
  const { warnings } = await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ["main.js", "worker.js"],
    outdir: "out",
    bundle: true,
    minify: true,
    format: "esm",
  });
  expect(warnings).toEqual([]);
  expectAllWell(await resultsOf(folder, STRICT));
});

it("does so when Vite builds it", async () => {
  const root = project(appFiles(IMPORTS));
  await vite.build({ root, logLevel: "error" });
  expectAllWell(await resultsOf(join(root, "dist"), STRICT));
});

it("does so on Vite's development server", async () => {
  const root = project(appFiles(IMPORTS));
  const server = await vite.createServer({
    root,
    logLevel: "error",
    server: { host: "127.0.0.1" },
  });
  onTestFinished(() => server.close());
  await server.listen();
  expectAllWell(await resultsAt(server.resolvedUrls.local[0]));
});

it("shows a plot in a narrow page under a strict policy", async () => {
  const folder = fullProject({
    "index.html": page("./out.js"),
    "main.js": `import { ols } from "fastols";
      import { plotFit } from "fastols/plot";
      const svg = plotFit(ols("y ~ x", { x: [1, 2, 3, 4], y: [2, 3, 5, 6] }), { width: 4000 });
      document.body.append(svg, document.createElement("output"));
      globalThis.results = { fits: svg.getBoundingClientRect().width <= innerWidth, file: String(svg) };`,
  });
  await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ["main.js"],
    outfile: "out.js",
    bundle: true,
  });
  const { fits, file, problems } = await resultsOf(folder, STRICT);
  expect({ fits, problems }).toEqual({ fits: true, problems: [] });
  expect(file).toMatch(/^<svg xmlns=.*prefers-color-scheme/s);
});

async function drawnInWorker(conditions) {
  const folder = fullProject({
    ...appFiles(IMPORTS),
    "index.html": page("./out/main.js"),
    "worker.js": `${DRAWING} draw().then(postMessage);`,
  });
  await esbuild.build({
    absWorkingDir: folder,
    entryPoints: ["main.js", "worker.js"],
    outdir: "out",
    bundle: true,
    format: "esm",
    conditions,
  });
  const { worker, problems } = await resultsOf(folder, STRICT);
  expect(problems).toEqual([]);
  return worker;
}

it("reads a CSV and draws as Node does in a worker, with the worker condition", async () => {
  expect(await drawnInWorker(["worker"])).toEqual(await nodesDrawings());
});

it("reads a CSV in a worker without that condition, but refuses to draw", async () => {
  const { columns, texts } = await nodesDrawings();
  expect(await drawnInWorker()).toEqual({ columns, texts: texts.map(() => "UNSUPPORTED_RUNTIME") });
});

it("says what to allow when the policy forbids WebAssembly", async () => {
  const { page, worker } = await resultsOf(unbundled(), WITHOUT_WASM);
  for (const error of [page, worker]) {
    expect(error.code).toBe("UNSUPPORTED_RUNTIME");
    expect(error.message).toContain("must allow 'wasm-unsafe-eval'");
  }
});
