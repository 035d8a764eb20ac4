import { FitTable } from "../bulk/fit-table";
import type { GroupKey } from "../bulk/grouping";
import { sizeOf } from "../node/bytes";
import type { Chunk } from "../node/chunks";
import { fileModelOf } from "../node/passes/fit";
import { createPool } from "../node/pool/pool";
import { type Begun, cannotStream, withBegunInput } from "./fit-any-size";
import type { Files } from "./input";
import { dateFinder, type KeyedTable } from "./keys";
import { bulkVcov, type ModelFlags } from "./model";
import { withProgress } from "./progress";
import { type OutputFlags, warnOfStatuses, writeFits } from "./results";

/** Each batch of rows costs a merge for each of its groups, so more are far quicker in memory. */
const MOST_GROUPS_STREAMED = 1000;
/** So are groups whose sums pass this, as with a large factor. */
const MOST_SUMS_BYTES = 2 ** 26;
/** Past this, memory matters more than either. */
const MOST_BYTES_LOADED = 2 ** 30;

function groupCount(head: readonly Chunk[], by: readonly string[]): number {
  const keys = new Set<string>();
  for (const { columns, lines } of head)
    for (const i of lines.keys()) keys.add(by.map((name) => columns.get(name)?.[i]).join("\n"));
  return keys.size;
}

/** Only what can be read again is streamed, so that it can still be loaded if the sums fall short. */
function isWorthStreaming(input: Begun, isHuge: boolean, by: readonly string[]): boolean {
  if (input.isSmall || !input.isRepeatable) return false;
  return isHuge || groupCount(input.head, by) <= MOST_GROUPS_STREAMED;
}

/** Undefined if the model needs the rows themselves, for its lags, its knots or its accuracy. */
async function streamGroups(input: Begun): Promise<FitTable<GroupKey> | undefined> {
  try {
    const fits = (await input.stream()) as FitTable<GroupKey>;
    return fits.status.includes("ill-conditioned") ? undefined : fits;
  } catch (error) {
    if (cannotStream(error)) return undefined;
    throw error;
  }
}

/** `fit --by`. */
export async function fitByGroup(
  file: Files,
  formula: string,
  by: string[],
  flags: ModelFlags,
  output: OutputFlags,
  threads: number | undefined,
  inMemory = false,
): Promise<void> {
  const { method: _, vcov, weights, subset, ...inputFlags } = flags;
  const options = { by, weights, subset, vcov: bulkVcov(vcov) };
  const { watch, spell } = dateFinder(by);
  let bytes = 0;
  for (const path of file) bytes += (await sizeOf(path)) ?? 0;
  const isHuge = bytes > MOST_BYTES_LOADED;
  const { specification, ...rest } = fileModelOf(formula, options);
  const mostBytes = isHuge ? undefined : MOST_SUMS_BYTES;
  const model = { ...rest, specification: { ...specification, mostBytes } };
  const read = await withBegunInput(file, inputFlags, model, threads, async (input) => {
    input.head.forEach(watch);
    const streams = !inMemory && isWorthStreaming(input, isHuge, by);
    return (streams && (await streamGroups(input))) || input.load(watch);
  });
  const fits =
    read instanceof FitTable
      ? read
      : await withProgress(
          "Fitting",
          (onProgress) => createPool({ threads }).olsBy(formula, read, { ...options, onProgress }),
          { blocks: true },
        );
  await writeGroups(fits, by, output, spell);
}

export async function writeGroups(
  fits: FitTable<GroupKey>,
  by: readonly string[],
  output: OutputFlags,
  spell: KeyedTable["spell"] = (_, value) => value,
): Promise<void> {
  const keys = fits.keys.map((key) => [key].flat().map((value, j) => spell(by[j], value)));
  warnOfStatuses(fits);
  await writeFits(
    fits,
    {
      labels: by.map((name, j) => [name, (i) => keys[i][j]]),
      fields: () => ({ by, keys: by.length === 1 ? keys.flat() : keys }),
    },
    output,
  );
}
