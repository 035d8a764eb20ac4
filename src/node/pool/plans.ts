// Schedules for a range of their rows, and in a form that can be posted to a worker.

import type { Column } from "../../data/column";
import type { Node, Source } from "../../engine/graph";
import type { Schedule, Task } from "../../engine/schedule";
import { FastolsError } from "../../errors";

/** A column held in one array. */
class Held implements Source {
  constructor(readonly values: Float64Array) {}

  read(start: number, count: number, target: Float64Array, offset: number): void {
    target.set(this.values.subarray(start, start + count), offset);
  }
}

/** A source of `rowCount` rows, from row `first` on. It is missing outside them, as a lag needs. */
class Shifted implements Source {
  constructor(
    readonly whole: Source,
    readonly first: number,
    readonly rowCount: number,
  ) {}

  read(start: number, count: number, target: Float64Array, offset: number): void {
    const wanted = this.first + start;
    const from = Math.max(wanted, 0);
    const to = Math.min(wanted + count, this.rowCount);
    if (to - from < count) target.fill(NaN, offset, offset + count);
    if (to > from) this.whole.read(from, to - from, target, offset + from - wanted);
  }
}

/** The source's first `count` rows, if they are in shared memory already. */
export function sharedValues(source: Source, count: number): Float64Array | undefined {
  if (source instanceof Shifted) {
    const { whole, first } = source;
    return first < 0 ? undefined : sharedValues(whole, first + count)?.subarray(first);
  }
  const values = source instanceof Held ? source.values : (source as Partial<Column>).cells?.typed;
  return values?.buffer instanceof SharedArrayBuffer && count <= values.length
    ? values.subarray(0, count)
    : undefined;
}

export function sourcesOf({ tasks }: Schedule): Source[] {
  return tasks.flatMap(({ node }) => (node.kind === "source" ? [node.source] : []));
}

/** How much would have to be copied for a worker to read the sources. */
export function unsharedBytes(sources: readonly Source[], rowCount: number): number {
  return 8 * rowCount * sources.filter((source) => !sharedValues(source, rowCount)).length;
}

/** The schedule with other nodes in its sources' slots. Its faults name rows from `first` on. */
function withSources(
  plan: Schedule,
  first: number,
  rowCount: number,
  replace: (source: Source, lag: number) => Node,
): Schedule {
  const tasks = plan.tasks.map((task) =>
    task.node.kind === "source"
      ? { ...task, node: replace(task.node.source, task.node.lag) }
      : task,
  );
  const fault = (node: Node, row: number, value: number) => {
    const slot = tasks.findIndex((task) => task.node === node);
    return plan.selection.fault(plan.tasks[slot].node, first + row, value);
  };
  return { ...plan, tasks, selection: { ...NO_NODES, rowCount, fault } };
}

/** Once a selection is scheduled, its slots are read and its nodes are not. */
const NO_NODES = { required: [], subset: undefined, weights: undefined };

/** The schedule of rows [from, to) alone. Lags still reach the rows outside. */
export function slicePlan(plan: Schedule, from: number, to: number): Schedule {
  return withSources(plan, from, to - from, (source, lag) => ({
    kind: "source",
    source: new Shifted(source, from - lag, plan.selection.rowCount),
    lag: 0,
  }));
}

export function sharedCopy<Values extends Float64Array | Int32Array>(values: Values): Values {
  const Type = values.constructor as new (buffer: SharedArrayBuffer) => Values;
  const copy = new Type(new SharedArrayBuffer(values.byteLength));
  copy.set(values);
  return copy;
}

/** The schedule with each of its sources read once, whole, into shared memory. */
export function sharePlan(plan: Schedule): Schedule {
  const { rowCount } = plan.selection;
  return withSources(plan, 0, rowCount, (source, lag) => {
    let values = sharedValues(source, rowCount);
    if (values === undefined) {
      values = new Float64Array(new SharedArrayBuffer(8 * rowCount));
      source.read(0, rowCount, values, 0);
    }
    return { kind: "source", source: new Held(values), lag };
  });
}

/** A source as an array. If that had to be made, its buffer is added to `moved`. */
export function packSource(source: Source, rowCount: number, moved: ArrayBuffer[]): Float64Array {
  const shared = sharedValues(source, rowCount);
  if (shared) return shared;
  const values = new Float64Array(rowCount);
  source.read(0, rowCount, values, 0);
  moved.push(values.buffer);
  return values;
}

export function unpackSource(values: Float64Array): Source {
  return new Held(values);
}

type PackedNode =
  | Extract<Node, { kind: "constant" | "table" }>
  | { readonly kind: "source"; readonly values: Float64Array; readonly lag: number }
  | { readonly kind: "step" };

export interface PackedPlan extends Omit<Schedule, "selection" | "tasks"> {
  readonly rowCount: number;
  readonly tasks: readonly (Omit<Task, "node"> & { readonly node: PackedNode })[];
}

export function packPlan({ selection, ...plan }: Schedule, moved: ArrayBuffer[]): PackedPlan {
  const { rowCount } = selection;
  const pack = (node: Node): PackedNode => {
    // A task has its step's operands as slots, and a long chain of nodes could not be cloned.
    if (node.kind === "step") return { kind: "step" };
    if (node.kind === "kernel") throw new TypeError("A formula's own columns have no such node.");
    if (node.kind !== "source") return node;
    return { kind: "source", values: packSource(node.source, rowCount, moved), lag: node.lag };
  };
  const tasks = plan.tasks.map((task) => ({ ...task, node: pack(task.node) }));
  return { ...plan, rowCount, tasks };
}

/** A worker knows no names, so the caller runs a faulty piece again to describe the fault. */
export function namelessFault(): FastolsError {
  return new FastolsError("NOT_FINITE", "A row has a value that cannot be fitted.");
}

export function unpackPlan({ rowCount, ...plan }: PackedPlan): Schedule {
  const unpack = (node: PackedNode) =>
    node.kind === "source"
      ? { kind: node.kind, source: unpackSource(node.values), lag: node.lag }
      : node;
  return {
    ...plan,
    tasks: plan.tasks.map((task) => ({ ...task, node: unpack(task.node) as Node })),
    selection: { ...NO_NODES, rowCount, fault: namelessFault },
  };
}
