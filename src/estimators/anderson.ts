// Anderson's (1965) acceleration of an iteration x -> x + step(x), as in Walker and Ni (2011).

import { dot } from "../inference/dense";

/** A difference of steps with less than this share of its square its own would only add noise. */
const DEPENDENT = 1e-12;

/** The longest leap, in steps. An iteration that contracts by 3/4 has this far left to go. */
const LONGEST_LEAP = 3;

function less(a: Float64Array, multiple: number, b: Float64Array): Float64Array {
  return a.map((value, i) => value - multiple * b[i]);
}

export interface Visit {
  readonly step: Float64Array;
  /** Where the step leads. */
  readonly next: Float64Array;
}

/**
 * Where the latest visits, the newest first, say that the steps end. It is undefined if that is far
 * off or behind, as a fixed point is that the plain iteration is moving away from. Steps are in
 * units of `unit`.
 */
export function extrapolate(visits: readonly Visit[], unit: number): Float64Array | undefined {
  const [latest, ...earlier] = visits;
  const basis: Visit[] = [];
  const project = (visit: Visit, onto: Visit): Visit => {
    const share = dot(visit.step, onto.step) / dot(onto.step, onto.step);
    return { step: less(visit.step, share, onto.step), next: less(visit.next, share, onto.next) };
  };
  for (const { step, next } of earlier) {
    const change = { step: less(latest.step, 1, step), next: less(latest.next, 1, next) };
    const own = basis.reduce(project, change);
    if (!(dot(own.step, own.step) > DEPENDENT * dot(change.step, change.step))) break;
    basis.push(own);
  }
  const { next } = basis.reduce(project, latest);
  const leap = next.map((value, i) => (value - latest.next[i]) / unit);
  const squares = dot(latest.step, latest.step);
  const isSafe =
    dot(leap, leap) <= LONGEST_LEAP ** 2 * squares && dot(leap, latest.step) > -squares;
  return isSafe ? next : undefined;
}
