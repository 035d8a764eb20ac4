import { findIndicators, type Indicators } from "./factors";
import type { Node, Selection } from "./graph";
import { kernels } from "./core";

export interface Task {
  readonly node: Node;
  /** For a step: its operation's code and its operands' slots. */
  readonly op: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
  /** For a kernel: its inputs' slots. */
  readonly inputs?: readonly number[];
}

/** The order in which a block's columns are worked out. Task i fills slot i. */
export interface Schedule {
  readonly selection: Selection;
  readonly tasks: readonly Task[];
  /** The tasks before this one run on every row, and the rest on the selected rows alone. */
  readonly screened: number;
  readonly required: readonly number[];
  /** The slots that lose their dropped rows: those of the first tasks that are read afterwards. */
  readonly compacted: readonly number[];
  /** Slots, or -1. */
  readonly subset: number;
  readonly weights: number;
  readonly columns: readonly number[];
  readonly factors: readonly Indicators[];
}

/**
 * Orders the work for `columns`, which must be made from the selection's required nodes or be
 * among the `carried` ones, which have no say in the selection.
 */
export function schedule(
  selection: Selection,
  columns: readonly Node[],
  carried: readonly Node[] = [],
): Schedule {
  const tasks: Task[] = [];
  const slots = new Map<Node, number>();
  // Formulas can chain more steps than the call stack has room for.
  const pending: Node[] = [];
  const place = (root: Node): number => {
    pending.push(root);
    let slot = -1;
    while (pending.length > 0) {
      const node = pending[pending.length - 1];
      slot = slots.get(node) ?? -1;
      if (slot < 0) {
        if (node.kind === "step") {
          const a = slots.get(node.a);
          const b = slots.get(node.b);
          const c = slots.get(node.c);
          if (a === undefined || b === undefined || c === undefined) {
            pending.push(node.c, node.b, node.a);
            continue;
          }
          tasks.push({ node, op: kernels().Op[node.op], a, b, c });
        } else if (node.kind === "kernel") {
          const lacking = node.inputs.filter((input) => !slots.has(input));
          pending.push(...lacking);
          if (lacking.length > 0) continue;
          const inputs = node.inputs.map((input) => slots.get(input) ?? -1);
          tasks.push({ node, op: -1, a: -1, b: -1, c: -1, inputs });
        } else tasks.push({ node, op: -1, a: -1, b: -1, c: -1 });
        slot = tasks.length - 1;
        slots.set(node, slot);
      }
      pending.pop();
    }
    return slot;
  };
  const required: number[] = [];
  const isRequired: boolean[] = [];
  for (const node of selection.required) {
    const slot = place(node);
    if (!isRequired[slot]) required.push(slot);
    isRequired[slot] = true;
  }
  const subset = selection.subset ? place(selection.subset) : -1;
  const weights = selection.weights ? place(selection.weights) : -1;
  for (const node of carried) place(node);
  const screened = tasks.length;
  const placed = columns.map(place);
  let compacted = required;
  if (carried.length > 0) {
    // A carried node may have had a design column made before the rows were selected.
    const read = [
      ...required,
      ...placed,
      ...tasks.slice(screened).flatMap(({ a, b, c, inputs }) => inputs ?? [a, b, c]),
    ];
    compacted = [...new Set(read)].filter(
      (slot) => slot >= 0 && slot < screened && tasks[slot].node.kind !== "table",
    );
  }
  const factors = findIndicators(tasks, placed, isRequired);
  return {
    selection,
    tasks,
    screened,
    required,
    compacted,
    subset,
    weights,
    columns: placed,
    factors,
  };
}
