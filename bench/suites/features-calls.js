// A call of each public function and each command, from the table to the result.

export const FORMULA = "y ~ x1 + x2 + x3 + x4 + x5";

const REPLICATIONS = { replications: 20, seed: 1 };
const SIMULATED = { coefficients: { x1: 1, x2: 2, x3: 3, x4: 4, x5: 5 } };

/** The exports and commands that are not timed here, and why. */
export const SET_ASIDE = {
  FastolsError: "an error class",
  createPool: "timed by the threads suite",
  restoreFit: "reads no rows",
  restoreAccumulator: "reads no rows",
  "fastols merge": "reads no rows",
  "fastols help": "reads no rows",
};

/** Functions of a plain fit, with their other arguments. */
const OF_A_FIT = {
  anova: [{ type: "II" }],
  autocorrelations: [{ lags: 10 }],
  bootstrap: [REPLICATIONS],
  bootstrapAsync: [REPLICATIONS],
  breuschGodfrey: [{ lags: 4 }],
  breuschPagan: [],
  chowTest: [{ at: 25 }],
  conditionNumber: [],
  deltaMethod: ["x1 / x2"],
  diagnose: [],
  durbinWatson: [],
  efficiency: [{ by: "id" }],
  elasticities: [{ at: "means" }],
  goldfeldQuandt: [{ orderBy: "x1" }],
  influence: [],
  jarqueBera: [],
  kolmogorovSmirnov: [],
  leaveOneOut: [3],
  linearCombination: ["x1 + 2*x2"],
  ljungBox: [{ lags: 10 }],
  marginalEffects: [],
  outliers: [],
  press: [],
  resetTest: [],
  shapiroWilk: [],
  spreadByGroup: [{ group: "group" }],
  standardizedCoefficients: [],
  vif: [],
  waldTest: [["x1 = 0", "x2 = x3"]],
  whiteTest: [],
  wildClusterTest: ["x1", { cluster: "id", ...REPLICATIONS }],
  wildClusterTestAsync: ["x1", { cluster: "id", ...REPLICATIONS }],
  htmlReport: [],
  plotAddedVariables: [],
  plotAutocorrelations: [],
  plotCoefficients: [],
  plotDiagnostics: [],
  plotFit: [],
  plotLeverage: [],
  plotQQ: [],
  plotResidualHistogram: [],
  plotResidualSeries: [],
  plotResiduals: [],
  plotResidualsByGroup: [{ group: "group" }],
  plotScaleLocation: [],
};

/** Functions of the formula and the table, with their options. */
const OF_A_FORMULA = {
  ols: {},
  feasibleWls: { by: "group" },
  olsBy: { by: "id" },
  olsRolling: { window: 25 },
  olsScan: { candidates: ["z1", "z2"] },
  praisWinsten: {},
  quantileRegression: { tau: 0.5 },
  ridge: {},
  robustRegression: {},
};

const sized = ({ y }) => ({ size: y.length, ...REPLICATIONS });
const predictors = ({ x1, x2, x3, x4, x5 }) => ({ x1, x2, x3, x4, x5 });
const each = (table, make) =>
  Object.fromEntries(Object.entries(table).map(([name, value]) => [name, make(name, value)]));

