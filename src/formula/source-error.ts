import { type ErrorCode, FastolsError } from "../errors";
import { lazyPattern } from "../unicode";
import type { Span } from "./syntax";

/** With its indent and ellipses, the window fits a terminal of 100 columns. */
const WINDOW = 88;
const LEAD_IN = 30;
const EXCERPT_LENGTH = 60;

const UNPRINTABLE = lazyPattern("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]", "g");
const ZERO_WIDTH = lazyPattern("[\\p{Mn}\\p{Me}]");
const DOUBLE_WIDTH = lazyPattern(
  "[\\p{sc=Han}\\p{sc=Hangul}\\p{Emoji_Presentation}\\u3000-\\u30ff\\uff01-\\uff60]",
);

/** Blanks what would move the cursor or garble a terminal, and halves of cut surrogate pairs. */
function printable(text: string): string {
  return text.replace(UNPRINTABLE(), " ");
}

function terminalWidth(text: string): number {
  let width = 0;
  for (const character of printable(text)) {
    if (!ZERO_WIDTH().test(character)) width += DOUBLE_WIDTH().test(character) ? 2 : 1;
  }
  return width;
}

/** The text of a span, cut short enough to quote in a message. */
export function excerpt(source: string, { start, end }: Span): string {
  if (end - start <= EXCERPT_LENGTH) return printable(source.slice(start, end));
  return `${printable(source.slice(start, start + EXCERPT_LENGTH))}...`;
}

/** An error whose message ends with the line of `source` at fault, and carets under `span`. */
export function errorAt(
  code: ErrorCode,
  source: string,
  span: Span,
  message: string,
): FastolsError {
  const lineStart = source.slice(0, span.start).lastIndexOf("\n") + 1;
  const newline = source.indexOf("\n", span.start);
  const lineEnd = newline < 0 ? source.length : newline;
  const from = Math.max(lineStart, Math.min(span.start - LEAD_IN, lineEnd - WINDOW));
  const to = Math.min(lineEnd, from + WINDOW);

  const opening = from > lineStart ? "..." : "";
  const line = opening + printable(source.slice(from, to)) + (to < lineEnd ? "..." : "");
  const gap = " ".repeat(opening.length + terminalWidth(source.slice(from, span.start)));
  const carets = "^".repeat(terminalWidth(source.slice(span.start, Math.min(span.end, to))) || 1);
  return new FastolsError(code, `${message}\n  ${line.trimEnd()}\n  ${gap}${carets}`);
}
