import { describe, expect, it } from "vitest";
import { FastolsError } from "../../../dist/index.js";
import { createPool } from "../../../dist/node.js";
import { longJob, watched } from "./support.js";

const line = { x: [1, 2, 3, 4], y: [2, 3, 5, 6] };

async function withPool(job) {
  await using pool = createPool({ threads: 2 });
  await job(pool);
}

describe("a pool", () => {
  it.each([{ threads: 0 }, { threads: 1.5 }, { thread: 2 }, null])("refuses %j", (options) => {
    expect(() => createPool(options)).toThrow(expect.objectContaining({ code: "BAD_OPTION" }));
  });

  it("is closed at the end of the block that is using it", async () => {
    let kept;
    await withPool((pool) => {
      kept = pool;
    });
    await expect(kept.ols("y ~ x", line)).rejects.toMatchObject({ code: "POOL_CLOSED" });
  });

  it("starts no worker for a small job", () =>
    withPool(async (pool) => {
      const job = async () => pool.bootstrap(await pool.ols("y ~ x", line));
      const { result, sent } = await watched(job);
      expect([result.length, sent]).toEqual([1000, 0]);
    }));

  it("rejects, and does not throw, on a bad request", () =>
    withPool(async (pool) => {
      await expect(pool.ols("y ~ z", line)).rejects.toMatchObject({ code: "UNKNOWN_COLUMN" });
      await expect(pool.olsBy("y ~ x", line)).rejects.toMatchObject({ code: "BAD_OPTION" });
    }));

  it("reports rising progress that ends with the total", () =>
    withPool(async (pool) => {
      const calls = [];
      await longJob(pool, { onProgress: (...call) => calls.push(call) });
      expect(calls.length).toBeGreaterThan(5);
      expect(calls.every(([done], i) => i === 0 || done > calls[i - 1][0])).toBe(true);
      expect(calls.at(-1)).toEqual([20_000, 20_000]);
    }));

  it("stops one call with its signal's reason, and finishes another", () =>
    withPool(async (pool) => {
      const controller = new AbortController();
      const other = longJob(pool);
      const onProgress = (done) => done > 5000 && controller.abort("enough");
      await expect(longJob(pool, { signal: controller.signal, onProgress })).rejects.toBe("enough");
      expect((await other).length).toBe(20_000);
    }));

  it.each([1, 10])("turns a worker that dies at piece %i into an error, and recovers", (at) =>
    withPool(async (pool) => {
      const { error } = await watched(
        () => longJob(pool),
        (workers, sent) => sent === at && workers.threads[0].terminate(),
      );
      expect(error).toBeInstanceOf(FastolsError);
      expect(error.code).toBe("WORKER_FAILED");
      expect((await longJob(pool)).length).toBe(20_000);
    }),
  );

  it("rejects calls under way when it closes, and later ones", () =>
    withPool(async (pool) => {
      const onProgress = (done) => done > 5000 && pool.close();
      await expect(longJob(pool, { onProgress })).rejects.toMatchObject({ code: "POOL_CLOSED" });
      await expect(pool.ols("y ~ x", line)).rejects.toMatchObject({ code: "POOL_CLOSED" });
    }));
});
