import { Block } from "./block";
import { allocate, allocateZeros, get, set } from "./memory";

/** A key's 64 bits, then its number plus one, or zero in an empty slot. */
const SLOT: usize = 16;

const FIRST_BITS = 6;

/** Years get shortcuts however few of them there are. */
const LEAST_SHORTCUT_BITS = 11;

/**
 * Numbers distinct keys in order of first appearance, in an open-addressed hash table. It grows by
 * allocating, so it must not be used between a `mark` and its `release`.
 */
@unmanaged
export class KeyIndex {
  count: i32;
  /** The table has 2^bits slots and is at most half full. */
  bits: i32;
  slots: usize;
  /** The keys, by number. */
  keys: usize;
  /** For each whole key below 2^bits or 2^11, as most are: its number plus one, or zero until it is met. */
  shortcuts: usize;
}


@inline
function findSlot(index: KeyIndex, key: u64): usize {
  // Whole numbers differ only in the high bits of a double, so those are folded down first.
  let at = <usize>(((key ^ (key >> 32)) * 0x9e3779b97f4a7c15) >> (64 - index.bits));
  const mask = ((<usize>1) << index.bits) - 1;
  let slot = index.slots + at * SLOT;
  while (load<i32>(slot, 8) != 0 && load<u64>(slot) != key) {
    at = (at + 1) & mask;
    slot = index.slots + at * SLOT;
  }
  return slot;
}

function resize(index: KeyIndex, bits: i32): void {
  const keys = allocate((<usize>4) << bits);
  memory.copy(keys, index.keys, (<usize>index.count) << 3);
  index.keys = keys;
  index.bits = bits;
  index.slots = allocateZeros(SLOT << bits);
  index.shortcuts = allocateZeros((<usize>4) << max(bits, LEAST_SHORTCUT_BITS));
  for (let id = 0; id < index.count; id++) {
    const slot = findSlot(index, get<u64>(keys, id));
    store<u64>(slot, get<u64>(keys, id));
    store<i32>(slot, id + 1, 8);
  }
}

export function createKeyIndex(): KeyIndex {
  const index = changetype<KeyIndex>(allocateZeros(offsetof<KeyIndex>()));
  resize(index, FIRST_BITS);
  return index;
}

function numberOf(index: KeyIndex, key: u64): i32 {
  if (index.count == 1 << (index.bits - 1)) resize(index, index.bits + 1);
  const slot = findSlot(index, key);
  if (load<i32>(slot, 8) == 0) {
    set<u64>(index.keys, index.count, key);
    store<u64>(slot, key);
    store<i32>(slot, ++index.count, 8);
  }
  return load<i32>(slot, 8) - 1;
}

/** Writes to `ids`, as i32, the number of each of n keys: doubles, or any other 64 bits. */
export function indexKeys(index: KeyIndex, keys: usize, n: i32, ids: usize): void {
  // Adding this leaves a small whole number in the low bits.
  const WHOLE: f64 = 4503599627370496.0;
  for (const end = keys + ((<usize>n) << 3); keys < end;) {
    const bits = load<u64>(keys);
    // -0 is 0.
    const key = bits << 1 == 0 ? 0 : bits;
    const value = reinterpret<f64>(key);
    const whole =
      (<i32>reinterpret<u64>(value + WHOLE)) & ((1 << max(index.bits, LEAST_SHORTCUT_BITS)) - 1);
    const isSmall = <f64>whole == value;
    let id = isSmall ? get<i32>(index.shortcuts, whole) - 1 : -1;
    if (id < 0) {
      id = numberOf(index, key);
      if (isSmall) set<i32>(index.shortcuts, whole, id + 1);
    }
    do {
      store<i32>(ids, id);
      ids += 4;
      keys += 8;
    } while (keys < end && load<u64>(keys) == bits);
  }
}

/** An index of n distinct doubles, sparse enough that `findKeys` seldom has to probe. */
export function indexOver(keys: usize, n: i32): KeyIndex {
  const index = createKeyIndex();
  resize(index, 36 - clz(n));
  indexKeys(index, keys, n, allocate((<usize>n) << 2));
  return index;
}

/** Writes to `ids`, as i32, each of n doubles' number plus one, or zero. It allocates nothing. */
export function findKeys(index: KeyIndex, keys: usize, n: i32, ids: usize): void {
  for (let i = 0; i < n; i++)
    set<i32>(ids, i, load<i32>(findSlot(index, reinterpret<u64>(get<f64>(keys, i) + 0)), 8));
}

export function keyCount(index: KeyIndex): i32 {
  return index.count;
}

export function keysOf(index: KeyIndex): usize {
  return index.keys;
}

/** pairs[i] = the 64 bits of left[i] and right[i], which are i32, as one key. */
export function pairIds(pairs: usize, left: usize, right: usize, n: i32): void {
  for (let i = 0; i < n; i++) {
    set<i32>(pairs, 2 * i, get<i32>(left, i));
    set<i32>(pairs, 2 * i + 1, get<i32>(right, i));
  }
}

/**
 * Lists in `heads`, as i32, row 0 and each row of a block that differs from the one before, and
 * returns how many. Only their keys need looking up.
 */
export function findChanges(heads: usize, block: Block): i32 {
  let count = 1;
  store<i32>(heads, 0);
  for (let i = 1, n = block.rows; i < n; i += 4) {
    let same = i64x2.splat(-1),
      later = same;
    for (let j = 0; j < block.width; j++) {
      const at = block.column(j) + ((<usize>i) << 3) - 8;
      same = v128.and(same, i64x2.eq(v128.load(at), v128.load(at, 8)));
      later = v128.and(later, i64x2.eq(v128.load(at, 16), v128.load(at, 24)));
    }
    let changes = (i64x2.bitmask(same) | (i64x2.bitmask(later) << 2)) ^ 15;
    for (; changes != 0 && i + ctz(changes) < n; changes &= changes - 1)
      set<i32>(heads, count++, i + ctz(changes));
  }
  return count;
}

/**
 * Writes where each run of equal ids starts, counting from `first`, and its id, as pairs of i32. The
 * n ids are those of the rows `heads`, and `previous` is the one before. Returns how many runs start.
 */
export function findRuns(
  runs: usize,
  ids: usize,
  heads: usize,
  n: i32,
  first: i32,
  previous: i32,
): i32 {
  let count = 0;
  for (let i = 0; i < n; i++) {
    const id = get<i32>(ids, i);
    if (id == previous) continue;
    set<i32>(runs, 2 * count, first + get<i32>(heads, i));
    set<i32>(runs, 2 * count++ + 1, id);
    previous = id;
  }
  return count;
}
