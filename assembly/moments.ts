import { Block } from "./block";
import { add, addProduct, binade, both, first, pairOr, second, sub, sumError } from "./lanes";
import { allocate, get, set } from "./memory";
import { Extended, isExtended } from "./precision";

/** Two neighbouring entries of a row: their high parts, their low parts and their drifts. */
export const CELL: usize = 48;

/** How many rows of the first block choose the shifts, and how far apart at least. */
const SAMPLE_ROWS = 32;
const LEAST_STEP = 16;

/** A column is rescaled when its scaled values pass this. */
const HEADROOM: f64 = 1e18;

/**
 * The weighted cross-products of the columns (x - shift) scale. The `width` data columns come
 * first and the constant last; the constant's scale applies to the square roots of the weights.
 * Scales are powers of two, so they round nothing.
 *
 * Only the lower triangle is kept, with each row padded to a multiple of 4 entries. An entry is a
 * double-double sum and its drift: how far the rounded sums that went into it could be off if
 * their errors all leaned one way, as they do when values repeat.
 */
@unmanaged
export class Moments {
  width: i32;
  /** Whether the columns are shifted. Without an intercept they cannot be. */
  centred: bool;
  hasShifts: bool;
  rows: f64;
  shifts: usize;
  scales: usize;
  /** The largest magnitude that each column had when its scale was chosen. */
  peaks: usize;
  cells: usize;


  @inline
  row(i: i32): usize {
    return this.cells + rowOffset(i);
  }

  /** Where the high part of entry (i, j) is. */
  @inline
  address(i: i32, j: i32): usize {
    return this.row(max(i, j)) + placeInRow(min(i, j));
  }


  @inline
  high(i: i32, j: i32): f64 {
    return load<f64>(this.address(i, j));
  }


  @inline
  entry(i: i32, j: i32): Extended {
    return entryAt<Extended>(this.address(i, j));
  }


  @inline
  drift(i: i32, j: i32): f64 {
    return load<f64>(this.address(i, j), 32);
  }


  @inline
  shift(j: i32): f64 {
    return get<f64>(this.shifts, j);
  }


  @inline
  scale(j: i32): f64 {
    return get<f64>(this.scales, j);
  }

  /** Adds to entry (i, j) alone, for j <= i. */
  addTo(i: i32, j: i32, value: f64, driftRate: f64): void {
    const pair = v128.and(both(value), j & 1 ? i64x2(0, -1) : i64x2(-1, 0));
    deposit(this.row(i) + <usize>(j >> 1) * CELL, pair, driftRate);
  }

  /** Forgets the sums from row `from` on and the scales, and keeps the shifts. */
  clear(from: i32 = 0): void {
    this.rows = 0;
    // For a few cells a loop is much quicker than a call of memory.fill.
    for (let at = this.row(from), end = this.row(this.width + 1); at < end; at += CELL) {
      v128.store(at, both(0));
      v128.store(at, both(0), 16);
      v128.store(at, both(0), 32);
    }
    for (let j = from; j <= this.width; j++) {
      set<f64>(this.scales, j, 1);
      set<f64>(this.peaks, j, 0);
    }
  }
}


@inline
export function placeInRow(j: i32): usize {
  return <usize>(j >> 1) * CELL + ((<usize>(j & 1)) << 3);
}


@inline
export function entryAt<T>(address: usize): T {
  if (isExtended<T>()) return <T>v128.load64_lane(address, v128.load64_zero(address), 1, 16);
  else return load<T>(address);
}


@inline
function rowOffset(i: i32): usize {
  const group = i >> 2;
  return <usize>((group + 1) * (2 * group + (i & 3))) * (2 * CELL);
}

/** The rows before `from` are left out, and must never be touched. */
export function createMoments(width: i32, centred: bool, from: i32 = 0): Moments {
  const moments = changetype<Moments>(allocate(offsetof<Moments>()));
  const vector = (<usize>width + 1) << 3;
  moments.width = width;
  moments.centred = centred;
  moments.hasShifts = !centred;
  moments.shifts = allocate(3 * vector);
  moments.scales = moments.shifts + vector;
  moments.peaks = moments.scales + vector;
  moments.cells = allocate(rowOffset(width + 1) - rowOffset(from)) - rowOffset(from);
  for (let j = 0; j <= width; j++) set<f64>(moments.shifts, j, 0);
  moments.clear(from);
  return moments;
}

