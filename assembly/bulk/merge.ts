// Merges sums about any shifts and scales. It rounds at about 2^-200, so the order does not matter.

import { Block } from "../block";
import { both, first, sumError } from "../lanes";
import { allocate, allocateZeros, get, mark, release, set } from "../memory";
import { Moments, roundShift } from "../moments";
import { feed, Solver } from "../solver";
import { createSums, Part, planeBytes, rowStart } from "./sums";
import { addMultiples, addValues, LIMBS, normalise, planesUsed, strideFor } from "./wide";

export function momentsOf(solver: Solver): Moments {
  return solver.moments;
}

/** Readies a solver for another extended pass, on new rows or with the shifts that it has. */
export function restartSums(solver: Solver, keepsShifts: bool): void {
  const moments = solver.moments;
  moments.clear();
  moments.hasShifts = keepsShifts || !moments.centred;
  // No shift is chosen for a coded column.
  for (let j = 0; !keepsShifts && j < moments.width; j++) set<f64>(moments.shifts, j, 0);
}

/** `feed`, with no checksum. */
export function addRoughSums(solver: Solver, block: Block): void {
  block.isHashed = false;
  feed(solver, block);
}

/** The smaller of two scales, where 0 stands for none. */
@inline
function commonScale(a: f64, b: f64): f64 {
  return a == 0 ? b : b == 0 ? a : min(a, b);
}

/** A part's scale for its column i, over the merged scale for it. */
@inline
function ratioOf(part: Part, i: i32, scale: f64): f64 {
  return part.scale(i) == 0 ? 0 : scale / part.scale(i);
}

/**
 * Gives `out` shifts and scales that suit both parts, which may be the same.
 * The first part's shift stays unless it is far from the pooled mean, so most merges round less.
 */
function chooseFrame(out: Part, a: Part, b: Part, centred: bool): void {
  const constant = out.width;
  const rootScale = min(a.scale(a.width), b.scale(b.width));
  const totalA = a.entry(a.width, a.width),
    totalB = b.entry(b.width, b.width);
  const rootA = ratioOf(a, a.width, rootScale),
    rootB = ratioOf(b, b.width, rootScale);
  const weightA = totalA * rootA * rootA,
    weightB = totalB * rootB * rootB;
  const shareA = weightA / (weightA + weightB),
    shareB = weightB / (weightA + weightB);
  set<f64>(out.scales, constant, rootScale);
  for (let j = 0; j < constant; j++) {
    const i = a.index(j),
      l = b.index(j);
    const common = commonScale(a.scale(i), b.scale(l));
    const scale = common == 0 ? 1 : common;
    const ratioA = ratioOf(a, i, scale),
      ratioB = ratioOf(b, l, scale);
    // Each part's mean and variance about its own shift.
    const meanA = (a.entry(a.width, i) / totalA) * ratioA,
      meanB = (b.entry(b.width, l) / totalB) * ratioB;
    const varianceA = max((a.entry(i, i) / totalA) * ratioA * ratioA - meanA * meanA, 0);
    const varianceB = max((b.entry(l, l) / totalB) * ratioB * ratioB - meanB * meanB, 0);
    const gap = b.shift(l) * scale - a.shift(i) * scale + (meanB - meanA);
    const variance = shareA * varianceA + shareB * varianceB + shareA * shareB * gap * gap;
    const distance = meanA + shareB * gap;
    let shift = a.shift(i);
    if (centred && distance * distance > 4 * variance) {
      const mean =
        shareA >= shareB
          ? a.shift(i) * scale + distance
          : b.shift(l) * scale + (meanB - shareA * gap);
      shift = roundShift(mean, sqrt(variance)) / scale;
    }
    set<f64>(out.shifts, j, shift);
    set<f64>(out.scales, j, common);
  }
}

/**
 * Adds a part to `out`. With x its shifted column in the scale of `out`, that of `out` is x + d, so
 * entry (x, x') gains d' G[1, x] + d (G[1, x'] + d' G[1, 1]).
 */
function addPart(out: Part, part: Part): void {
  const position = mark();
  const constant = out.width,
    size = constant + 1;
  const stride = planeBytes(constant),
    short = strideFor(size);
  const plane = allocate(stride),
    ratios = allocate(short),
    offsets = allocate(2 * short),
    totals = allocateZeros(<usize>LIMBS * short),
    moved = allocate(<usize>LIMBS * short);
  const root = ratioOf(part, part.width, out.scale(constant));
  for (let i = 0; i <= constant; i++) {
    const column = part.index(i);
    const ratio = i == constant ? root : ratioOf(part, column, out.scale(i)) * root;
    const from = part.shift(column) * out.scale(i),
      to = out.shift(i) * out.scale(i);
    const rough = column < 0 ? 0 : get<f64>(part.roughSquares, column) * ratio * ratio;
    set<f64>(ratios, i, ratio);
    set<f64>(offsets, i, from - to);
    set<f64>(offsets + short, i, first(sumError(both(from), both(-to), both(from - to))));
    set<f64>(out.roughSquares, i, get<f64>(out.roughSquares, i) + rough);
  }
  const limbs = planesUsed(part.triangle, planeBytes(part.width), LIMBS, rowStart(part.width + 1));
  for (let limb = 0; limb < limbs; limb++) {
    for (let i = 0, at = 0; i <= constant; i++) {
      const column = part.index(i),
        ratio = get<f64>(ratios, i);
      for (let j = 0; j <= i; j++)
        set<f64>(
          plane,
          at++,
          part.entry(column, part.index(j), limb) * ratio * get<f64>(ratios, j),
        );
    }
    addValues(out.triangle, stride, plane, rowStart(size));
    const lastRow = plane + ((<usize>rowStart(constant)) << 3);
    memory.copy(totals + <usize>limb * short, lastRow, (<usize>size) << 3);
  }
  const offsetLimbs = planesUsed(offsets, short, 2, size);
  memory.copy(moved, totals, <usize>LIMBS * short);
  for (let o = 0; o < offsetLimbs; o++) {
    for (let limb = 0; limb < limbs; limb++) {
      const weight = get<f64>(totals + <usize>limb * short, constant);
      addMultiples(moved, short, weight, offsets + <usize>o * short, size);
    }
  }
  const movedLimbs = planesUsed(moved, short, LIMBS, size);
  for (let o = 0; o < offsetLimbs; o++) {
    const offset = offsets + <usize>o * short;
    for (let i = 0; i <= constant; i++) {
      const row = out.triangle + ((<usize>rowStart(i)) << 3);
      for (let limb = 0; limb < limbs; limb++)
        addMultiples(row, stride, get<f64>(totals + <usize>limb * short, i), offset, i + 1);
      for (let limb = 0; limb < movedLimbs; limb++)
        addMultiples(row, stride, get<f64>(offset, i), moved + <usize>limb * short, i + 1);
    }
  }
  store<f64>(out.sums, load<f64>(out.sums) + load<f64>(part.sums));
  release(position);
}

/** The sums of the `width` wanted columns of two parts, or of one if they are the same. */
export function mergeParts(a: Part, b: Part, width: i32, centred: bool): Part {
  const out = createSums(width);
  chooseFrame(out, a, b, centred);
  addPart(out, a);
  if (a != b) addPart(out, b);
  normalise(out.triangle, planeBytes(width), <i32>(planeBytes(width) >> 3));
  return out;
}
