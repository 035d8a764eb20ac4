import { statSync } from "node:fs";
import type { FitTable } from "../../bulk/fit-table";
import type { GroupKey } from "../../bulk/grouping";
import type { Fit } from "../../fit/fit";
import { Accumulator } from "../../stream/accumulator";
import { rowsWorthSumming, type Specification, type State } from "../../stream/state";
import { readChunks, type Selection } from "../chunks";
import { selectForModel } from "../model-columns";
import type { Settings, Source } from "../options";
import { type Input, pass } from "./pass";

export type AnyAccumulator = Accumulator<Fit | FitTable<GroupKey>>;

export interface FileSpecification extends Specification {
  /** Levels and keys that are dates are then as `readTable` gives them. */
  readonly datesAsNumbers?: boolean;
}

/** The columns that a model needs. */
export function selectionFor({
  formula,
  weights,
  subset,
  by = [],
  keys = [],
  datesAsNumbers = false,
}: FileSpecification): (header: readonly string[]) => Selection {
  return (header) => ({
    ...selectForModel(formula, { weights, subset, keys, by }, header),
    datesAsNumbers,
  });
}

/** Text that changes when a file does, or undefined for a stream or a pipe. */
function stampOf(source: Source): string | undefined {
  if (!(typeof source === "string" || source instanceof URL)) return undefined;
  try {
    const stats = statSync(source, { bigint: true });
    return stats.isFile() || stats.isDirectory()
      ? `${stats.ino} ${stats.size} ${stats.mtimeNs}`
      : undefined;
  } catch {
    // Reading it will say what is wrong.
    return "unreadable";
  }
}

/** Some files as one table. */
export function inputOf(
  sources: readonly Source[],
  settings: Settings,
  select: (header: readonly string[]) => Selection,
  signal?: AbortSignal,
): Input {
  const stamps = sources.map(stampOf);
  const told = new Set<string>();
  const { onWarning } = settings;
  // Each pass would repeat the warnings.
  const warnOnce = (message: string) => {
    if (!told.has(message)) onWarning?.(message);
    told.add(message);
  };
  const own = { ...settings, ...(onWarning && { onWarning: warnOnce }) };
  return {
    settings: own,
    readings: new Map(),
    isRepeatable: !stamps.includes(undefined),
    hasChanged: () => sources.some((source, i) => stampOf(source) !== stamps[i]),
    async *chunks() {
      for await (const chunk of readChunks(sources.flat(), own, select)) {
        signal?.throwIfAborted();
        yield chunk;
      }
    },
  };
}

/** The sums of an input's rows. `constants` are those of any `poly()` and `scale()`. */
export function accumulateInput(
  specification: Specification,
  input: Input,
  constants: State["constants"] = new Map(),
): Promise<AnyAccumulator> {
  return pass(
    input,
    (): AnyAccumulator => new Accumulator(specification, { constants }),
    (sums, table) => sums.add(table),
    (sums, fields) => rowsWorthSumming(sums.contents.state, fields),
  );
}
