// Which rows lie near a plane.

import { splitMix } from "../bulk/random";
import { both, mul, sub } from "../lanes";
import { get } from "../memory";
import { allocateVector, countListed, listPair, project, Rows } from "./rows";
import { setPair, weightedSelect } from "./select";

/** How many residuals, about, the band's edge is estimated from. */
const PROBES = 1000;

export function residualsAt(out: usize, rows: Rows, theta: usize): void {
  project(out, rows, theta);
  for (let at: usize = 0, end = <usize>rows.count * 8, values = rows.values; at < end; at += 16)
    v128.store(out + at, sub(v128.load(values + at), v128.load(out + at)));
}

/** One row from each run of `spacing`, at a random place so that no period in the data matters. */
@inline
export function drawn(run: i32, spacing: i32): i32 {
  return run * spacing + <i32>(((splitMix(1, <u64>run) >> 32) * <u64>spacing) >> 32);
}

/** The size of residual that about `share` of the rows are within. */
export function bandEdge(residuals: usize, count: i32, share: f64): f64 {
  const spacing = max(count / PROBES, 1);
  const probes = count / spacing;
  const pairs = allocateVector(2 * probes);
  for (let k = 0; k < probes; k++)
    setPair(pairs, k, abs(get<f64>(residuals, drawn(k, spacing))), 1);
  return weightedSelect(pairs, probes, share * probes);
}

/**
 * Lists the rows within `edge` as i32, and returns how many there are. `slopes` gets zero for those,
 * and cost ρ'(r) for the others.
 */
export function splitRows(
  near: usize,
  slopes: usize,
  rows: Rows,
  residuals: usize,
  edge: f64,
  tau: f64,
): i32 {
  const costs = rows.costs,
    end = rows.count;
  const limit = both(edge),
    above = both(tau),
    one = both(1);
  let count = 0,
    i = 0;
  do {
    const at = <usize>i * 8;
    const residual = v128.load(residuals + at);
    const isNear = f64x2.le(f64x2.abs(residual), limit);
    const slope = sub(above, v128.and(one, f64x2.lt(residual, both(0))));
    v128.store(slopes + at, v128.andnot(mul(slope, v128.load(costs + at)), isNear));
    count = listPair(near, count, i, isNear);
  } while ((i += 2) < end);
  return countListed(near, count, end);
}
