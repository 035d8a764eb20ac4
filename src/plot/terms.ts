import { FastolsError } from "../errors";
import { termIndex } from "../fit/term-index";
import { INTERCEPT } from "../formula/design";
import { badOption } from "../options";
import { formatCount } from "../report/numbers";
import type { FigureOptions } from "./draw/figure";
import { indices } from "./draw/marks";

export interface TermOptions extends FigureOptions {
  /** Which terms to show. Unless set, those after the intercept, up to a limit. */
  readonly terms?: string | readonly string[] | undefined;
}

/** The positions of the terms to draw. Unless they are named, a note tells of any past the `most`. */
export function chooseTerms(
  names: readonly string[],
  { terms }: TermOptions,
  most: number,
  isUsable: (j: number) => boolean = () => true,
): { chosen: number[]; note: string | false } {
  if (terms !== undefined) {
    const list = [terms].flat();
    if (list.length === 0 || list.some((term) => typeof term !== "string"))
      throw badOption("terms", "a term's name, or a list of them", terms);
    return { chosen: list.map((term) => termIndex(names, term)), note: false };
  }
  const all = indices(names.length).filter(
    (j) => (names[j] !== INTERCEPT || names.length === 1) && isUsable(j),
  );
  if (all.length === 0) throw new FastolsError("NOT_APPLICABLE", "The fit has no term to draw.");
  const note =
    all.length > most && `These are the first ${most} of ${formatCount(all.length)} terms.`;
  return { chosen: all.slice(0, most), note };
}
