import { describe, describeRow } from "../describe";
import type { Node, Selection } from "../engine/graph";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { quoteName } from "./deparse";
import type { Scope } from "./scope";
import type { Variable } from "./syntax";

const MOST_NAMED = 4;

/** The values that decide whether a row enters a fit, and what to say when one is at fault. */
export class Frame implements Selection {
  readonly required: Node[] = [];
  subset: Node | undefined;
  weights: Node | undefined;
  /** The interaction that a node is, or is a step towards. */
  nameOfProduct: ((node: Node) => string | undefined) | undefined;
  /** The variable behind each required node. */
  private readonly variables: Variable[] = [];
  private subsetVariable: Variable | undefined;

  constructor(readonly scope: Scope) {}

  get rowCount(): number {
    return this.scope.rowCount;
  }

  /** Drops the rows where `node` is missing. */
  require(variable: Variable, node: Node): Node {
    this.required.push(node);
    this.variables.push(variable);
    return node;
  }

  /** Also drops the rows that another frame of the same scope does. */
  include({ required, variables }: Frame): void {
    this.required.push(...required);
    this.variables.push(...variables);
  }

  restrict(variable: Variable, node: Node): void {
    this.subset = node;
    this.subsetVariable = variable;
  }

  fault(node: Node, row: number, value: number): FastolsError {
    const variable =
      node === this.subset ? this.subsetVariable : this.variables[this.required.indexOf(node)];
    const place = describeRow(this.scope.tableRow(row));
    if (variable === undefined) {
      const name = this.nameOfProduct?.(node) ?? "The response less its offsets";
      return new FastolsError("NOT_FINITE", `${name} overflows in ${place}. Rescale its columns.`);
    }
    const { label, expression } = variable;
    // A computed value that is faulty arrives as Infinity, whatever it was.
    const finding =
      node.kind === "source" && expression.kind === "name"
        ? `${label} is ${value} in ${place}`
        : `${label} ${Number.isFinite(value) ? `is ${value}` : "has no finite value"} in ${place}${this.inputsAt(node, row)}`;
    if (node === this.weights)
      return new FastolsError(
        "BAD_WEIGHTS",
        `A weight must be finite and not negative, but ${finding}.`,
      );
    const advice =
      node === this.subset
        ? "guard the condition, as in is.finite(x) & x > 0"
        : "leave the row out with a subset";
    return new FastolsError(
      "NOT_FINITE",
      `${finding}. Correct the value, make it missing, or ${advice}.`,
    );
  }

  /** The cells that went into a node's value in one row, as a clause. */
  private inputsAt(node: Node, row: number): string {
    const inputs = this.scope.inputsOf(node).filter(({ lag }) => lag <= row);
    const cells = inputs.slice(0, MOST_NAMED).map(({ column, lag }) => {
      const cell = `${quoteName(column.name)} is ${describe(column.cells.at(row - lag))}`;
      return lag === 0 ? cell : `${cell} in ${describeRow(this.scope.tableRow(row - lag))}`;
    });
    return cells.length > 0 ? `, where ${cells.join(" and ")}` : "";
  }

  /** Why no row was selected. */
  noRows(): FastolsError {
    const { rowCount, subset } = this;
    const error = (cause: string) =>
      new FastolsError("NO_ROWS", `There are no complete rows to fit: ${cause}.`);
    if (rowCount === 0) return error("the data is empty");
    if (subset && totals(rowCount, subset).peak === 0)
      return error(`no row meets the subset ${this.subsetVariable?.label}`);
    const found = this.required.map((node) => totals(rowCount, node));
    const labelsWhere = (test: (count: number) => boolean) =>
      [
        ...new Set(this.variables.filter((_, i) => test(found[i].count)).map(({ label }) => label)),
      ].slice(0, MOST_NAMED);
    const empty = labelsWhere((count) => count === 0);
    if (empty.length > 0) return error(`every value of ${empty.join(" and of ")} is missing`);
    if (this.weights && totals(rowCount, this.weights).peak === 0)
      return error("every weight is zero");
    const gaps = labelsWhere((count) => count < rowCount);
    const causes = [
      ...(gaps.length > 0 ? [`lacks a value of ${gaps.join(" or of ")}`] : []),
      ...(subset ? ["is outside the subset"] : []),
      ...(this.weights ? ["has a weight of zero"] : []),
    ];
    return error(`each row ${causes.join(" or ")}`);
  }
}
