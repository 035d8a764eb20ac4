import { Bench } from "tinybench";

/**
 * How every language times a call. After the warm-up, calls are grouped in batches long enough
 * that the clock's cost and resolution do not count. The result is the median batch, per call.
 */
export const TIMING = { warmupMs: 400, batchMs: 1, measureMs: 500, minSamples: 3 };

function medianMs(call, time, iterations) {
  const bench = new Bench({ time, iterations, warmup: false, throws: true });
  // Without `async: false`, tinybench makes an extra call to see whether a promise comes back.
  const [task] = bench.add("call", call, { async: false }).runSync();
  return task.result.latency.p50;
}

/** The milliseconds that a call takes, and its last result, which is kept so that it is computed. */
export function measure(call, timing = TIMING) {
  let values;
  const batchOf = (size) => () => {
    for (let i = 0; i < size; i++) values = call();
  };
  const estimate = medianMs(batchOf(1), timing.warmupMs, 1);
  const size = Math.ceil(timing.batchMs / Math.max(estimate, 1e-4));
  const ms = medianMs(batchOf(size), timing.measureMs, timing.minSamples) / size;
  return { ms, values };
}
