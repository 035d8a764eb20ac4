// The worker threads, which start when a job first needs them and never keep the process alive.

import { availableParallelism } from "node:os";
import type { Tinypool } from "tinypool";
import { countOf } from "../../bulk/jobs";
import { FastolsError } from "../../errors";
import type { Handlers, Reply } from "./worker";

/** A worker with nothing to do for this long ends, and gives its memory back. */
const IDLE_MS = 10_000;

/** V8 sizes a heap's garbage by these limits, and its defaults would let each worker hold far more. */
const HEAP_LIMITS = { maxYoungGenerationSizeMb: 8, maxOldGenerationSizeMb: 1000 };

/** A worker that parses text takes about 55 MB, so more of them must be asked for. */
const DEFAULT_READERS = 2;

/** More would gain nothing, and each takes memory. */
const MOST_PER_CORE = 4;

function workerFailed(cause: unknown): FastolsError {
  return new FastolsError(
    "WORKER_FAILED",
    `A worker thread failed (${cause instanceof Error ? cause.message : cause}). Try again, or use one thread.`,
  );
}

export function poolClosed(): FastolsError {
  return new FastolsError("POOL_CLOSED", "The pool is closed. Make another with createPool().");
}

export class Workers {
  readonly threads: number;
  /** How many of them may read files at once. */
  readonly readers: number;
  isClosed = false;
  private pool: Tinypool | undefined;
  private readonly watched = new WeakSet<object>();
  /** How to reject each call that has no answer yet. */
  private readonly waiting = new Set<(error: Error) => void>();

  constructor(threads: number | undefined) {
    const cores = availableParallelism();
    const wanted = threads === undefined ? cores : countOf("threads", threads);
    this.threads = Math.min(wanted, MOST_PER_CORE * cores);
    this.readers = Math.min(this.threads, threads ?? DEFAULT_READERS);
  }

  get areRunning(): boolean {
    return this.pool !== undefined && this.pool.threads.length > 0;
  }

  /** Runs one of the worker's functions. The buffers in `transferList` move to the worker. */
  async run<Name extends keyof Handlers>(
    name: Name,
    input: Parameters<Handlers[Name]>[0],
    transferList: ArrayBuffer[] = [],
  ): Promise<Awaited<ReturnType<Handlers[Name]>>> {
    const pool = await this.open();
    const reply = await new Promise<Reply>((resolve, reject) => {
      this.waiting.add(reject);
      pool
        // tinypool infers this type from the wrong overload of postMessage.
        .run({ name, input }, { transferList: transferList as never })
        .then(resolve, (error) => this.fail(pool, error))
        .finally(() => this.waiting.delete(reject));
      this.watch(pool);
    });
    if ("error" in reply) throw new FastolsError(reply.error.code, reply.error.message);
    return reply.value as Awaited<ReturnType<Handlers[Name]>>;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.end(poolClosed());
  }

  private async open(): Promise<Tinypool> {
    const { Tinypool } = await import("tinypool");
    if (this.isClosed) throw poolClosed();
    if (this.pool) return this.pool;
    const pool = new Tinypool({
      // The build puts every entry and chunk in one folder.
      filename: new URL("./worker.js", import.meta.url).href,
      minThreads: 0,
      maxThreads: this.threads,
      idleTimeout: IDLE_MS,
      // A worker has its next piece at hand while this thread is busy cutting another.
      concurrentTasksPerWorker: 2,
      useAtomics: false,
      // Some of the process's flags, such as --input-type, would stop a worker from starting.
      execArgv: [],
      resourceLimits: HEAP_LIMITS,
    });
    pool.on("error", (error) => this.fail(pool, error));
    this.pool = pool;
    return pool;
  }

  /** tinypool notices a worker that throws, but would wait for ever on one that just exits. */
  private watch(pool: Tinypool): void {
    for (const thread of pool.threads) {
      if (this.watched.has(thread)) continue;
      this.watched.add(thread);
      thread.once("exit", (code) => {
        if (pool.threads.includes(thread)) this.fail(pool, `it exited with code ${code}`);
      });
    }
  }

  private fail(pool: Tinypool, cause: unknown): void {
    if (pool === this.pool) void this.end(workerFailed(cause));
  }

  /** Rejects the calls under way and stops the workers. A later call starts new ones. */
  private async end(reason: Error): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    for (const reject of this.waiting) reject(reason);
    this.waiting.clear();
    // Its callers have been told, so how a stopping worker fails no longer matters.
    await pool?.destroy().catch(() => {});
  }
}
