/* Text measured in terminal columns: escaping, measuring and wrapping. */

import { lazyPattern } from "../unicode";

const PLAIN = /^[ -~]*$/;
/** Controls, invisible formatting, lone surrogates, line separators, and the escape's own sign. */
const HIDDEN = lazyPattern("[\\p{Cc}\\p{Cf}\\p{Cs}\\u2028\\u2029\\\\]", "g");
const SHORT_ESCAPES: Record<string, string> = { "\n": "n", "\r": "r", "\t": "t", "\\": "\\" };
const COMBINING = lazyPattern("[\\p{Mn}\\p{Me}]");
const EMOJI = lazyPattern("\\p{Emoji_Presentation}");
/** Turns the narrow symbol before it into a wide emoji. */
const EMOJI_SELECTOR = 0xfe0f;
/** The East Asian wide and fullwidth blocks of Unicode Standard Annex 11. */
const WIDE_BLOCKS = [
  [0x1100, 0x115f],
  [0x2329, 0x232a],
  [0x2e80, 0x303e],
  [0x3041, 0xa4cf],
  [0xa960, 0xa97f],
  [0xac00, 0xd7a3],
  [0xf900, 0xfaff],
  [0xfe10, 0xfe19],
  [0xfe30, 0xfe6f],
  [0xff01, 0xff60],
  [0xffe0, 0xffe6],
  [0x16fe0, 0x1b2ff],
  [0x1f200, 0x1f2ff],
  [0x20000, 0x3fffd],
];
/** What a line break must not split: an escape or a code point. */
const UNIT = /\\u\{\w+\}|\\?./gu;

function escapeCharacter(character: string): string {
  return `\\${SHORT_ESCAPES[character] ?? `u{${character.codePointAt(0)?.toString(16)}}`}`;
}

/** Text that is safe to print, and in which different names still look different. */
export function visible(text: string): string {
  return text.replace(HIDDEN(), escapeCharacter).replace(/^\s|\s$/g, escapeCharacter);
}

/** The same for a page, where a backslash is only itself. */
export function printable(text: string): string {
  return visible(text).replaceAll("\\\\", "\\");
}

function characterWidth(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x300 || code === EMOJI_SELECTOR) return 1;
  if (COMBINING().test(character)) return 0;
  const wide = WIDE_BLOCKS.some(([first, last]) => code >= first && code <= last);
  return wide || EMOJI().test(character) ? 2 : 1;
}

/** The columns that visible text takes in a terminal. */
export function displayWidth(text: string): number {
  if (PLAIN.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += characterWidth(character);
  return width;
}

export function padEnd(text: string, width: number): string {
  return text + " ".repeat(Math.max(0, width - displayWidth(text)));
}

export function padStart(text: string, width: number): string {
  return " ".repeat(Math.max(0, width - displayWidth(text))) + text;
}

/**
 * Fills lines of at most `width` columns with pieces of visible text, joined by spaces. Only a piece
 * too long for a line of its own is split. `lead` starts the first line and `indent` the others.
 */
export function wrap(pieces: readonly string[], width: number, lead = "", indent = ""): string[] {
  const lines: string[] = [];
  let line = lead;
  let used = displayWidth(lead);
  const append = (gap: string, text: string) => {
    const size = displayWidth(text);
    if (used + gap.length + size > width) {
      lines.push(line);
      line = indent + text;
      used = indent.length + size;
    } else {
      line += gap + text;
      used += gap.length + size;
    }
  };
  pieces.forEach((piece, i) => {
    const room = width - (i === 0 ? used : indent.length);
    const parts = displayWidth(piece) <= room ? [piece] : (piece.match(UNIT) ?? []);
    for (const [j, part] of parts.entries()) append(i > 0 && j === 0 ? " " : "", part);
  });
  return [...lines, line];
}
