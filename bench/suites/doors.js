// One fit through each form of table, and on each awkward kind of model, as multiples of the plain
// fit of as many Float64Array columns.
import { tableFromArrays } from "apache-arrow";
import { ols } from "../../dist/index.js";
import { hasData, readRows } from "../../test/support/data.js";
import { seeded } from "../../test/support/random.js";
import { compare } from "../harness/compare.js";
import { regressionData } from "../harness/data.js";
import { printComparison, printTable, printTargets } from "../harness/print.js";
import { fasterThan } from "../harness/targets.js";
import { measure, TIMING } from "../harness/timing.js";
import { COPY_LOOPS } from "./doors-loops.js";

const ROWS = [50, 27_326, 1_000_000];
const PREDICTORS = [3, 6, 13, 37];
const MODEL_PREDICTORS = 6;

/** More cells than this, each an object of its own, would not fit in Node's default heap. */
const MOST_BOXED = 15_000_000;

/** There are many cases, so each gets less time than in the other suites. */
const BRIEF = { ...TIMING, warmupMs: 120, measureMs: 150 };

const mapColumns = (data, change) =>
  Object.fromEntries(Object.entries(data).map(([name, column]) => [name, change(column, name)]));

const fitOf = (formula, table, options) => () => ols(formula, table, options).standardErrors;

/** Parsed from JSON, so that the rows are laid out as those from a file or a request are. */
function rowObjects(data) {
  const names = Object.keys(data);
  return Array.from(data.y, (_, i) =>
    JSON.parse(`{${names.map((name) => `"${name}":${data[name][i]}`)}}`),
  );
}

function withLevels(data, count, label) {
  const { below } = seeded(3);
  const levels = Array.from({ length: count }, (_, level) => label(level));
  const g = Array.from(data.y, () => levels[below(count)]);
  return { ...data, g: typeof g[0] === "number" ? Float64Array.from(g) : g };
}

// A case makes its call from the plain fit's formula and data. It may cost `most` plain fits, or
// 1.5 times its `loop` and one plain fit.
const DOORS = {
  "plain arrays": (formula, data) => ({
    call: fitOf(
      formula,
      mapColumns(data, (column) => Array.from(column)),
    ),
    most: 2,
  }),
  "row objects": (formula, data, { rows, predictors }) => {
    if (rows * predictors > MOST_BOXED) return undefined;
    const table = rowObjects(data);
    return { call: fitOf(formula, table), loop: () => COPY_LOOPS[predictors](table) };
  },
  "arrays of rows": (_, { y, ...columns }) => {
    const list = Object.values(columns);
    const x = Array.from(y, (_, i) => list.map((column) => column[i]));
    return { call: () => ols({ y, x }).standardErrors };
  },
  Float32: (formula, data) => ({
    call: fitOf(
      formula,
      mapColumns(data, (column) => new Float32Array(column)),
    ),
  }),
  Int32: (formula, data) => ({
    call: fitOf(
      formula,
      mapColumns(data, (column) => new Int32Array(column.map((value) => 1000 * value))),
    ),
  }),
  Arrow: (formula, data) => ({ call: fitOf(formula, tableFromArrays(data)) }),
  "missing rows": (formula, data) => {
    const { below } = seeded(2);
    const gapped = mapColumns(data, (column) => column.slice());
    const columns = Object.values(gapped);
    for (let i = 0; i < data.y.length; i++)
      if (below(20) === 0) columns[below(columns.length)][i] = NaN;
    return { call: fitOf(formula, gapped), most: 2 };
  },
  weights: (formula, data) => {
    const { uniform } = seeded(2);
    const w = data.y.map(() => 0.5 + uniform());
    return { call: fitOf(formula, { ...data, w }, { weights: "w" }), most: 2 };
  },
};

