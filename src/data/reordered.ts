import type { Cells } from "./column";
import type { Columns } from "./table";

/** Another order for a table's rows. */
export class Permutation {
  private inverse: Int32Array | undefined;

  /** Row i of the table goes to `places[i]`. */
  constructor(readonly places: Int32Array) {}

  /** The table's row that is at each place. */
  get order(): Int32Array {
    if (this.inverse === undefined) {
      const { places } = this;
      const inverse = new Int32Array(places.length);
      for (let row = 0; row < places.length; row++) inverse[places[row]] = row;
      this.inverse = inverse;
    }
    return this.inverse;
  }
}

class ReorderedCells implements Cells {
  readonly length: number;
  readonly typed = undefined;

  constructor(
    private readonly cells: Cells,
    private readonly permutation: Permutation,
  ) {
    this.length = cells.length;
  }

  get origin(): unknown {
    return this.cells.origin;
  }

  get order(): Int32Array {
    return this.permutation.order;
  }

  /** The first row of the table stays first unless it is in no group. */
  at(row: number): unknown {
    return this.cells.at(row === this.permutation.places[0] ? 0 : this.order[row]);
  }

  copyNumbers(start: number, end: number, target: Float64Array, offset: number): number {
    if (end - start === this.length && this.scatter(target, offset)) return end;
    const { order, cells } = this;
    const { typed } = cells;
    let row = start;
    if (typed?.length === order.length)
      for (; row < end; row++) target[row + offset] = typed[order[row]];
    for (; row < end; row++) {
      const value = cells.at(order[row]);
      if (typeof value !== "number" || Number.isNaN(value)) break;
      target[row + offset] = value;
    }
    return row;
  }

  /**
   * Copies the whole column, if it holds only numbers and gaps. Reading in the table's order and
   * writing to each group in turn is several times quicker than reading in the new order.
   */
  private scatter(target: Float64Array, offset: number): boolean {
    const { cells } = this;
    const { typed } = cells;
    const { places } = this.permutation;
    if (typed?.length === places.length) {
      for (let row = 0; row < places.length; row++) target[offset + places[row]] = typed[row];
      return true;
    }
    for (let row = 0; row < places.length; row++) {
      const value = cells.at(row) ?? NaN;
      if (typeof value !== "number") return false;
      target[offset + places[row]] = Number.isNaN(value) ? NaN : value;
    }
    return true;
  }
}

/** A table read in another order. A column of the wrong length is left as it is, to be refused. */
export class Reordered implements Columns {
  constructor(
    private readonly table: Columns,
    private readonly permutation: Permutation,
  ) {}

  rowCount(): number {
    return this.permutation.places.length;
  }

  names(): string[] {
    return this.table.names();
  }

  find(name: string): Cells | undefined {
    const cells = this.table.find(name);
    return cells?.length === this.rowCount() ? new ReorderedCells(cells, this.permutation) : cells;
  }
}
