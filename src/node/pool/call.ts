// One call of a pool's method: where its pieces run, in what order they count, and its signal.

import { setImmediate } from "node:timers/promises";
import { poolClosed, type Workers } from "./workers";

/** The least work, in estimated milliseconds, that repays starting workers, or using running ones. */
const WORTH_STARTING_MS = 120;
const WORTH_SENDING_MS = 20;

/** How long this thread takes to put a byte in new memory for a worker. */
const COPY_MS = 0.6e-6;

export class Call {
  constructor(
    readonly workers: Workers,
    readonly signal: AbortSignal | undefined,
    /** Whether this thread has nothing else to do, as in a command. */
    readonly isIdle = false,
  ) {}

  /** Whether workers would finish sooner. The answer must never change a result's bits. */
  gains(milliseconds: number, copiedBytes = 0): boolean {
    const { threads, areRunning } = this.workers;
    const saved = milliseconds - (copiedBytes * COPY_MS * threads) / (threads - 1);
    return threads > 1 && saved >= (areRunning ? WORTH_SENDING_MS : WORTH_STARTING_MS);
  }

  /** Throws if the call should stop. */
  check(): void {
    this.signal?.throwIfAborted();
    if (this.workers.isClosed) throw poolClosed();
  }

  /** The pieces' results in order, worked out on this thread, with the event loop free in between. */
  async *here<Piece, Result>(
    pieces: Iterable<Piece>,
    run: (piece: Piece) => Result | Promise<Result>,
  ): AsyncGenerator<[Piece, Result]> {
    for (const piece of pieces) {
      this.check();
      yield [piece, await run(piece)];
      await setImmediate();
    }
    this.check();
  }

  /** The pieces' results in order, with at most `ahead` of them sent and not yet taken. */
  async *away<Piece, Result>(
    pieces: readonly Piece[],
    send: (piece: Piece) => Promise<Result>,
    ahead = 3 * this.workers.threads,
  ): AsyncGenerator<[Piece, Result]> {
    const sent: Promise<Result>[] = [];
    let next = 0;
    for (const piece of pieces) {
      this.check();
      while (next < pieces.length && sent.length < ahead) {
        const result = send(pieces[next++]);
        // A failure is reported in its turn, or not at all if an earlier piece fails.
        result.catch(() => {});
        sent.push(result);
      }
      yield [piece, await this.unlessAborted(sent.shift() as Promise<Result>)];
    }
    this.check();
  }

  private unlessAborted<Result>(result: Promise<Result>): Promise<Result> {
    const { signal } = this;
    if (signal === undefined) return result;
    return new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      signal.addEventListener("abort", abort);
      result.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    });
  }
}
