// Two small fits at once, one in each lane. It serves only the usual case: an intercept, classical
// errors, full rank, and plain sums that are clearly good enough. The steps are those of `factorise`
// and `writeEstimates` in the same order, so a fit has the same bits whichever way it is solved.

import { Block } from "../block";
import { clearlyKeepsPromise } from "../error-bounds";
import { add, addProduct, both, first, mul, second, sub } from "../lanes";
import { allocate, get, set, triangleRow } from "../memory";
import { Moments, placeInRow } from "../moments";
import { SHORT } from "../precision";
import { LARGEST_SQUARES, SMALLEST_SQUARES } from "../solver";
import { Errors, Outcome, Results, Status } from "./results";

/**
 * A column's shift may be this many times its spread. With the little inflation that a clearly
 * accurate fit has, no column is then within a factor of 20 of being aliased.
 */
const FARTHEST_SHIFT: f64 = 1e9;

/** After a pair of which neither was solved, this many are not tried. */
const REST = 8;


@unmanaged
export class Twins {
  /** L, a packed lower triangle of pairs, in the solution's order of columns. */
  lower: usize;
  /** For each column, the pairs at the offsets below. The last fits' coefficients stay in WORK. */
  columns: usize;
  resting: i32;
}

const PIVOT: usize = 0,
  VARIANCE: usize = 16,
  SQUARES: usize = 32,
  SHIFT: usize = 48,
  REMAINDER: usize = 64,
  WORK: usize = 80,
  COLUMN: usize = 96;

/** Null unless a job's fits could be solved in pairs. */
export function createTwins(results: Results, width: i32): Twins | null {
  const isUsual =
    results.first == 0 && results.errorKind == Errors.Classical && results.fullRank == width;
  // Longer sums are taken in another order, and already use both lanes.
  if (!isUsual || width >= SHORT) return null;
  const twins = changetype<Twins>(allocate(offsetof<Twins>()));
  twins.lower = allocate(triangleRow<v128>(0, width + 1));
  twins.columns = allocate(<usize>(width + 1) * COLUMN);
  twins.resting = 0;
  return twins;
}


@inline
function pairAt(left: usize, right: usize, offset: usize): v128 {
  return v128.load64_lane(right + offset, v128.load64_zero(left + offset), 1);
}


@inline
function putPair(results: Results, which: Outcome, i: i32, pair: v128): void {
  v128.store(results.outcomes + ((<usize>(which * results.capacity + i)) << 3), pair);
}

/**
 * Records fits i and i + 1 from plain sums whose entries are good to `accuracy`. Bits 0 and 1 of
 * the result say which were solved; the others' records are to be written over.
 */