/** Adds a pair of sums to a cell, each with `driftRate` of its size in possible error. */
@inline
export function deposit(cell: usize, pair: v128, driftRate: f64): void {
  const high = v128.load(cell);
  const sum = add(high, pair);
  const low = add(v128.load(cell, 16), sumError(high, pair, sum));
  const result = add(sum, low);
  v128.store(cell, result);
  v128.store(cell, sub(low, sub(result, sum)), 16);
  v128.store(cell, addProduct(v128.load(cell, 32), f64x2.abs(pair), both(driftRate)), 32);
}

/**
 * A number near `mean` with few significant bits, so that whole numbers and indicators stay
 * exact when shifted. With no spread it is `mean`, and a constant column becomes zeros.
 */
export function roundShift(mean: f64, spread: f64): f64 {
  const grid = binade(spread) / 16;
  const shift = nearest<f64>(mean / grid) * grid;
  return isFinite(shift) ? shift : mean;
}

/** Takes the shifts of the columns from `from` on from a sample of the first block. */
export function chooseShifts(moments: Moments, block: Block, from: i32 = 0): void {
  // An odd step does not fall in time with rows that alternate.
  const step = max(block.rows / SAMPLE_ROWS, LEAST_STEP) | 1;
  for (let j = from; j < block.width; j++) {
    if (block.isCoded(j)) continue;
    const column = block.column(j);
    const origin = load<f64>(column);
    let weight: f64 = 0,
      sum: f64 = 0,
      spread: f64 = 0;
    for (let i = 0; i < block.rows; i += step) {
      const w = block.weights ? get<f64>(block.weights, i) : 1;
      const term = w * (get<f64>(column, i) - origin);
      weight += w;
      sum += term;
      spread += abs(term);
    }
    const shift = roundShift(origin + sum / weight, spread / weight);
    set<f64>(moments.shifts, j, isFinite(shift) ? shift : origin);
  }
  moments.hasShifts = true;
}

/**
 * Moves each shift that lies far from its column's mean, as when the first rows were not typical,
 * and says whether any moved. The sums are then stale and must be cleared.
 */
export function improveShifts(moments: Moments): bool {
  if (!moments.centred) return false;
  const constant = moments.width;
  const weight = moments.high(constant, constant);
  let moved = false;
  for (let j = 0; j < constant; j++) {
    const mean = moments.high(constant, j) / weight;
    const variance = max(moments.high(j, j) / weight - mean * mean, 0);
    if (!(mean * mean > 16 * variance)) continue;
    const scale = moments.scale(j);
    const shift = roundShift(moments.shift(j) + mean / scale, sqrt(variance) / scale);
    if (shift == moments.shift(j) || !isFinite(shift)) continue;
    set<f64>(moments.shifts, j, shift);
    moved = true;
  }
  return moved;
}

/** The largest magnitude in a column. */
export function peak(column: usize, n: i32): f64 {
  let even = both(0),
    odd = even;
  let i = 0;
  for (; i + 4 <= n; i += 4) {
    const at = column + ((<usize>i) << 3);
    even = f64x2.pmax(even, f64x2.abs(v128.load(at)));
    odd = f64x2.pmax(odd, f64x2.abs(v128.load(at, 16)));
  }
  for (; i < n; i += 2) even = f64x2.pmax(even, f64x2.abs(pairOr(column, i, n, 0)));
  even = f64x2.pmax(even, odd);
  return max(first(even), second(even));
}

/** The power of two that brings `magnitude` near 1. */
@inline
function scaleFor(magnitude: f64): f64 {
  return 1 / min(max(binade(magnitude), binade(1e-300)), binade(1e300));
}

/** What column j must be scaled by from now on for this block's squares to stay in range, or 0. */
export function scaleNeeded(moments: Moments, block: Block, j: i32): f64 {
  let largest: f64 = 1;
  if (j < block.width) largest = max(peak(block.column(j), block.rows), abs(moments.shift(j)));
  else if (block.weights) largest = sqrt(peak(block.weights, block.rows));
  if (largest <= get<f64>(moments.peaks, j) * HEADROOM) return 0;
  set<f64>(moments.peaks, j, largest);
  return scaleFor(largest);
}

/** Changes column j's scale, and the sums so far to match. */
export function rescale(moments: Moments, j: i32, scale: f64): void {
  const ratio = scale / moments.scale(j);
  set<f64>(moments.scales, j, scale);
  if (moments.rows == 0) return;
  for (let i = 0; i <= moments.width; i++) {
    // The weights' scale enters every entry, twice.
    for (let l = j == moments.width ? 0 : j; l <= (j == moments.width ? i : j); l++) {
      const at = moments.address(i, l);
      const again = i == j || j == moments.width ? ratio : 1;
      for (let part: usize = 0; part < CELL; part += 16) {
        store<f64>(at + part, load<f64>(at + part) * ratio * again);
      }
    }
  }
}
