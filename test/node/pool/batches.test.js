import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, expect, it } from "vitest";
import { ols } from "../../../dist/index.js";
import { createPool } from "../../../dist/node.js";
import { expectClose } from "../../support/expect.js";
import { expectSameBits, longJob, watched } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "fastols-batches-"));
const pool = createPool({ threads: 2 });
afterAll(async () => {
  await pool.close();
  rmSync(folder, { recursive: true });
});

const pathOf = (kind) => fileURLToPath(new URL(`../../fixtures/batches.${kind}`, import.meta.url));
const SLOW = 120_000;

/** The files' distinct rows, each of which they hold 3,000 times. */
const rows = Array.from({ length: 600 }, (_, row) => {
  const [b, i] = [Math.floor(row / 60), row % 60];
  const xs = Array.from({ length: 8 }, (_, j) => [`x${j}`, (i * (j + 2) + b) % (11 + 2 * j)]);
  const g = "mza"[i % (b === 9 ? 3 : 2)];
  return { y: ((i * i) % 17) + b * (i % 4), ...Object.fromEntries(xs), g };
});

it.each(["parquet", "arrow"])(
  "the batches of one %s file are shared out, and each is read once",
  async (kind) => {
    let last;
    const onProgress = (progress) => (last = progress);
    const alone = await createPool({ threads: 1 }).fitFile("y ~ .", pathOf(kind));
    // An Arrow file of this size does not repay starting the workers.
    await longJob(pool);
    const { result: fit, sent } = await watched(() =>
      pool.fitFile("y ~ .", pathOf(kind), { onProgress }),
    );
    expect(sent).toBeGreaterThan(1);
    expectSameBits(fit, alone);
    const expected = ols("y ~ .", rows);
    expect(fit.terms).toEqual(expected.terms);
    expect(fit.nObs).toBe(1_800_000);
    expectClose(fit.coefficients, expected.coefficients, 1e-11);
    expect(last.bytes).toBe(last.totalBytes);
  },
  SLOW,
);

it("a model that reads few of a file's values stays on one thread", async () => {
  const { result, sent } = await watched(() => pool.fitFile("y ~ x0", pathOf("parquet")));
  expect([result.nObs, sent]).toEqual([1_800_000, 0]);
});

it(
  "a fault in a later row group names its row in the whole file",
  async () => {
    // The logarithm's argument is first zero on the first row of the second group.
    const formula = "y ~ . + log(abs(x0 - 1) + abs(x1 - 1) + abs(x7 - 1) + y)";
    const { error, sent } = await watched(() => pool.fitFile(formula, pathOf("parquet")));
    expect(sent).toBeGreaterThan(1);
    expect(error.message).toContain("row 180001");
  },
  SLOW,
);

it.each(["parquet", "arrow"])("a cut-off %s file is refused as one reading does", async (kind) => {
  const path = join(folder, `cut.${kind}`);
  writeFileSync(path, readFileSync(pathOf(kind)).subarray(0, -20));
  await expect(pool.fitFile("y ~ .", path)).rejects.toThrow(/cut off/);
});
