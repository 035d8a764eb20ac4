// AssemblyScript's log, log2, pow and exp carry 12 kB of tables that no compressor can shorten.
// Nearly all of their bits follow from the formulas in its std/assembly/util/math.ts, so a bundle
// holds only how each entry differs from its formula. The arithmetic here is integer or correctly
// rounded, so every engine makes the same guesses, and a wrong guess costs only space.

const POINT = 128n;
const ONE = 1n << POINT;
const SCALE = Number(ONE);

const toFixed = (x) => BigInt(x * SCALE);
const toDouble = (fixed) => Number(fixed) / SCALE;

/** log(1 / x) = 2 atanh((1 - x) / (1 + x)) in fixed point, without the terms below `least`. */
function logOfInverse(x, least = 1n << 24n) {
  const t = ((ONE - toFixed(x)) << POINT) / (ONE + toFixed(x));
  const square = (t * t) >> POINT;
  let sum = 0n;
  for (let k = 1n, power = ONE; power > least; k += 2n, power = (power * square) >> POINT)
    sum += power / k;
  return (2n * t * sum) >> POINT;
}

/** The nearest multiple of 2^-43. */
const coarse = (x) => x + 768 - 768;

/**
 * Exchanges the entries of a module's tables for their differences, or with `isPacked` the reverse.
 * A table's start is a position in `bytes`, or -1 if the module lacks it.
 */
export function exchangeTables(bytes, [log, logTails, log2, log2Tails, pow, exp], isPacked) {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const double = new Float64Array(1);
  const bits = new BigInt64Array(double.buffer);

  /** Exchanges the entry at a position, and returns its true value. */
  function exchange(at, guess, bias = 0n) {
    const before = view.getFloat64(at, true);
    double[0] = guess;
    view.setBigInt64(at, view.getBigInt64(at, true) ^ (bits[0] - bias), true);
    return isPacked ? view.getFloat64(at, true) : before;
  }

  // 1 / c and its logarithm, and c in two parts. The first part was found by search, so it stays.
  function exchangeLogs(table, tails, count, unit) {
    for (let at = 0; table >= 0 && at < 16 * count; at += 16) {
      const high = view.getFloat64(tails + at, true);
      const inverse = exchange(table + at, 1 / high);
      exchange(table + at + 8, coarse(toDouble(logOfInverse(inverse, ONE >> 44n)) / unit));
      exchange(tails + at + 8, toDouble((ONE * ONE) / toFixed(inverse) - toFixed(high)));
    }
  }

  exchangeLogs(log, logTails, 128, 1);
  exchangeLogs(log2, log2Tails, 64, Math.LN2);

  // 1 / c, a gap, and log c in two parts.
  for (let at = pow; pow >= 0 && at < pow + 32 * 128; at += 32) {
    const exact = logOfInverse(view.getFloat64(at, true));
    exchange(at + 24, toDouble(exact - toFixed(exchange(at + 16, coarse(toDouble(exact))))));
  }

  // 2^(k / 128) = H (1 + T), as T and then the bits of H less k 2^45.
  const ln2 = logOfInverse(0.5, 0n);
  let step = 0n;
  for (let k = 1n, term = ONE; term !== 0n; term = (term * ln2) / (128n * k++ * ONE)) step += term;
  for (let k = 0, exact = ONE; exp >= 0 && k < 128; k++, exact = (exact * step) >> POINT) {
    const high = toDouble(exact);
    exchange(exp + 16 * k, toDouble((exact * ONE) / toFixed(high) - ONE));
    exchange(exp + 16 * k + 8, high, BigInt(k) << 45n);
  }
}
