// The second pass that gives each group of a file its robust errors.

import type { FitTable } from "../../bulk/fit-table";
import { type GroupKey, groupRows } from "../../bulk/grouping";
import { columnsOf } from "../../data/table";
import { scoreRuns } from "../../engine/bulk/scores";
import { solveSums } from "../../engine/bulk/sums";
import { type Factorisation, figuresOf, perColumn } from "../../engine/factorisation";
import { constant } from "../../engine/graph";
import { withRobustErrors } from "../../engine/sandwich";
import type { FitState } from "../../fit/state";
import type { Design } from "../../formula/design";
import { scoreRule, type VcovChoice } from "../../inference/robust";
import { planRows } from "../../solve/solution";
import { fitStateOf } from "../../stream/finish";
import { columnIdentities, groupId, partOf, type State } from "../../stream/state";
import type { AnyAccumulator } from "./accumulate";
import { type Input, pass } from "./pass";
import { designOn, fileChanged } from "./revisit";

/** A group's fit, and what its rows so far have given. */
interface Scored {
  readonly fit: Factorisation;
  readonly meat: Float64Array;
  readonly blind: number[];
}

/** By `groupId`. What residuals a perfect fit has are rounding, so it is left out. */
function solveGroups(state: State, whole: FitState, isAliased: boolean[]): Map<string, Scored> {
  const { model } = whole.request;
  const design = { model, names: whole.solution.names, termOf: whole.termOf } as Design;
  const columns = columnIdentities(design).map((column, j) => (isAliased[j] ? "" : column));
  const groups = new Map<string, Scored>();
  for (const [id, group] of state.groups) {
    const part = partOf(group, columns);
    const fit = part && solveSums(part, model.intercept);
    if (fit && figuresOf(fit).residualSquares > 0)
      groups.set(id, { fit, meat: new Float64Array((columns.length + 1) ** 2), blind: [] });
  }
  return groups;
}

/** The groups' fits, with HC errors in place of the classical ones. */
export async function robustGroups(
  sums: AnyAccumulator,
  input: Input,
  choice: VcovChoice,
): Promise<FitTable<GroupKey>> {
  const { specification, state } = sums.contents;
  const whole = fitStateOf(specification, state);
  const { factorisation, first, tally } = whole.solution;
  // As in olsBy, a column that is aliased in the whole table is left out of every group.
  const remainders = perColumn(factorisation, "Remainder", 1, figuresOf(factorisation).size - 1);
  const isAliased = Array.from(remainders, (remainder) => remainder === 0);
  const { power } = scoreRule(choice, tally.rows, 0);
  const { groups, rows } = await pass(
    input,
    () => ({ groups: solveGroups(state, whole, isAliased), rows: 0 }),
    (seen, table, rowCount) => {
      if (rowCount === 0) return;
      const grouping = groupRows(columnsOf(table), specification.by);
      const design = designOn({ state: whole, keys: [], input }, table, [], grouping);
      const predictors = design.predictors.map((node, j) => (isAliased[j] ? constant(0) : node));
      const { keys, places, ends } = grouping;
      const found = keys.map((_, run) => seen.groups.get(groupId(keys[places?.[run] ?? run])));
      const plan = planRows({ ...design, predictors });
      scoreRuns(plan, ends, (run) => found[run]?.fit, power).forEach(({ meats, rows }, run) => {
        seen.rows += rows;
        const group = found[run];
        if (group === undefined || meats === undefined) return;
        const [{ matrix }] = meats.parts;
        for (let at = 0; at < matrix.length; at++) group.meat[at] += matrix[at];
        for (const value of meats.blind) group.blind.push(value);
      });
    },
  );
  if (rows !== tally.rows) throw fileChanged(input);

  const fits = sums.fit() as FitTable<GroupKey>;
  const { standardErrors, terms, nObs, dfTest } = fits;
  for (const [i, key] of fits.keys.entries()) {
    const group = groups.get(groupId(key));
    if (group === undefined) continue;
    const factor = choice.kind === "HC1" ? nObs[i] / dfTest[i] : 1;
    const meat = group.meat.map((value) => value * factor);
    const robust = withRobustErrors(group.fit, meat, Float64Array.from(group.blind));
    const errors = perColumn(robust, "StandardError", first, first + terms.length);
    // A term that the group cannot estimate stays NaN.
    for (let j = 0, at = i * terms.length; j < terms.length; j++, at++)
      if (!Number.isNaN(standardErrors[at])) standardErrors[at] = errors[j];
  }
  return fits;
}
