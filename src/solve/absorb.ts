// Fixed effects without their indicators. By the theorem of Frisch, Waugh and Lovell, the slopes and
// residuals are those of what the effects leave of each column.

import { type Absorber, Levels, levelNode, type Tables } from "../engine/absorber";
import { perColumn, relationOf } from "../engine/factorisation";
import { constant, lookup, type Node, step } from "../engine/graph";
import { withErrorVariance, withResponseOf } from "../engine/restate";
import { withWorkspace } from "../engine/core";
import type { Design } from "../formula/design";
import { absorbedRank, probeDraws } from "./absorbed-rank";
import type { Solved } from "./rows";
import { type MethodChoice, type Solution, solutionOf, solve } from "./solution";

/** How far the effects are solved: at first, and then if the fit is close enough to need more. */
const TOLERANCES = [1e-12, 1e-15];

/** Each round solves for what the last one left. Weak links between levels make for more of them. */
const MOST_ROUNDS = 8;

/** With a level below this share of the heaviest, one round can stop short however well it fits. */
const LIGHT = 1e-6;

/** A column is close when less than this share of its parts' spread is left of it. */
const CLOSE = 1e-3;

/** A column is aliased below these shares of its parts' sizes, before and after the effects. */
const ROUNDING = 1e-14;
const UNSOLVED = 1e-10;

/** Cancelling effects are of a size near 1, so a sum of them above this is not zero. */
export const UNCONNECTED = 1e-6;

/** A column's regression on the effects: its shift, plus a value for the row's level of each. */
export interface Between {
  readonly shift: number;
  readonly tables: Tables;
}

/** A sum that the effects leave nothing of: Σ multiples[j] predictor[j], the last being aliased. */
export interface Dependency {
  readonly multiples: Float64Array;
  /** By how much a row may miss it. */
  readonly slack: number;
}

export interface Absorbed extends Solved {
  /** Which of the keys each effect is. The one with the most levels is first. */
  readonly order: readonly number[];
  /** For each effect: its levels, their weights, and which of them a row has. */
  readonly keys: Tables;
  readonly weights: Tables;
  readonly levels: readonly Node[];
  /** For each predictor, and then the response. */
  readonly between: readonly Between[];
  readonly dependencies: readonly Dependency[];
  /** If some levels cannot be compared: effects that add up to zero just where they can. */
  readonly cancelling: Tables | undefined;
  readonly converged: boolean;
}

/** What the effects leave of a column. */
export function within(node: Node, { shift, tables }: Between, levels: readonly Node[]): Node {
  return tables.reduce(
    (left, table, f) => step("Subtract", left, lookup(levels[f], table)),
    shift === 0 ? node : step("Subtract", node, constant(shift)),
  );
}

/** The root mean squares, in the user's units, of a figure of each column after the constant. */
function sizesOf({ factorisation, figures }: Solution, which: "Norm" | "ShiftedNorm"): number[] {
  const scales = perColumn(factorisation, "Scale", 1);
  const root = Math.sqrt(figures.totalWeight);
  return Array.from(perColumn(factorisation, which, 1), (norm, j) => norm / root / scales[j]);
}

/** Each column's relation to the earlier ones in the user's units, and what that leaves of it. */
function relationsOf({ factorisation, figures }: Solution) {
  const scales = perColumn(factorisation, "Scale", 1);
  const remainders = perColumn(factorisation, "Remainder", 1);
  remainders[remainders.length - 1] = figures.residualSquares;
  return Array.from(remainders, (remainder, j) => {
    const multiples = relationOf(factorisation, j + 1)
      .subarray(1)
      .map((u, i) => u * (scales[i] / scales[j]));
    return {
      multiples,
      left: Math.sqrt(remainder / figures.totalWeight) / scales[j],
      weigh: (sizes: readonly number[]) =>
        multiples.reduce((sum, u, i) => sum + Math.abs(u) * sizes[i], 0),
    };
  });
}

/**
 * The solver takes what the effects leave for data, even if it is only their rounding. So columns
 * are judged here against their `sizes` before the effects, and aliased ones become zeros.
 */
function settleRank(solved: Solved, sizes: readonly number[], method: MethodChoice) {
  const dependencies: Dependency[] = [];
  const zero = constant(0);
  const own = sizesOf(solved.solution, "Norm");
  let { design, solution } = solved;
  for (;;) {
    const predictors = design.predictors.slice();
    // After a column of noise that the solver kept, the later relations mean nothing.
    let isSound = true;
    relationsOf(solution).forEach(({ multiples, left, weigh }, j) => {
      if (j === predictors.length || predictors[j] === zero) return;
      const isAbsorbed = own[j] <= ROUNDING * sizes[j];
      const noise = isAbsorbed
        ? ROUNDING * sizes[j]
        : ROUNDING * weigh(sizes) + UNSOLVED * weigh(own);
      if (!(isAbsorbed || (isSound && left <= noise))) return;
      isSound &&= left === 0;
      predictors[j] = zero;
      dependencies.push({
        multiples: isAbsorbed ? multiples.fill(0).fill(1, j) : multiples,
        slack: 100 * noise * Math.sqrt(solution.tally.rows),
      });
    });
    if (predictors.every((node, j) => node === design.predictors[j]))
      return { design, solution, dependencies };
    design = { ...design, predictors };
    solution = solve(design, method);
  }
}

