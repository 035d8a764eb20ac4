import { groupRows } from "../bulk/grouping";
import type { Columns } from "../data/table";
import { sumRows } from "../engine/bulk/sums";
import { bindRequest } from "../fit/request";
import { Compiler } from "../formula/compiler";
import type { Design } from "../formula/design";
import { planRows } from "../solve/solution";
import {
  columnIdentities,
  type GroupState,
  groupId,
  partlyHidden,
  type SeenVariable,
  type Specification,
  type State,
} from "./state";

function variablesOf({ model, frame }: Design): Map<string, SeenVariable> {
  const { learned, numericFactors } = frame.scope;
  return new Map(
    model.variables.map(({ label, expression }): [string, SeenVariable] => {
      const levels = learned.levels.get(label);
      if (levels === undefined) return [label, { kind: "number", levels: [], counts: [] }];
      const value = new Compiler(frame.scope, model.source).value(expression);
      const column = value.kind === "text" ? value.column : undefined;
      const rowsWith = new Map(column?.labels.map((level, code) => [level, column.counts[code]]));
      const counts = levels.map((level) => rowsWith.get(level) ?? 0);
      return [
        label,
        { kind: numericFactors?.has(label) ? "numeric levels" : "levels", levels, counts },
      ];
    }),
  );
}

/** The state of one table's rows alone. `constants` are any that were learned beforehand. */
export function stateOfRows(
  specification: Specification,
  table: Columns,
  constants: State["constants"],
): State {
  const { formula, by } = specification;
  for (const [name, values] of constants)
    if (values.length === 0 && table.find(name)) throw partlyHidden(name);
  const grouping = by && groupRows(table, by);
  const { request, design } = bindRequest(formula, table, specification, {
    grouping,
    keys: specification.keys,
    reserved: by && new Set(by),
    partOf: constants,
  });
  const columns = columnIdentities(design);
  const groups = new Map<string, GroupState>();
  let isEmpty = true;
  sumRows(
    planRows(design),
    design.model.intercept,
    grouping?.ends ?? [design.frame.rowCount],
    specification.mostBytes,
  ).forEach(({ sums, tally }, run) => {
    const key = grouping?.keys[grouping.places?.[run] ?? run];
    const { rows, missing, outsideSubset, zeroWeight, logWeights } = tally;
    groups.set(groupId(key), {
      key,
      counts: { rows, missing, outsideSubset, zeroWeight, logWeights },
      columns: sums ? columns : [],
      sums,
    });
    isEmpty &&= sums === undefined;
  });
  // A column with nothing in it passes for numbers, so only rows that count can tell its kind.
  return {
    dot: request.columns,
    constants: design.frame.scope.learned.constants,
    variables: isEmpty ? new Map() : variablesOf(design),
    groups,
  };
}
