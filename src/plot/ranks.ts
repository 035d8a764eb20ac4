// Order statistics without a full sort. Values are dealt into buckets by their leading bits, and
// a bucket is sorted only when something in it is asked for.

export interface Ranks {
  /** How many values are not NaN. */
  readonly count: number;
  /** The value of a rank, from 0. It is NaN beyond the ends. */
  at(rank: number): number;
  /** How many values are less than this one. */
  below(value: number): number;
}

const MOST_BITS = 19;

/** How many of the ascending `values` are less than `limit`. */
function countBelow(values: ArrayLike<number>, limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function ranksOf(values: Float64Array): Ranks {
  const bits = Math.min(MOST_BITS, 32 - Math.clz32(values.length | 1));
  const single = new Float32Array(1);
  const word = new Int32Array(single.buffer);
  // A float's bits are in order once a negative one's are all flipped, and a positive one's sign.
  const bucketOf = (value: number) => {
    single[0] = value + 0;
    return (word[0] ^ ((word[0] >> 31) | 0x80000000)) >>> (32 - bits);
  };
  const starts = new Int32Array((1 << bits) + 1);
  for (let i = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) starts[bucketOf(values[i])]++;
  for (let b = 1; b < starts.length; b++) starts[b] += starts[b - 1];
  const dealt = new Float64Array(starts[1 << bits]);
  for (let i = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) dealt[--starts[bucketOf(values[i])]] = values[i];

  const done = new Set<number>();
  const sorted = (b: number) => {
    const bucket = dealt.subarray(starts[b], starts[b + 1]);
    if (!done.has(b)) bucket.sort();
    done.add(b);
    return bucket;
  };
  return {
    count: dealt.length,
    at(rank) {
      if (!(rank >= 0 && rank < dealt.length)) return NaN;
      sorted(countBelow(starts, rank + 1) - 1);
      return dealt[rank];
    },
    below: (value) => starts[bucketOf(value)] + countBelow(sorted(bucketOf(value)), value),
  };
}
