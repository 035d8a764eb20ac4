// A stack of scratch memory. A job notes `mark()`, allocates what it needs and ends with
// `release(mark)`, so a job started in the middle of another simply stacks above it.

/** Supplied by the host, and does not return. */
@external("host", "outOfMemory")
declare function outOfMemory(): void;

const CACHE_LINE: usize = 64;
const MAX_BYTES: u64 = 0x7fff0000;

/**
 * Where the stack's top is kept: in memory, because the two modules share no globals. Below it
 * each has a page for its constants, as asconfig.json says, and the stack starts above it.
 */
const TOP: usize = 0x20000;

export function mark(): usize {
  return max(load<usize>(TOP), TOP + CACHE_LINE);
}

export function release(position: usize): void {
  store<usize>(TOP, position);
}

/** Each growth can cost a garbage collection, so a run of small ones is served by one larger. */
function grow(pages: i32): bool {
  const room = <i32>(MAX_BYTES >> 16) - memory.size();
  return memory.grow(max(pages, min(memory.size() >> 2, room))) >= 0 || memory.grow(pages) >= 0;
}

/** Reserves bytes that start on a cache line and hold whatever was there before. */
export function allocate(bytes: usize): usize {
  const start = mark();
  const end = (<u64>start + bytes + CACHE_LINE - 1) & ~(<u64>CACHE_LINE - 1);
  const lacking = <i32>((end + 0xffff) >> 16) - memory.size();
  if (lacking > 0 && (end > MAX_BYTES || !grow(lacking))) outOfMemory();
  release(<usize>end);
  return start;
}

export function allocateZeros(bytes: usize): usize {
  const start = allocate(bytes);
  memory.fill(start, 0, bytes);
  return start;
}

/** Element `i` of the array of T at `array`. */
@inline
export function get<T>(array: usize, i: i32): T {
  return load<T>(array + <usize>i * sizeof<T>());
}


@inline
export function set<T>(array: usize, i: i32, value: T): void {
  store<T>(array + <usize>i * sizeof<T>(), value);
}

/** Row `i` of a lower triangle of T, packed by rows with its diagonal. */
@inline
export function triangleRow<T>(triangle: usize, i: i32): usize {
  return triangle + <usize>((i * (i + 1)) >> 1) * sizeof<T>();
}
