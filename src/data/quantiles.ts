/** Some values in ascending order. */
export interface Ordered {
  readonly count: number;
  /** The value of a rank, from 0. */
  at(rank: number): number;
}

/** By R's default rule (type 7). It is NaN if there are no values. */
export function quantileOf({ count, at }: Ordered, probability: number): number {
  const place = (count - 1) * probability;
  const below = at(Math.floor(place));
  return count ? below + (place % 1) * (at(Math.ceil(place)) - below) : NaN;
}

/** Quantiles of the values that are not NaN. */
export function quantiles(values: Float64Array, probabilities: readonly number[]): number[] {
  // Sorting puts NaN last.
  const sorted = values.toSorted();
  const count = sorted.findLastIndex((value) => !Number.isNaN(value)) + 1;
  return probabilities.map((each) => quantileOf({ count, at: (rank) => sorted[rank] }, each));
}
