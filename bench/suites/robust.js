// Huber's regression beside MASS::rlm, which stops at its default tolerance of 1e-4 while ours goes on.
import { robustRegression } from "../../dist/index.js";
import { hasData, readRows } from "../../test/support/data.js";
import { seeded } from "../../test/support/random.js";
import { compare } from "../harness/compare.js";
import { regressionData } from "../harness/data.js";
import { printComparison } from "../harness/print.js";
import { fasterThan } from "../harness/targets.js";

const PEER = { name: "MASS rlm", r: "huber" };
const HEALTH = ["age", "educ", "female", "married", "hhkids", "working", "hsat"];

function health() {
  const rows = readRows("health.csv");
  const column = (name) => Float64Array.from(rows, (row) => row[name] ?? NaN);
  return { y: column("income"), ...Object.fromEntries(HEALTH.map((name) => [name, column(name)])) };
}

/** A tenth of the rows have ten times the noise. */
function contaminated(rows, predictors) {
  const { normal, uniform } = seeded(3);
  const data = regressionData({ rows, predictors });
  return { ...data, y: data.y.map((value) => value + (uniform() < 0.1 ? 10 * normal() : 0)) };
}

const CASES = [
  { name: "huber 50 x 3", data: () => contaminated(50, 3), times: 1 },
  { name: "huber health", data: health, times: 5, isAbsent: !hasData },
  { name: "huber 1000000 x 10", data: () => contaminated(1_000_000, 10), times: 1 },
];

export function run(options) {
  const cases = CASES.filter(({ name, isAbsent }) => options.wanted(name) && !isAbsent);
  if (cases.length === 0) return [];
  console.log(`
robust: median time
  digits: agreement with our coefficients, which rlm's tolerance limits`);
  return cases.map(({ name, data, times }) => {
    const columns = data();
    const comparison = compare({
      suite: "robust",
      columns,
      ours: () => ({ coefficients: robustRegression("y ~ .", columns).coefficients }),
      peers: options.peers ? [PEER] : [],
    });
    const result = { name, ...comparison, targets: [fasterThan(comparison, times, [PEER])] };
    printComparison(result);
    return result;
  });
}
