import { LONGEST_QUOTE } from "../describe";
import { type ErrorCode, FastolsError } from "../errors";
import type { Settings } from "./options";

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission is denied",
};

/** Why the system could not read or write a file, as a clause. */
export function fileProblem(error: unknown): string {
  const { code = "", message } = error as NodeJS.ErrnoException;
  return SYSTEM_ERRORS[code] ?? message;
}

/** Quotes text from a file, cut short and with control characters made visible. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** Line 0 is the header of a format that gives it no line. */
export function atLine(settings: Settings, line: number, message: string): string {
  return `${line > 0 ? `${placeIn(settings)} ${line}` : settings.fileName}: ${message}`;
}

export function lineError(
  settings: Settings,
  line: number,
  message: string,
  code: ErrorCode = "BAD_FILE",
): FastolsError {
  return new FastolsError(code, atLine(settings, line, message));
}

export function placeIn({ fileName, rowWord = "line" }: Settings): string {
  return `${fileName}, ${rowWord}`;
}

export function cutOff({ fileName }: Settings, size: number, wanted: string): FastolsError {
  const message = `${fileName} is cut off: it ends at byte ${size}, before ${wanted}. Copy or write it again.`;
  return new FastolsError("BAD_FILE", message);
}

/** A library's failure to decode some part of a file, with its place. */
export function damaged({ fileName }: Settings, part: string, error: unknown): FastolsError {
  if (error instanceof FastolsError) return error;
  return new FastolsError(
    "BAD_FILE",
    `Cannot read ${fileName}, in ${part}: ${fileProblem(error)}.`,
  );
}

/** The option that leaves out this line as well as those already skipped. */
export function skipLine({ spell, skipLines = [] }: Settings, line: number): string {
  return spell("skipLines", [...skipLines, line]);
}
