import type { CellReader, Column, Place } from "./cells";
import { readerFor } from "./column";
import { type Kind, kindOf, kindOfColumn } from "./kinds";
import type { Assumptions } from "./numbers";

/** Codes that a number cannot hold: 007, or an identifier of more digits than a double has. */
const NUMERIC_CODE = /^(0\d+|-?\d{16,})$/;

/** What a column mostly holds, and whether it holds nothing else. */
export interface Reading {
  readonly kind: Kind;
  readonly isPure: boolean;
}

/** Whether a label is read as a value in a column of this kind. */
export function isValueOf(kind: Kind, text: string, units?: readonly string[]): boolean {
  return kindOf(text, units) === kind && !NUMERIC_CODE.test(text);
}

/**
 * Settles a whole column in which words and numbers may mix, as under `factor()`. Numbers alone
 * stay numbers, so that their levels sort by size. Among words they stay text, in the spelling
 * that `numeric()` reads. Dates become ISO text, which names a level well and compares in order.
 * For a part of a column, `whole` says how all of it is read, and dates that it calls pure are numbers.
 */
export function settleMixed(
  labels: (string | null)[],
  lines: readonly number[],
  place: Place,
  assumptions: Assumptions,
  whole?: Reading & { readonly reader: CellReader },
): Column {
  const counts = new Map<string, number>();
  const firstLines = new Map<string, number>();
  for (const [i, label] of labels.entries()) {
    if (label === null) continue;
    if (!counts.has(label)) firstLines.set(label, lines[i]);
    counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  const { units } = place.settings;
  const kind = whole?.kind ?? kindOfColumn(counts, units);
  if (kind === "text") return labels;
  const texts = [...counts.keys()].filter((text) => isValueOf(kind, text, units));
  const textLines = texts.map((text) => firstLines.get(text) as number);
  const values = (whole?.reader ?? readerFor(kind, place, assumptions)).read(texts, textLines);
  const valueOfText = new Map(texts.map((text, i) => [text, values[i]]));
  const converted = labels.map((label) =>
    label === null ? null : (valueOfText.get(label) ?? label),
  );

  const isPure = whole?.isPure ?? texts.length === counts.size;
  if (kind === "boolean") return isPure ? (converted as (boolean | null)[]) : labels;
  if (kind === "number" ? isPure : whole?.isPure) {
    return Float64Array.from(converted, (value) => (value as number | null) ?? Number.NaN);
  }
  const spell = kind === "date" ? isoText : String;
  return converted.map((value, i) => {
    if (typeof value !== "number") return value as string | null;
    // Codes such as 1.10 and 1.1 must stay apart.
    return Number(labels[i]) === value ? labels[i] : spell(value);
  });
}

export function isoText(epoch: number): string {
  return new Date(epoch).toISOString().replace("T00:00:00.000Z", "");
}
