// Apart from the options, which `fastols/csv` shares, because this looks at the file system.

import { FastolsError } from "../errors";
import {
  checkReadOptions,
  isPath,
  nameOf,
  type OneSource,
  type ReadOptions,
  type Settings,
  type Source,
  sourcesIn,
  spellAsProperty,
} from "./options";
import { refuseRepeats } from "./repeats";

/** Checks the source and the options before any file is opened. */
export function settingsFor(
  source: Source,
  options: ReadOptions,
  spell = spellAsProperty,
): Settings {
  const sources = sourcesIn(source);
  const isSource = (each: OneSource) =>
    isPath(each) || typeof each?.[Symbol.asyncIterator] === "function";
  if (sources.length === 0 || !sources.every(isSource)) {
    throw new FastolsError(
      "BAD_OPTION",
      "The source must be a path or a stream of bytes, or an array of them.",
    );
  }
  checkReadOptions(options);
  refuseRepeats(sources, nameOf);
  if (sources.length > 1 && options.skipLines?.length) {
    throw new FastolsError(
      "BAD_OPTION",
      `${spell("skipLines", options.skipLines)} would drop rows from every file. Remove the lines from the file that has them.`,
    );
  }
  const fileName = sources.length > 1 ? `one of ${sources.length} files` : nameOf(sources[0]);
  return { ...options, fileName, spell };
}
