import { displayWidth, printable } from "../../report/width";

/** Okabe and Ito's colours for colour-blind readers, less the yellow and black that a theme hides. */
export const COLOURS = ["#1f83c4", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"];
export const [BLUE, , , , VERMILION] = COLOURS;
export const GREY = "#8a8f98";
/** Groups differ in shape as well as colour. */
export const SYMBOLS = ["circle", "triangle", "square", "diamond", "cross", "wye"] as const;

export const THEMES = {
  light: { ink: "#1c1e21", paper: "#ffffff" },
  dark: { ink: "#e6e8eb", paper: "#16181d" },
};

export const FONT_SIZE = 12;
/** The mean width of a letter in a sentence. No font can be measured in Node. */
export const LETTER = 0.58 * FONT_SIZE;

const NARROW = /[ !'(),.:;I[\]fijlrt|-]/g;
const WIDE = /[#%&+<=>@MW^mw~]/g;
const CAPITAL = /[A-HJ-VX-Z]/g;

/** By classes of letter, in DejaVu Sans, which is among the widest of system fonts. */
export function widthOf(text: string): number {
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  const extra = 0.3 * count(WIDE) + 0.07 * count(CAPITAL) - 0.27 * count(NARROW);
  return (0.64 * displayWidth(text) + extra) * FONT_SIZE;
}

/** A user's text with nothing in it that XML forbids. */
export function legible(text: string): string {
  return printable(text).replace(/[\ufffe\uffff]/g, "\ufffd");
}

/** The same, with its middle left out if it is wider than `room`. Names often differ only at the end. */
export function fitted(text: string, room: number): string {
  const whole = legible(text);
  if (widthOf(whole) <= room) return whole;
  const letters = [...whole];
  const cut = (count: number) =>
    `${letters.slice(0, count - (count >> 1)).join("")}…${letters.slice(letters.length - (count >> 1)).join("")}`;
  let count = Math.max(1, Math.min(letters.length - 1, Math.floor(room / LETTER)));
  while (count > 1 && widthOf(cut(count)) > room) count--;
  return cut(count);
}
