// Linear combinations of a block's columns in double-double, and the sums that refine a fit.

import { Block } from "./block";
import {
  add,
  addProduct,
  both,
  first,
  firsts,
  mul,
  pairOr,
  productError,
  second,
  seconds,
  sumError,
} from "./lanes";
import { sumByLevel } from "./level-sums";
import { allocate, get, mark, release, set } from "./memory";
import { exactly, Extended, joinLanes, plus, productTail, times } from "./precision";
import { PerColumn, Solution } from "./solution";

/** A column whose offset is this many times its spread is shifted before it is multiplied. */
const LARGE_OFFSET: f64 = 100;

/** high + low += factor (x scale - shift), row by row. */
@inline
function addMultiple(
  shifts: bool,
  high: usize,
  low: usize,
  factor: Extended,
  x: usize,
  scale: f64,
  shift: f64,
  bytes: usize,
): void {
  const f = both(first(factor)),
    fLow = both(second(factor)),
    by = both(scale),
    origin = both(-shift);
  let at: usize = 0;
  do {
    const scaled = mul(v128.load(x + at), by);
    const value = shifts ? add(scaled, origin) : scaled;
    const old = v128.load(high + at);
    const product = mul(value, f);
    const sum = add(old, product);
    let tail = addProduct(productError(value, f, product), value, fLow);
    if (shifts) tail = addProduct(tail, sumError(scaled, origin, value), f);
    v128.store(high + at, sum);
    v128.store(low + at, add(v128.load(low + at), add(tail, sumError(old, product, sum))));
  } while ((at += 16) < bytes);
}


@inline
function largeShift(solution: Solution, i: i32): f64 {
  const isLarge =
    solution.at(PerColumn.Norm, i) > LARGE_OFFSET * solution.at(PerColumn.ShiftedNorm, i);
  return isLarge ? solution.at(PerColumn.Shift, i) : 0;
}

/** high + low = the first `terms` terms of the solution's relation j, on some rows of the block. */
export function evaluateRelation(
  high: usize,
  low: usize,
  solution: Solution,
  j: i32,
  terms: i32,
  block: Block,
  start: i32,
  rows: i32,
): void {
  const relation = solution.relation(j);
  const bytes = (<usize>rows) << 3;
  let constant = load<Extended>(relation);
  for (let i = 1; i < terms; i++) {
    if (block.isCoded(i - 1)) continue;
    const shift = exactly<Extended>(largeShift(solution, i));
    constant = plus<Extended>(constant, times<Extended>(get<Extended>(relation, i), shift));
  }
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(high + at, firsts(constant, constant));
    v128.store(low + at, seconds(constant, constant));
  }
  for (let i = 1; i < terms; i++) {
    const factor = get<Extended>(relation, i);
    if (first(factor) == 0 || block.isCoded(i - 1)) continue;
    const x = block.column(i - 1) + ((<usize>start) << 3),
      scale = solution.at(PerColumn.Scale, i),
      shift = largeShift(solution, i);
    if (shift == 0) addMultiple(false, high, low, factor, x, scale, 0, bytes);
    else addMultiple(true, high, low, factor, x, scale, shift, bytes);
  }
  for (let at: usize = 0; at < bytes; at += 16) {
    const leading = v128.load(high + at),
      trailing = v128.load(low + at);
    const sum = add(leading, trailing);
    v128.store(high + at, sum);
    v128.store(low + at, sumError(leading, trailing, sum));
  }
  for (let factor = block.factors; factor; factor = factor.next) {
    for (let row = 0; factor.isCoded && row < rows; row++) {
      const i = factor.first + get<i32>(factor.levels, start + row);
      if (i == factor.first) continue;
      const sum = plus<Extended>(
        f64x2(get<f64>(high, row), get<f64>(low, row)),
        mul(get<Extended>(relation, i), both(solution.at(PerColumn.Scale, i))),
      );
      set<f64>(high, row, first(sum));
      set<f64>(low, row, second(sum));
    }
  }
}

