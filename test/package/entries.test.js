import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json";

const root = fileURLToPath(new URL("../..", import.meta.url));
const node = (...args) => execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" });

/** Every package or built-in that a built file loads, through its chunks too. */
function importsOf(file) {
  const code = readFileSync(`${root}dist/${file}`, "utf8");
  const statements =
    /(?:^(?:import|export|\}).*\bfrom |^import |\b(?:require|import)\()["']([^"']+)/gm;
  return [...code.matchAll(statements)].flatMap(([, name]) =>
    name.startsWith("./") ? importsOf(name) : [name],
  );
}

describe.each([
  { format: "module", entry: "index.js", load: "await import" },
  { format: "commonjs", entry: "index.cjs", load: "require" },
])("the $format build", ({ format, entry, load }) => {
  const evaluate = (code) => node(`--input-type=${format}`, "-e", code).trim();

  it("loads no package or built-in from the core entry", () => {
    expect(importsOf(entry)).toEqual([]);
  });

  it("has the core in one file, since each takes time to load", () => {
    const chunks = readFileSync(`${root}dist/${entry}`, "utf8").match(/\.\/[\w-]+\.c?js/g);
    expect(chunks.length).toBe(1);
  });

  it("throws the core's error class from fastols/node", () => {
    const output = evaluate(`
      const { FastolsError } = ${load}("fastols");
      const { readTable } = ${load}("fastols/node");
      readTable("absent.csv").catch((error) => console.log(error instanceof FastolsError));`);
    expect(output).toBe("true");
  });

  it("plots the core's fits from fastols/plot", () => {
    const output = evaluate(`
      const { ols } = ${load}("fastols");
      const { plotFit } = ${load}("fastols/plot");
      console.log(plotFit(ols({ x: [1, 2, 3, 4], y: [2, 3, 5, 6] })));`);
    expect(output).toMatch(/^<svg .*y ~ x.*<\/svg>$/);
  });

  it("runs a job on workers, and exits though the pool is open", () => {
    const output = evaluate(`
      const { createPool } = ${load}("fastols/node");
      let workers = 0;
      process.on("worker", () => workers++);
      createPool({ threads: 2 })
        .simulate({ coefficients: { x: 1 } }, { size: 1000, replications: 20000 })
        .then((fits) => console.log(workers, fits.length));`);
    expect(output).toBe("2 20000");
  });

  it("fits with the embedded WASM where there is no Buffer", () => {
    const output = evaluate(`
      delete globalThis.Buffer;
      const { ols } = ${load}("fastols");
      console.log(ols("y ~ x", { x: [1, 2, 3, 4], y: [2, 3, 5, 6] }).coefficients[1]);`);
    expect(Number(output)).toBeCloseTo(7 / 5, 12);
  });
});

it("gives fastols/node the engine of fastols where a tool does not resolve as Node", () => {
  const { ".": main, "./node": forNode } = manifest.exports;
  const code = `
    import { FastolsError } from "${main.import.default}";
    import { createPool, readTable } from "${forNode.import.default}";
    let workers = 0;
    process.on("worker", () => workers++);
    const error = await readTable("absent.csv").catch((error) => error);
    const fits = await createPool({ threads: 2 })
      .simulate({ coefficients: { x: 1 } }, { size: 1000, replications: 20000 });
    console.log(error instanceof FastolsError, workers, fits.length);`;
  expect(node("--input-type=module", "-e", code).trim()).toBe("true 2 20000");
});

it("runs the example of npm start", () => {
  expect(node("examples/life-expectancy.js")).toMatch(
    /log\(income\).*more years of life.*500 samples of 52.*# <- true value/s,
  );
});

it("names the cause when a result of require is passed to an import", () => {
  const output = node(
    "-e",
    `
    const { bootstrap, createAccumulator, lowess, ols, olsRolling } = require("fastols");
    const data = { x: [1, 2, 3, 4, 5], y: [2, 3, 5, 6, 9] };
    const fit = ols("y ~ x", data);
    Promise.all([import("fastols"), import("fastols/plot")]).then(([core, plot]) => {
      for (const call of [
        () => core.vif(fit),
        () => core.influence(fit),
        () => core.createAccumulator("y ~ x").merge(createAccumulator("y ~ x")),
        () => plot.plotFit(fit),
        () => plot.plotFit(lowess("y ~ x", data)),
        () => plot.plotRolling(olsRolling("y ~ x", data, { window: 3 })),
        () => plot.plotSampling(bootstrap(fit, { replications: 5 })),
        () => plot.plotFit({}),
        () => plot.plotSampling(core.olsRolling("y ~ x", data, { window: 3 })),
      ]) {
        try { call(); } catch ({ message }) { console.log(message.includes("another copy")); }
      }
    });`,
  );
  expect(output.trim().split("\n")).toEqual([...Array(7).fill("true"), "false", "false"]);
});
