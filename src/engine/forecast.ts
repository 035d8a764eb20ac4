import type { Factorisation } from "./factorisation";
import { blocksOf, type FittedRows, perRow, visitFitted } from "./per-row";
import { copyIn, copyOut, heap, kernels, withWorkspace } from "./core";
import type { Schedule } from "./schedule";

export interface ForecastRule {
  readonly factorisation: Factorisation;
  /** Absent for the classical covariance. */
  readonly meat: Float64Array | undefined;
  readonly blind: Float64Array;
  /** The interval's half-width in errors: those of a new case, or else of the mean. */
  readonly critical: number;
  readonly ofNewCase: boolean;
  /** Whether the schedule's last column is an offset. */
  readonly hasOffset: boolean;
  /** The largest x'(X'WX)⁻¹x that is within experience, in the factorisation's units. */
  readonly edge: number;
}

/** A row's flag is 1 if it is beyond the edge, and 2 if it cannot be estimated at all. */
export function forecastRows(rows: FittedRows | Schedule, rule: ForecastRule) {
  const { Forecast, Figure } = kernels();
  const { factorisation, meat, blind, edge } = rule;
  const plan = "plan" in rows ? rows.plan : rows;
  const last = plan.columns.length - 1;
  const flags = new Uint8Array(plan.selection.rowCount);
  const columns = perRow(rows, Forecast.Reach, (wasm, blocks) => {
    const blindCount = blind.length / (factorisation[Figure.Size] - 1);
    const forecaster = wasm.createForecaster(
      copyIn(factorisation),
      meat ? copyIn(meat) : 0,
      copyIn(blind),
      blindCount,
      rule.critical,
      rule.ofNewCase,
    );
    return (out, stride) => {
      wasm.forecast(
        forecaster,
        blocks.block,
        rule.hasOffset ? blocks.column(last) : 0,
        out,
        stride,
      );
      const start = (out + stride * Forecast.Reach) >> 3;
      const reach = heap().subarray(start, start + blocks.rows);
      for (let i = 0; i < reach.length; i++) {
        if (reach[i] < 0) flags[blocks.tableRow(i)] = 2;
        else if (reach[i] > edge) flags[blocks.tableRow(i)] = 1;
      }
    };
  });
  return {
    fit: columns[Forecast.Fit],
    meanError: columns[Forecast.MeanError],
    forecastError: columns[Forecast.ForecastError],
    lower: columns[Forecast.Lower],
    upper: columns[Forecast.Upper],
    flags,
  };
}

/** The same factorisation with the columns' means for shifts, which tell nothing of any one row. */
export function centredOnMeans(factorisation: Factorisation): Factorisation {
  return withWorkspace((wasm) => {
    const address = copyIn(factorisation);
    wasm.centreOnMeans(address);
    return copyOut(address, factorisation.length);
  });
}

/** The largest x'(X'WX)⁻¹x among the fitted rows, in the factorisation's units. */
export function farthestReach(rows: FittedRows): number {
  return withWorkspace((wasm) => {
    const blocks = blocksOf(rows);
    const whitener = wasm.createWhitener(copyIn(rows.factorisation));
    let farthest = 0;
    visitFitted(rows, blocks, () => {
      farthest = Math.max(farthest, wasm.farthestRow(whitener, blocks.block));
    });
    return farthest;
  });
}
