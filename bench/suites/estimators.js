// Two-stage least squares and absorbed effects beside fixest, estimates and classical errors.
import { iv, ols } from "../../dist/index.js";
import { seeded } from "../../test/support/random.js";
import { compare } from "../harness/compare.js";
import { printComparison } from "../harness/print.js";
import { fasterThan } from "../harness/targets.js";

const TERMS = "x2 + x3 + x4 + x5";

const twoStage = {
  peer: { name: "fixest feols", r: "two_stage" },
  estimate: (data) => iv(`y ~ x1 + ${TERMS} | z1 + z2 + ${TERMS}`, data),
};
const absorbed = {
  peer: { name: "fixest feols", r: "absorbed" },
  estimate: (data) => ols(`y ~ x1 + ${TERMS}`, data, { absorb: ["a", "b"] }),
};

/** `levels` are those of the effects a and b. `isSorted` puts each level of a in one run of rows. */
const CASES = [
  { name: "iv 1000000", ...twoStage, rows: 1_000_000, times: 10 },
  { name: "iv 27326", ...twoStage, rows: 27_326, times: 1 },
  { name: "iv 50", ...twoStage, rows: 50, times: 1 },
  { name: "absorb 1000000", ...absorbed, rows: 1_000_000, levels: [10_000, 1000], times: 3 },
  {
    name: "absorb panel 300001",
    ...absorbed,
    rows: 300_001,
    levels: [40_000, 13],
    isSorted: true,
    times: 1,
  },
  { name: "absorb 50", ...absorbed, rows: 50, levels: [8, 3], times: 1 },
];

function dataFor({ rows, levels = [1, 1], isSorted }) {
  const { normals, normal, below } = seeded(3);
  const [z1, z2, x2, x3, x4, x5, shock] = Array.from({ length: 7 }, () => normals(rows));
  const a = shock.map(() => below(levels[0]));
  const b = shock.map(() => below(levels[1]));
  if (isSorted) a.sort();
  const effect = (i) => Math.sin(a[i]) + Math.cos(b[i]);
  const x1 = shock.map((value, i) => value + z1[i] + z2[i] + effect(i));
  const y = x1.map((x, i) => x + x2[i] - x3[i] + x4[i] - x5[i] + effect(i) + shock[i] + normal());
  return { y, x1, x2, x3, x4, x5, z1, z2, a, b };
}

export function run(options) {
  const cases = CASES.filter(({ name }) => options.wanted(name));
  if (cases.length === 0) return [];
  console.log(`
estimators: five regressors, median time
  iv: one of them endogenous, with two instruments
  absorb: two effects
  digits: agreement with our coefficients / standard errors`);
  return cases.map(({ name, peer, estimate, times, ...shape }) => {
    const columns = dataFor(shape);
    const ours = () => {
      const { coefficients, standardErrors } = estimate(columns);
      return { coefficients, standardErrors };
    };
    const peers = options.peers ? [peer] : [];
    const comparison = compare({ suite: "estimators", columns, ours, peers });
    const result = { name, ...comparison, targets: [fasterThan(comparison, times, [peer])] };
    printComparison(result);
    return result;
  });
}
