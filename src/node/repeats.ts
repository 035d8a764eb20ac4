import { realpathSync, statSync } from "node:fs";
import { FastolsError } from "../errors";

/** The same for every path and link to one file. Some file systems number no file, and give 0. */
function identityOf(source: unknown): unknown {
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  try {
    const { dev, ino } = statSync(source, { bigint: true });
    return ino === 0n ? realpathSync(source) : `${dev} ${ino}`;
  } catch {
    // Reading it will say what is wrong.
    return Symbol();
  }
}

/** Refuses a file that is among the sources twice under any names, as overlapping patterns make it. */
export function refuseRepeats<Source>(
  sources: readonly Source[],
  nameOf: (source: Source) => string,
): void {
  const names = new Map<unknown, string>();
  for (const source of sources.length > 1 ? sources : []) {
    const [identity, name] = [identityOf(source), nameOf(source)];
    const earlier = names.get(identity);
    if (earlier !== undefined) {
      const finding = earlier === name ? "is named twice" : `is the same file as ${earlier}`;
      throw new FastolsError("BAD_OPTION", `${name} ${finding}, so its rows would count twice.`);
    }
    names.set(identity, name);
  }
}
