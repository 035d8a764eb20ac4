// Passes over the rows of a fit that has been solved from their sums.

import { columnsOf } from "../../data/table";
import { constant, lookup, step } from "../../engine/graph";
import { farthestReach } from "../../engine/forecast";
import { scoresInParts, solverInParts, tallyOf } from "../../engine/parts";
import type { Method } from "../../engine/runtime";
import { arrayNode, lagProducts } from "../../engine/series";
import { totals } from "../../engine/survey";
import { FastolsError } from "../../errors";
import type { FitState } from "../../fit/state";
import { bindKey, buildDesign, type Design } from "../../formula/design";
import { sideOf } from "../../formula/model";
import { type Grouping, Scope } from "../../formula/scope";
import type { Variable } from "../../formula/syntax";
import { classical } from "../../inference/covariance";
import { logarithmOf, smearingFactor } from "../../inference/predict";
import {
  automaticLag,
  needsAutomaticLag,
  pilotLags,
  pilotScores,
  robustCovariance,
  scoreRule,
  type VcovChoice,
} from "../../inference/robust";
import { fittedRows, onFittedRows, type Solved } from "../../solve/rows";
import { planRows, solutionOf } from "../../solve/solution";
import type { FileTable } from "../collect";
import { type Input, pass } from "./pass";

/** A solved fit, its cluster keys, and where its rows are. */
export interface FileFit {
  readonly state: FitState;
  readonly keys: readonly string[];
  readonly input: Input;
}

export function fileChanged({ settings }: Input): FastolsError {
  return new FastolsError(
    "DATA_CHANGED",
    `${settings.fileName} changed between two readings of it. Fit again when nothing is writing to it, or fit a copy.`,
  );
}

/** The fit's design on some of its rows. `codes` numbers each key's labels across all the parts. */
export function designOn(
  { state: { request, learned }, keys }: FileFit,
  table: FileTable,
  codes: readonly Map<string, number>[],
  grouping?: Grouping,
): Design {
  const { formula, model, weights, subset } = request;
  const scope = new Scope(columnsOf(table), learned, grouping);
  const side = (text: string) => sideOf(text, (name) => name in table);
  const keySides = keys.map(side);
  const design = buildDesign(model, scope, {
    weights: weights === undefined ? undefined : side(weights),
    subset: subset === undefined ? undefined : side(subset),
    // New rows have no response. Bound as a key, it drops the rows that the fit dropped.
    keys: [{ ...(model.response as Variable), source: formula }, ...keySides],
  });
  const [{ node: response }, ...bound] = design.keys;
  return {
    ...design,
    response: design.offset ? step("Subtract", response, design.offset) : response,
    keys: bound.map(({ label, node }, i) => {
      const value = bindKey(scope, keySides[i]);
      if (value.kind !== "text") return { label, node };
      const known = codes[i];
      const numbers = value.labels.map((text) => known.getOrInsert(text, known.size));
      return { label, node: numbers.length > 0 ? lookup(node, numbers) : node };
    }),
  };
}

/** Visits the fitted rows in order, each part as if it were all the rows of the solution. */
async function revisit(fit: FileFit, visit: (part: Solved) => void): Promise<void> {
  const { solution } = fit.state;
  const codes = fit.keys.map(() => new Map<string, number>());
  const seen = await pass(
    fit.input,
    () => ({ rows: 0 }),
    (seen, table, rowCount) => {
      if (rowCount === 0) return;
      const design = designOn(fit, table, codes);
      const tally = tallyOf(planRows(design));
      seen.rows += tally.rows;
      if (tally.rows > 0) visit({ design, solution: { ...solution, tally } });
    },
  );
  if (seen.rows !== solution.tally.rows) throw fileChanged(fit.input);
}

/** Solves from the rows, with as many passes as `ols` would make to keep the accuracy promise. */
export async function solveAgain(fit: FileFit, method: Method): Promise<FitState> {
  const { names, intercept, figures, tally } = fit.state.solution;
  const solver = solverInParts(figures.size - 1, intercept, method);
  for (;;) {
    await revisit(fit, ({ design }) => solver.add(planRows(design)));
    const factorisation = solver.endPass();
    if (factorisation === undefined) continue;
    const solution = solutionOf(names, intercept, factorisation, tally);
    return { ...fit.state, solution, covariance: classical(solution) };
  }
}

async function findLag(fit: FileFit): Promise<number> {
  const n = fit.state.solution.tally.rows;
  const lags = pilotLags(n);
  const products = new Float64Array(lags + 1);
  const units: number[] = [];
  let carried = new Float64Array(0);
  await revisit(fit, (part) => {
    const scores = pilotScores(part, units);
    const joined = new Float64Array(carried.length + scores.length);
    joined.set(carried);
    joined.set(scores, carried.length);
    const counted = lagProducts(carried, lags);
    for (const [lag, sum] of lagProducts(joined, lags).entries())
      products[lag] += sum - counted[lag];
    carried = joined.slice(Math.max(joined.length - lags, 0));
  });
  return automaticLag(products, n);
}

function totalWeight(part: Solved): number {
  const { rowCount, weights = constant(1) } = part.design.frame;
  return totals(rowCount, arrayNode(onFittedRows(part, [weights])[0])).sum;
}

/** The fit with the covariance asked for, and with what prediction needs of the rows. */
export async function withCovariance(fit: FileFit, choice: VcovChoice): Promise<FitState> {
  const { state } = fit;
  const { solution } = state;
  const automatic = needsAutomaticLag(choice) ? await findLag(fit) : 0;
  const rule = scoreRule(choice, solution.tally.rows, automatic);
  const scores =
    choice.kind === "classical" ? undefined : scoresInParts(solution.factorisation, rule);
  const logarithm = logarithmOf(state.request.model.response?.expression);
  let labels: string[] = [];
  let [farthest, smeared, weight] = [0, 0, 0];
  await revisit(fit, (part) => {
    const { keys } = part.design;
    labels = keys.map(({ label }) => label);
    const nodes = keys.map(({ node }) => node);
    scores?.add(planRows(part.design, nodes));
    farthest = Math.max(farthest, farthestReach(fittedRows(part)));
    if (logarithm === undefined) return;
    const share = totalWeight(part);
    smeared += share * smearingFactor(part, logarithm);
    weight += share;
  });
  return {
    ...state,
    covariance: scores
      ? robustCovariance(solution, choice, rule, scores.finish(), labels)
      : state.covariance,
    experience: { farthest, smearing: logarithm ? smeared / weight : NaN },
  };
}
