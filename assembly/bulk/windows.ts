// The moments of a sliding window, with no row ever subtracted. The window is cut at a pivot row.
// The sums from each earlier row up to the pivot are made once, backwards; those after the pivot
// grow a row at a time; and a window is one of each, added. When the window's start passes the
// pivot, its last row becomes the next. Every window holds its pivot, so that row serves as the
// shift, and a spike that has left the window leaves no trace.

import { Block } from "../block";
import { add, addProduct, both, mul, productError, sub, sumError } from "../lanes";
import { allocate, get, set } from "../memory";
import { CELL, Moments, scaleNeeded } from "../moments";
import { Extended, isExtended, productTail } from "../precision";
import { createView, viewRows } from "./refit";

/** Two neighbouring sums: their high parts, then their low parts. */
const PAIR: usize = 32;

/** Backward sums that would outgrow this are kept only at every so many rows, and redone between. */
const KEPT_BYTES: f64 = 1e6;

/**
 * A smaller difference is raised to this, lest its square vanish and pass for a constant column.
 * Any sum that is in range is far too large to notice.
 */
const VANISHING: f64 = 1e-100;

/** Scaled sums of squares have outgrown their scales above this, or below its inverse. */
const SCALED_RANGE: f64 = 1e50;


@unmanaged
export class Window {
  block: Block;
  view: Block;
  moments: Moments;
  /** The size of one set of sums: the lower triangle by rows, each row in whole pairs. */
  bytes: usize;
  isExtended: bool;
  pivot: i32;
  /** The rows before this one, and after the pivot, are in `forward`. */
  end: i32;
  forward: usize;
  /** Checkpoint c sums the `spacing` c rows that end with the pivot. */
  spacing: i32;
  checkpoints: usize;
  /** Set s sums s + 1 rows more than checkpoint `opened` does. */
  opened: i32;
  backward: usize;
  /** The row in hand, shifted and weighted, with the constant last: high parts and low parts. */
  high: usize;
  low: usize;
}

/** `longest` is the most rows that a window can have when its start moves. */
export function createWindow(block: Block, moments: Moments, longest: i32): Window {
  const window = changetype<Window>(allocate(offsetof<Window>()));
  const size = block.width + 1;
  const bytes = <usize>(((size + 1) >> 1) * ((size + 2) >> 1)) * PAIR;
  const spacing = <f64>longest * <f64>bytes <= KEPT_BYTES ? longest : <i32>ceil(sqrt(<f64>longest));
  window.block = block;
  window.view = createView(block.width);
  window.moments = moments;
  window.bytes = bytes;
  window.pivot = -1;
  window.spacing = spacing;
  window.forward = allocate(bytes);
  window.checkpoints = allocate(
    <usize>min<u64>(<u64>(longest / spacing + 1) * bytes, u32.MAX_VALUE),
  );
  window.backward = allocate(<usize>min<u64>(<u64>spacing * bytes, u32.MAX_VALUE));
  window.high = allocate((<usize>size + 1) << 3);
  window.low = allocate((<usize>size + 1) << 3);
  return window;
}

/** out = from + the products of the block's row i with itself. In plain precision only those round. */
function addRow<T>(window: Window, out: usize, from: usize, i: i32): void {
  const block = window.block,
    high = window.high,
    low = window.low;
  const width = block.width;
  let root = both(block.weights ? sqrt(get<f64>(block.weights, i)) : 1);
  if (isExtended<T>()) root = mul(root, both(window.moments.scale(width)));
  for (let j = 0; j < width; j++) {
    let x = v128.load64_splat(block.column(j) + ((<usize>i) << 3)),
      origin = both(-window.moments.shift(j));
    if (isExtended<T>()) {
      x = mul(x, both(window.moments.scale(j)));
      origin = mul(origin, both(window.moments.scale(j)));
    }
    const difference = add(x, origin);
    const value = mul(difference, root);
    const leading = f64x2.extract_lane(value, 0);
    set<f64>(high, j, abs(leading) < VANISHING && leading != 0 ? VANISHING : leading);
    if (!isExtended<T>()) continue;
    v128.store64_lane(
      low + ((<usize>j) << 3),
      addProduct(productError(difference, root, value), sumError(x, origin, difference), root),
      0,
    );
  }
  v128.store(high + ((<usize>width) << 3), f64x2.replace_lane(root, 1, 0));
  v128.store(low + ((<usize>width) << 3), both(0));
  for (let row: usize = 0; row <= (<usize>width) << 3; row += 8) {
    const a = v128.load64_splat(high + row);
    let at: usize = 0;
    do {
      // Two loads, since each half was just stored on its own.
      const b = v128.load64_lane(high + at, v128.load64_zero(high + at), 1, 8);
      const product = mul(a, b);
      const old = v128.load(from);
      let sum = add(old, product);
      let tail = add(v128.load(from, 16), sumError(old, product, sum));
      if (isExtended<T>()) {
        tail = add(
          tail,
          productTail(a, v128.load64_splat(low + row), b, v128.load(low + at), product),
        );
        const leading = add(sum, tail);
        tail = sub(tail, sub(leading, sum));
        sum = leading;
      }
      v128.store(out, sum);
      v128.store(out, tail, 16);
      out += PAIR;
      from += PAIR;
    } while ((at += 16) <= row);
  }
}


