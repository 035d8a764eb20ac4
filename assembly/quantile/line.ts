// The minimum of the objective along a line. Each row that the plane crosses raises the slope by
// its cost times its rate, so the minimum is at a weighted quantile of the steps to the rows.

import { both, mul } from "../lanes";
import { allocate, get } from "../memory";
import { allocateVector, countListed, listPair, Rows } from "./rows";
import { setPair, weightedSelect } from "./select";

/** A row that moves by less than this share of the direction's length is parallel to it. */
const PARALLEL: f64 = 1e-11;


@unmanaged
export class Line {
  /** How fast each row's fitted value changes along the line. */
  rates: usize;
  /** The rows within reach, and the step and weight of each. */
  near: usize;
  pairs: usize;
  /** How far the last search went. The next seldom goes much further. */
  distance: f64;
}

export function createLine(capacity: i32): Line {
  const line = changetype<Line>(allocate(offsetof<Line>()));
  line.rates = allocateVector(capacity);
  line.near = allocateVector(capacity / 2);
  line.pairs = allocateVector(2 * capacity);
  line.distance = Infinity;
  return line;
}

/** Lists the rows that a step of `reach` crosses, and returns how many there are. */
function listNear(line: Line, rows: Rows, sign: f64, reach: f64, parallel: f64): i32 {
  const residuals = rows.values,
    rates = line.rates,
    near = line.near,
    end = rows.count;
  const way = both(sign),
    most = both(reach),
    least = both(parallel);
  let count = 0,
    i = 0;
  do {
    const residual = v128.load(residuals + <usize>i * 8),
      rate = v128.load(rates + <usize>i * 8);
    const isAhead = f64x2.ge(mul(mul(residual, way), rate), both(0));
    const isNear = f64x2.le(f64x2.abs(residual), mul(most, f64x2.abs(rate)));
    const isCrossed = v128.and(v128.and(isAhead, isNear), f64x2.gt(f64x2.abs(rate), least));
    count = listPair(near, count, i, isCrossed);
  } while ((i += 2) < end);
  return countListed(near, count, end);
}


@inline
function stepTo(line: Line, rows: Rows, i: i32): f64 {
  return abs(get<f64>(rows.values, i) / get<f64>(line.rates, i));
}

/**
 * The row at which those crossed have raised the slope by `rise`, or -1 if they never do. It goes
 * the way of `sign`, or with a sign of 0 to the nearest row either way. `length` is the direction's.
 */
export function lineSearch(line: Line, rows: Rows, length: f64, sign: f64, rise: f64): i32 {
  for (let tries = 0; tries < 3; tries++) {
    const reach = tries == 2 ? Infinity : ((tries ? 20 : 2) * line.distance) / length;
    const count = listNear(line, rows, sign, reach, PARALLEL * length);
    for (let k = 0; k < count; k++) {
      const i = get<i32>(line.near, k);
      const weight = get<f64>(rows.costs, i) * abs(get<f64>(line.rates, i));
      setPair(line.pairs, k, stepTo(line, rows, i), weight);
    }
    const step = weightedSelect(line.pairs, count, rise);
    if (!isFinite(step)) continue;
    line.distance = step * length;
    // Of rows at the same step, the one that meets the line most squarely makes the best basis.
    let best = -1;
    for (let k = 0; k < count; k++) {
      const i = get<i32>(line.near, k);
      if (stepTo(line, rows, i) != step) continue;
      if (best < 0 || abs(get<f64>(line.rates, i)) > abs(get<f64>(line.rates, best))) best = i;
    }
    return best;
  }
  return -1;
}
