// The median with its standard errors, beside quantreg's median without them.
import { quantileRegression } from "../../dist/index.js";
import { hasData, readRows } from "../../test/support/data.js";
import { compare } from "../harness/compare.js";
import { regressionData } from "../harness/data.js";
import { printComparison } from "../harness/print.js";
import { fasterThan } from "../harness/targets.js";

function healthData() {
  const rows = readRows("health.csv");
  const column = (name) => Float64Array.from(rows, (row) => row[name]);
  const predictors = ["age", "educ", "female", "married", "hhkids", "working", "hsat"];
  return { y: column("income"), ...Object.fromEntries(predictors.map((x) => [x, column(x)])) };
}

const generated = (rows, predictors, methods) => ({
  name: `median ${rows}x${predictors}`,
  data: () => regressionData({ rows, predictors }),
  methods,
  times: 1,
});

/** `methods` are those of rq that are worth waiting for at that size. */
const CASES = [
  ...(hasData
    ? [{ name: "median health", data: healthData, methods: ["br", "fn", "pfn"], times: 2 }]
    : []),
  generated(50, 2, ["br", "fn"]),
  generated(100_000, 10, ["fn", "pfn"]),
  generated(1_000_000, 10, ["pfn"]),
];

export function run(options) {
  const cases = CASES.filter(({ name }) => options.wanted(name));
  if (cases.length === 0) return [];
  console.log(`
quantile: median time, ours with standard errors and rq's without
  health: ${hasData ? "27326 x 7, with many ties" : "skipped, since ../shared/data is absent"}
  digits: agreement with our coefficients`);
  return cases.map(({ name, data, methods, times }) => {
    const columns = data();
    const rivals = methods.map((method) => ({ name: `rq ${method}`, r: method }));
    const comparison = compare({
      suite: "quantile",
      columns,
      ours: () => ({ coefficients: quantileRegression("y ~ .", columns).coefficients }),
      peers: options.peers ? rivals : [],
    });
    const targets = [fasterThan(comparison, times, rivals, "rq's fastest method")];
    const result = { name, ...comparison, targets };
    printComparison(result);
    return result;
  });
}
