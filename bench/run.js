import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { Argument, program } from "commander";
import { printChanges } from "./harness/changes.js";
import { versions } from "./harness/peers.js";
import { printTargetTally } from "./harness/print.js";

// Each names a file in suites/ that exports `run(options)`. They run in this order: on Linux a
// child inherits its parent's peak memory, so "memory" must start while this process is small.
const SUITES = [
  "memory",
  "files",
  "threads",
  "accuracy",
  "fit",
  "doors",
  "inference",
  "features",
  "estimators",
  "robust",
  "quantile",
  "bulk",
  "stream",
  "embedding",
  "plots",
];

program
  .name("npm run bench --")
  .description("Measures fastols beside its peers, on one thread.")
  .addArgument(new Argument("[suites...]", "the suites to run; all by default").choices(SUITES))
  .option("--case <text...>", "only the cases with one of these in their name, such as 27326x7")
  .option("--no-peers", "measure fastols alone")
  .option("--json <file>", "also write the results to a file")
  .option("--compare <files...>", "set two such files side by side, or one beside this run")
  .addHelpText(
    "after",
    "\nPython and R are found through FASTOLS_PYTHON and FASTOLS_RSCRIPT, or else PATH.",
  )
  .parse();

const { case: filters, peers, json, compare = [] } = program.opts();
if (compare.length > 2) program.error("--compare takes one file or two.");
const earlier = compare.map((path) => JSON.parse(readFileSync(path, "utf8")));
if (earlier.length === 2) {
  printChanges(...earlier);
  process.exit();
}
const options = {
  peers,
  wanted: (name) => filters?.some((text) => name.includes(text)) ?? true,
};
const machine = { cpu: cpus()[0]?.model.trim(), platform: process.platform, node: process.version };
console.log(`${machine.cpu}, ${machine.platform}, Node ${machine.node}, one thread`);

const cases = [];
for (const suite of SUITES) {
  if (program.args.length > 0 && !program.args.includes(suite)) continue;
  const { run } = await import(`./suites/${suite}.js`);
  for (const result of await run(options)) cases.push({ suite, ...result });
}
if (filters && cases.length === 0) program.error(`No case matches ${filters.join(" or ")}.`);

if (versions.size > 0) console.log(`\nPeers: ${[...versions].join(", ")}`);
printTargetTally(cases);
const commit = spawnSync("git", ["describe", "--always", "--dirty"], {
  encoding: "utf8",
}).stdout?.trim();
const report = { date: new Date().toISOString(), commit, machine, versions: [...versions], cases };
if (json) writeFileSync(json, `${JSON.stringify(report, null, 2)}\n`);
if (earlier.length === 1) printChanges(earlier[0], report);
