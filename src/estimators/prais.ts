import { columnsOf, type Table } from "../data/table";
import type { Node } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { withResponseOf } from "../engine/restate";
import { FastolsError } from "../errors";
import { type Estimator, NORMALITY } from "../fit/estimator";
import { bindRequest } from "../fit/request";
import { newState } from "../fit/state";
import type { Design, Key } from "../formula/design";
import { estimateCovariance, readVcov, type Vcov, type VcovChoice } from "../inference/robust";
import { checkKeys, choiceOf } from "../options";
import { formatCount, formatNumber } from "../report/numbers";
import { fittedRows, type Solved } from "../solve/rows";
import { type Solution, solutionOf, solve } from "../solve/solution";
import { warningsOf } from "../solve/warnings";
import { type IterationOptions, progressFact, progressWarnings, readIteration } from "./iteration";
import { hasLags, PRAIS, type PraisDetails, type PraisWinstenFit } from "./prais-fit";
import { durbinWatsonIn, rhoOf, transformer, unitOf } from "./quasi-difference";
import { checkImperfect, INFLUENCE, lostTerm, SERIAL } from "./reweighted";
import { type Timeline, type TimeOptions, timelineOf } from "./timeline";

/** The options of `praisWinsten`. */
export interface PraisWinstenOptions extends TimeOptions, IterationOptions {
  /** `"cochrane-orcutt"` drops the first row of each series, which the default keeps. */
  readonly method?: "prais-winsten" | "cochrane-orcutt" | undefined;
  /** A condition that the fitted rows must meet. Those left out are gaps. */
  readonly subset?: string | undefined;
  /** The covariance of the transformed regression; `"classical"` unless set. */
  readonly vcov?: Vcov | undefined;
}

const OPTIONS = ["method", "iterate", "maxIterations", "time", "by", "subset", "vcov"];

/** The change in rho. */
const SETTLED = 1e-11;

function checkRho(rho: number): number {
  if (Math.abs(rho) < 1) return rho;
  throw new FastolsError(
    "NOT_APPLICABLE",
    Number.isNaN(rho)
      ? "The residuals that have a next period are all zero, so rho cannot be estimated."
      : `The estimate of rho is ${formatNumber(rho)}, and errors with |rho| of 1 or more never settle to a mean. Fit the changes, as in ols("diff(y) ~ diff(x)"), or add a trend.`,
  );
}

function checkIsPlain({ isPlain }: Timeline, task: string, advice: string): void {
  if (isPlain) return;
  throw new FastolsError(
    "NOT_APPLICABLE",
    `${task} takes the rows as one series in the table's order, which these are not. ${advice}`,
  );
}

function lagWarnings({ frame, response, predictors }: Design): string[] {
  const inputs = (node: Node) => frame.scope.inputsOf(node);
  const own = inputs(response as Node).map(({ column }) => column);
  if (!predictors.flatMap(inputs).some(({ column, lag }) => lag > 0 && own.includes(column)))
    return [];
  return [
    "A lag of the response is among the terms. If the errors are autocorrelated, the first step is then inconsistent and the standard errors are too small. Use iv, or more lags in ols.",
  ];
}

/**
 * The transformed regression's estimates, over the user's own columns. Later passes over those must
 * find what the plain regression did, whether or not the first rows count.
 */
function restated(plain: Solved, { solution }: Solved): Solution {
  const { names, intercept, tally } = plain.solution;
  const parts = [{ end: plain.design.frame.rowCount, rows: tally.rows, checksum: tally.checksum }];
  const factorisation = withResponseOf(solution.factorisation, plain.solution.factorisation);
  return solutionOf(names, intercept, factorisation, {
    ...tally,
    rows: solution.tally.rows,
    parts,
  });
}

function remarksOf(details: PraisDetails, { gaps }: Timeline, iterate: boolean, keeps: boolean) {
  const { before, after } = details.durbinWatson;
  return {
    facts: [
      { label: "Rho", text: formatNumber(details.rho) },
      {
        label: "Durbin-Watson",
        text: `${formatNumber(before)} before, ${formatNumber(after)} after`,
      },
      ...(details.ends.length > 1
        ? [{ label: "Series", text: formatCount(details.ends.length) }]
        : []),
      ...(gaps > 0 ? [{ label: "Gaps", text: formatCount(gaps) }] : []),
      iterate ? progressFact(details) : { label: "Steps", text: "two" },
    ],
    notes: [
      "s is the SD of what is new in each period's error. The residuals are those of the data itself.",
      ...(keeps ? [] : ["The first row of each series serves only as a lag, and is not counted."]),
    ],
  };
}

