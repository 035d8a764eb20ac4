import { brotliDecompressSync, gunzipSync } from "node:zlib";
import {
  type AsyncBuffer,
  type Compressors,
  type DecodedArray,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { DAY, decimalValue, toMilliseconds } from "../../data/arrow-values";
import { ArrayCells } from "../../data/cells";
import type { Seekable } from "../bytes";
import { cutOff, damaged, quote } from "../messages";
import type { Settings } from "../options";
import type { Kind } from "../values/kinds";
import type { BatchIndex } from "./arrow-messages";
import { unlz4Block } from "./lz4";
import type { TypedTable, Wanted } from "./typed-table";
import { unzstd } from "./zstd";

const SIGNATURE = "PAR1";
const EXACT_DIGITS = 15;
const NOT_VALUES = ["JSON", "BSON", "INTERVAL", "GEOMETRY", "GEOGRAPHY", "VARIANT"];

const COMPRESSORS: Compressors = {
  ...compressors,
  GZIP: (bytes) => gunzipSync(bytes),
  BROTLI: (bytes) => brotliDecompressSync(bytes),
  LZ4_RAW: unlz4Block,
  ZSTD: unzstd,
};

/** The default is a `Date` for each row, which also drops fractions of a millisecond. */
const PARSERS = {
  timestampFromMilliseconds: (ticks: bigint) => Number(ticks),
  timestampFromMicroseconds: (ticks: bigint) => toMilliseconds(ticks, 1000n),
  timestampFromNanoseconds: (ticks: bigint) => toMilliseconds(ticks, 1_000_000n),
  dateFromDays: (days: number) => days * DAY,
};

function fileOf({ size, read }: Seekable): AsyncBuffer {
  return { byteLength: size, slice: async (start, end = size) => (await read(start, end)).buffer };
}

export async function indexRowGroups(source: Seekable): Promise<BatchIndex> {
  const { row_groups, metadata_length } = await parquetMetadataAsync(fileOf(source));
  return { rows: row_groups.map(({ num_rows }) => Number(num_rows)), indexBytes: metadata_length };
}

export async function openParquet(source: Seekable, settings: Settings): Promise<TypedTable> {
  const { size, read } = source;
  const tail = Buffer.from(await read(Math.max(0, size - SIGNATURE.length), size));
  if (tail.toString("latin1") !== SIGNATURE) throw cutOff(settings, size, "its Parquet index");
  const file = fileOf(source);
  const metadata = await parquetMetadataAsync(file).catch((error) => {
    throw damaged(settings, "its Parquet index", error);
  });
  const fields = parquetSchema(metadata).children.map((node) => ({
    name: node.element.name,
    kind: kindOfField(node),
    scale: isWideDecimal(node.element) ? (node.element.scale ?? 0) : undefined,
  }));
  // The library would round such a decimal twice, so it is asked for the stored digits.
  const schema = metadata.schema.map((element) =>
    isWideDecimal(element)
      ? { ...element, converted_type: undefined, logical_type: undefined }
      : element,
  );

  async function* batches(wanted: readonly Wanted[]) {
    const { first = 0, end = metadata.row_groups.length } = settings.batches ?? {};
    for (let g = first; g < end; g++) {
      const group = metadata.row_groups[g];
      const length = Number(group.num_rows);
      const cells = [];
      // A column at a time, so that only one is ever held both as pages and joined.
      for (const { position, asNumbers } of length > 0 ? wanted : []) {
        const { name, scale } = fields[position];
        const pages: DecodedArray[] = [];
        try {
          await parquetRead({
            file,
            metadata: { ...metadata, schema, row_groups: [group], num_rows: group.num_rows },
            columns: [name],
            compressors: COMPRESSORS,
            parsers: PARSERS,
            utf8: scale === undefined,
            onChunk: ({ columnData }) =>
              pages.push(scale === undefined ? columnData : decimalsIn(columnData, scale)),
          });
          const found = pages.reduce((sum, page) => sum + page.length, 0);
          if (found !== length) throw new Error(`it has ${found} of ${length} rows`);
        } catch (error) {
          throw damaged(settings, `column ${quote(name)} of row group ${g + 1}`, error);
        }
        cells.push(new ArrayCells(asNumbers ? joinNumbers(pages, length) : joinValues(pages)));
      }
      yield { length, cells };
    }
  }
  return { fields, batches };
}

function isWideDecimal({ converted_type, precision = 0 }: SchemaElement): boolean {
  return converted_type === "DECIMAL" && precision > EXACT_DIGITS;
}

/** Each is stored as a 64-bit integer, or as the bytes of a longer one with the highest first. */
function decimalsIn(page: DecodedArray, scale: number) {
  return Array.from(page as ArrayLike<bigint | Uint8Array | null>, (stored) => {
    if (stored === null) return null;
    if (typeof stored === "bigint") return decimalValue(stored, scale);
    const unsigned = BigInt(`0x0${Buffer.from(stored).toString("hex")}`);
    return decimalValue(BigInt.asIntN(8 * stored.length, unsigned), scale);
  });
}

function kindOfField({ element, children }: SchemaTree): Kind | undefined {
  const { type, repetition_type, logical_type, converted_type } = element;
  const meaning: string = logical_type?.type ?? converted_type ?? "";
  if (children.length > 0 || repetition_type === "REPEATED" || NOT_VALUES.includes(meaning))
    return undefined;
  if (type === "INT96" || meaning === "DATE" || meaning.startsWith("TIMESTAMP")) return "date";
  if (meaning === "DECIMAL" || meaning === "FLOAT16") return "number";
  if (type === "BYTE_ARRAY" || meaning === "UUID") return "text";
  if (type === "FIXED_LEN_BYTE_ARRAY") return undefined;
  return type === "BOOLEAN" ? "boolean" : "number";
}

function joinNumbers(pages: readonly DecodedArray[], length: number): Float64Array {
  if (pages.length === 1 && pages[0] instanceof Float64Array) return pages[0];
  const values = new Float64Array(length);
  let start = 0;
  for (const page of pages) {
    if (ArrayBuffer.isView(page) && typeof page[0] === "number")
      values.set(page as Float64Array, start);
    else for (let i = 0; i < page.length; i++) values[start + i] = Number(page[i] ?? NaN);
    start += page.length;
  }
  return values;
}

function joinValues(pages: readonly DecodedArray[]): unknown[] {
  const values: unknown[] = [];
  for (const page of pages) for (const value of page) values.push(value ?? null);
  return values;
}
