/* Numbers as people read them. Intl is avoided because loading it takes longer than a fit. */

export const DIGITS = 5;
const SMALLEST_P = 1e-300;

/** `digits` significant digits, or all before the point; an exponent outside 1e-4 to 1e9. */
export function formatNumber(value: number, digits = DIGITS): string {
  if (value === 0 || !Number.isFinite(value)) return String(value);
  const scientific = value.toExponential(digits - 1);
  const exponent = Number(scientific.slice(scientific.indexOf("e") + 1));
  if (exponent < -4 || exponent >= 9) return scientific;
  return value.toFixed(Math.max(0, digits - 1 - exponent));
}

/** A count with its thousands separated: 27,326. */
export function formatCount(count: number): string {
  if (!Number.isSafeInteger(count)) return formatNumber(count);
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A count and its noun: "1 row", "2 rows". */
export function formatCounted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** For statistics that are read by their differences, such as AIC, so decimals always count. */
export function formatScore(value: number): string {
  return Math.abs(value) < 1e12 ? value.toFixed(2) : formatNumber(value);
}

/** R², with enough digits to show two of its distance from 1. */
export function formatRSquared(value: number, digits = DIGITS): string {
  if (value === 1) return "1";
  if (!(value > 0.999 && value < 1)) return formatNumber(value, digits);
  return value.toFixed(Math.min(16, 1 - Math.floor(Math.log10(1 - value))));
}

/** A p-value to three digits. */
export function formatP(p: number): string {
  return p < SMALLEST_P ? `<${SMALLEST_P}` : formatNumber(p, 3);
}

/** A level as a percentage, without the noise of multiplying by 100. */
export function formatPercent(level: number): string {
  return `${Number((100 * level).toPrecision(15))}%`;
}

/** A test in a line, such as "F = 4.2 on 2 and 40 degrees of freedom, p = 0.022". */
export function formatTest(
  symbol: string,
  { statistic, df, pValue }: { statistic: number; df: readonly number[]; pValue: number },
): string {
  if (Number.isNaN(statistic)) return "nothing to test";
  const freedom = `${df.map(formatCount).join(" and ")} degree${`${df}` === "1" ? "" : "s"} of freedom`;
  const p = formatP(pValue).replace(/^<?/, (bound) => `${bound || "="} `);
  return `${symbol} = ${formatNumber(statistic)} on ${freedom}, p ${p}`;
}
