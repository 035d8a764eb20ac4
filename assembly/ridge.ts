// What ridge regression needs beyond the least-squares factor.

import { add, both, mul, sub } from "./lanes";
import { allocate, get, mark, release, set } from "./memory";
import { dot, exactly, Extended, negated } from "./precision";
import { PerColumn, Solution } from "./solution";

const MAX_SWEEPS = 60;

/** A cosine below this is rounding. */
const ORTHOGONAL: f64 = 1e-15;

/**
 * Rotates pairs of `count` vectors, `stride` bytes apart, until their first `length` entries are
 * orthogonal (Hestenes 1958). The entries after those are carried along. This finds even the small
 * singular values to full relative accuracy (Demmel and Veselić 1992).
 */
export function orthogonalise(vectors: usize, count: i32, length: i32, stride: usize): void {
  const position = mark();
  const squares = allocate((<usize>count) << 3);
  const tolerance = ORTHOGONAL * sqrt(<f64>length);
  for (let sweep = 0, isDone = false; !isDone && sweep < MAX_SWEEPS; sweep++) {
    isDone = true;
    for (let i = 0; i < count; i++) {
      const a = vectors + <usize>i * stride;
      set<f64>(squares, i, dot<f64>(a, a, length));
      for (let j = 0; j < i; j++) {
        const b = vectors + <usize>j * stride;
        const aa = get<f64>(squares, i),
          bb = get<f64>(squares, j),
          ab = dot<f64>(a, b, length);
        if (!(abs(ab) > tolerance * sqrt(aa * bb))) continue;
        isDone = false;
        const cotangent = (bb - aa) / (2 * ab);
        const tangent = copysign(1, cotangent) / (abs(cotangent) + sqrt(1 + cotangent * cotangent));
        const cosine = 1 / sqrt(1 + tangent * tangent);
        const c = both(cosine),
          s = both(cosine * tangent);
        for (let at: usize = 0; at < stride; at += 16) {
          const x = v128.load(a + at),
            y = v128.load(b + at);
          v128.store(a + at, sub(mul(c, x), mul(s, y)));
          v128.store(b + at, add(mul(s, x), mul(c, y)));
        }
        set<f64>(squares, i, dot<f64>(a, a, length));
        set<f64>(squares, j, dot<f64>(b, b, length));
      }
    }
  }
  release(position);
}

/**
 * Gives the response's relation the multipliers in `negatedSlopes`, which has an entry for each
 * column but the response. Any intercept is set so that the fit still passes through the means.
 */
export function replaceSlopes(solution: Solution, negatedSlopes: usize): void {
  const position = mark();
  const response = solution.size - 1;
  const relation = solution.relation(response);
  const means = allocate(<usize>solution.size * sizeof<Extended>());
  store<Extended>(means, exactly<Extended>(1));
  for (let j = 1; j <= response; j++)
    set<Extended>(means, j, negated<Extended>(dot<Extended>(solution.relation(j), means, j)));
  store<Extended>(relation, exactly<Extended>(0));
  for (let j = 1; j < response; j++)
    set<Extended>(relation, j, exactly<Extended>(get<f64>(negatedSlopes, j)));
  if (solution.at(PerColumn.Remainder, 0) != 0)
    store<Extended>(relation, negated<Extended>(dot<Extended>(relation, means, response + 1)));
  release(position);
}
