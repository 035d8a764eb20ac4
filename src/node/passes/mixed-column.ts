// A column in which words and numbers may mix is known for what it is only at the end of the file.
// A pass reads it as its first values suggest, and says afterwards whether that was right.

import { type CellReader, type Column, gaps, type Place } from "../values/cells";
import { readerFor } from "../values/column";
import { type Kind, kindOfColumn } from "../values/kinds";
import { isValueOf, type Reading, settleMixed } from "../values/mixed";
import type { Assumptions } from "../values/numbers";

/** Bounds the memory spent on a column in which every value differs. */
const MOST_LABELS_COUNTED = 65_536;

export function isSameReading(a: Reading | undefined, b: Reading | undefined): boolean {
  return a?.kind === b?.kind && a?.isPure === b?.isPure;
}

export class MixedColumn {
  private readonly counts = new Map<string, number>();
  /** The kinds that every label so far has been of. */
  private pure: Kind[] = ["number", "boolean"];
  private reader: CellReader | undefined;

  /** `used` is the reading in force: one found by an earlier pass, or else that of the first values. */
  constructor(
    private readonly place: Place,
    public used: Reading | undefined,
    datesAsNumbers = false,
  ) {
    if (datesAsNumbers) this.pure.push("date");
  }

  /** The reading that the labels so far call for. */
  get found(): Reading | undefined {
    if (this.counts.size === 0) return undefined;
    const kind = kindOfColumn(this.counts, this.place.settings.units);
    const isPure = this.pure.includes(kind);
    return { kind: kind === "boolean" && !isPure ? "text" : kind, isPure };
  }

  read(labels: (string | null)[], lines: readonly number[], assumptions: Assumptions): Column {
    for (const label of labels) if (label !== null) this.count(label);
    this.used ??= this.found;
    if (this.used === undefined) return gaps(labels.length);
    const { kind, isPure } = this.used;
    if (kind === "text") return labels;
    this.reader ??= readerFor(kind, this.place, assumptions);
    const whole = { kind, isPure: isPure && this.pure.includes(kind), reader: this.reader };
    return settleMixed(labels, lines, this.place, assumptions, whole);
  }

  private count(label: string): void {
    const count = this.counts.get(label);
    if (count === undefined && this.pure.length > 0)
      this.pure = this.pure.filter((kind) => isValueOf(kind, label, this.place.settings.units));
    if (count !== undefined || this.counts.size < MOST_LABELS_COUNTED)
      this.counts.set(label, (count ?? 0) + 1);
  }
}
