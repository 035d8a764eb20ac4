import type { ColumnHabits } from "../habits";
import { atLine, quote } from "../messages";
import {
  type CellReader,
  cellError,
  clean,
  isMissing,
  type Place,
  settlesNA,
  strayError,
} from "./cells";
import { EXPECTED, kindOf, kindOfColumn } from "./kinds";
import { settleSpaces } from "./spaces";

interface Label {
  value: string | null;
  firstLine: number;
  count: number;
}

/** Bounds the memory spent on a column in which every value differs. */
const MOST_LABELS_KEPT = 65_536;
/** Among values like these, "NA" may be Namibia or North America. */
const CODE = /^[A-Z]{2,4}$/;

function isCode(text: string): boolean {
  return CODE.test(text) && kindOf(text) === "text";
}

/** Reads text. Each spelling is cleaned once, and its repeats share one string. */
export class LabelReader implements CellReader {
  readonly habits: ColumnHabits = {};
  private readonly labels = new Map<string, Label>();

  /** `wasInferred` says that nobody asked for text, so the rest of the column may prove it wrong. */
  constructor(
    private readonly place: Place,
    private readonly wasInferred: boolean,
  ) {}

  read(cells: readonly string[], lines: readonly number[]): (string | null)[] {
    return cells.map((cell, i) => {
      const label = this.labels.get(cell) ?? this.learn(cell, lines[i]);
      label.count++;
      return label.value;
    });
  }

  finish(): void {
    const present = [...this.labels.values()].filter(isPresent);
    this.refuseAmbiguousNA(present);
    if (!this.wasInferred || present.length === 0) return;
    this.refuseHiddenValues(present);
    this.warnOfLookAlikes(present);
  }

  private learn(field: string, firstLine: number): Label {
    // V8 keeps a slice's whole parent alive, so labels spread over a file would hold all its text.
    const cell = ` ${field}`.slice(1);
    const { settings } = this.place;
    const text = clean(cell);
    const isLabel = !isMissing(text, settings) || settings.notMissing?.includes(text);
    if (text === "NA") this.habits.dropsNA = !settlesNA(settings);
    else if (isLabel && this.habits.code === undefined && isCode(text)) this.habits.code = text;
    const value = isLabel ? settleSpaces(text, firstLine, this.place) : null;
    const label = { value, firstLine, count: 0 };
    if (this.labels.size < MOST_LABELS_KEPT || !isLabel) this.labels.set(cell, label);
    return label;
  }

  private refuseAmbiguousNA(present: readonly Present[]): void {
    const { missing = [], notMissing = [], spell } = this.place.settings;
    if (settlesNA(this.place.settings)) return;
    const code = present.find(({ value }) => isCode(value));
    const found = code && [...this.labels].find(([cell]) => clean(cell) === "NA");
    if (!found) return;
    const rest =
      `may be a code like ${quote(code.value)}, or a missing value. Use ` +
      `${spell("notMissing", [...notMissing, "NA"])} or ${spell("missing", [...missing, "NA"])}.`;
    throw cellError(this.place, found[1].firstLine, "NA", rest);
  }

  /** Catches a column of numbers whose first chunk held little but a stray word. */
  private refuseHiddenValues(present: readonly Present[]): void {
    const { units } = this.place.settings;
    const counts = present.map(({ value, count }): [string, number] => [value, count]);
    const kind = kindOfColumn(counts, units);
    if (kind === "text") return;
    const stray = present.find(({ value }) => kindOf(value, units) !== kind) ?? present[0];
    throw strayError(this.place, stray.firstLine, stray.value, EXPECTED[kind]);
  }

  /** Only a warning, since "Aa" and "AA" can be two genotypes. */
  private warnOfLookAlikes(present: readonly Present[]): void {
    const { name, settings } = this.place;
    if (!settings.onWarning) return;
    const seen = new Map<string, Present>();
    for (const label of present) {
      const key = label.value
        .normalize("NFKC")
        .toLowerCase()
        .replace(/[\s.\p{C}]/gu, "");
      const other = seen.get(key) ?? label;
      seen.set(key, other);
      if (other.value === label.value) continue;
      const message =
        `${quote(label.value)} in column ${quote(name)} looks like ${quote(other.value)} on ` +
        `line ${other.firstLine}, but is read as a different value.`;
      settings.onWarning(atLine(settings, label.firstLine, message));
      return;
    }
  }
}

type Present = Label & { value: string };

function isPresent(label: Label): label is Present {
  return label.value !== null;
}
