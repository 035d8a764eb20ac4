// The rows of a quantile regression, kept whole: it minimises Σ cost ρ(value - z'θ), where
// ρ(r) = r (τ - [r < 0]). Each z is a whitened row of the design cut to unit length, so that one
// tolerance serves every row and collinearity costs no digits. The z lie in a run of panels.

import { allocate, get, set } from "../memory";
import { dot } from "../precision";
import { PANEL_ROWS, STRIDE } from "../tiles";
import { combine } from "../whitening";


@unmanaged
export class Rows {
  count: i32;
  width: i32;
  panels: usize;
  costs: usize;
  values: usize;

  /** Where row i starts. Its entries are STRIDE apart. */
  @inline
  at(i: i32): usize {
    return (
      this.panels + <usize>((i / PANEL_ROWS) * this.width) * STRIDE + <usize>(i % PANEL_ROWS) * 8
    );
  }
}

function allocateWide(bytes: u64): usize {
  return allocate(<usize>min<u64>(bytes, u32.MAX_VALUE));
}

/** Room for some doubles, and for the rows past them that `combine` writes. */
export function allocateVector(count: i32): usize {
  return allocateWide((<u64>count + 16) << 3);
}

export function createRows(capacity: i32, width: i32): Rows {
  const rows = changetype<Rows>(allocate(offsetof<Rows>()));
  rows.count = 0;
  rows.width = width;
  rows.panels = allocateWide(<u64>(capacity / PANEL_ROWS + 1) * <u64>width * STRIDE);
  rows.costs = allocateVector(capacity);
  rows.values = allocateVector(capacity);
  return rows;
}

/** Appends row i of `from`, with another value. */
export function appendRow(to: Rows, from: Rows, i: i32, value: f64): void {
  const source = from.at(i),
    target = to.at(to.count);
  for (let at: usize = 0, end = <usize>to.width * STRIDE; at < end; at += STRIDE)
    store<f64>(target + at, load<f64>(source + at));
  set<f64>(to.costs, to.count, get<f64>(from.costs, i));
  set<f64>(to.values, to.count++, value);
}

export function copyRow(out: usize, rows: Rows, i: i32): void {
  const source = rows.at(i);
  for (let j = 0; j < rows.width; j++) set<f64>(out, j, load<f64>(source + <usize>j * STRIDE));
}

/** sums += factor z, for row i. */
export function addRow(sums: usize, rows: Rows, i: i32, factor: f64): void {
  const source = rows.at(i);
  for (let j = 0; j < rows.width; j++)
    set<f64>(sums, j, get<f64>(sums, j) + factor * load<f64>(source + <usize>j * STRIDE));
}

/** out = Z vector. */
export function project(out: usize, rows: Rows, vector: usize): void {
  for (let start = 0; start < rows.count; start += PANEL_ROWS) {
    const count = min(PANEL_ROWS, rows.count - start);
    combine(out + <usize>start * 8, rows.at(start), vector, 0, rows.width, 0, count);
  }
}

/** sums += Z' factors. */
export function addRows(sums: usize, rows: Rows, factors: usize): void {
  for (let start = 0; start < rows.count; start += PANEL_ROWS) {
    const count = min(PANEL_ROWS, rows.count - start);
    for (let j = 0; j < rows.width; j++) {
      const sum = dot<f64>(rows.at(start) + <usize>j * STRIDE, factors + <usize>start * 8, count);
      set<f64>(sums, j, get<f64>(sums, j) + sum);
    }
  }
}


@inline
export function lengthOf(vector: usize, count: i32): f64 {
  return sqrt(dot<f64>(vector, vector, count));
}

/** The slope of ρ at r. It has no branch, since signs cannot be predicted. */
@inline
export function slopeAt(r: f64, tau: f64): f64 {
  return tau - <f64>(<i32>(r < 0));
}

/** Adds rows i and i + 1 to a list of `count` i32 where their lanes are set, with no branch. */
@inline
export function listPair(list: usize, count: i32, i: i32, lanes: v128): i32 {
  const bits = i64x2.bitmask(lanes);
  set<i32>(list, count, i);
  set<i32>(list, count + (bits & 1), i + 1);
  return count + (bits & 1) + (bits >> 1);
}

/** The length of such a list, less the lane past an odd number of rows. */
@inline
export function countListed(list: usize, count: i32, rows: i32): i32 {
  return count > 0 && get<i32>(list, count - 1) == rows ? count - 1 : count;
}
