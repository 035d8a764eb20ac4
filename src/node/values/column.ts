import type { ColumnHabits } from "../habits";
import {
  type CellReader,
  type Column,
  clean,
  gaps,
  isMissing,
  type Place,
  settlesNA,
  strayError,
} from "./cells";
import { DateReader } from "./dates";
import { EXPECTED, type Kind, kindOfColumn } from "./kinds";
import { LabelReader } from "./labels";
import { type Assumptions, NumberReader } from "./numbers";

/**
 * Reads a column as the kind that its first chunk with any values shows. Chunks before that one
 * come out as NaN.
 */
export class InferringReader implements CellReader {
  kind: Kind | undefined;
  private reader: CellReader | undefined;
  /** The first line of each missing marker passed so far: "NA" may yet turn out to be a code. */
  private readonly markers = new Map<string, number>();

  constructor(
    private readonly place: Place,
    private readonly assumptions: Assumptions,
  ) {}

  read(cells: readonly string[], lines: readonly number[]): Column {
    this.reader ??= this.choose(cells, lines);
    return this.reader?.read(cells, lines) ?? gaps(cells.length);
  }

  get habits(): ColumnHabits {
    if (this.reader) return this.reader.habits ?? {};
    return { dropsNA: this.markers.has("NA") && !settlesNA(this.place.settings) };
  }

  finish(): void {
    this.reader?.finish?.();
  }

  private choose(cells: readonly string[], lines: readonly number[]): CellReader | undefined {
    const { settings } = this.place;
    const counts = new Map<string, number>();
    for (const [i, cell] of cells.entries()) {
      const text = clean(cell);
      if (!isMissing(text, settings)) counts.set(text, (counts.get(text) ?? 0) + 1);
      else if (!this.markers.has(text)) this.markers.set(text, lines[i]);
    }
    if (counts.size === 0) {
      // A column that opens with nothing but a declared label is text.
      const hasLabel = settings.notMissing?.some((label) => this.markers.has(label));
      if (hasLabel) this.kind = "text";
      return hasLabel ? new LabelReader(this.place, true) : undefined;
    }
    this.kind = kindOfColumn(counts, settings.units);
    const reader = readerFor(this.kind, this.place, this.assumptions);
    if (reader instanceof LabelReader)
      reader.read([...this.markers.keys()], [...this.markers.values()]);
    return reader;
  }
}

export function readerFor(kind: Kind, place: Place, assumptions: Assumptions): CellReader {
  switch (kind) {
    case "number":
      return new NumberReader(place, assumptions);
    case "date":
      return new DateReader(place);
    case "boolean":
      return { read: (cells, lines) => cells.map((cell, i) => readBoolean(cell, lines[i], place)) };
    case "text":
      return new LabelReader(place, true);
  }
}

function readBoolean(cell: string, line: number, place: Place): boolean | null {
  const text = clean(cell);
  const word = text.toLowerCase();
  if (isMissing(text, place.settings)) return null;
  if (word === "true" || word === "false") return word === "true";
  throw strayError(place, line, text, EXPECTED.boolean);
}
