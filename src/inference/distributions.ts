/*
 * Tail probabilities and quantiles. Each gives NaN for a NaN argument, a probability outside
 * [0, 1], or degrees of freedom that are not positive.
 */
import { betaLowerTail, betaSlope, betaUpperTail, gammaUpperTail } from "./tails.js";

/** Beyond these a tail is an exact power of its statistic, and products would overflow. */
const FAR_T = 1e100;
const FAR_F = 1e200;
/** Below this central probability, the t density is flat to rounding. */
const FLAT_LEVEL = 1e-9;
/** Below this a tail nears underflow, so it cannot guide Newton's method. */
const FAR_P = 1e-290;
const MAX_STEPS = 50;

/**
 * The two-sided p-value of a t statistic: P(|T| > |t|).
 *
 * @example
 * tTwoSided(1, 1); // 0.5
 */
export function tTwoSided(t: number, df: number): number {
  if (Number.isNaN(t) || !(df > 0)) return Number.NaN;
  const size = Math.abs(t);
  if (size > FAR_T) return betaUpperTail(df / 2, 0.5, FAR_F) * (FAR_T / size) ** df;
  return betaUpperTail(df / 2, 0.5, size * size);
}

/** P(T > t) for Student's t. */
export function tUpperTail(t: number, df: number): number {
  const half = tTwoSided(t, df) / 2;
  return t < 0 ? 1 - half : half;
}

/** P(F > f) for the F distribution. */
export function fUpperTail(f: number, df1: number, df2: number): number {
  if (Number.isNaN(f) || !(df1 > 0 && df2 > 0)) return Number.NaN;
  if (f <= 0) return 1;
  if (f > FAR_F) return betaUpperTail(df2 / 2, df1 / 2, FAR_F) * (FAR_F / f) ** (df2 / 2);
  return betaUpperTail(df2 / 2, df1 / 2, f);
}

/** P(X > x) for the chi-square distribution. */
export function chiSquareUpperTail(x: number, df: number): number {
  if (Number.isNaN(x) || !(df > 0)) return Number.NaN;
  if (x === Infinity || x > FAR_F * df) return 0;
  if (x <= 0 || df === Infinity) return 1;
  return gammaUpperTail(df / 2, x / 2);
}

/** P(Z > z) for the standard normal distribution. */
export function normalUpperTail(z: number): number {
  return tUpperTail(z, Infinity);
}

/**
 * The z with upper tail p, to 1.5e-8 for 1e-20 < p <= 1/2 and to 0.01 further out. Odeh and Evans
 * (1974), "The percentage points of the normal distribution", Applied Statistics 23.
 */
function roughNormalQuantile(p: number): number {
  const y = Math.sqrt(-2 * Math.log(p));
  const above =
    0.322232431088 + y * (1 + y * (0.342242088547 + y * (0.0204231210245 + y * 4.53642210148e-5)));
  const below =
    0.099348462606 +
    y * (0.588581570495 + y * (0.531103462366 + y * (0.10353775285 + y * 0.0038560700634)));
  return y - above / below;
}

/**
 * The t with P(|T| < t) = inside and P(|T| > t) = outside; only the smaller need be exact.
 * Both log tails are concave in log t, so Newton's method on that scale converges from any start.
 */
function solveT(inside: number, outside: number, df: number): number {
  const a = df / 2;
  if (inside < FLAT_LEVEL) {
    const probe = 2 ** -40;
    return inside * (probe / betaLowerTail(a, 0.5, probe * probe));
  }
  const upper = outside < inside;
  // Near the centre the rough quantile is all error, and `inside` is within a quarter of z.
  const z = Math.max(roughNormalQuantile(outside / 2), inside);
  // The start has the first term of Fisher's expansion (Abramowitz and Stegun 26.7.5).
  let t = z * (1 + (z * z + 1) / (4 * df));
  for (let i = 0; i < MAX_STEPS; i++) {
    if (t > FAR_T) return FAR_T * (tTwoSided(FAR_T, df) / outside) ** (1 / df);
    const p = upper ? betaUpperTail(a, 0.5, t * t) : betaLowerTail(a, 0.5, t * t);
    const miss = upper ? Math.log(p / outside) : Math.log(inside / p);
    const step = (miss * p) / (2 * betaSlope(a, 0.5, t * t));
    t *= Math.exp(step);
    // Convergence is quadratic, so what remains is about the square of this step.
    if (Math.abs(step) < 1e-8) return t;
  }
  return Number.NaN;
}

/** Every interval of a fit, and of most fits in a table, has the same critical value. */
const lastCritical = { level: Number.NaN, df: Number.NaN, value: Number.NaN };

/**
 * The two-sided critical value: the t with P(|T| < t) = level.
 *
 * @example
 * tCritical(0.95, 10); // 2.2281...
 */
export function tCritical(level: number, df: number): number {
  if (!(level >= 0 && level <= 1 && df > 0)) return Number.NaN;
  if (level === 1) return Infinity;
  if (level !== lastCritical.level || df !== lastCritical.df) {
    lastCritical.level = level;
    lastCritical.df = df;
    lastCritical.value = solveT(level, 1 - level, df);
  }
  return lastCritical.value;
}

/** The z > 36 with upper tail p, as the fixed point of Mills' ratio's expansion (DLMF 7.12.1). */
function farNormalQuantile(p: number): number {
  const target = -2 * Math.log(p);
  let square = target;
  for (let i = 0; i < 6; i++) {
    const w = 1 / square;
    const mills = 1 - w * (1 - 3 * w * (1 - 5 * w * (1 - 7 * w)));
    square = target - Math.log((2 * Math.PI * square) / (mills * mills));
  }
  return Math.sqrt(square);
}

/**
 * The z with P(Z < z) = p for the standard normal distribution.
 *
 * @example
 * normalQuantile(0.975); // 1.9599...
 */
export function normalQuantile(p: number): number {
  if (!(p >= 0 && p <= 1)) return Number.NaN;
  const tail = Math.min(p, 1 - p);
  let size = Infinity;
  if (tail >= FAR_P) size = solveT(1 - 2 * tail, 2 * tail, Infinity);
  else if (tail > 0) size = farNormalQuantile(tail);
  return p < 0.5 ? -size : size;
}
