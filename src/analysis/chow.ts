import { constant, type Node, step } from "../engine/graph";
import { measureRows } from "../engine/influence";
import { numberKeys } from "../engine/number-keys";
import { arrayNode, present } from "../engine/series";
import { FastolsError } from "../errors";
import { type Fit, rowsOf } from "../fit/fit";
import type { StateWithRows } from "../fit/state";
import type { Key } from "../formula/design";
import type { ColumnOption } from "../formula/extra";
import { widened } from "../formula/widen";
import { checkComplete, keyOf, plainLabel } from "../inference/keys";
import type { TestResult } from "../inference/linear";
import { covarianceLike, estimateCovariance, readVcov, type Vcov } from "../inference/robust";
import { MAX_COLUMNS } from "../limits";
import { badOption, checkKeys } from "../options";
import { fittedRows, onFittedRows, type Solved } from "../solve/rows";
import { solve } from "../solve/solution";
import { times } from "./calculus";
import { checkHasError, nonsingular } from "./estimate";
import { axis, keptColumns, testSubspace } from "./subspaces";

/** The options of `chowTest`. Give one of `group` and `at`. */
export interface ChowOptions {
  /** The index in the table of the first row after the break. */
  readonly at?: number | undefined;
  /** In place of `at`: a column or an expression, such as `"year >= 1974"`, that splits the rows. */
  readonly group?: ColumnOption | undefined;
  /** The fit's own unless set. */
  readonly vcov?: Vcov | undefined;
}

function regimeOf({ design }: StateWithRows, { at, group }: ChowOptions): Key {
  if ((at === undefined) === (group === undefined))
    throw new FastolsError("BAD_OPTION", "chowTest() needs either at or group, and not both.");
  if (at === undefined) return keyOf(design, "group", group);
  const { rowCount } = design.frame;
  if (Number.isInteger(at) && at > 0 && at < rowCount)
    return { label: "at", node: arrayNode(new Float64Array(rowCount).fill(1, at)) };
  const wanted = `a row's index from 1 to ${rowCount - 1} (for a value, write group: "year >= 1974")`;
  throw badOption("at", wanted, at);
}

/** Each fitted row's regime in `ids`, and each regime's value in `keys`. */
function regimesIn(state: StateWithRows, { label, node }: Key) {
  const [values, response] = onFittedRows(state, [node, state.design.response as Node]);
  checkComplete("group", label, values, response);
  const { ids, keys } = numberKeys(present(values));
  if (keys.length * state.solution.names.length <= MAX_COLUMNS) return { ids, keys };
  throw new FastolsError(
    "TOO_LARGE",
    `A model for each of ${keys.length} groups would need more than ${MAX_COLUMNS} columns. Use fewer groups.`,
  );
}

function unmeasured(reason: string): FastolsError {
  return new FastolsError(
    "NOT_APPLICABLE",
    `A robust covariance judges each group by its own residuals, and ${reason}, so the p-value would be far too small. Pass { vcov: "classical" }, or use larger groups.`,
  );
}

/** Refuses regimes whose own fits leave a sandwich too little of their errors to measure. */
function checkMeasurable(
  narrow: Solved,
  wider: Solved,
  { ids, keys }: ReturnType<typeof regimesIn>,
  clusters: readonly Key[],
): void {
  const [before, after] = [narrow, wider].map((solved) =>
    present(measureRows(fittedRows(solved), "None").leverage),
  );
  if (after.some((leverage, i) => leverage === 1 && before[i] < 1))
    throw unmeasured("one group's coefficients fit some of its rows exactly");
  // Of each regime's rows, those that its coefficients leave free less those that they use up.
  const spare = new Float64Array(keys.length);
  for (let i = 0; i < ids.length; i++) spare[ids[i]] += 1 - 2 * after[i];
  if (spare.some((rows) => rows < -0.5))
    throw unmeasured("one group has fewer than two rows for each coefficient");
  for (const { label, node } of clusters) {
    const values = present(onFittedRows(narrow, [node])[0]);
    const seen = new Float64Array(keys.length);
    for (let i = 0; i < ids.length; i++) seen[ids[i]] = values[i];
    const spanning = new Set(ids.filter((id, i) => values[i] !== seen[id]));
    if (spanning.size < keys.length)
      throw unmeasured(`all of one group's rows have the same ${plainLabel(label)}`);
  }
}

/**
 * Tests whether every coefficient is the same before and after a break, or in all groups. A group
 * too short for a fit of its own counts for as many restrictions as it has rows, which only the
 * classical covariance can test.
 *
 * Reference: Chow (1960), Econometrica 28, 591-605.
 *
 * @example
 * chowTest(fit, { group: "year >= 1974" }); // { name, statistic, df: [3, 30], pValue }
 * chowTest(fit, { at: 14 });
 */
export function chowTest(fit: Fit, options: ChowOptions): TestResult {
  const state = rowsOf(fit, "chowTest");
  checkKeys(options, ["at", "group", "vcov"]);
  const choice = options.vcov === undefined ? undefined : readVcov(options.vcov);
  const regime = regimeOf(state, options);
  const { design } = state;
  const regimes = regimesIn(state, regime);
  const changes = Array.from(regimes.keys.subarray(1)).flatMap((value) => {
    const inside = step("Equal", regime.node, constant(value));
    const slopes = design.predictors.map((node) => times(inside, node));
    return design.model.intercept ? [inside, ...slopes] : slopes;
  });
  const wider = {
    ...design,
    frame: widened(design.frame, [regime.node]),
    predictors: [...design.predictors, ...changes],
    names: [...design.names, ...changes.map((_, j) => `change ${j + 1}`)],
  };
  const solution = solve(wider, "auto");
  const tested = keptColumns(solution).filter((j) => j > design.predictors.length);
  if (tested.length === 0) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      changes.length === 0
        ? "All the fitted rows are in one group, so there is nothing to compare."
        : "The model already gives each group its own coefficients.",
    );
  }
  checkHasError(solution, "A model for each group");
  const solved = { design: wider, solution };
  const keys = choice?.kind === "cluster" ? choice.keys : [];
  const clusters = keys.map((key) => keyOf(design, "cluster", key));
  const covariance = choice
    ? estimateCovariance(solved, choice, clusters)
    : covarianceLike(state, solved);
  if (covariance.meat) checkMeasurable(state, solved, regimes, covariance.clusters ?? []);
  const estimates = { solution, covariance };
  const directions = tested.map((j) => axis(solution, j));
  return nonsingular(estimates, testSubspace(estimates, "Chow test", directions).test);
}
