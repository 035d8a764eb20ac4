// How a table of fits prints: its size, a few of its fits, and the count of each status.

import type { Column } from "../report/document";
import { formatCount, formatCounted, formatNumber, formatRSquared } from "../report/numbers";
import { renderText } from "../report/text";
import type { FitTable } from "./fit-table";

/** At each end of the table. */
const FITS_SHOWN = 4;
const TERMS_SHOWN = 8;

const GAP = -1;

function shownFits({ length, status }: FitTable): number[] {
  const run = (start: number, count: number) => Array.from({ length: count }, (_, i) => start + i);
  if (length <= 2 * FITS_SHOWN + 1) return run(0, length);
  // Windows that are still filling have nothing to show.
  const first = status.findIndex((each) => each !== "waiting");
  const start = Math.min(Math.max(first, 0), length - 2 * FITS_SHOWN - 1);
  const ends = [...run(start, FITS_SHOWN), GAP, ...run(length - FITS_SHOWN, FITS_SHOWN)];
  return start > 0 ? [GAP, ...ends] : ends;
}

/** How many fits have each status, in order of first appearance. */
export function statusCounts(status: FitTable["status"]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const each of status) counts.set(each, (counts.get(each) ?? 0) + 1);
  return counts;
}

function titleOf({ length, terms, status }: FitTable): string {
  const tally = [...statusCounts(status)]
    .sort((a, b) => b[1] - a[1])
    .map(([name, count]) => `${formatCount(count)} ${name}`);
  const size = `${formatCounted(length, "fit")} of ${formatCounted(terms.length, "term")}`;
  return length > 0 ? `${size}: ${tally.join(", ")}` : size;
}

export function fitTableText(table: FitTable): string {
  if (table.length === 0) return titleOf(table);
  const width = table.terms.length;
  // The last term is kept, since in a scan it is the one that matters.
  const terms = table.terms.map((_, j) => j).filter((j) => j < TERMS_SHOWN - 1 || j === width - 1);
  const figures = [...terms.map((j) => table.terms[j]), "Rows", "Sigma", "R-squared"];
  const columns: Column[] = [
    { heading: "Key", kind: "label" },
    ...figures.map((heading): Column => ({ heading, kind: "number" })),
    { heading: "Status", kind: "label" },
  ];
  const rowOf = (i: number) => [
    [table.keys[i]].flat().join(", "),
    ...terms.map((j) => formatNumber(table.coefficients[i * width + j])),
    formatCount(table.nObs[i]),
    formatNumber(table.sigma[i]),
    formatRSquared(table.rSquared[i]),
    table.status[i],
  ];
  const gap = columns.map((_, j) => (j === 0 ? "..." : ""));
  const rows = shownFits(table).map((i) => (i === GAP ? gap : rowOf(i)));
  const hidden = width - terms.length;
  const notes = hidden > 0 ? [`Not shown: ${formatCounted(hidden, "term")}. See tidy().`] : [];
  return renderText([
    { kind: "paragraph", text: titleOf(table) },
    { kind: "table", columns, rows, notes },
  ]);
}
