/** Quantiles of the values that are not NaN, by R's default rule (type 7). */
export function quantiles(values: Float64Array, probabilities: readonly number[]): number[] {
  // Sorting puts NaN last.
  const sorted = values.toSorted();
  const last = sorted.findLastIndex((value) => !Number.isNaN(value));
  return probabilities.map((probability) => {
    const place = last * probability;
    const below = sorted[Math.floor(place)];
    return last < 0 ? NaN : below + (place % 1) * (sorted[Math.ceil(place)] - below);
  });
}
