import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { expect, it, onTestFinished } from "vitest";
import {
  DRAWING,
  expectNodesAnswers,
  fullProject,
  IMPORTS,
  nodesDrawings,
  project,
} from "./project.js";

const program = (name) =>
  fileURLToPath(new URL(`./runtimes/node_modules/.bin/${name}`, import.meta.url));

/** No telemetry, and no look for updates. */
const env = { ...process.env, DO_NOT_TRACK: "1", DENO_NO_UPDATE_CHECK: "1" };

const RUNTIMES = [
  ["bun", ["--no-install"]],
  ["deno", ["run", "--no-remote", "--no-prompt"]],
];
const CLOUDFLARE = ["workerd", "worker", "browser"];

it.each(RUNTIMES)("gives Node's answers in %s", (name, flags) => {
  const cwd = project({ "main.js": `${IMPORTS} console.log(JSON.stringify(answers(fastols)));` });
  const output = execFileSync(program(name), [...flags, "main.js"], { cwd, env });
  expectNodesAnswers(JSON.parse(output));
});

it.each(RUNTIMES)("reads a CSV and draws as Node does in %s", async (name, flags) => {
  const cwd = fullProject({ "main.js": `${DRAWING} console.log(JSON.stringify(await draw()));` });
  const output = execFileSync(program(name), [...flags, "main.js"], { cwd, env });
  expect(JSON.parse(output)).toEqual(await nodesDrawings());
});

const ANSWERING = `${IMPORTS}
  export default {
    fetch() {
      try { return Response.json(answers(fastols)); }
      catch ({ code }) { return Response.json({ code }); }
    },
  };`;

/** Bundles a Worker with each .wasm file as a module beside it, and asks it once in workerd. */
async function answerOfWorker(conditions, folder = project({ "main.js": ANSWERING })) {
  await build({
    absWorkingDir: folder,
    entryPoints: ["main.js"],
    outdir: "out",
    bundle: true,
    format: "esm",
    conditions,
    loader: { ".wasm": "copy" },
  });
  const cwd = join(folder, "out");
  const modules = readdirSync(cwd)
    .filter((name) => name.endsWith(".wasm"))
    .map((name) => `(name = "${name}", wasm = embed "${name}")`);
  writeFileSync(
    join(cwd, "config.capnp"),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [(name = "main", worker = (
        modules = [(name = "main.js", esModule = embed "main.js"), ${modules}],
        compatibilityDate = "2025-01-01",
      ))],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`,
  );
  // The program itself: ending a script that wraps it would leave it running.
  const workerd = createRequire(import.meta.url)("./runtimes/node_modules/workerd").default;
  const server = spawn(workerd, ["serve", "config.capnp", "--control-fd=3"], {
    cwd,
    env,
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  onTestFinished(() => server.kill("SIGKILL"));
  const [listening] = await once(server.stdio[3], "data");
  const response = await fetch(`http://127.0.0.1:${JSON.parse(listening).port}/`);
  return response.json();
}

it("gives Node's answers in workerd, through its export condition", async () => {
  expectNodesAnswers(await answerOfWorker(CLOUDFLARE));
});

it.each([[CLOUDFLARE], [["workerd"]]])(
  "reads a CSV and draws as Node does in workerd, with %j",
  async (conditions) => {
    const main = `${DRAWING} export default { fetch: async () => Response.json(await draw()) };`;
    const folder = fullProject({ "main.js": main });
    expect(await answerOfWorker(conditions, folder)).toEqual(await nodesDrawings());
  },
);

it("gives its own error in workerd without that condition", async () => {
  expect(await answerOfWorker([])).toEqual({ code: "UNSUPPORTED_RUNTIME" });
});
