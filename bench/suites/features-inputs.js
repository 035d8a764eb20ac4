// The table of the features suite, as files that a new process can read in no time.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { regressionData } from "../harness/data.js";

const NAMES = ["y", "x1", "x2", "x3", "x4", "x5", "z1", "z2", "id", "group"];

/** `z1` and `z2` are instruments, `id` has runs of 10 rows, and `group` has 3 values in turn. */
export function writeInputs(folder, rows) {
  const { x6: z1, x7: z2, ...data } = regressionData({ rows, predictors: 7 });
  const id = data.y.map((_, row) => Math.floor(row / 10));
  const table = { ...data, z1, z2, id, group: data.y.map((_, row) => row % 3) };
  mkdirSync(folder);
  for (const name of NAMES) writeFileSync(join(folder, name), table[name]);
  const lines = Array.from(
    id,
    (_, i) => `${data.y[i].toFixed(4)},${data.x1[i].toFixed(4)},${id[i]}`,
  );
  writeFileSync(join(folder, "table.csv"), `y,x1,id\n${lines.join("\n")}\n`);
}

export function readInputs(folder) {
  const column = (name) =>
    new Float64Array(new Uint8Array(readFileSync(join(folder, name))).buffer);
  const path = join(folder, "table.csv");
  return [
    Object.fromEntries(NAMES.map((name) => [name, column(name)])),
    { path, text: () => readFileSync(path, "utf8") },
  ];
}
