import type { FastolsError } from "../errors";
import { lazyPattern } from "../unicode";
import { errorAt, excerpt } from "./source-error";
import type { Span } from "./syntax";

export interface Token extends Span {
  /** A `word` is a bare name, number-like constant or keyword; a `quoted` name had backticks. */
  readonly kind: "number" | "string" | "word" | "quoted" | "symbol" | "end";
  /** Without quotes and escapes, and with each operator in its one standard spelling. */
  readonly text: string;
}

const SPACE = /\s*/y;
const NUMBER = /(?:0[xX][\da-fA-F]+|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)L?/y;
/** A word that ends at an ASCII character or at the end, which spares most formulas `WORD`. */
const ASCII_WORD = /[A-Za-z._][\w.]*(?![\w.\x80-\uffff])/y;
const WORD = lazyPattern("[\\p{L}\\p{Nl}._][\\p{L}\\p{Nl}\\p{M}\\p{Nd}._]*", "y");
const INVISIBLE = lazyPattern("\\p{C}");
const SYMBOL = /%(?:in|\/)?%|[=!]==?|[<>]=|\*\*|&&|\|\||[-+*/^:<>&|!~=(),]/y;
const CODE_ESCAPE =
  /([0-7]{1,3})|x([\da-fA-F]{1,2})|[uU]\{([\da-fA-F]{1,8})\}|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})/y;

/** JavaScript's and Python's spellings of R's operators. */
const SYNONYMS = new Map([
  ["**", "^"],
  ["&&", "&"],
  ["||", "|"],
  ["===", "=="],
  ["!==", "!="],
]);

/** The control characters that have an escape of one letter, by that letter. */
export const LETTER_ESCAPES: ReadonlyMap<string, string> = new Map([
  ["a", "\x07"],
  ["b", "\b"],
  ["f", "\f"],
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ["v", "\v"],
]);

const CHARACTER_ADVICE: readonly (readonly [characters: string, advice: string])[] = [
  ["“”„‘’´", "Use straight quotes (\" or ') around text, and backticks (`) around a column name."],
  ["−–—", "Use a plain hyphen (-) to subtract."],
  ["∼˜～", "Use a plain tilde (~)."],
  ["×·", "Use * to multiply."],
  ["≤≥≠", "Write <=, >= or != to compare."],
  ["$", "Name the column alone, as in x for df$x. A name that holds a $ needs backticks."],
  ["[]", "Name columns alone, and choose rows with the subset option. Group with ( and )."],
  ["%", "The % operators are %in%, %% (remainder) and %/%. A name that holds a % needs backticks."],
];

function matchAt(pattern: RegExp, source: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(source);
}

/** The character that the backslash at `start` stands for, and where its escape ends. */
function readEscape(source: string, start: number): { text: string; end: number } {
  const next = source.charAt(start + 1);
  const simple = "\\\"'` ".includes(next) ? next : LETTER_ESCAPES.get(next);
  if (simple !== undefined) return { text: simple, end: start + 2 };

  const match = matchAt(CODE_ESCAPE, source, start + 1);
  const span = { start, end: start + 1 + (match?.[0].length ?? 1) };
  if (match) {
    const [, octal, ...hex] = match;
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(hex.join(""), 16);
    if (code <= 0x10ffff) return { text: String.fromCodePoint(code), end: span.end };
  }
  const message = `${excerpt(source, span)} is not an escape. Write \\\\ for a backslash.`;
  throw errorAt("BAD_FORMULA", source, span, message);
}

function readQuoted(source: string, start: number): Token {
  const quote = source[start];
  let text = "";
  let position = start + 1;
  while (position < source.length) {
    const character = source[position];
    if (character === quote) {
      return { kind: quote === "`" ? "quoted" : "string", text, start, end: position + 1 };
    }
    if (character === "\\") {
      const escaped = readEscape(source, position);
      text += escaped.text;
      position = escaped.end;
    } else {
      text += character;
      position++;
    }
  }
  const message = `This ${quote} is never closed. Add another ${quote} where the text ends.`;
  throw errorAt("BAD_FORMULA", source, { start, end: start + 1 }, message);
}

function strayCharacter(source: string, start: number): FastolsError {
  const [character] = source.slice(start, start + 2);
  const code = character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  const shown = INVISIBLE().test(character) ? `U+${code}` : character;
  const advice =
    CHARACTER_ADVICE.find(([characters]) => characters.includes(character))?.[1] ??
    "If it is part of a column name, put the name in backticks.";
  const span = { start, end: start + character.length };
  return errorAt("BAD_FORMULA", source, span, `Unexpected character ${shown}. ${advice}`);
}

/**
 * The first token at or after `position`. The parser asks for one at a time, so that it can refuse
 * a huge bad input without reading all of it.
 */
export function readToken(source: string, position: number): Token {
  const start = position + (matchAt(SPACE, source, position)?.[0].length ?? 0);
  if (start === source.length) return { kind: "end", text: "", start: position, end: position };
  if ("\"'`".includes(source[start])) return readQuoted(source, start);

  const symbol = matchAt(SYMBOL, source, start)?.[0];
  if (symbol) {
    const text = SYNONYMS.get(symbol) ?? symbol;
    return { kind: "symbol", text, start, end: start + symbol.length };
  }
  const number = matchAt(NUMBER, source, start)?.[0];
  if (number) {
    return { kind: "number", text: number.replace("L", ""), start, end: start + number.length };
  }
  const word = (matchAt(ASCII_WORD, source, start) ?? matchAt(WORD(), source, start))?.[0];
  if (word) return { kind: "word", text: word, start, end: start + word.length };
  throw strayCharacter(source, start);
}
