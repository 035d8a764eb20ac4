// X'WX for a block with coded factors. The product of an indicator with another column is that
// column's weighted sum over one level, so a factor costs O(other columns) a row however many
// levels it has. Those sums are double-double in either precision, and so have no drift. A coded
// column is neither shifted nor scaled.

import { Block, createBlock } from "./block";
import { addExtendedSums, packExactly, SLICE_ROWS } from "./extended-sums";
import { Indicators } from "./factors";
import { both, mul, second } from "./lanes";
import { allocate, get, mark, release, set } from "./memory";
import { createMoments, Moments } from "./moments";
import { addPlainSums, packRoots } from "./plain-sums";
import { productTail } from "./precision";

/** Adds high + low to a double-double in memory. `tidies` keeps its low part small. */
@inline
function accumulate(highAt: usize, lowAt: usize, high: f64, low: f64, tidies: bool): void {
  const old = load<f64>(highAt);
  const sum = old + high;
  const fromHigh = sum - old;
  const lost = load<f64>(lowAt) + (old - (sum - fromHigh) + (high - fromHigh) + low);
  const result = tidies ? sum + lost : sum;
  store<f64>(highAt, result);
  store<f64>(lowAt, tidies ? lost - (result - sum) : lost);
}

/**
 * sums[l] = Σ (high + low) over those of rows [start, start + rows) that have level l, where
 * `high` and `low` begin at `start`. Without `isExtended` the low parts may lose a few bits.
 */
export function sumByLevel(
  sums: usize,
  factor: Indicators,
  high: usize,
  low: usize,
  start: i32,
  rows: i32,
  isExtended: bool,
): void {
  const levels = factor.levels + ((<usize>start) << 2);
  memory.fill(sums, 0, (<usize>factor.count + 1) << 4);
  for (let i = 0; i < rows; i++) {
    const at = sums + (get<usize>(levels, i) << 4);
    accumulate(at, at + 8, get<f64>(high, i), get<f64>(low, i), isExtended);
  }
}

function addEntry(moments: Moments, i: i32, j: i32, high: f64, low: f64): void {
  const at = moments.address(i, j);
  accumulate(at, at + 16, high, low, true);
}

/** Adds each row's weight, high + low, to the product of its levels of two factors. */
function addCrossings(
  moments: Moments,
  a: Indicators,
  b: Indicators,
  high: usize,
  low: usize,
  start: i32,
  rows: i32,
): void {
  for (let i = 0; i < rows; i++) {
    const left = get<i32>(a.levels, start + i),
      right = get<i32>(b.levels, start + i);
    if (!left || !right) continue;
    addEntry(moments, a.first + left - 1, b.first + right - 1, get<f64>(high, i), get<f64>(low, i));
  }
}

/** Adds a block's rows, and takes no checksum. In extended precision the scales must suit it. */
export function addCodedSums(moments: Moments, block: Block, isExtended: bool): void {
  const position = mark();
  // The columns that are not coded make a narrow block, with moments of its own.
  const places = allocate((<usize>block.width + 1) << 2);
  const dense = createBlock(0, allocate((<usize>block.width) << 2), block.weights);
  dense.rows = block.rows;
  dense.isHashed = false;
  for (let j = 0; j < block.width; j++) {
    if (block.isCoded(j)) continue;
    set<i32>(places, dense.width, j);
    set<usize>(dense.columns, dense.width++, block.column(j));
  }
  const constant = dense.width;
  set<i32>(places, constant, block.width);
  const narrow = createMoments(constant, moments.centred);
  for (let j = 0; j <= constant; j++) {
    set<f64>(narrow.shifts, j, moments.shift(get<i32>(places, j)));
    set<f64>(narrow.scales, j, moments.scale(get<i32>(places, j)));
  }
  if (isExtended) addExtendedSums(narrow, dense);
  else addPlainSums(narrow, dense);
  for (let i = 0; i <= constant; i++) {
    for (let j = 0; j <= i; j++) {
      const row = get<i32>(places, i),
        column = get<i32>(places, j);
      addEntry(moments, row, column, narrow.high(i, j), second(narrow.entry(i, j)));
      store<f64>(moments.address(row, column), moments.drift(row, column) + narrow.drift(i, j), 32);
    }
  }

  // Extended sums are promised to round no more often than those of the slices.
  const step = isExtended ? SLICE_ROWS : block.rows;
  const bytes = (<usize>step + 4) << 3;
  const high = allocate(bytes),
    low = allocate(bytes),
    roots = allocate(bytes),
    sums = allocate((<usize>block.width) << 4);
  for (let start = 0; start < block.rows; start += step) {
    const rows = min(step, block.rows - start);
    packRoots(roots, block, start, rows, narrow.scale(constant));
    for (let j = 0; j <= constant; j++) {
      packExactly(high, low, narrow, dense, j, start, rows, roots);
      for (let at: usize = 0; block.weights && at < (<usize>rows) << 3; at += 16) {
        const value = v128.load(high + at),
          root = v128.load(roots + at);
        const product = mul(value, root);
        v128.store(high + at, product);
        v128.store(low + at, productTail(value, v128.load(low + at), root, both(0), product));
      }
      for (let factor = block.factors; factor; factor = factor.next) {
        if (!factor.isCoded) continue;
        sumByLevel(sums, factor, high, low, start, rows, isExtended);
        for (let l = 0; l < factor.count; l++) {
          const i = factor.first + l;
          const sum = get<f64>(sums, 2 * l + 2),
            lost = get<f64>(sums, 2 * l + 3);
          addEntry(moments, i, get<i32>(places, j), sum, lost);
          if (j == constant) addEntry(moments, i, i, sum, lost);
        }
        for (let other = factor.next; other && j == constant; other = other.next)
          if (other.isCoded) addCrossings(moments, factor, other, high, low, start, rows);
      }
    }
  }
  moments.rows += block.rows + block.repeats;
  release(position);
}
