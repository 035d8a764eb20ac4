// The part of a saved fit that another estimator adds.

import type { Remarks } from "../report/record";
import type { Details, Estimator, Fitness } from "./estimator";
import type { FitState } from "./state";

export interface SavedEstimator {
  kind: string;
  title: string;
  /** As the user wrote it, where the saved fit's own is that of the design. */
  formula: string;
  fitness: Partial<Fitness>;
  warnings: readonly string[];
  remarks: Remarks;
  details: Details;
}

/** A number that JSON lacks becomes `{ number: "NaN" }`, which no user's text can be mistaken for. */
export function saveEstimator(state: FitState, estimator: Estimator): object {
  const { kind, title, fitness, warnings } = estimator;
  const saved: SavedEstimator = {
    kind,
    title,
    formula: state.request.formula,
    fitness,
    warnings,
    remarks: estimator.remarks(state),
    details: estimator.details(state),
  };
  return JSON.parse(
    JSON.stringify(saved, (_, value: unknown) => {
      if (value instanceof Float64Array) return Array.from(value);
      return typeof value === "number" && !Number.isFinite(value) ? { number: `${value}` } : value;
    }),
  );
}

export function readEstimator(saved: object): unknown {
  return JSON.parse(JSON.stringify(saved), (_, value) =>
    typeof value?.number === "string" ? Number(value.number) : value,
  );
}
