import { FastolsError } from "../../errors";
import { formatCount } from "../../report/numbers";

export type Range = readonly [number, number];

export interface Axis {
  readonly label: string;
  /** What must be in view. */
  readonly range: Range;
  /** Categories, which stand at 0, 1 and so on. */
  readonly levels?: readonly string[] | undefined;
  /** Whether the values are epoch milliseconds. */
  readonly isTime?: boolean | undefined;
  /** Whether only whole numbers deserve a tick. */
  readonly isWhole?: boolean;
  /** Whether the range starts at the edge, as under bars. */
  readonly isGrounded?: boolean;
}

const MARGIN = 0.04;

/** The least and greatest of the finite values. They are Infinity and -Infinity if there is none. */
export function rangeOf(...lists: ArrayLike<number>[]): Range {
  let least = Infinity;
  let most = -Infinity;
  for (const given of lists) {
    // A loop that sees one kind of array is several times quicker.
    const list = given instanceof Float64Array ? given : Float64Array.from(given);
    for (let i = 0; i < list.length; i++) {
      const value = list[i];
      if (value < least && value > -Infinity) least = value;
      if (value > most && value < Infinity) most = value;
    }
  }
  return [least, most];
}

/** The values at the two edges of a panel. */
export function domainOf({ label, range: [least, most], levels, isGrounded }: Axis): Range {
  if (levels) return [-0.5, levels.length - 0.5];
  if (least > most) return [-1, 1];
  const size = Math.max(-least, most);
  const margin = most - least > 1e-14 * size ? MARGIN * (most - least) : size / 10 || 1;
  const domain: Range = [isGrounded ? least : least - margin, most + margin];
  if (Number.isFinite(domain[1] - domain[0])) return domain;
  throw new FastolsError("NOT_FINITE", `${label} is too large to draw. Rescale it.`);
}

function formatTick(value: number, spacing: number, size: number): string {
  if (value === 0) return "0";
  const last = Math.floor(Math.log10(spacing) + 1e-9);
  const first = Math.floor(Math.log10(size));
  const suffix = last >= 5 && first >= 6 ? "MBT"[Math.floor(first / 3) - 2] : undefined;
  if (suffix) return `${Number((value / 1000 ** Math.floor(first / 3)).toPrecision(12))}${suffix}`;
  if (first < -4 || first >= 15) return Number(value.toPrecision(15)).toExponential();
  // A year has no comma.
  return last >= 0 && first >= 4 ? formatCount(value) : value.toFixed(Math.max(0, -last));
}

/** About `count` round values within the domain, with their texts. */
export function ticksOf(axis: Axis, count: number): Map<number, string> {
  const [least, most] = domainOf(axis);
  const rough = (most - least) / Math.max(count, 2);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((each) => rough <= 1.45 * each * power) ?? 10);
  const spacing = axis.isWhole ? Math.max(round, 1) : round;
  const first = Math.ceil(least / spacing);
  const values = Array.from({ length: Math.floor(most / spacing) - first + 1 }, (_, i) =>
    Number(((first + i) * spacing).toPrecision(15)),
  );
  return new Map(values.map((at) => [at, formatTick(at, spacing, Math.max(-least, most))]));
}

/** `count` values from one end of a range to the other. */
export function evenly([least, most]: Range, count: number): Float64Array {
  return Float64Array.from({ length: count }, (_, i) =>
    i === count - 1 ? most : least + (i / (count - 1)) * (most - least),
  );
}