function isSpreadWidely(weights: Float64Array): boolean {
  const most = weights.reduce((a, b) => Math.max(a, b));
  return weights.some((weight) => weight < LIGHT * most);
}

/** A column plus some multiples of the earlier ones, and the size of that sum. */
interface Target {
  readonly multiples: readonly number[];
  readonly size: number;
}

function addTables(to: Tables, from: Tables, multiple: number): Tables {
  return to.map((table, f) => table.map((value, level) => value + multiple * from[f][level]));
}

/** Each column's coefficients on the effects, found from those of its target. */
function effectsOn(absorber: Absorber, columns: Node[], targets: Target[], tolerance: number) {
  const sums = targets.map(({ multiples }, j) =>
    multiples.reduce(
      (sum, multiple, i) => step("Add", sum, step("Multiply", columns[i], constant(multiple))),
      columns[j],
    ),
  );
  const units = targets.map(({ size }) => size || 1);
  const found = absorber.effectsOn(sums, units, tolerance);
  targets.forEach(({ multiples }, j) => {
    found[j] = multiples.reduce(
      (sum, multiple, i) => addTables(sum, found[i], -multiple),
      found[j],
    );
  });
  return found;
}

/** `keyNodes` must be among the design's required nodes. */
export function absorb(source: Design, keyNodes: readonly Node[], method: MethodChoice): Absorbed {
  const names = source.names.slice(Number(source.model.intercept));
  const withIntercept = (intercept: boolean) => ({ ...source.model, intercept });
  const pooled = solve({ ...source, model: withIntercept(true), names: ["", ...names] }, "auto");
  const [sizes, spreads] = [sizesOf(pooled, "Norm"), sizesOf(pooled, "ShiftedNorm")];
  const [shifts, scales] = (["Shift", "Scale"] as const).map((which) =>
    perColumn(pooled.factorisation, which, 1),
  );
  const columns = [...source.predictors, source.response as Node];
  return withWorkspace(() => {
    const found = new Levels(source.frame, keyNodes, pooled.tally.rows);
    const order = [...keyNodes.keys()].sort((a, b) => found.keys[b].length - found.keys[a].length);
    const keys = order.map((f) => found.keys[f]);
    const levels = order.map((f, i) => levelNode(keyNodes[f], keys[i]));
    const absorber = found.absorber(order, true);
    const between = columns.map((_, j) => ({ shift: shifts[j] / scales[j], tables: [] as Tables }));
    const left = () => columns.map((node, j) => within(node, between[j], levels));
    let solved!: Solved;
    const { weights } = absorber;
    const isUneven = keys.length > 1 && isSpreadWidely(weights[0]);
    // A close column's turn goes to what the earlier ones leave of it, whose errors are what count.
    let targets: Target[] = spreads.map((size) => ({ size, multiples: [] }));
    let lefts: number[] = [];
    let isSettled = false;
    for (let round = 0; round < MOST_ROUNDS && !isSettled; round++) {
      effectsOn(absorber, left(), targets, TOLERANCES[Math.min(round, 1)]).forEach((tables, j) => {
        between[j].tables = round === 0 ? tables : addTables(tables, between[j].tables, 1);
      });
      const predictors = left();
      const response = predictors.pop();
      const design = { ...source, model: withIntercept(false), names, predictors, response };
      solved = { design, solution: solve(design, method) };
      const own = sizesOf(solved.solution, "Norm");
      const relations = relationsOf(solved.solution);
      isSettled = true;
      targets = relations.map(({ multiples, left, weigh }, j) => {
        const isClose = left < CLOSE * weigh(spreads);
        // What is left is a column's own only once another round fails to halve it.
        const isFinal = round > 0 && (left >= lefts[j] / 2 || left <= ROUNDING * weigh(sizes));
        isSettled &&= isFinal || !(isClose || isUneven);
        // Large multiples that cancel would bring in more rounding than they remove.
        return isClose && left > 0 && CLOSE * weigh(own) <= own[j]
          ? { size: left, multiples: [...multiples.subarray(0, -1)] }
          : { size: own[j], multiples: [] };
      });
      lefts = relations.map(({ left }) => left);
    }
    const { design, solution, dependencies } = settleRank(solved, sizes, method);
    const rank = absorbedRank(found, order);
    const isConnected = rank === keys.reduce((sum, { length }) => sum + length - 1, 1);
    const residual = relationsOf(solution)[names.length];
    const isPerfect = residual.left <= (ROUNDING / 20) * residual.weigh(sizes);
    const factorisation = withErrorVariance(
      withResponseOf(solution.factorisation, pooled.factorisation),
      {
        rank: solution.figures.rank + rank,
        residualSquares: isPerfect ? 0 : solution.figures.residualSquares,
      },
    );
    return {
      design,
      solution: solutionOf(names, false, factorisation, solution.tally),
      order,
      keys,
      weights,
      levels,
      between,
      dependencies,
      cancelling: isConnected
        ? undefined
        : found.absorber(order, false).cancellingEffects(1, probeDraws())[0],
      converged: absorber.converged && isSettled,
    };
  });
}
