// The distribution of the Kolmogorov-Smirnov statistic against a curve that was known beforehand.

import { dot } from "../inference/dense";

/** As in R's ks.test. */
const EXACT_BELOW = 100;

/** Below this, a sample so rarely strays both ways that the two sides' chances just add. */
const SIDES_APART = 1e-4;

/** Birnbaum and Tingey's (1951) chance of a gap of d on one given side. */
function oneSided(d: number, n: number): number {
  let sum = 0;
  for (let j = 0, ways = 1; j < n * (1 - d); ways *= (n - j) / ++j)
    sum += ways * (1 - d - j / n) ** (n - j) * (d + j / n) ** (j - 1);
  return d * sum;
}

/** Durbin's (1973) matrix formula, as Marsaglia, Tsang and Wang (2003) state it. */
function chanceBelow(d: number, n: number): number {
  const k = Math.floor(n * d) + 1;
  const m = 2 * k - 1;
  const h = k - n * d;
  const factorials = [1];
  for (let i = 1; i <= m; i++) factorials.push(i * factorials[i - 1]);
  const H = Array.from({ length: m }, (_, i) =>
    new Float64Array(Math.min(i + 2, m)).map((_, j) => {
      const steps = i - j + 1;
      const edges = Number(j === 0) + Number(i === m - 1);
      const corner = edges === 2 ? Math.max(2 * h - 1, 0) ** m : 0;
      return (1 - edges * h ** steps + corner) / factorials[steps];
    }),
  );
  let column = new Float64Array(m).fill(1, k - 1, k);
  // The factor n! / nⁿ is spread over the n products, which keeps them in range.
  for (let t = 1; t <= n; t++) column = Float64Array.from(H, (row) => (dot(row, column) * t) / n);
  return column[k - 1];
}

/** Kolmogorov's limit for √n D, by whichever of its two series ends within a few terms. */
function limitingTail(z: number): number {
  const sum = (term: (k: number) => number) => [5, 4, 3, 2, 1].reduce((all, k) => all + term(k), 0);
  if (z >= 1) return 2 * sum((k) => (-1) ** (k - 1) * Math.exp(-2 * (k * z) ** 2));
  return (
    1 -
    (Math.sqrt(2 * Math.PI) / z) * sum((k) => Math.exp(-((((2 * k - 1) * Math.PI) / z) ** 2) / 8))
  );
}

export function kolmogorovP(d: number, n: number): number {
  if (n >= EXACT_BELOW) return limitingTail(d * Math.sqrt(n));
  const added = 2 * oneSided(d, n);
  return added < SIDES_APART ? added : 1 - chanceBelow(d, n);
}
