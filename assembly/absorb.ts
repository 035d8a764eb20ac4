// Regressions on the indicators D of some effects, with no indicator ever made. Two columns are
// solved at once, so a table holds a pair of doubles for each level, effect after effect.
//
// The first effect is eliminated exactly: its levels are weighted means. The others solve what is
// left of D'WD a = D'Wx by conjugate gradients, preconditioned by the levels' weights (Hestenes
// and Stiefel 1952), or if that is slow by the part of them that links levels. The system is singular
// but consistent, and any solution leaves the same x - Da.

import { linkingWeights } from "./absorb-links";
import { indexKeys, KeyIndex } from "./keys";
import { add, addProduct, both, first, mul, second, sub } from "./lanes";
import { allocate, allocateZeros, get, mark, release, set } from "./memory";

/** Below this share of the total weight, a residual energy that then grows has met rounding. */
const NEARLY_SOLVED: f64 = 1e-18;

/** Well-connected levels are solved in fewer steps than this, and need no better preconditioner. */
const PLAIN_STEPS = 30;


@unmanaged
export class Absorber {
  effects: i32;
  rows: i32;
  /** For each effect, the address of the rows' levels as i32. */
  ids: usize;
  /** Where each effect starts in a table, in bytes, and then where the last ends. */
  starts: usize;
  /** The rows' weights, or 0. */
  weights: usize;
  /** A table of each level's weight. */
  totals: usize;


  @inline
  start(f: i32): usize {
    return get<usize>(this.starts, f);
  }
}

export function createAbsorber(
  effects: i32,
  rows: i32,
  ids: usize,
  starts: usize,
  weights: usize,
): Absorber {
  const absorber = changetype<Absorber>(allocate(offsetof<Absorber>()));
  absorber.effects = effects;
  absorber.rows = rows;
  absorber.ids = ids;
  absorber.starts = starts;
  absorber.weights = weights;
  absorber.totals = allocateZeros(absorber.start(effects));
  for (let f = 0; f < effects; f++) {
    const table = absorber.totals + absorber.start(f),
      levels = get<usize>(ids, f);
    for (let i = 0; i < rows; i++) {
      const at = table + (get<usize>(levels, i) << 4);
      v128.store(at, add(v128.load(at), both(weights ? get<f64>(weights, i) : 1)));
    }
  }
  return absorber;
}

export function levelWeights(absorber: Absorber): usize {
  return absorber.totals;
}

/** Adds D'W[x y] to a table, for n rows from row `from`. Each column is first divided by its size. */
export function addLevelSums(
  absorber: Absorber,
  table: usize,
  x: usize,
  y: usize,
  xSize: f64,
  ySize: f64,
  from: i32,
  n: i32,
): void {
  const scale = f64x2(1 / xSize, 1 / ySize),
    weights = absorber.weights;
  for (let f = 0; f < absorber.effects; f++) {
    const sums = table + absorber.start(f),
      ids = get<usize>(absorber.ids, f) + ((<usize>from) << 2);
    for (let i: usize = 0; i < <usize>n; i++) {
      let pair = mul(v128.load64_lane(y + (i << 3), v128.load64_zero(x + (i << 3)), 1), scale);
      if (weights) pair = mul(pair, both(get<f64>(weights, from + <i32>i)));
      const at = sums + (load<usize>(ids + (i << 2)) << 4);
      v128.store(at, add(v128.load(at), pair));
    }
  }
}

/** Takes from each level of effect f in `to` what its rows have of effect g in `from`. */
function subtractEffect(absorber: Absorber, to: usize, f: i32, from: usize, g: i32): void {
  const targets = get<usize>(absorber.ids, f),
    sources = get<usize>(absorber.ids, g),
    weights = absorber.weights,
    end = (<usize>absorber.rows) << 2;
  to += absorber.start(f);
  from += absorber.start(g);
  let at: usize = 0;
  do {
    let value = v128.load(from + (load<usize>(sources + at) << 4));
    if (weights) value = mul(value, v128.load64_splat(weights + 2 * at));
    const target = to + (load<usize>(targets + at) << 4);
    v128.store(target, sub(v128.load(target), value));
  } while ((at += 4) < end);
}

/** With the sums in r: solves for the first effect in a, and makes r the others' residual. */
function sweep(absorber: Absorber, a: usize, r: usize, isZero: bool): void {
  const totals = absorber.totals;
  for (let g = 1; g < absorber.effects && !isZero; g++) subtractEffect(absorber, r, 0, a, g);
  for (let at: usize = 0; at < absorber.start(absorber.effects); at += 16) {
    if (at < absorber.start(1))
      v128.store(a + at, f64x2.div(v128.load(r + at), v128.load(totals + at)));
    else v128.store(r + at, sub(v128.load(r + at), mul(v128.load(totals + at), v128.load(a + at))));
  }
  const sources = isZero ? 1 : absorber.effects;
  for (let f = 1; f < absorber.effects; f++) {
    for (let g = 0; g < sources; g++) if (g != f) subtractEffect(absorber, r, f, a, g);
  }
}

