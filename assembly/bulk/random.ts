// xoshiro256++ (Blackman and Vigna 2021), seeded by SplitMix64 (Steele, Lea and Flood 2014), with
// Lemire's (2019) unbiased bounded draws.

import { allocate } from "../memory";

const GOLDEN: u64 = 0x9e3779b97f4a7c15;

/** Of draws that are taken at once. Among a million rows, one such run in 35 is taken again. */
const RUN_BYTES: usize = 512;


@unmanaged
export class Random {
  s0: u64;
  s1: u64;
  s2: u64;
  s3: u64;


  @inline
  next(): u64 {
    const s0 = this.s0,
      s1 = this.s1,
      s2 = this.s2 ^ s0,
      s3 = this.s3 ^ s1;
    const result = rotl<u64>(s0 + this.s3, 23) + s0;
    this.s0 = s0 ^ s3;
    this.s1 = s1 ^ s2;
    this.s2 = s2 ^ (s1 << 17);
    this.s3 = rotl<u64>(s3, 45);
    return result;
  }

  /** Uniform on [0, 1), in steps of 2^-53. */
  uniform(): f64 {
    return <f64>(this.next() >> 11) / 9007199254740992.0;
  }

  /** Uniform on the whole numbers below `count`. */
  below(count: u32): u32 {
    return bounded(this, <u32>(this.next() >> 32), count);
  }
}

export function createRandom(): Random {
  return changetype<Random>(allocate(offsetof<Random>()));
}

/** Output n, counting from 1, of SplitMix64 started at `state`. */
export function splitMix(state: u64, n: u64): u64 {
  let z = state + n * GOLDEN;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

/**
 * Gives replication r its own stream: outputs 4r + 1 to 4r + 4 of SplitMix64, itself started from
 * the first output for the seed. So nothing but the seed and r decides the draws.
 */
export function startStream(random: Random, seed: f64, replication: f64): void {
  const state = splitMix(<u64>(<i64>seed), 1);
  const before = (<u64>(<i64>replication)) << 2;
  random.s0 = splitMix(state, before + 1);
  random.s1 = splitMix(state, before + 2);
  random.s2 = splitMix(state, before + 3);
  random.s3 = splitMix(state, before + 4);
}

export function nextBits(random: Random): u64 {
  return random.next();
}

/** The high half of bits × count, drawn again while the low half is in the sliver that would bias it. */
function bounded(random: Random, bits: u32, count: u32): u32 {
  let product = <u64>bits * count;
  while (<u32>product < count && <u32>product < (0 - count) % count)
    product = (random.next() >> 32) * count;
  return <u32>(product >> 32);
}

/**
 * Writes the draws of the next outputs, two from each, to [out, end), a multiple of 16 bytes. If one
 * may need a second try, which is rare, it returns false and leaves the generator as it was.
 */
@inline
function drawAtOnce(random: Random, out: usize, end: usize, count: u32): bool {
  let s0 = random.s0,
    s1 = random.s1,
    s2 = random.s2,
    s3 = random.s3;
  let at = out;
  // `next`, with the state in registers.
  do {
    store<u64>(at, rotl<u64>(s0 + s3, 23) + s0);
    const shifted = s1 << 17;
    s2 ^= s0;
    s3 ^= s1;
    s1 ^= s2;
    s0 ^= s3;
    s2 ^= shifted;
    s3 = rotl<u64>(s3, 45);
  } while ((at += 8) < end);
  const by = i32x4.splat(count);
  let least = i32x4.splat(-1);
  do {
    const bits = v128.load(out);
    const a = i64x2.extmul_low_i32x4_u(bits, by),
      b = i64x2.extmul_high_i32x4_u(bits, by);
    v128.store(out, v128.shuffle<u32>(a, b, 3, 1, 7, 5));
    least = i32x4.min_u(least, v128.shuffle<u32>(a, b, 0, 2, 4, 6));
  } while ((out += 16) < end);
  if (v128.any_true(i32x4.lt_u(least, by))) return false;
  random.s0 = s0;
  random.s1 = s1;
  random.s2 = s2;
  random.s3 = s3;
  return true;
}

/** Writes n draws below `count`, as i32, and one more if n is odd. Each output gives two. */
export function drawBelow(random: Random, out: usize, n: i32, count: u32): void {
  for (const end = out + ((<usize>n) << 2); out < end;) {
    const bytes = min(RUN_BYTES, (end - out) & ~15);
    const stop = bytes ? out + bytes : end;
    if (bytes && drawAtOnce(random, out, stop, count)) out = stop;
    for (; out < stop; out += 8) {
      const bits = random.next();
      store<u32>(out, bounded(random, <u32>(bits >> 32), count));
      store<u32>(out, bounded(random, <u32>bits, count), 4);
    }
  }
}
