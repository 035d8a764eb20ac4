import type { Command } from "commander";
import { samplingDistribution } from "../bulk/sampling";
import type { Vcov } from "../inference/robust";
import { createPool } from "../node/pool/pool";
import { addInputOptions, type Files } from "./input";
import { readKeyed } from "./keys";
import { addRowOptions, bulkVcov, positiveCount, vcovNamed } from "./model";
import { checkTarget } from "./output";
import { withProgress } from "./progress";
import { addReplicationOptions, type ReplicationFlags, reportReplications } from "./replications";
import { deliver, isSvgName } from "./results";

interface Flags extends ReplicationFlags {
  size: number;
  replace: boolean;
  vcov?: Vcov;
  term?: string;
  bins?: number;
}

const EXAMPLES = `
Examples:
  fastols sample health.csv "income ~ hsat" --size 52 --replications 500
  fastols sample health.csv "income ~ hsat + age" --size 520 --term age --seed 1 -o samples.csv
  fastols sample health.csv "income ~ hsat" --size 52 -o histogram.svg`;

export function addSampleCommand(program: Command): void {
  const command = program
    .command("sample")
    .summary("show how estimates vary from sample to sample")
    .description("Treat a file as a population, and fit a model to many random samples of it.");
  addRowOptions(command)
    .requiredOption("--size <rows>", "how many rows each sample has", positiveCount)
    .option("--no-replace", "draw no row twice in a sample")
    .option("--vcov <name>", "classical, or HC0 to HC3", vcovNamed)
    .option("--term <name>", "the term of the histogram (default: the first slope)")
    .option("--bins <count>", "how many bars the histogram has", positiveCount);
  addInputOptions(addReplicationOptions(command)).addHelpText("after", EXAMPLES).action(runSample);
}

async function runSample(file: Files, formula: string, flags: Flags): Promise<void> {
  const { size, replace, vcov, term, bins, replications, seed, ...rest } = flags;
  const { threads, csv, json, output, level, format, ...rows } = rest;
  if (output !== undefined) checkTarget(output, file);
  const { weights, subset } = rows;
  const options = { size, replace, vcov: bulkVcov(vcov), weights, subset };
  const { table } = await readKeyed(file, formula, rows);
  // One sample is enough to refuse a bad --term or --bins before the long wait.
  const trial = samplingDistribution(formula, table, { ...options, replications: 1 });
  const shown = term ?? trial.terms.find((name) => name !== "(Intercept)") ?? trial.terms[0];
  trial.histogram(shown, { bins });
  const fits = await withProgress("Sampling", (onProgress) =>
    createPool({ threads }).samplingDistribution(formula, table, {
      ...options,
      replications,
      seed,
      onProgress,
    }),
  );
  const isDrawn = isSvgName(output) && !csv && !json;
  if (isDrawn) {
    const { plotSampling } = await import("../plot/index");
    await deliver(output, [`${plotSampling(fits, { term: shown, bins })}\n`]);
  }
  await reportReplications(
    fits,
    { csv, json, output: isDrawn ? undefined : output, level, format },
    {
      passages: () => ((format ?? "text") === "text" ? [fits.histogramText(shown, { bins })] : []),
      fields: () => ({
        summary: fits.summarize({ level }),
        histogram: fits.histogram(shown, { bins }),
      }),
    },
  );
}