export function recordTwins(
  results: Results,
  i: i32,
  twins: Twins,
  a: Moments,
  b: Moments,
  accuracy: f64,
): i32 {
  if (twins.resting > 0) {
    twins.resting--;
    return 0;
  }
  const width = a.width;
  const columns = twins.columns,
    lower = twins.lower;
  const totalsA = a.row(width),
    totalsB = b.row(width);
  const zero = both(0),
    one = both(1);
  const weight = pairAt(totalsA, totalsB, placeInRow(width));
  let isUsual = isBetween(weight);
  let constantVariance = f64x2.div(one, weight),
    originVariance = constantVariance;
  let constant = zero,
    origin = zero,
    remainder = zero;
  v128.store(columns, constantVariance, PIVOT);
  for (let j = 1; ; j++) {
    const own = columns + <usize>j * COLUMN;
    const rowA = a.row(j - 1),
      rowB = b.row(j - 1);
    const squares = pairAt(rowA, rowB, placeInRow(j - 1));
    const shift = pairAt(a.shifts, b.shifts, (<usize>(j - 1)) << 3);
    const isNear = f64x2.lt(
      mul(mul(shift, shift), weight),
      mul(squares, both(FARTHEST_SHIFT * FARTHEST_SHIFT)),
    );
    isUsual = v128.and(isUsual, v128.and(isBetween(squares), isNear));
    v128.store(own, squares, SQUARES);
    v128.store(own, shift, SHIFT);

    const row = triangleRow<v128>(lower, j);
    let explained = zero;
    for (let l = 0, at = columns, earlier = lower; l < j; l++, at += COLUMN) {
      let known = zero;
      for (let from = columns; from < at; from += COLUMN, earlier += 16)
        known = addProduct(known, v128.load(from, WORK), v128.load(earlier));
      earlier += 16;
      const sum = l
        ? pairAt(rowA, rowB, placeInRow(l - 1))
        : pairAt(totalsA, totalsB, placeInRow(j - 1));
      const left = sub(sum, known);
      const share = mul(left, v128.load(at, PIVOT));
      v128.store(at, left, WORK);
      set<v128>(row, l, share);
      explained = addProduct(explained, left, share);
    }
    remainder = sub(squares, explained);
    isUsual = v128.and(isUsual, f64x2.gt(remainder, zero));
    for (let l = 0; l < j; l++) v128.store(columns + <usize>l * COLUMN, get<v128>(row, l), WORK);
    for (let l = j - 1; l > 0; l--) {
      const at = columns + <usize>l * COLUMN;
      const value = v128.load(at, WORK);
      let earlier = triangleRow<v128>(lower, l);
      for (let to = columns; to < at; to += COLUMN, earlier += 16)
        v128.store(to, sub(v128.load(to, WORK), mul(value, v128.load(earlier))), WORK);
    }
    constant = f64x2.neg(v128.load(columns, WORK));
    origin = sub(constant, shift);
    for (let at = columns + COLUMN; at < own; at += COLUMN)
      origin = addProduct(origin, v128.load(at, WORK), v128.load(at, SHIFT));
    if (j == width) break;

    const pivot = f64x2.div(one, remainder);
    v128.store(own, pivot, PIVOT);
    v128.store(own, pivot, VARIANCE);
    v128.store(own, remainder, REMAINDER);
    constantVariance = addProduct(constantVariance, mul(constant, constant), pivot);
    originVariance = addProduct(originVariance, mul(origin, origin), pivot);
    for (let at = columns + COLUMN; at < own; at += COLUMN) {
      const u = v128.load(at, WORK);
      v128.store(at, addProduct(v128.load(at, VARIANCE), mul(u, u), pivot), VARIANCE);
    }
  }

  const rows = f64x2(a.rows, b.rows);
  const df = sub(rows, both(width));
  const sigma = f64x2.sqrt(f64x2.div(remainder, df));
  const shares = triangleRow<v128>(lower, width);
  const next = (<usize>width) << 3;
  let out = results.coefficients + <usize>i * next,
    errors = results.errors + <usize>i * next;
  putEach(out, next, sub(zero, origin));
  putEach(errors, next, mul(sigma, f64x2.sqrt(originVariance)));
  let inflation = mul(constantVariance, weight),
    size = mul(mul(constant, constant), weight),
    model = zero;
  for (let j = 1, at = columns + COLUMN; j < width; j++, at += COLUMN) {
    const slope = v128.load(at, WORK),
      variance = v128.load(at, VARIANCE),
      squares = v128.load(at, SQUARES),
      share = get<v128>(shares, j);
    inflation = addProduct(inflation, variance, squares);
    size = addProduct(size, mul(slope, slope), squares);
    model = addProduct(model, mul(share, share), v128.load(at, REMAINDER));
    putEach((out += 8), next, add(zero, slope));
    putEach((errors += 8), next, mul(sigma, f64x2.sqrt(variance)));
  }
  size = add(size, v128.load(columns + <usize>width * COLUMN, SQUARES));
  putPair(results, Outcome.Rows, i, rows);
  putPair(results, Outcome.Df, i, df);
  putPair(results, Outcome.Sigma, i, sigma);
  putPair(results, Outcome.RSquared, i, f64x2.div(model, add(model, remainder)));
  putPair(results, Outcome.Status, i, both(Status.Ok));
  let done = i64x2.bitmask(isUsual);
  if (!clearlyKeepsPromise(accuracy, first(inflation), first(size), first(remainder), first(df)))
    done &= 2;
  if (
    !clearlyKeepsPromise(accuracy, second(inflation), second(size), second(remainder), second(df))
  )
    done &= 1;
  if (!done) twins.resting = REST;
  return done;
}


@inline
function isBetween(squares: v128): v128 {
  return v128.and(
    f64x2.gt(squares, both(SMALLEST_SQUARES)),
    f64x2.lt(squares, both(LARGEST_SQUARES)),
  );
}


@inline
function putEach(at: usize, next: usize, pair: v128): void {
  v128.store64_lane(at, pair, 0);
  v128.store64_lane(at + next, pair, 1);
}

/** Row i's response less its forecast by the fit that was last solved in a lane. */
export function twinResidual(twins: Twins, side: i32, block: Block, i: i32): f64 {
  let at = twins.columns + ((<usize>side) << 3);
  let sum = -load<f64>(at, WORK);
  for (let j = 0; j < block.width; j++) {
    at += COLUMN;
    const value = get<f64>(block.column(j), i) - load<f64>(at, SHIFT);
    sum += j < block.width - 1 ? -load<f64>(at, WORK) * value : value;
  }
  return sum;
}
