// Which levels each factor has: those on the fitted rows, or for new data those of the fit.

import type { Column } from "../data/column";
import { numberIn } from "../data/number-text";
import { describe, describeRow } from "../describe";
import type { Node } from "../engine/graph";
import { distinctValues } from "../engine/survey";
import { FastolsError } from "../errors";
import { MAX_COLUMNS } from "../limits";
import { didYouMean } from "../suggest";
import type { Frame } from "./frame";
import type { Scope } from "./scope";
import { type Factor, labelAt, valuesFor } from "./values";

/** Text is ambiguous when at least this share of its values read as numbers. */
const NUMERIC_SHARE = 0.75;

export interface NamedFactor {
  readonly label: string;
  readonly factor: Factor;
}

/** Refuses to make a factor, unasked, of a column that is probably numbers read as text. */
export function checkIsCategorical(
  label: string,
  column: Pick<Column, "name" | "labels" | "counts">,
): void {
  let numbers = 0;
  let words = 0;
  let word: string | undefined;
  column.labels.forEach((text, code) => {
    const value = numberIn(text);
    if (value === undefined) {
      words += column.counts[code];
      word ??= text;
    } else if (!Number.isNaN(value)) numbers += column.counts[code];
  });
  if (numbers === 0 || numbers < NUMERIC_SHARE * (numbers + words)) return;
  const found =
    word === undefined
      ? "its values all read as numbers"
      : `nearly all its values read as numbers, though not ${describe(word)}`;
  throw new FastolsError(
    "AMBIGUOUS_COLUMN",
    `Column ${describe(column.name)} is text, but ${found}. Write numeric(${label}) if they are quantities, or factor(${label}) if they are categories.`,
  );
}

/** Takes the labels found, in ascending order, into the order asked for, with the baseline first. */
export function arrangeLevels(
  label: string,
  factor: Pick<Factor, "order" | "baseline">,
  found: string[],
): string[] {
  const present = new Set(found);
  let levels = factor.order?.filter((level) => present.has(level)) ?? found;
  if (levels.length < 2) {
    throw new FastolsError(
      "BAD_LEVELS",
      `The factor ${label} has only one level, ${describe(found[0])}, on the rows fitted, so it has no effect to estimate. Take it out of the formula.`,
    );
  }
  const { baseline } = factor;
  if (baseline !== undefined) {
    if (!present.has(baseline)) {
      throw new FastolsError(
        "BAD_LEVELS",
        `The baseline ${describe(baseline)} is not a level of ${label} on the rows fitted.${didYouMean(baseline, levels)}`,
      );
    }
    levels = [baseline, ...levels.filter((level) => level !== baseline)];
  }
  return levels;
}

function checkSeen(
  { label, factor }: NamedFactor,
  found: Float64Array,
  levels: readonly string[],
): void {
  const known = new Set(valuesFor(factor.of, levels));
  const unseen = found.find((value) => !known.has(value));
  if (unseen !== undefined) throw unseenLevel(labelAt(factor.of, unseen), label, levels);
}

/** `place` is the column, and `outcome` what follows from its having a level outside `levels`. */
export function unseenLevel(
  level: string,
  place: string,
  levels: readonly string[],
  outcome = "it cannot predict for it",
): FastolsError {
  return new FastolsError(
    "BAD_LEVELS",
    `The fit never saw the level ${describe(level)} of ${place}, so ${outcome}.${didYouMean(level, levels)}`,
  );
}

/** Refuses BigInts, such as 64-bit keys, that could merge into one level on becoming doubles. */
export function checkIsExact(scope: Scope, label: string, node: Node): void {
  for (const { column } of scope.inputsOf(node)) {
    if (column.kind !== "number" || column.cells.typed !== undefined) continue;
    for (let row = 0; row < column.cells.length; row++) {
      const value = column.cells.at(row);
      if (typeof value !== "bigint" || Number.isSafeInteger(Number(value))) continue;
      throw new FastolsError(
        "BAD_LEVELS",
        `Column ${describe(column.name)} has ${value} in ${describeRow(scope.tableRow(row))}, too large a BigInt for ${label} to tell from its neighbours. Convert the column to strings.`,
      );
    }
  }
}

/** Learns the factors' levels in one pass over the rows, or checks new data against them. */
export function settleLevels(frame: Frame, factors: readonly NamedFactor[]): void {
  const { learned, isLearning, isPartial, numericFactors } = frame.scope;
  const values = distinctValues(
    frame,
    factors.map(({ factor }) => factor.of.node),
    MAX_COLUMNS + 1,
    factors.map(({ factor: { of } }) =>
      of.kind === "text" ? of.labels.length : of.kind === "boolean" ? 2 : undefined,
    ),
  );
  for (const [i, named] of factors.entries()) {
    const { label, factor } = named;
    if (values[i].some((value) => Math.abs(value) > Number.MAX_SAFE_INTEGER))
      checkIsExact(frame.scope, named.label, named.factor.of.node);
    if (!isLearning) {
      frame.scope.spend(learned.levels.get(label)?.length ?? 0);
      checkSeen(named, values[i], learned.levels.get(label) ?? []);
      continue;
    }
    if (values[i].length === 0 && !isPartial) throw frame.noRows();
    if (values[i].length > MAX_COLUMNS) {
      throw new FastolsError(
        "TOO_LARGE",
        `The factor ${label} has more than ${MAX_COLUMNS} levels, and a model may have at most ${MAX_COLUMNS} columns.`,
      );
    }
    // Levels are counted before they are labelled or given columns.
    frame.scope.spend(values[i].length);
    const found = Array.from(values[i], (value) => labelAt(factor.of, value));
    if (factor.of.kind === "text") found.sort();
    if (factor.of.kind === "number") numericFactors?.add(label);
    learned.levels.set(label, isPartial ? found : arrangeLevels(label, factor, found));
  }
}
