import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import {
  bootstrap,
  bootstrapAsync,
  ols,
  samplingDistribution,
  samplingDistributionAsync,
} from "../../src/index.ts";
import { expectError } from "../support/expect.js";
import { firms } from "../support/resampling.js";

// Long enough that a few dozen replications fill a batch, with a spike that sends some to extended precision.
const data = firms(9000, 30);
data.x[7] = 1e12;
const fit = ols("y ~ x + z", data);
const options = { replications: 100, seed: 6 };

const sampling = (more) => (run, rest) => run[0]("y ~ x + z", data, { ...more, ...rest });
const booting = (more) => (run, rest) => run[1](fit, { ...more, ...rest });
const AT_ONCE = [samplingDistribution, bootstrap];
const IN_SLICES = [samplingDistributionAsync, bootstrapAsync];
const JOBS = {
  samples: sampling({ size: 8000 }),
  "distinct samples": sampling({ size: 8000, replace: false }),
  pairs: booting({}),
  residual: booting({ method: "residual" }),
  wild: booting({ method: "wild" }),
  cluster: booting({ cluster: "firm" }),
  "wild-cluster": booting({ method: "wild-cluster", cluster: "firm" }),
  block: booting({ method: "block" }),
};

const bitsOf = (table, count = table.length) =>
  ["coefficients", "standardErrors", "sigma", "rSquared"].map((name) =>
    table[name].slice(0, (table[name].length / table.length) * count),
  );

/** A clock that leaps, so that a slice ends after every second batch on any machine. */
beforeEach(() => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => (now = 4 * now + 100));
});
afterEach(() => vi.restoreAllMocks());

describe.each(Object.entries(JOBS))("%s", (_, job) => {
  test("the seed and a replication's number alone decide its bits", async () => {
    const whole = job(AT_ONCE, options);
    for (const replications of [1, 3, 34])
      expect(bitsOf(job(AT_ONCE, { ...options, replications }))).toEqual(
        bitsOf(whole, replications),
      );
    expect(bitsOf(await job(IN_SLICES, options))).toEqual(bitsOf(whole));
    expect(job(AT_ONCE, { replications: 1, seed: 7 }).sigma[0]).not.toBe(whole.sigma[0]);
  });
});

test("small samples have the same bits however many follow", () => {
  const draw = (replications) =>
    samplingDistribution("y ~ x", data, { size: 52, replications, seed: 1 });
  const whole = draw(4000);
  for (const count of [1, 2, 501, 2001]) expect(bitsOf(draw(count))).toEqual(bitsOf(whole, count));
});

test("a seed that was drawn is reported, and repeats the job", () => {
  const first = bootstrap(fit, { replications: 3 });
  expect(bitsOf(bootstrap(fit, { replications: 3, seed: first.seed }))).toEqual(bitsOf(first));
  expect(bootstrap(fit, { replications: 1 }).seed).not.toBe(first.seed);
});

test.each([
  ["at once", AT_ONCE],
  ["in slices", IN_SLICES],
])("progress rises to the total %s, and may use the library", async (_, run) => {
  const counts = [];
  const onProgress = (done, total) => {
    counts.push(done);
    expect(total).toBe(100);
    samplingDistribution("y ~ x", data, { size: 50_000 * counts.length, replications: 1 });
  };
  const draws = await JOBS.pairs(run, { ...options, onProgress });
  expect(counts.length).toBeGreaterThan(2);
  expect(counts.every((done, i) => i === 0 || done > counts[i - 1])).toBe(true);
  expect(counts.at(-1)).toBe(100);
  expect(bitsOf(draws)).toEqual(bitsOf(JOBS.pairs(AT_ONCE, options)));
});

test("two jobs take turns without disturbing each other", async () => {
  const turns = [];
  const names = ["samples", "wild-cluster"];
  const tables = await Promise.all(
    names.map((name) => JOBS[name](IN_SLICES, { ...options, onProgress: () => turns.push(name) })),
  );
  expect(turns.indexOf(names[1])).toBeLessThan(turns.lastIndexOf(names[0]));
  expect(tables.map((table) => bitsOf(table))).toEqual(
    names.map((name) => bitsOf(JOBS[name](AT_ONCE, options))),
  );
});

test.each(["samples", "pairs"])("a signal stops %s with its reason", async (name) => {
  const reason = new Error("Enough");
  const onProgress = vi.fn();
  await expect(
    JOBS[name](IN_SLICES, { signal: AbortSignal.abort(reason), onProgress }),
  ).rejects.toBe(reason);
  expect(onProgress).not.toHaveBeenCalled();
  const controller = new AbortController();
  const running = JOBS[name](IN_SLICES, { signal: controller.signal, onProgress });
  controller.abort(reason);
  await expect(running).rejects.toBe(reason);
  expect(onProgress.mock.lastCall[0]).toBeLessThan(1000);
});

test.each([0.5, Infinity, "text", null])(
  "a cell that becomes %s between slices is an error",
  async (value) => {
    const own = structuredClone(data);
    const running = samplingDistributionAsync("y ~ x", own, { size: 8000, ...options });
    own.y[4000] = value;
    await expect(running).rejects.toMatchObject({ code: "DATA_CHANGED" });
  },
);

test("bad options reject the promise", async () => {
  for (const bad of [{ signal: {} }, { onProgress: 1 }, { replications: 0 }, 500, null, "pairs"])
    await expect(bootstrapAsync(fit, bad)).rejects.toMatchObject({ code: "BAD_OPTION" });
  expectError(() => bootstrap(fit, { signal: AbortSignal.abort() }), "BAD_OPTION", "signal");
});

test("a request that could not be held is refused with its size", () => {
  expectError(() => bootstrap(fit, { replications: 1e10 }), "TOO_LARGE", "820 GiB");
  expectError(() => JOBS.samples(AT_ONCE, { replications: 1e10 }), "TOO_LARGE", "820 GiB");
  expectError(() => JOBS.samples(AT_ONCE, { size: 2 ** 32 + 5 }), "TOO_LARGE", "161 GiB");
});
