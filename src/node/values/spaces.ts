// Text pasted from the web or a word processor has no-break spaces where other rows have a space.
// A label that is always spelled with one keeps it, since formulas, saved fits and states name it so.

import { quote } from "../messages";
import { cellError, type Place, withPlainSpaces } from "./cells";
import { kindOf } from "./kinds";

/** The first spelling of each label that has a space, by its column and its plain spelling. */
export type Spellings = Map<string, string>;

/** Bounds the memory spent on a column in which every value differs. */
const MOST_SPELLINGS = 65_536;

/** Notes a spelling if its label is new, and returns the label's first. */
export function firstSpelling(spellings: Spellings, key: string, text: string): string {
  const first = spellings.get(key);
  if (first === undefined && spellings.size < MOST_SPELLINGS) spellings.set(key, text);
  return first ?? text;
}

/** A label with plain spaces if an earlier row had it so. */
export function settleSpaces(text: string, line: number, place: Place): string {
  const { spellings, spell, text: asText = [] } = place.settings;
  const plain = withPlainSpaces(text);
  if (spellings === undefined || !plain.includes(" ")) return text;
  const first = firstSpelling(spellings, `${place.name}\n${plain}`, text);
  if (first === text || first === plain) return first;
  if (kindOf(text, place.settings.units) !== "text") return text;
  // The earlier rows have been handed on, and a condition that names this spelling would miss them.
  const rest =
    `differs from an earlier ${quote(first)} only by a no-break space. Spell it one way ` +
    `throughout, or keep them apart with ${spell("text", [...asText, place.name])}.`;
  throw cellError(place, line, text, rest);
}