/**
 * out = the block's residuals, or else its fitted values, in the user's units, taking the
 * solution's column `response` as the response. `weighted` multiplies them by the weights' roots.
 */
export function evaluateFit(
  out: usize,
  solution: Solution,
  response: i32,
  block: Block,
  residuals: bool,
  weighted: bool,
): void {
  const position = mark();
  const bytes = (<usize>block.rows) << 3;
  evaluateRelation(
    out,
    allocate(bytes + 8),
    solution,
    response,
    response + <i32>residuals,
    block,
    0,
    block.rows,
  );
  const unscale = both((residuals ? 1.0 : -1.0) / solution.at(PerColumn.Scale, response));
  for (let at: usize = 0; at < bytes; at += 16) {
    // Adding zero turns -0 into 0.
    const value = addProduct(both(0), v128.load(out + at), unscale);
    v128.store(
      out + at,
      weighted && block.weights ? mul(value, f64x2.sqrt(v128.load(block.weights + at))) : value,
    );
  }
  release(position);
}

/** Σ (x scale) (high + low) over n rows. */
function weightedSum(x: usize, scale: f64, high: usize, low: usize, n: i32): Extended {
  const by = both(scale);
  let sum = both(0),
    sumLow = sum;
  let i = 0;
  do {
    const value = mul(pairOr(x, i, n, 0), by);
    const weight = v128.load(high + ((<usize>i) << 3));
    const product = mul(value, weight);
    const next = add(sum, product);
    const tail = addProduct(
      productError(value, weight, product),
      value,
      v128.load(low + ((<usize>i) << 3)),
    );
    sumLow = add(sumLow, add(tail, sumError(sum, product, next)));
    sum = next;
    i += 2;
  } while (i < n);
  return joinLanes(sum, sumLow);
}

/**
 * Adds the block's X'Wr to `sums`, a double-double for each of the solution's columns, with r'Wr
 * in the response's place. X is scaled but not shifted.
 */
export function addResidualSums(sums: usize, solution: Solution, block: Block): void {
  const position = mark();
  const n = block.rows;
  const response = solution.size - 1;
  const scales = solution.vector(PerColumn.Scale);
  const bytes = (<usize>n + 1) << 3;
  const r = allocate(bytes),
    rLow = allocate(bytes),
    wr = allocate(bytes),
    wrLow = allocate(bytes),
    ones = allocate(bytes);
  evaluateRelation(r, rLow, solution, response, response + 1, block, 0, n);
  set<f64>(r, n, 0);
  set<f64>(rLow, n, 0);
  const rootScale = both(load<f64>(scales));
  for (let i = 0; i < n; i += 2) {
    const at = (<usize>i) << 3;
    // The weight is the square of the same rounded root that the moments were summed with.
    const root = block.weights
      ? mul(f64x2.sqrt(pairOr(block.weights, i, n, 0)), rootScale)
      : both(1);
    const weight = mul(root, root);
    const value = v128.load(r + at);
    const product = mul(value, weight);
    v128.store(wr + at, product);
    v128.store(
      wrLow + at,
      productTail(value, v128.load(rLow + at), weight, productError(root, root, weight), product),
    );
    v128.store(ones + at, both(1));
  }
  const byLevel = allocate((<usize>response + 1) << 4);
  for (let factor = block.factors; factor; factor = factor.next) {
    if (!factor.isCoded) continue;
    sumByLevel(byLevel, factor, wr, wrLow, 0, n, true);
    for (let l = 1; l <= factor.count; l++) {
      const j = factor.first + l;
      set<Extended>(sums, j, plus<Extended>(get<Extended>(sums, j), get<Extended>(byLevel, l)));
    }
  }
  for (let j = 0; j <= response; j++) {
    if (j > 0 && block.isCoded(j - 1)) continue;
    const x = j == 0 ? ones : j == response ? r : block.column(j - 1);
    const scale = j == 0 || j == response ? 1 : get<f64>(scales, j);
    set<Extended>(
      sums,
      j,
      plus<Extended>(get<Extended>(sums, j), weightedSum(x, scale, wr, wrLow, n)),
    );
  }
  release(position);
}