/** Each takes the library, the table, and `{ path, text }` of that table as CSV. */
export const CALLS = {
  ...each(OF_A_FORMULA, (name, options) => (lib, data) => lib[name](FORMULA, data, options)),
  ...each(OF_A_FIT, (name, rest) => (lib, data) => lib[name](lib.ols(FORMULA, data), ...rest)),
  compareFits: (lib, data) =>
    String(lib.compareFits([lib.ols("y ~ x1", data), lib.ols(FORMULA, data)])),
  conditionalMeans: (lib, data) => lib.conditionalMeans(data, { y: "y", x: "x1", bins: 10 }),
  correlationMatrix: (lib, data) => lib.correlationMatrix(predictors(data)),
  covarianceMatrix: (lib, data) => lib.covarianceMatrix(predictors(data)),
  createAccumulator(lib, data) {
    const sums = lib.createAccumulator(FORMULA);
    sums.add(data);
    return sums.fit();
  },
  iv: (lib, data) => lib.iv(`${FORMULA} | z1 + z2 + x2 + x3 + x4 + x5`, data),
  lowess: (lib, data) => lib.lowess("y ~ x1", data),
  restoreLowess: (lib, data) => lib.restoreLowess(JSON.stringify(lib.lowess("y ~ x1", data))),
  nestedTest: (lib, data) => lib.nestedTest(lib.ols("y ~ x1", data), lib.ols(FORMULA, data)),
  olsMany: (lib, data) => lib.olsMany("~ x1 + x2 + x3", data, { responses: ["y", "x4", "x5"] }),
  olsStream: (lib, data) => lib.olsStream(FORMULA, [data]),
  partialCorrelation: (lib, data) =>
    lib.partialCorrelation(data, { x: "x1", y: "y", given: ["x2", "x3", "x4", "x5"] }),
  samplingDistribution: (lib, data) => lib.samplingDistribution(FORMULA, data, sized(data)),
  samplingDistributionAsync: (lib, data) =>
    lib.samplingDistributionAsync(FORMULA, data, sized(data)),
  simulate: (lib, data) => lib.simulate(SIMULATED, sized(data)),
  simulateAsync: (lib, data) => lib.simulateAsync(SIMULATED, sized(data)),
  plotConditionalMeans: (lib, data) =>
    lib.plotConditionalMeans(data, { y: "y", x: "x1", bins: 10 }),
  plotRolling: (lib, data) => lib.plotRolling(lib.olsRolling("y ~ x1", data, { window: 25 })),
  plotSampling: (lib, data) =>
    lib.plotSampling(lib.samplingDistribution("y ~ x1", data, { size: 25, seed: 1 })),
  fitFile: (lib, _, { path }) => lib.fitFile("y ~ x1", path),
  readTable: (lib, _, { path }) => lib.readTable(path),
  readCsv: (lib, _, { text }) => lib.readCsv(text()),
};

/** Each command's arguments, from the paths of the CSV file and of a saved fit. */
export const COMMANDS = {
  fit: (csv) => [csv, "y ~ x1"],
  diagnose: (csv) => [csv, "y ~ x1"],
  report: (csv) => [csv, "y ~ x1"],
  plot: (csv) => [csv, "y ~ x1"],
  predict: (csv, saved) => [saved, csv],
  efficiency: (csv) => [csv, "y ~ x1", "--by", "id"],
  rolling: (csv) => [csv, "y ~ x1", "--window", "25"],
  sample: (csv) => [csv, "y ~ x1", "--size", "25", "--seed", "1"],
  bootstrap: (csv) => [csv, "y ~ x1", "--replications", "20", "--seed", "1"],
  accumulate: (csv) => ["y ~ x1", csv],
};

/** The functions that a job of the same name in features.R matches, and what that job calls. */
export const R_PEERS = {
  anova: "car::Anova",
  autocorrelations: "acf",
  breuschGodfrey: "lmtest::bgtest",
  breuschPagan: "lmtest::bptest",
  conditionalMeans: "tapply",
  correlationMatrix: "cor",
  covarianceMatrix: "cov",
  deltaMethod: "car::deltaMethod",
  durbinWatson: "lmtest::dwtest",
  goldfeldQuandt: "lmtest::gqtest",
  influence: "hatvalues and others",
  kolmogorovSmirnov: "ks.test",
  ljungBox: "Box.test",
  nestedTest: "anova",
  outliers: "car::outlierTest",
  press: "rstandard",
  resetTest: "lmtest::resettest",
  vif: "car::vif",
  waldTest: "car::linearHypothesis",
  whiteTest: "lmtest::bptest",
};