const MODELS = {
  "one row more": (formula, _, shape) => ({
    call: fitOf(formula, regressionData({ ...shape, rows: shape.rows + 1 })),
  }),
  "ten times the rows": (formula, data, { rows }) => {
    const repeat = (column) => new Float64Array(10 * rows).map((_, i) => column[i % rows]);
    return { call: fitOf(formula, mapColumns(data, repeat)), most: 12 };
  },
  "logs and interactions": (_, data) => ({
    call: fitOf(
      "log(y) ~ log(x1) + x2 * x3 + x4 * x5",
      mapColumns(data, (column) => column.map(Math.abs)),
    ),
  }),
  "cubic poly()": (_, data) => ({ call: fitOf("y ~ poly(x1, 3) + x2 + x3 + x4", data) }),
  "a cube": (_, data) => ({ call: fitOf("y ~ x1 + I(x1^2) + I(x1^3) + x2 + x3 + x4", data) }),
  "text factor of 4": (_, data) => ({
    call: fitOf(
      "y ~ x1 + x2 + x3 + g",
      withLevels(data, 4, (level) => `region ${level}`),
    ),
  }),
  "factor of 200": (formula, data, { rows }) =>
    rows > 200 && { call: fitOf(`${formula} + factor(g)`, withLevels(data, 200, Number)) },
  "dummy trap": (formula, data) => {
    const { g } = withLevels(data, 3, Number);
    const [x4, x5, x6] = [0, 1, 2].map((level) => g.map((value) => Number(value === level)));
    return { call: fitOf(formula, { ...data, x4, x5, x6 }) };
  },
  "year and its square": (_, data) => ({
    call: fitOf(
      "y ~ x1 + x2 + x3 + x4 + g + I(g^2)",
      withLevels(data, 30, (level) => 1990 + level),
    ),
  }),
  "R² of 0.999999": (formula, data) => {
    const fit = ols(formula, data);
    const [fitted, residuals] = [fit.fitted(), fit.residuals()];
    const share = 1e-3 * Math.sqrt(fit.rSquared / (1 - fit.rSquared));
    const y = fitted.map((value, i) => value + share * residuals[i]);
    return { call: fitOf(formula, { ...data, y }) };
  },
};

function timeCase({ call, most, loop }, plain) {
  const { ms } = measure(call, BRIEF);
  // Timed again for each case, so that a ratio's two sides meet the machine in the same state.
  const plainMs = measure(plain, BRIEF).ms;
  const ratio = ms / plainMs;
  const limit = loop ? 1 + (1.5 * measure(loop, BRIEF).ms) / plainMs : most;
  const goal = `at most ${loop ? `1.5 copying loops and a plain fit, or ${limit.toFixed(2)}` : most} plain fits`;
  const targets = limit ? [{ goal, measured: ratio.toFixed(2), holds: ratio <= limit }] : [];
  return { ms, plainMs, ratio, targets };
}

function runShape(shape, options) {
  const size = `${shape.rows}x${shape.predictors}`;
  const cases = Object.entries({
    ...DOORS,
    ...(shape.predictors === MODEL_PREDICTORS && MODELS),
  }).filter(([name]) => options.wanted(`${size} ${name}`));
  if (cases.length === 0) return [];
  const data = regressionData(shape);
  const formula = `y ~ ${Object.keys(data).slice(1).join(" + ")}`;
  const results = cases.flatMap(([name, make]) => {
    const made = make(formula, data, shape);
    return made ? [{ name: `${size} ${name}`, ...timeCase(made, fitOf(formula, data)) }] : [];
  });
  console.log();
  printTable(
    [
      ["", "ms", "plain fits"],
      ...results.map(({ name, ms, ratio }) => [name, ms.toPrecision(3), ratio.toFixed(2)]),
    ],
    "lrr",
  );
  for (const { name, targets } of results)
    printTargets(targets.map((target) => ({ ...target, goal: `${name}, ${target.goal}` })));
  return results;
}

function health(options) {
  const rows = readRows("health.csv");
  const columns = Object.fromEntries(
    ["income", "age", "educ", "female", "year", "id"].map((name) => [
      name,
      Float64Array.from(rows, (row) => row[name]),
    ]),
  );
  const peer = { name: "fixest feols", r: "health" };
  const comparison = compare({
    suite: "doors",
    columns,
    ours: () => {
      const { coefficients, standardErrors } = ols(
        "log(income + 0.01) ~ poly(age, 2) + educ * female + factor(year)",
        columns,
        { vcov: { cluster: "id" } },
      );
      return { coefficients, standardErrors };
    },
    peers: options.peers ? [peer] : [],
  });
  const result = { name: "health", ...comparison, targets: [fasterThan(comparison, 10, [peer])] };
  printComparison(result);
  return result;
}

export function run(options) {
  console.log(`
doors: median time of a whole fit, and as a multiple of the plain fit of Float64Array columns
  missing rows: 5% of them
  copying loop: written by hand, into new Float64Arrays`);
  const results = ROWS.flatMap((rows) =>
    PREDICTORS.flatMap((predictors) => runShape({ rows, predictors }, options)),
  );
  if (!options.wanted("health")) return results;
  if (hasData) return [...results, health(options)];
  console.log("\n  health: skipped, since ../shared/data is absent");
  return results;
}
