// The exact distribution of a quadratic form in normal variables, for small matrices.

import { dot } from "../inference/dense";

/** Entries and eigenvalues are of the order of 1, so anything below this is rounding. */
const NEGLIGIBLE = 1e-14;

/** For each eigenvalue. Two or three are usual. */
const MAX_STEPS = 40;

/** The trapezoid rule's step and range. Its error falls as exp(-π² / (2 step)). */
const STEP = 1 / 16;
const RANGE = 100;

/** Reduces a symmetric matrix, which is overwritten, to three diagonals by Householder's reflections. */
function tridiagonal(A: Float64Array[]): { diagonal: number[]; beside: Float64Array } {
  const beside = new Float64Array(A.length);
  const p = new Float64Array(A.length);
  for (let m = A.length - 1; m > 0; m--) {
    const v = A[m].subarray(0, m);
    const length = Math.sqrt(dot(v, v));
    if (length < NEGLIGIBLE) continue;
    beside[m - 1] = v[m - 1] < 0 ? length : -length;
    v[m - 1] -= beside[m - 1];
    const half = dot(v, v) / 2;
    for (let i = 0; i < m; i++) p[i] = dot(v, A[i]) / half;
    const share = dot(v, p) / (2 * half);
    for (let i = 0; i < m; i++) p[i] -= share * v[i];
    for (let i = 0; i < m; i++) {
      const row = A[i];
      for (let j = 0; j < m; j++) row[j] -= v[i] * p[j] + p[i] * v[j];
    }
  }
  return { diagonal: A.map((row, i) => row[i]), beside };
}

/**
 * The eigenvalues of a symmetric matrix, which is overwritten, by implicit QR steps with Wilkinson's
 * shift (Golub and Van Loan, Matrix Computations, section 8.3).
 */
export function eigenvaluesOf(A: Float64Array[]): number[] {
  const { diagonal: d, beside: e } = tridiagonal(A);
  for (let last = d.length - 1, steps = 0; last > 0;) {
    let first = last;
    while (first > 0 && Math.abs(e[first - 1]) > Number.EPSILON) first--;
    if (first === last || ++steps > MAX_STEPS) {
      [last, steps] = [last - 1, 0];
      continue;
    }
    const gap = (d[last - 1] - d[last]) / 2;
    const corner = e[last - 1] ** 2;
    let x = d[first] - d[last] + corner / (gap + (gap < 0 ? -1 : 1) * Math.sqrt(gap ** 2 + corner));
    let bulge = e[first];
    for (let i = first; i < last; i++) {
      const r = Math.sqrt(x * x + bulge * bulge);
      const c = r === 0 ? 1 : x / r;
      const s = r === 0 ? 0 : bulge / r;
      if (i > first) e[i - 1] = r;
      const mixed = (d[i + 1] - d[i]) * s + 2 * c * e[i];
      d[i] += s * mixed;
      d[i + 1] -= s * mixed;
      x = e[i] = c * mixed - e[i];
      if (i + 1 === last) break;
      bulge = s * e[i + 1];
      e[i + 1] *= c;
    }
  }
  return d;
}

/**
 * P(Σ weights[i] z[i]² < 0) for independent standard normal z. It is the integral of
 * Π (1 + 2 s w)^-1/2 / (2πi s) up a vertical line, as in Imhof (1961), but the line is moved to the
 * saddle point (Rice 1980). Nothing cancels there, so a tiny probability keeps all its digits.
 */
export function negativeChance(all: readonly number[]): number {
  const weights = all.filter((weight) => Math.abs(weight) > 10 * NEGLIGIBLE);
  if (!weights.some((weight) => weight < 0)) return 0;
  const edge = -0.5 / Math.min(...weights);
  let [low, high] = [0, edge];
  for (let i = 0; i < 40; i++) {
    const s = (low + high) / 2;
    if (weights.reduce((sum, w) => sum + w / (1 + 2 * s * w), 1 / s) > 0) low = s;
    else high = s;
  }
  const saddle = (low + high) / 2;
  // At s = saddle + it, each factor is its value at the saddle times 1 + it slope.
  const slopes = [...weights.map((w) => (2 * w) / (1 + 2 * saddle * w)), 1 / saddle, 1 / saddle];
  const width = 1 / Math.hypot(...slopes);
  let integral = 0.5;
  for (let u = STEP; u < RANGE; u += STEP) {
    const t = width * Math.sinh(u);
    // Π (1 + it slope) as re + i im, and how often it has turned past the negative real axis.
    let re = 1;
    let im = 0;
    let turns = 0;
    for (let i = 0; i < slopes.length; i++) {
      const y = t * slopes[i];
      const next = im + y * re;
      re -= y * im;
      if (y > 0 ? im >= 0 && next < 0 : im < 0 && next >= 0) turns++;
      im = next;
    }
    const size = Math.cosh(u) / Math.sqrt(Math.hypot(re, im));
    if (!(size >= 1e-18)) break;
    integral += (turns % 2 ? -size : size) * Math.cos(Math.atan2(im, re) / 2);
  }
  const logPeak = weights.reduce((sum, w) => sum - Math.log1p(2 * saddle * w) / 2, 0);
  return Math.min((Math.exp(logPeak) * integral * STEP * width) / (Math.PI * saddle), 1);
}
