import { FastolsError } from "../../errors";
import { isRecord } from "../../options";
import { formatCount } from "../../report/numbers";
import type { Records } from "../csv/records";
import { lineError, quote } from "../messages";
import type { Settings } from "../options";
import { readText } from "../text";
import { cellText } from "./cell-text";
import type { TextTable } from "./text-table";

type JsonObject = Record<string, unknown>;

/** Parsed rows, with their lines in JSON Lines or their positions in JSON. */
interface Objects {
  objects: JsonObject[];
  lines: number[];
}

/** The rows made into text at a time. */
const BATCH_ROWS = 1024;
/** Of one JSON value. V8's strings end a little past it. */
const MOST_CHARACTERS = 500_000_000;
/** Keys that a double would round, and the NaN and Infinity that Python writes. */
const MAY_NEED_QUOTES = /[:,[]\s*-?(\d{16}|NaN|Infinity)/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?(?:\d[\d.eE+-]*|NaN|Infinity)/g;
const NEEDS_QUOTES = /^-?([1-9]\d{15,}|NaN|Infinity)$/;

function joined(text: string, more: string, { fileName }: Settings): string {
  if (text.length + more.length <= MOST_CHARACTERS) return text + more;
  throw new FastolsError(
    "TOO_LARGE",
    `${fileName} has a JSON value of over ${formatCount(MOST_CHARACTERS)} characters. Write it as JSON Lines, with a row on each line.`,
  );
}

/** `text` starts on `firstLine` of the file. */
function parse(text: string, firstLine: number, settings: Settings): unknown {
  const quoted = MAY_NEED_QUOTES.test(text)
    ? text.replace(STRING_OR_NUMBER, (token) => (NEEDS_QUOTES.test(token) ? `"${token}"` : token))
    : text;
  try {
    return JSON.parse(quoted);
  } catch (error) {
    const message = (error as Error).message.replace(/\s+/g, " ");
    const end = quoted.trimEnd().length;
    const stated = /end of JSON/.test(message) ? end : Number(/position (\d+)/.exec(message)?.[1]);
    const problem = stated >= end ? "the JSON is cut off." : `this is not valid JSON (${message}).`;
    if (Number.isNaN(stated) && text.includes("\n"))
      throw new FastolsError("BAD_FILE", `${settings.fileName}: ${problem}`);
    const line = firstLine + quoted.slice(0, Math.min(stated || 0, end)).split("\n").length - 1;
    throw lineError({ ...settings, rowWord: "line" }, line, problem);
  }
}

function asRow(value: unknown, line: number, settings: Settings): JsonObject {
  if (isRecord(value)) return value;
  const message = `${quote(JSON.stringify(value))} is not an object, such as {"x": 1, "y": 2}.`;
  throw lineError(settings, line, message);
}

function namesIn(objects: readonly JsonObject[]): string[] {
  const names = new Set<string>();
  for (const object of objects) for (const name in object) names.add(name);
  return [...names];
}

function recordsOf({ objects, lines }: Objects, names: string[], settings: Settings): Records {
  const textOf = (object: JsonObject, name: string) =>
    Object.hasOwn(object, name) ? cellText(object[name], settings) : "";
  return { rows: objects.map((object) => names.map((name) => textOf(object, name))), lines };
}

function layoutOf(names: string[]): TextTable["layout"] {
  const header = names.map((name) => name.trim().normalize());
  return { header, headerLine: 0, rivals: [], delimiter: "\t", isAllData: true };
}

/** Reads an array of rows, or an object of columns. It is parsed whole. */
export async function openJson(
  bytes: AsyncIterable<Uint8Array>,
  settings: Settings,
): Promise<TextTable> {
  let text = "";
  for await (const piece of readText(bytes, settings)) text = joined(text, piece, settings);
  const objects = rowsIn(parse(text, 1, settings), settings).map((row, i) =>
    asRow(row, i + 1, settings),
  );
  const names = namesIn(objects);
  function* records() {
    for (let start = 0; start < objects.length; start += BATCH_ROWS) {
      const batch = objects.slice(start, start + BATCH_ROWS);
      yield recordsOf(
        { objects: batch, lines: batch.map((_, i) => start + i + 1) },
        names,
        settings,
      );
    }
  }
  return { layout: layoutOf(names), records: records() };
}

/** The rows of { "columns": ["x"], "data": [[1], [2]] }, as pandas and many services write a table. */
function splitRows({ columns, data }: JsonObject, settings: Settings): unknown[] | undefined {
  if (!Array.isArray(columns) || !Array.isArray(data) || !data.every(Array.isArray))
    return undefined;
  if (new Set(columns.map(String)).size < columns.length) return undefined;
  return data.map((row, i) => {
    if (row.length === columns.length)
      return Object.fromEntries(columns.map((name, j) => [name, row[j]]));
    throw lineError(
      settings,
      i + 1,
      `it has ${row.length} of the ${columns.length} values that "columns" names.`,
    );
  });
}

function rowsIn(value: unknown, settings: Settings): unknown[] {
  if (Array.isArray(value)) return value;
  const { fileName } = settings;
  const split = isRecord(value) && splitRows(value, settings);
  if (split) return split;
  const columns = isRecord(value) ? Object.entries(value) : [];
  const rowAt = (key: string | number) =>
    Object.fromEntries(columns.map(([name, column]) => [name, (column as JsonObject)[key]]));
  // pandas writes each column as an object, keyed by row label.
  if (columns.length > 0 && columns.every(([, column]) => isRecord(column)))
    return namesIn(columns.map(([, column]) => column as JsonObject)).map(rowAt);
  const arrays = columns.filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  // Services wrap their rows, as in { "count": 2, "data": [...] }.
  if (arrays.length === 1 && isRecord(arrays[0][1][0])) return arrays[0][1];
  if (arrays.length === 0 || arrays.length < columns.length) {
    const forms = 'an array of rows, [{"x": 1}, ...], or an object of columns, {"x": [1, ...]}';
    throw new FastolsError("BAD_FILE", `${fileName} must hold ${forms}.`);
  }
  const [firstName, first] = arrays[0];
  const uneven = arrays.find(([, column]) => column.length !== first.length);
  if (!uneven) return first.map((_, i) => rowAt(i));
  throw new FastolsError(
    "BAD_FILE",
    `Column ${quote(uneven[0])} of ${fileName} has ${uneven[1].length} values, but ${quote(firstName)} has ${first.length}.`,
  );
}

/** Reads an object from each line, as the lines arrive. */
export async function openJsonLines(
  bytes: AsyncIterable<Uint8Array>,
  settings: Settings,
): Promise<TextTable> {
  const batches = objectLines(readText(bytes, settings), settings);
  const first: Objects = (await batches.next()).value;
  const known = new Set(namesIn(first.objects));
  let names = [...known];
  const layout = layoutOf(names);
  async function* chunks() {
    let { header } = layout;
    yield { ...recordsOf(first, names, settings), header };
    for await (const batch of batches) {
      for (const name of namesIn(batch.objects)) known.add(name);
      if (known.size > names.length) {
        names = [...known];
        header = layoutOf(names).header;
      }
      if (batch.lines.length > 0) yield { ...recordsOf(batch, names, settings), header };
    }
  }
  return { layout, chunks: chunks() };
}

/** There is always at least one batch. */
async function* objectLines(
  pieces: AsyncIterable<string>,
  settings: Settings,
): AsyncGenerator<Objects> {
  let batch: Objects = { objects: [], lines: [] };
  let line = 0;
  const add = (text: string) => {
    line++;
    if (text.trim() === "" || settings.skipLines?.includes(line)) return;
    batch.objects.push(asRow(parse(text, line, settings), line, settings));
    batch.lines.push(line);
  };
  let pending = "";
  for await (const piece of pieces) {
    const texts = piece.split("\n");
    texts[0] = joined(pending, texts[0], settings);
    pending = texts.pop() ?? "";
    for (const text of texts) {
      add(text);
      if (batch.objects.length < BATCH_ROWS) continue;
      yield batch;
      batch = { objects: [], lines: [] };
    }
  }
  add(pending);
  yield batch;
}
