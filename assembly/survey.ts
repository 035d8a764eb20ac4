// What a formula learns from a column before any fit: its sums.

import { add, both, first, pairOr, second, sumError, total } from "./lanes";
import { get, set } from "./memory";
import { Extended, joinLanes, plus } from "./precision";

/** Adds a column's finite values to four doubles: their sum's two parts, their count and peak. */
export function addColumnTotals(totals: usize, column: usize, n: i32): void {
  const infinity = both(Infinity),
    one = both(1);
  let sum = both(0),
    lost = sum,
    count = sum,
    largest = both(get<f64>(totals, 3));
  let i = 0;
  do {
    const pair = pairOr(column, i, n, NaN);
    const isCounted = f64x2.lt(f64x2.abs(pair), infinity);
    const value = v128.and(pair, isCounted);
    const next = add(sum, value);
    lost = add(lost, sumError(sum, value, next));
    sum = next;
    count = add(count, v128.and(one, isCounted));
    largest = f64x2.pmax(largest, f64x2.abs(value));
  } while ((i += 2) < n);
  store<Extended>(totals, plus<Extended>(load<Extended>(totals), joinLanes(sum, lost)));
  set<f64>(totals, 2, get<f64>(totals, 2) + total(count));
  set<f64>(totals, 3, max(first(largest), second(largest)));
}
