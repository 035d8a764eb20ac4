// What is checked on opening anything that was saved.

import { describe } from "../describe";
import { FastolsError } from "../errors";
import { checksumOf } from "./saved";
import { firstFailing, type Test } from "./saved-shape";

export interface SavedForm {
  readonly format: string;
  readonly version: number;
  /** What messages call the thing saved, the function that opens it, and the way to make it anew. */
  readonly noun: string;
  readonly opener: string;
  readonly remedy: string;
  fields(): Record<string, Test>;
}

function refusal(message: string): FastolsError {
  return new FastolsError("BAD_SAVED_FIT", message);
}

function damaged({ noun, remedy }: SavedForm, finding: string): FastolsError {
  return refusal(
    `This saved ${noun} is damaged: ${finding}. Restore it from a copy, or ${remedy}.`,
  );
}

export function disagreement(form: SavedForm): FastolsError {
  return damaged(form, "its parts do not agree");
}

function checkIntegrity(form: SavedForm, saved: unknown): void {
  const { format, version, noun, opener } = form;
  const { checksum, ...content } = (typeof saved === "object" ? (saved ?? {}) : {}) as Record<
    string,
    unknown
  >;
  if (content.format !== format) {
    const given =
      typeof content.format === "string"
        ? `the format ${describe(content.format)}`
        : describe(saved);
    throw refusal(
      `${opener} takes what ${noun}.toJSON() gave, or its JSON text, which has "format": "${format}". It was given ${given}.`,
    );
  }
  if (Number.isInteger(content.version) && Number(content.version) > version) {
    throw refusal(
      `This ${noun} was saved in format version ${content.version}, and this fastols reads up to version ${version}. Upgrade fastols.`,
    );
  }
  if (!(Number.isInteger(content.version) && Number(content.version) >= 1))
    throw damaged(form, `its version is ${describe(content.version)}`);
  if (checksum !== checksumOf(content))
    throw damaged(form, "its content does not match its checksum");
  const field = firstFailing(form.fields(), content);
  if (field !== undefined)
    throw damaged(form, `its field ${field} is missing or of the wrong type`);
}

/** Checks a saved form or its JSON text, and builds from it. Any failure is a refusal. */
export function openSaved<Saved, Result>(
  form: SavedForm,
  json: Saved | string,
  build: (saved: Saved) => Result,
): Result {
  try {
    // An editor may have put a byte order mark first, which trim() removes.
    const saved: unknown = typeof json === "string" ? JSON.parse(json.trim()) : json;
    checkIntegrity(form, saved);
    return build(saved as Saved);
  } catch (error) {
    if (error instanceof FastolsError) {
      throw error.code === "BAD_FORMULA" ? damaged(form, "its formula cannot be read") : error;
    }
    throw damaged(
      form,
      error instanceof SyntaxError
        ? `it is not whole JSON (${error.message})`
        : "a part is missing or of the wrong type",
    );
  }
}
