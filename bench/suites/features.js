// Every public function and command at three sizes, in plain fits of the same rows.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runPeers } from "../harness/peers.js";
import { absenceText, printTable } from "../harness/print.js";
import { fasterThan } from "../harness/targets.js";
import { CALLS, COMMANDS, R_PEERS, SET_ASIDE } from "./features-calls.js";
import { readInputs, writeInputs } from "./features-inputs.js";

const SIZES = [50, 27_326, 1_000_000];
const [, MIDDLE, LARGEST] = SIZES;

/** Timed only for the check that ten times the rows costs at most twelve times the time. */
const TENTH = LARGEST / 10;

/** Shapiro-Wilk is defined up to 5,000 rows. */
const MOST_ROWS = { shapiroWilk: 5000 };

const PEER_TIMING = { warmupMs: 20, batchMs: 1, measureMs: 40, minSamples: 2 };
const WARM_MS = 100;
const LONG_MS = 300;

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const CLI = pathOf("../../dist/cli.js");
const node = (args, output = "pipe") =>
  execFileSync(process.execPath, args, { encoding: "utf8", stdio: ["ignore", output, "pipe"] });

/** The library's exports, the entry that each comes from, and the commands that its help lists. */
async function publicNames() {
  const { exports } = JSON.parse(readFileSync(pathOf("../../package.json"), "utf8"));
  const library = {};
  const entries = {};
  for (const key of Object.keys(exports).filter((key) => !key.endsWith(".json"))) {
    const entry = `fastols${key.slice(1)}`;
    for (const [name, value] of Object.entries(await import(entry))) {
      library[name] = value;
      entries[name] = entry;
    }
  }
  const listed = node([CLI, "--help"]).split("Commands:")[1].split("\n\n")[0];
  const commands = [...listed.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => `fastols ${name}`);
  return { library, entries, names: [...Object.keys(library), ...commands] };
}

const commandOf = (name) => COMMANDS[name.split("fastols ")[1]];

/** The quickest of the calls that fit in a short time, and of at least two unless one is long. */
async function warmMs(call, budgetMs) {
  let least = Infinity;
  const end = performance.now() + budgetMs;
  for (let count = 0; count < (least < LONG_MS ? 2 : 1) || performance.now() < end; count++) {
    const start = performance.now();
    await call();
    least = Math.min(least, performance.now() - start);
  }
  return least;
}

function commandMs(name, folder) {
  const args = commandOf(name)(join(folder, "table.csv"), join(folder, "fit.json"));
  const start = performance.now();
  node([CLI, name.split(" ")[1], ...args], "ignore");
  return performance.now() - start;
}

async function timeSize(rows, names, { library, entries }, folder, { peers, isSelected }) {
  writeInputs(folder, rows);
  const inputs = readInputs(folder);
  writeFileSync(join(folder, "fit.json"), JSON.stringify(library.ols("y ~ x1", inputs[0])));
  const warm = (name, budgetMs = WARM_MS) =>
    warmMs(async () => {
      const result = await CALLS[name](library, ...inputs);
      if (entries[name] === "fastols/plot") String(result);
    }, budgetMs);
  // New processes and R take most of the time, so a full run leaves them out at the largest size.
  const isThorough = rows !== TENTH && (isSelected || rows <= MIDDLE);
  const rivals = names
    .filter((name) => peers && isThorough && name in R_PEERS)
    .map((name) => ({ name: `R ${R_PEERS[name]}`, r: name }));
  const outcomes = runPeers("features", rivals, inputs[0], PEER_TIMING);
  const plainMs = await warm("ols", 10 * WARM_MS);
  const results = new Map();
  for (const name of names.filter((name) => !(rows > MOST_ROWS[name]))) {
    const ms = name in CALLS ? await warm(name) : commandMs(name, folder);
    const result = { name: `${name}-${rows}`, ms, plainMs, peers: [], targets: [] };
    if (name in CALLS && isThorough)
      result.firstMs = Number(node([pathOf("features-first.js"), entries[name], name, folder]));
    const rival = rivals.find(({ r }) => r === name);
    if (rival) {
      const { values, ...outcome } = outcomes.get(rival);
      result.peers.push({ name: rival.name, ...outcome, ratio: outcome.ms && outcome.ms / ms });
      result.targets.push(fasterThan(result, 1, [rival]));
    }
    results.set(name, result);
  }
  return results;
}

const short = (value) => (value === undefined ? "" : String(Number(value.toPrecision(3))));

function printSize(rows, results) {
  const lines = [...results]
    .sort(([, a], [, b]) => b.ms - a.ms)
    .map(
      ([
        name,
        {
          ms,
          plainMs,
          firstMs,
          growth,
          peers: [peer],
        },
      ]) => [
        name,
        ...[ms, ms / plainMs, firstMs, growth].map(short),
        peer ? `${peer.name}: ${peer.ratio ? `${short(peer.ratio)}x` : absenceText(peer)}` : "",
      ],
    );
  console.log();
  printTable([[`${rows} rows`, "ms", "plain fits", "first ms", "growth", ""], ...lines], "lrrrrl");
}

export async function run(options) {
  const found = await publicNames();
  const timed = found.names.filter((name) => !(name in SET_ASIDE));
  const lacking = timed.filter((name) => !(name in CALLS || commandOf(name)));
  if (lacking.length > 0)
    throw new Error(`Add ${lacking.join(", ")} to bench/suites/features-calls.js.`);
  const wanted = (rows) => timed.filter((name) => options.wanted(`${name}-${rows}`));
  const count = SIZES.flatMap(wanted).length;
  if (count === 0) return [];
  console.log(`
features: 5 predictors (1 from a file), quickest call with its fit included, 20 replications
  first ms: the first call in a new process; a command's ms is its whole process
  growth: the time over that of a tenth of the rows`);
  const settings = { peers: options.peers, isSelected: count < SIZES.length * timed.length };
  const root = mkdtempSync(join(tmpdir(), "fastols-bench-"));
  const time = (rows, names) => timeSize(rows, names, found, join(root, String(rows)), settings);
  const cases = [];
  try {
    for (const rows of SIZES.filter((rows) => wanted(rows).length > 0)) {
      const tenths = rows === LARGEST ? await time(TENTH, wanted(rows)) : [];
      const results = await time(rows, wanted(rows));
      for (const [name, { ms }] of tenths) {
        const result = results.get(name);
        result.growth = result.ms / ms;
        result.targets.push({
          goal: "ten times the rows in twelve times the time",
          measured: `${result.growth.toFixed(1)}x`,
          holds: result.growth <= 12,
        });
      }
      printSize(rows, results);
      cases.push(...results.values());
    }
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
  return cases;
}
