import { splitMix } from "../bulk/random";
import { both, first, second } from "../lanes";
import { get, set } from "../memory";


@inline
export function setPair(pairs: usize, i: i32, key: f64, weight: f64): void {
  store<f64>(pairs + <usize>i * 16, key);
  store<f64>(pairs + <usize>i * 16, weight, 8);
}

/**
 * The least key at which the weights of the keys up to it reach `target`, or NaN if all of them
 * fall short. This is Hoare's selection, on (key, weight) pairs, which it overwrites.
 */
export function weightedSelect(pairs: usize, count: i32, target: f64): f64 {
  let found: f64 = NaN;
  for (let round: u64 = 1; count > 0; round++) {
    const pivot = first(get<v128>(pairs, <i32>(<u32>splitMix(0, round) % <u32>count)));
    const limit = both(pivot);
    let sums = both(0);
    for (let i = 0; i < count; i++) {
      const keys = v128.load64_splat(pairs + <usize>i * 16);
      const weights = v128.load64_splat(pairs + <usize>i * 16, 8);
      sums = f64x2.add(sums, v128.and(weights, f64x2.le(keys, limit)));
    }
    const isEnough = second(sums) >= target;
    if (isEnough) found = pivot;
    else target -= second(sums);
    const side: f64 = isEnough ? -1 : 1;
    const edge = side * pivot;
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const pair = get<v128>(pairs, i);
      set<v128>(pairs, kept, pair);
      kept += <i32>(side * first(pair) > edge);
    }
    count = kept;
  }
  return found;
}
