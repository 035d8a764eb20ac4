// What the library costs a program before it has done any work: bytes in a bundle, and start-up.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { bundleOf } from "../../test/support/bundle.js";
import { printTargets } from "../harness/print.js";

const MOST_BYTES = 60_000;
const MOST_ADDED = 0.5;
const RUNS = 31;

const FIT = 'ols("y ~ x", { x: [1, 2, 3, 4], y: [2, 3, 5, 6] });';
const PROGRAMS = {
  "start-up esm": ["mjs", `import { ols } from "fastols"; ${FIT}`],
  "start-up commonjs": ["cjs", `const { ols } = require("fastols"); ${FIT}`],
};

/** The median milliseconds of each script, run by turns so that the machine's drift is shared. */
function timeScripts(paths) {
  // No settings are inherited: NODE_EXTRA_CA_CERTS alone can treble bare Node's time.
  const env = { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot };
  const times = paths.map(() => []);
  for (let run = 0; run < RUNS; run++) {
    paths.forEach((path, i) => {
      const start = performance.now();
      execFileSync(process.execPath, [path], { env });
      times[i].push(performance.now() - start);
    });
  }
  return times.map((list) => list.sort((a, b) => a - b)[RUNS >> 1]);
}

function startUp([extension, program]) {
  const folder = mkdtempSync(join(tmpdir(), "fastols-start-"));
  try {
    mkdirSync(join(folder, "node_modules"));
    const root = fileURLToPath(new URL("../..", import.meta.url));
    symlinkSync(root, join(folder, "node_modules/fastols"), "junction");
    const paths = ["", program].map((text, i) => {
      const path = join(folder, `${i}.${extension}`);
      writeFileSync(path, text);
      return path;
    });
    const [bareMs, ms] = timeScripts(paths);
    const added = ms / bareMs - 1;
    const target = {
      goal: `an import and a fit add at most ${MOST_ADDED} of bare Node's time`,
      measured: `${added.toFixed(2)} (${ms.toFixed(1)} ms against ${bareMs.toFixed(1)})`,
      holds: added <= MOST_ADDED,
    };
    return { ms, bareMs, targets: [target] };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function bundleSize() {
  const { gzipped: bytes } = await bundleOf("ols");
  const goal = `ols bundles to at most ${MOST_BYTES} bytes gzipped`;
  return { bytes, targets: [{ goal, measured: String(bytes), holds: bytes <= MOST_BYTES }] };
}

export async function run({ wanted }) {
  const results = [];
  for (const name of ["bundle", ...Object.keys(PROGRAMS)].filter(wanted)) {
    const result = name === "bundle" ? await bundleSize() : startUp(PROGRAMS[name]);
    console.log(`\n  ${name}`);
    printTargets(result.targets);
    results.push({ name, ...result });
  }
  return results;
}
