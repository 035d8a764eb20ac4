// Each of these needs a process that has not yet made its workspace.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { expect, it } from "vitest";
import { expectClose } from "../support/expect.js";

function run(code, ...flags) {
  const input = `import { ols, olsBy, olsRolling } from "fastols";
    const line = { x: [1, 2, 3, 4], y: [2, 3, 5, 6], g: [1, 1, 1, 1] };
    const print = (value) => console.log(JSON.stringify(value));
    ${code}`;
  const cwd = fileURLToPath(new URL("../..", import.meta.url));
  const options = { cwd, input, stdio: "pipe" };
  return JSON.parse(execFileSync(process.execPath, [...flags, "--input-type=module"], options));
}

// By hand: Sxy / Sxx = 7 / 5, and the line passes through the means (2.5, 4).
const LINE = [0.5, 1.4];

const REPORT_ERROR = `try { ols("y ~ x", line); }
  catch ({ name, code, message }) { print({ name, code, message }); }`;

const UNSUPPORTED = {
  name: "FastolsError",
  code: "UNSUPPORTED_RUNTIME",
  message: expect.stringContaining("needs WebAssembly with SIMD"),
};

it("imports without WebAssembly, and a fit says what is lacking", () => {
  expect(run(REPORT_ERROR, "--jitless")).toEqual(UNSUPPORTED);
});

it.runIf(process.arch === "x64")("says so on a processor that has no WebAssembly SIMD", () => {
  expect(run(REPORT_ERROR, "--no-enable-sse4-1")).toEqual(UNSUPPORTED);
});

it("loads the second module, and grows the memory, in the middle of a fit", () => {
  const { outer, inner, slope } = run(`
    const many = Float64Array.from({ length: 200_000 }, (_, i) => i % 7);
    let inner, slope;
    const rows = Array.from({ length: 20_000 }, (_, i) => ({
      x: line.x[i % 4],
      get y() {
        if (i === 15_001 && !inner) {
          inner = [...olsBy("y ~ x", line, { by: "g" }).coefficients];
          const long = { x: many, y: many.map((x) => 3 * x) };
          slope = olsRolling("y ~ x", long, { window: 100_000 }).coefficients.at(-1);
        }
        return line.y[i % 4];
      },
    }));
    print({ outer: [...ols("y ~ x", rows).coefficients], inner, slope });`);
  expectClose(outer, LINE, 1e-12);
  expectClose(inner, LINE, 1e-12);
  expectClose(slope, 3, 1e-12);
});

it("joins both modules to the new workspace once a large one is dropped", () => {
  const { memories, coefficients } = run(`
    let memories = 0;
    WebAssembly.Memory = class extends WebAssembly.Memory {
      constructor(limits) {
        // The first starts above the size that is kept.
        super(memories++ === 0 ? { initial: 2100 } : limits);
      }
    };
    const fits = [0, 1].map(() => olsBy("y ~ x", line, { by: "g" }));
    print({ memories, coefficients: fits.map((fit) => [...fit.coefficients]) });`);
  expect(memories).toBe(2);
  expectClose(coefficients, [LINE, LINE], 1e-12);
});