/**
 * Generalised least squares for a time series or panel in which each error is rho times the last
 * plus a new one. It estimates rho from the residuals of a plain fit, takes that much of each row
 * from the next, and fits again.
 *
 * Reference: Wooldridge, Introductory Econometrics, section 12.3; Prais and Winsten (1954).
 *
 * @example
 * const fit = praisWinsten("log(gas) ~ log(price)", years, { time: "year" });
 * fit.rho;
 * fit.forecast([{ year: 1996, price: 3.9 }]);
 */
export function praisWinsten(
  formula: string,
  data: Table,
  options: PraisWinstenOptions = {},
): PraisWinstenFit {
  checkKeys(options, OPTIONS);
  const { time, by } = options;
  const keepsFirst =
    choiceOf("method", options.method, ["prais-winsten", "cochrane-orcutt"]) === "prais-winsten";
  const { iterate, limit } = readIteration(options);
  const vcov = readVcov(options.vcov);
  const clusters = vcov.kind === "cluster" ? vcov.keys : [];
  const columns = columnsOf(data);
  const { request, design } = bindRequest(formula, columns, options, {
    keys: clusters,
    moreKeys: Object.entries({ time, by }).filter(([, option]) => option !== undefined),
    reserved: new Set([time, by]),
  });
  const plain = { design, solution: solve(design, "auto") };
  checkImperfect(plain.solution, "rho");
  const residualsOf = ({ factorisation }: Solution) =>
    evaluateFit({ ...fittedRows(plain), factorisation }, "residuals");
  let residuals = residualsOf(plain.solution);
  const timeline = timelineOf(columns, residuals, options);
  if (hasLags(design))
    checkIsPlain(timeline, "A lag in a formula", "Put the lagged values in a column.");

  const { solveFor, lastRows } = transformer(plain, timeline, keepsFirst);
  const estimate = () => checkRho(rhoOf(residuals, timeline, unitOf(plain.solution)));
  let [rho, iterations, converged] = [estimate(), 0, false];
  let solved: Solved;
  for (;;) {
    solved = solveFor(rho);
    iterations++;
    residuals = residualsOf(solved.solution);
    const next = iterate ? estimate() : rho;
    converged = Math.abs(next - rho) <= SETTLED;
    if (converged || iterations >= limit) break;
    rho = next;
  }
  const lost = lostTerm(plain.solution, solved.solution);
  if (lost !== undefined) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `With rho at ${formatNumber(rho)}, the transformed rows do not determine ${lost}. Drop that term${keepsFirst ? "" : ', or use method: "prais-winsten"'}.`,
    );
  }

  const details: PraisDetails = {
    rho,
    iterations,
    converged,
    durbinWatson: {
      before: durbinWatsonIn(plain, timeline),
      after: durbinWatsonIn(solved, timeline),
    },
    time: typeof time === "string" ? time : null,
    by: typeof by === "string" ? by : null,
    period: timeline.period,
    ends: timeline.ends.map(({ row, ...end }, g) => ({
      ...end,
      residual: residuals[row],
      predictors: lastRows[g].slice(0, -1),
    })),
  };
  const covarianceFor = (choice: VcovChoice, keys: readonly Key[]) => {
    if (choice.kind === "neweyWest")
      checkIsPlain(timeline, "Newey-West", "Sort the table, or for a panel use clusters.");
    return estimateCovariance(solved, choice, keys);
  };
  const solution = restated(plain, solved);
  const estimator: Estimator = {
    ...PRAIS,
    title: keepsFirst ? "Prais-Winsten" : "Cochrane-Orcutt",
    fitness: { sigma: solved.solution.figures.sigma },
    warnings: [...warningsOf(solution), ...lagWarnings(design), ...progressWarnings(details)],
    seenBy(state, caller) {
      if (SERIAL.includes(caller))
        checkIsPlain(timeline, `On this fit, ${caller}()`, "See fit.durbinWatson.");
      const readsResiduals = [NORMALITY, INFLUENCE, SERIAL].some((list) => list.includes(caller));
      return readsResiduals ? { ...state, ...solved } : state;
    },
    covariance: (_, choice, keys) => covarianceFor(choice, keys),
    details: () => details,
    remarks: () => remarksOf(details, timeline, iterate, keepsFirst),
  };
  const covariance = covarianceFor(vcov, design.keys.slice(0, clusters.length));
  const state = newState(request, design, solution, covariance);
  return PRAIS.wrap({ ...state, estimator }) as PraisWinstenFit;
}
