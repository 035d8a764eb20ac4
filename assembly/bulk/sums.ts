// Moments kept outside the workspace, to be merged and solved with no rows at hand.
//
// Such sums are one flat run of doubles: the number of rows; each column's shift; each column's
// scale, or 0 if it has held only zeros; each column's rough squares; and the lower triangle by
// rows, as a run of wide.ts. The columns are in the moments' order, with the constant last.
//
// A residual sum of squares can be 1e-30 of the sums that it is the difference of, which is why
// they are so wide. Most rows still need only extended moments, because their own residuals outweigh
// that rounding. A column's rough squares are its sum of squares over such rows, about the shifts
// that they were summed with, and so measure how much rounding the sums hold.

import { allocate, get, set } from "../memory";
import { Moments } from "../moments";
import { LIMBS, strideFor } from "./wide";

/** Where row i of a lower triangle starts, in entries. */
@inline
export function rowStart(i: i32): i32 {
  return (i * (i + 1)) >> 1;
}


@inline
export function planeBytes(width: i32): usize {
  return strideFor(rowStart(width + 1));
}

export function sumsBytes(width: i32): usize {
  return ((<usize>(3 * width + 4)) << 3) + <usize>LIMBS * planeBytes(width);
}

/** Sums of `width` columns, and for each column that is wanted which of them it is, or -1. */
@unmanaged
export class Part {
  sums: usize;
  width: i32;
  /** As doubles, with the constant's entry last. */
  columns: usize;


  @inline
  get shifts(): usize {
    return this.sums + 8;
  }


  @inline
  get scales(): usize {
    return this.sums + ((<usize>(this.width + 2)) << 3);
  }


  @inline
  get roughSquares(): usize {
    return this.sums + ((<usize>(2 * this.width + 3)) << 3);
  }


  @inline
  get triangle(): usize {
    return this.sums + ((<usize>(3 * this.width + 4)) << 3);
  }


  @inline
  index(j: i32): i32 {
    return <i32>get<f64>(this.columns, j);
  }

  /** A column that these sums lack was zero on their rows. */
  shift(i: i32): f64 {
    return i < 0 ? 0 : get<f64>(this.shifts, i);
  }

  scale(i: i32): f64 {
    return i < 0 ? 0 : get<f64>(this.scales, i);
  }


  @inline
  entry(i: i32, j: i32, limb: i32 = 0): f64 {
    const plane = this.triangle + <usize>limb * planeBytes(this.width);
    return (i | j) < 0 ? 0 : get<f64>(plane, rowStart(max(i, j)) + min(i, j));
  }
}

export function createPart(sums: usize, width: i32, columns: usize): Part {
  const part = changetype<Part>(allocate(offsetof<Part>()));
  part.sums = sums;
  part.width = width;
  part.columns = columns;
  return part;
}

/** Empty sums of `width` columns. */
export function createSums(width: i32): Part {
  const sums = allocate(sumsBytes(width));
  memory.fill(sums, 0, sumsBytes(width));
  return createPart(sums, width, 0);
}

export function valuesOf(part: Part): usize {
  return part.sums;
}

/** Copies the leading or the trailing parts of the moments to a plane. */
export function copyPlane(plane: usize, moments: Moments, isTrailing: bool): void {
  for (let i = 0, at = 0; i <= moments.width; i++) {
    for (let j = 0; j <= i; j++)
      set<f64>(plane, at++, load<f64>(moments.address(i, j) + (isTrailing ? 16 : 0)));
  }
}

/** Sums with the moments' rows, shifts and scales, and if `isRough` with their entries too. */
export function exportSums(moments: Moments, isRough: bool): Part {
  const out = createSums(moments.width);
  store<f64>(out.sums, moments.rows);
  for (let i = 0; i <= moments.width; i++) {
    const isZero = moments.high(i, i) == 0 && moments.shift(i) == 0;
    set<f64>(out.shifts, i, moments.shift(i));
    set<f64>(out.scales, i, isZero ? 0 : moments.scale(i));
    if (isRough) set<f64>(out.roughSquares, i, moments.high(i, i));
  }
  if (isRough) {
    copyPlane(out.triangle, moments, false);
    copyPlane(out.triangle + planeBytes(out.width), moments, true);
  }
  return out;
}
