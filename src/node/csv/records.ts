import Papa from "papaparse";
import { formatCount } from "../../report/numbers";
import { lineError } from "../messages";
import type { Settings } from "../options";

/** Rows of fields, and the line of the file on which each row starts. */
export interface Records {
  rows: string[][];
  lines: number[];
}

interface Parsed extends Records {
  /** The line of the first row whose quotes do not pair up. */
  badQuoteLine: number | undefined;
  /** The text after the last whole row, and the line on which it starts. */
  rest: string;
  nextLine: number;
}

/** Past this many characters, a row is taken for an unclosed quote that is swallowing the file. */
export const LONGEST_ROW = 2 ** 24;

/** Splits text into rows. Unless the text is the end of the file, an unfinished row is left over. */
export function parse(text: string, delimiter: string, firstLine: number, isEnd: boolean): Parsed {
  const parser = new Papa.Parser({ delimiter, newline: "\n" });
  const { data: rows, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, !isEnd);
  const lines: number[] = [];
  const mayHoldLineEnds = text.includes('"');
  let line = firstLine;
  for (const row of rows) {
    lines.push(line);
    line += mayHoldLineEnds ? heightOf(row) : 1;
  }
  // An error in the unfinished row has no line yet, and may go away when the rest of it arrives.
  const badQuoteLine = lines[errors[0]?.row ?? rows.length];
  return { rows, lines, badQuoteLine, rest: text.slice(meta.cursor), nextLine: line };
}

function heightOf(row: readonly string[]): number {
  let height = 1;
  for (const field of row) if (field.includes("\n")) height += field.split("\n").length - 1;
  return height;
}

/** Parses `head`, which starts on `firstLine`, and then the pieces that follow it. */
export async function* readRecords(
  head: string,
  pieces: AsyncIterable<string>,
  delimiter: string,
  firstLine: number,
  settings: Settings,
): AsyncGenerator<Records> {
  let pending = head;
  let line = firstLine;
  let leftOver = 0;
  const take = (isEnd: boolean): Records => {
    const parsed = parse(pending, delimiter, line, isEnd);
    if (parsed.badQuoteLine !== undefined) throw quoteError(settings, parsed.badQuoteLine);
    pending = parsed.rest;
    leftOver = pending.length;
    line = parsed.nextLine;
    if (leftOver > LONGEST_ROW) throw overlongError(pending, settings, line);
    return parsed;
  };
  for await (const piece of pieces) {
    pending += piece;
    // Waiting for the text to double keeps the time linear when one row spans many pieces.
    if (pending.length > 2 * leftOver) yield take(false);
  }
  yield take(true);
}

function overlongError(row: string, settings: Settings, line: number) {
  if (row.includes('"')) return quoteError(settings, line);
  const message = `this row has over ${formatCount(LONGEST_ROW)} characters. Shorten it.`;
  return lineError(settings, line, message, "TOO_LARGE");
}

function quoteError(settings: Settings, line: number) {
  return lineError(
    settings,
    line,
    "a quote opens in this row and is not closed at the end of its field. " +
      'Close it, and write any quote inside a quoted field twice ("").',
  );
}
