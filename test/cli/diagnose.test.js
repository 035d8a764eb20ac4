import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, it, onTestFinished } from "vitest";

const BIN = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
// Slow waves about a line, in two series.
const rows = Array.from({ length: 120 }, (_, i) => [
  i < 60 ? "a" : "b",
  i % 60,
  i % 7,
  (i % 7) + Math.sin(i / 3),
]);
const WAVES = `site,year,x,y\n${rows.join("\n")}\n`;

function diagnose(...flags) {
  const args = [BIN, "diagnose", "-", "y ~ x", ...flags];
  return spawnSync(process.execPath, args, { input: WAVES, encoding: "utf8" });
}

it("reads the group and time columns, and succeeds whatever it finds", () => {
  const { status, stdout } = diagnose("--group", "site", "--time", "year");
  expect(status).toBe(0);
  expect(stdout).toContain("In order of year within site");
});

it("prints JSON, and takes the model's options", () => {
  const { stdout } = diagnose(
    "--time",
    "year",
    "--subset",
    "site == 'a'",
    "--vcov",
    "newey-west:5",
    "--json",
  );
  const { nObs, passed } = JSON.parse(stdout);
  expect(nObs).toBe(60);
  expect(passed.find(({ kind }) => kind === "autocorrelation").message).toContain("Newey-West");
});

it("fails on a column that the file lacks", () => {
  const { status, stderr } = diagnose("--time", "yaer");
  expect(status).toBe(1);
  expect(stderr).toContain("year");
});

it.each([["out.txt"], ["out.json", "--json"]])(
  "writes to %s what it would print",
  (name, ...flags) => {
    const folder = mkdtempSync(join(tmpdir(), "fastols-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, name);
    expect(diagnose("-o", path)).toMatchObject({ status: 0, stdout: "" });
    expect(readFileSync(path, "utf8")).toBe(diagnose(...flags).stdout);
  },
);
