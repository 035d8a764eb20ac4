import { readFileSync } from "node:fs";
import { hasData, readRows } from "../support/data.js";

export const reference = JSON.parse(
  readFileSync(new URL("../fixtures/estimators.json", import.meta.url), "utf8"),
);

/** A recorded case's table, or undefined if it is reference data that is absent. */
export function tableOf({ file }) {
  if (!file) return reference.small;
  return hasData ? readRows(file) : undefined;
}

export function rowsIn(columns, indices) {
  return indices.map((i) =>
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[i]])),
  );
}