@inline
function accumulate(window: Window, out: usize, from: usize, i: i32): void {
  if (window.isExtended) addRow<Extended>(window, out, from, i);
  else addRow<f64>(window, out, from, i);
}

/** Starts afresh for the window [from, to), with its last row as the pivot. Extended sums are scaled. */
export function pivotOn(window: Window, from: i32, to: i32, isExtended: bool): void {
  const bytes = window.bytes,
    spacing = window.spacing;
  window.isExtended = isExtended;
  window.pivot = to - 1;
  window.end = to;
  window.opened = -1;
  for (let j = 0; window.moments.centred && j < window.block.width; j++) {
    set<f64>(window.moments.shifts, j, get<f64>(window.block.column(j), to - 1));
  }
  window.moments.clear();
  viewRows(window.view, window.block, from, to);
  for (let j = 0; isExtended && j <= window.block.width; j++) {
    const scale = scaleNeeded(window.moments, window.view, j);
    if (scale != 0) set<f64>(window.moments.scales, j, scale);
  }
  memory.fill(window.forward, 0, bytes);
  memory.fill(window.checkpoints, 0, bytes);
  const last = (to - 1 - from) / spacing;
  for (let s = 0; s < last * spacing; s++) {
    const out = window.checkpoints + <usize>(s / spacing + 1) * bytes;
    accumulate(window, out, s % spacing == 0 ? out - bytes : out, to - 1 - s);
  }
}

/** Whether the scales that were chosen at the pivot still suit the sums. */
export function isWellScaled(moments: Moments): bool {
  for (let j = 0; j <= moments.width; j++) {
    const squares = moments.high(j, j);
    if (squares != 0 && !(squares > 1 / SCALED_RANGE && squares < SCALED_RANGE)) return false;
  }
  return true;
}

/** Puts the sums of rows [from, to) in `moments`. Both ends only move on, and `from` is at most the pivot. */
export function sumWindow(window: Window, from: i32, to: i32, moments: Moments): void {
  const bytes = window.bytes;
  for (; window.end < to; window.end++)
    accumulate(window, window.forward, window.forward, window.end);
  const checkpoint = (window.pivot - from) / window.spacing;
  const steps = window.pivot - from - checkpoint * window.spacing;
  for (let s = 0; checkpoint != window.opened && s <= steps; s++) {
    const out = window.backward + <usize>s * bytes;
    accumulate(
      window,
      out,
      s == 0 ? window.checkpoints + <usize>checkpoint * bytes : out - bytes,
      window.pivot - checkpoint * window.spacing - s,
    );
  }
  window.opened = checkpoint;
  let a = window.backward + <usize>steps * bytes,
    b = window.forward;
  for (let i = 0; i <= moments.width; i++) {
    for (let j = 0, cell = moments.row(i); j <= i; j += 2, cell += CELL, a += PAIR, b += PAIR) {
      const earlier = v128.load(a),
        later = v128.load(b);
      const sum = add(earlier, later);
      const tail = add(add(v128.load(a, 16), v128.load(b, 16)), sumError(earlier, later, sum));
      const leading = add(sum, tail);
      v128.store(cell, leading);
      v128.store(cell, sub(tail, sub(leading, sum)), 16);
    }
  }
  moments.rows = to - from;
}
