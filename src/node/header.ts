import { FastolsError } from "../errors";
import { didYouMean } from "../suggest";
import type { Selection } from "./chunks";
import type { Layout } from "./csv/layout";
import { lineError, quote } from "./messages";
import type { Settings } from "./options";
import { withPlainSpaces } from "./values/cells";

/** Names that differ only in letter case, Unicode form or kind of space have the same key. */
export function nameKey(name: string): string {
  return withPlainSpaces(name).normalize().toLowerCase();
}

/** The column names of a file. An unnamed column is found only by asking for "column1" and so on. */
export class Header {
  /** The names that the file gives, in its order. */
  readonly names: readonly string[];
  private readonly positions = new Map<string, number[]>();

  constructor(
    private readonly layout: Pick<Layout, "header" | "headerLine" | "rivals" | "lookElsewhere">,
    private readonly settings: Settings,
  ) {
    const fields = layout.header;
    this.names = fields.filter((name) => name !== "");
    for (const [j, name] of fields.entries()) {
      const key = nameKey(name || `column${j + 1}`);
      const positions = this.positions.get(key) ?? [];
      positions.push(j);
      this.positions.set(key, positions);
    }
  }

  has(name: string): boolean {
    return this.positions.has(nameKey(name));
  }

  /** The position of a column: by its exact name if there is one, or else in any letter case. */
  find(name: string): number {
    const alike = this.positions.get(nameKey(name)) ?? [];
    const exact = alike.filter((j) => this.layout.header[j] === name.normalize());
    const found = exact.length > 0 ? exact : alike;
    if (found.length === 1) return found[0];
    if (found.length === 0) throw this.unknown(name);
    const places = found.map((j) => `${j + 1} (${quote(this.layout.header[j])})`).join(" and ");
    const message = `${quote(name)} matches columns ${places}. Give them different names.`;
    throw lineError(this.settings, this.layout.headerLine, message, "AMBIGUOUS_COLUMN");
  }

  /** The selected columns in the file's order, and those that are labels only until settled. */
  choose({ names, asText, levels }: Selection) {
    const forced = new Set(this.settings.text?.map((name) => this.find(name)));
    const found = [...new Set(names)].map((name) => ({ name, position: this.find(name) }));
    const mixed = new Set(
      [...asText, ...(levels?.keys() ?? [])].filter((name) => !forced.has(this.find(name))),
    );
    const chosen = found
      .map((each) => ({ ...each, asLabels: forced.has(each.position) || mixed.has(each.name) }))
      .sort((a, b) => a.position - b.position);
    return { chosen, mixed };
  }

  private unknown(name: string): FastolsError {
    const { names, layout, settings } = this;
    const rival = layout.rivals.find((row) => row.names.map(nameKey).includes(nameKey(name)));
    const elsewhere = rival
      ? ` Line ${rival.line} has that name: if it is the header, use ${settings.spell("headerLine", rival.line)}.`
      : (layout.lookElsewhere ?? "");
    const message = `${settings.fileName} has no column ${quote(name)}.${didYouMean(name, names)}${elsewhere}`;
    return new FastolsError("UNKNOWN_COLUMN", message);
  }
}
