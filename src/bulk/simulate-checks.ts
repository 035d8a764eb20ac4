// The parts of a stated model: records by name, numbers in a range, and correlations.

import { describe } from "../describe";
import { FastolsError } from "../errors";
import { cholesky } from "../inference/dense";
import { badOption } from "../options";
import { didYouMean } from "../suggest";

export type ByName<Value> = Readonly<Record<string, Value>>;

/** A share of a regressor's variance this small is the rounding of the correlations. */
const LEAST_OWN_VARIANCE = 1e-14;

export function refusal(message: string): FastolsError {
  return new FastolsError("BAD_OPTION", message);
}

export function unknownName(path: string, name: unknown, known: readonly string[]): FastolsError {
  return refusal(`${path} cannot have ${describe(name)}.${didYouMean(String(name), known)}`);
}

/** The entries that are set, of a record that may be absent. Its keys must be among any `known`. */
export function entriesOf(
  path: string,
  record: unknown = {},
  known?: readonly string[],
): Map<string, unknown> {
  if (typeof record !== "object" || record === null || Symbol.iterator in record)
    throw refusal(`${path} must be a plain object, not ${describe(record)}.`);
  const entries = Object.entries(record).filter(([, value]) => value !== undefined);
  for (const [key] of entries)
    if (known?.includes(key) === false) throw unknownName(path, key, known);
  return new Map(entries);
}

export function numberOf(
  path: string,
  value: unknown,
  fallback: number,
  wanted = "a finite number",
  isInRange: (value: number) => boolean = () => true,
): number {
  if (value === undefined) return fallback;
  if (typeof value === "number" && Number.isFinite(value) && isInRange(value)) return value;
  throw badOption(path, wanted, value);
}

export function flagOf(path: string, value: unknown = false): boolean {
  if (typeof value === "boolean") return value;
  throw badOption(path, "true or false", value);
}

/** A regressor whose values are given has an SD of 0 here. */
interface Scaled {
  readonly name: string;
  readonly sd: number;
}

/** The lower triangle of the correlation matrix. */
function correlationsOf(regressors: readonly Scaled[], stated: unknown): number[][] {
  const names = regressors.map(({ name }) => name);
  const rows = names.map((_, i) => [...new Array<number>(i).fill(NaN), 1]);
  for (const [first, others] of entriesOf("correlations", stated, names)) {
    for (const [second, value] of entriesOf(`correlations.${first}`, others, names)) {
      const path = `correlations.${first}.${second}`;
      const r = numberOf(path, value, 0, "from -1 to 1", (x) => Math.abs(x) <= 1);
      const [j, i] = [names.indexOf(first), names.indexOf(second)].sort((a, b) => a - b);
      const given = [regressors[i], regressors[j]].find(({ sd }) => sd === 0);
      if (given)
        throw refusal(`${path} cannot be set, as the values of ${describe(given.name)} are given.`);
      if (!Number.isNaN(rows[i][j]) && rows[i][j] !== r)
        throw badOption(path, `${rows[i][j]}, as ${i === j ? "always" : "the other way round"}`, r);
      rows[i][j] = r;
    }
  }
  return rows.map((row) => row.map((r) => r || 0));
}

/** The Cholesky factor of the regressors' covariance, by rows up to the diagonal. */
export function loadingsOf(regressors: readonly Scaled[], stated: unknown): number[] {
  const L = correlationsOf(regressors, stated);
  const i = cholesky(L, LEAST_OWN_VARIANCE);
  if (i >= 0) {
    const fault =
      L[i][i] < -LEAST_OWN_VARIANCE
        ? "cannot all hold at once"
        : "leave it no variation of its own";
    throw refusal(
      `The correlations of ${describe(regressors[i].name)} with the regressors before it ${fault}: the matrix is not positive definite. Make them weaker.`,
    );
  }
  return L.flatMap((row, i) => row.map((loading) => loading * regressors[i].sd));
}