/** Σ r² / divisor, over all effects but the first. */
function energyOf(absorber: Absorber, r: usize, divisors: usize): v128 {
  let energy = both(0);
  for (let at = absorber.start(1); at < absorber.start(absorber.effects); at += 16) {
    const value = v128.load(r + at);
    energy = addProduct(energy, value, f64x2.div(value, v128.load(divisors + at)));
  }
  return energy;
}

/**
 * Solves for the table `best`, which holds a start, from the sums in r, which are lost. It stops
 * when one more sweep would move each column by less than `tolerance` in root mean square, or when
 * rounding takes over. Returns whether it came near that.
 */
export function solveEffects(
  absorber: Absorber,
  best: usize,
  r: usize,
  startsAtZero: bool,
  tolerance: f64,
  mostSteps: i32,
): bool {
  const position = mark();
  const totals = absorber.totals,
    others = absorber.start(1),
    bytes = absorber.start(absorber.effects);
  const a = allocate(bytes),
    p = allocateZeros(bytes),
    q = allocate(bytes);
  sweep(absorber, best, r, startsAtZero);
  memory.copy(a, best, bytes);
  let weight = both(0);
  for (let at: usize = 0; at < others; at += 16) weight = add(weight, v128.load(totals + at));
  const near = mul(weight, both(NEARLY_SOLVED));
  let least = both(Infinity),
    before = least,
    isActive = i64x2.splat(-1),
    divisors = totals;
  for (let steps = 0; steps <= mostSteps; steps++) {
    let energy = energyOf(absorber, r, totals);
    const isBetter = f64x2.lt(energy, least);
    least = v128.bitselect(energy, least, isBetter);
    for (let at: usize = 0; at < bytes; at += 16)
      v128.store(best + at, v128.bitselect(v128.load(a + at), v128.load(best + at), isBetter));
    const isSpent = v128.and(f64x2.lt(least, near), f64x2.gt(energy, mul(least, both(1e4))));
    isActive = v128.and(isActive, f64x2.gt(energy, mul(weight, both(tolerance * tolerance))));
    isActive = v128.andnot(isActive, isSpent);
    if (!v128.any_true(isActive)) break;

    if (steps == PLAIN_STEPS) {
      divisors = linkingWeights(absorber, q);
      before = both(Infinity);
    }
    if (steps >= PLAIN_STEPS) energy = energyOf(absorber, r, divisors);
    const kept = v128.and(f64x2.div(energy, before), isActive);
    for (let at = others; at < bytes; at += 16)
      v128.store(
        p + at,
        addProduct(f64x2.div(v128.load(r + at), v128.load(divisors + at)), kept, v128.load(p + at)),
      );
    memory.fill(q, 0, bytes);
    sweep(absorber, p, q, false);
    let curvature = both(0);
    for (let at = others; at < bytes; at += 16)
      curvature = sub(curvature, mul(v128.load(p + at), v128.load(q + at)));
    isActive = v128.and(isActive, f64x2.gt(curvature, both(0)));
    const length = v128.and(f64x2.div(energy, curvature), isActive);
    for (let at: usize = 0; at < bytes; at += 16) {
      v128.store(a + at, addProduct(v128.load(a + at), length, v128.load(p + at)));
      v128.store(r + at, addProduct(v128.load(r + at), length, v128.load(q + at)));
    }
    before = energy;
  }
  release(position);
  return first(least) <= first(near) && second(least) <= second(near);
}


@inline
function rootOf(parents: usize, level: i32): i32 {
  // Zero marks a root, and any other entry is a parent's number plus one.
  for (let parent = get<i32>(parents, level); parent != 0; parent = get<i32>(parents, level)) {
    const above = get<i32>(parents, parent - 1);
    if (above != 0) set<i32>(parents, level, above);
    level = (above != 0 ? above : parent) - 1;
  }
  return level;
}

/** How many sets of levels n rows leave unconnected, where a row joins its level of a to that of b. */
export function countComponents(a: usize, aLevels: i32, b: usize, bLevels: i32, n: i32): i32 {
  const position = mark();
  let count = aLevels + bLevels;
  const parents = allocateZeros((<usize>count) << 2);
  for (let i = 0; i < n && count > 1; i++) {
    const left = rootOf(parents, get<i32>(a, i)),
      right = rootOf(parents, aLevels + get<i32>(b, i));
    if (left == right) continue;
    set<i32>(parents, max(left, right), min(left, right) + 1);
    count--;
  }
  release(position);
  return count;
}

/** out = each key's number as a double, or NaN if it is not among the index's first `known`. */
export function findLevels(index: KeyIndex, known: i32, keys: usize, n: i32, out: usize): void {
  indexKeys(index, keys, n, out);
  // From the last row back, since each double covers numbers that come no earlier.
  for (let i = n - 1; i >= 0; i--) {
    const id = get<i32>(out, i);
    set<f64>(out, i, id < known ? <f64>id : NaN);
  }
}
