// Installs and builds whatever is missing or stale, so that each npm script works on a fresh clone.
// `--no-types` leaves out the declaration files, which take most of the time.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));

function run(command) {
  // The output goes to stderr, because `npm pack --json` and `npm start` own stdout.
  const { status } = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

function readJson(path) {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

function isInstalled() {
  return Object.entries(readJson("package-lock.json").packages).every(
    ([path, { version, optional }]) =>
      path === "" || optional || readJson(join(path, "package.json"))?.version === version,
  );
}

/** A hash of names and contents. Times would mislead: a checkout resets them. */
function fingerprint(paths) {
  const hash = createHash("sha256");
  const add = (path) => {
    if (!existsSync(path)) return;
    if (statSync(path).isFile()) hash.update(path).update(readFileSync(path));
    else for (const name of readdirSync(path).sort()) add(join(path, name));
  };
  paths.forEach(add);
  return hash.digest("hex");
}

/** Runs `make` unless the inputs and the outputs are both as they were when it last ran. */
function step(name, inputs, outputs, make) {
  const stampPath = `build/${name}.stamp`;
  const before = fingerprint([...inputs, "package.json", "package-lock.json"]);
  const stamp = () => `${before} ${fingerprint(outputs)}`;
  if (existsSync(stampPath) && readFileSync(stampPath, "utf8") === stamp()) return;
  console.error(`Building ${name}...`);
  make();
  writeFileSync(stampPath, stamp());
}

if (!isInstalled()) {
  console.error("Installing dependencies...");
  // The last two undo flags inherited from an outer `npm pack --dry-run` or `npm install -g`.
  run(
    "npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund --no-dry-run --no-global",
  );
}

const kernels = ["core", "extra"].flatMap((name) => [`build/${name}.wasm`, `build/${name}.d.ts`]);
step("kernels", ["assembly", "src/thresholds.ts", "asconfig.json"], kernels, () =>
  run("npm run --silent build:wasm"),
);

const withTypes = !process.argv.includes("--no-types");
if (withTypes && !existsSync("dist/index.d.ts")) rmSync("build/dist.stamp", { force: true });
step("dist", ["src", ...kernels, "packaging", "tsup.config.js", "tsconfig.json"], ["dist"], () => {
  rmSync("dist", { recursive: true, force: true });
  run("node packaging/bundle.js");
  if (withTypes) run("node node_modules/tsup/dist/cli-default.js --silent");
});
