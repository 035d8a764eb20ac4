// One batch of an Arrow column, read from its buffers. apache-arrow and flechette lay these out
// alike, as the format prescribes, while their own getters differ on nulls, decimals and 64 bits.

export interface ArrowType {
  typeId: number;
  bitWidth?: number;
  precision?: number;
  scale?: number;
  unit?: number;
  dictionary?: ArrowType;
}

export interface ArrowBatch {
  length: number;
  nullCount: number;
  values: Float64Array;
  /** flechette's name for the bitmap of rows that are present, and apache-arrow's. */
  validity?: Uint8Array;
  nullBitmap?: Uint8Array;
  /** Where a slice starts in the bitmaps. Its other buffers are already cut. */
  offset?: number;
  dictionary?: ArrowVector;
  /** The batch of numbers behind one of flechette's `Date`s. */
  source?: ArrowBatch;
}

export interface ArrowVector {
  length: number;
  type: ArrowType;
  data: readonly ArrowBatch[];
  get(row: number): unknown;
}

/** The format's numbers for its types. */
const TYPE = {
  dictionary: -1,
  null: 1,
  int: 2,
  float: 3,
  utf8: 5,
  bool: 6,
  decimal: 7,
  date: 8,
  time: 9,
  timestamp: 10,
  duration: 18,
  largeUtf8: 20,
  utf8View: 24,
} as const;

export const DAY = 86_400_000;
/** The largest power of ten that a double holds exactly. */
const EXACT_SCALE = 22;

/** Undefined for lists, structs, bytes and the like. */
export function kindOfType(type: ArrowType): "number" | "date" | "boolean" | "text" | undefined {
  switch (type.typeId) {
    case TYPE.dictionary:
      return type.dictionary && kindOfType(type.dictionary);
    case TYPE.null:
    case TYPE.int:
    case TYPE.float:
    case TYPE.decimal:
    case TYPE.time:
    case TYPE.duration:
      return "number";
    case TYPE.date:
    case TYPE.timestamp:
      return "date";
    case TYPE.bool:
      return "boolean";
    case TYPE.utf8:
    case TYPE.largeUtf8:
    case TYPE.utf8View:
      return "text";
    default:
      return undefined;
  }
}

export function bitAt(bits: ArrayLike<number>, index: number): boolean {
  return (bits[index >>> 3] & (1 << (index & 7))) !== 0;
}

/** Divides first, since a count of nanoseconds has more digits than a double. */
export function toMilliseconds(ticks: bigint, perMillisecond: bigint): number {
  return Number(ticks / perMillisecond) + Number(ticks % perMillisecond) / Number(perMillisecond);
}

/** The batch's values, if they are a typed array of the very numbers that they stand for. */
export function plainNumbers(type: ArrowType, batch: ArrowBatch): Float64Array | undefined {
  const isPlain =
    type.typeId === TYPE.float
      ? type.precision !== 0
      : type.typeId === TYPE.int && type.bitWidth !== 64;
  return isPlain ? batch.values.subarray(0, batch.length) : undefined;
}

/** Reads the rows that are not null. Undefined for a type that is left to the library's getter. */
export function valueReader(
  type: ArrowType,
  batch: ArrowBatch,
): ((row: number) => unknown) | undefined {
  const { values, offset = 0 } = batch;
  if (plainNumbers(type, batch)) return (row) => values[row];
  switch (type.typeId) {
    case TYPE.null:
      return () => null;
    case TYPE.bool:
      return (row) => bitAt(values, row + offset);
    case TYPE.int:
    case TYPE.time:
    case TYPE.duration:
      return (row) => {
        // A key beyond 2^53 stays a BigInt, so that factor() can refuse to round it.
        const value = Number(values[row]);
        return Number.isSafeInteger(value) ? value : values[row];
      };
    case TYPE.decimal:
      return decimalReader(type, batch);
    case TYPE.date:
      return type.unit === 0 ? (row) => values[row] * DAY : tickReader(1, batch);
    case TYPE.timestamp:
      return tickReader(type.unit ?? 1, batch);
    default:
      return undefined;
  }
}

/** Units 0 to 3 are seconds, milliseconds, microseconds and nanoseconds. */
function tickReader(unit: number, { values, length }: ArrowBatch): (row: number) => number {
  const ticks = new BigInt64Array(values.buffer, values.byteOffset, length);
  if (unit <= 1) return (row) => Number(ticks[row]) * (unit === 0 ? 1000 : 1);
  const perMillisecond = unit === 2 ? 1000n : 1_000_000n;
  return (row) => toMilliseconds(ticks[row], perMillisecond);
}

/** Gives the double nearest to each decimal, as its text in a CSV file would. */
function decimalReader({ bitWidth = 128, scale = 0 }: ArrowType, { values, length }: ArrowBatch) {
  const width = bitWidth / 32;
  const words = new Uint32Array(values.buffer, values.byteOffset, length * width);
  const divisor = scale >= 0 && scale <= EXACT_SCALE ? Number(`1e${scale}`) : undefined;
  return (row: number) => {
    const first = row * width;
    const last = first + width - 1;
    let whole = words[last] | 0;
    for (let i = last - 1; i >= first; i--) whole = whole * 2 ** 32 + words[i];
    if (divisor && Number.isSafeInteger(whole)) return whole / divisor;
    let exact = BigInt(words[last] | 0);
    for (let i = last - 1; i >= first; i--) exact = (exact << 32n) + BigInt(words[i]);
    return decimalValue(exact, scale);
  };
}

/** Whole numbers stay exact, since they may be keys. */
export function decimalValue(digits: bigint, scale: number): number | bigint {
  return scale === 0 ? digits : Number(`${digits}e${-scale}`);
}
