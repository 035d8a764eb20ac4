// The fit behind `plot` and `report`, where --group and --time may serve the estimator too.

import type { Command } from "commander";
import type { Lowess } from "../estimators/lowess-fit";
import type { Fit } from "../fit/fit";
import {
  addEstimatorOptions,
  type EstimatorFlags,
  fitWithEstimator,
  takesFlag,
} from "./estimators";
import type { Files } from "./input";
import { warn } from "./output";

/** Adds the estimators' options, with what the command itself does with `--group` and `--time`. */
export function addDrawnFitOptions(command: Command, uses: Record<"group" | "time", string>) {
  for (const option of addEstimatorOptions(command).options) {
    const name = option.name();
    if (name === "group" || name === "time")
      option.description = `${uses[name]}; for ${option.description}`;
  }
  return command;
}

/** A model of the variance takes the place of groups of equal variance. */
export function shapesFit({ estimator, variance }: EstimatorFlags, flag: string): boolean {
  return takesFlag(estimator, flag) && !(flag === "group" && variance !== undefined);
}

/** `keys` are the further columns that will be drawn. */
export async function fitToDraw(
  file: Files,
  formula: string,
  flags: EstimatorFlags,
  keys: readonly (string | undefined)[],
): Promise<Fit | Lowess> {
  const { group, time, ...model } = flags;
  const shared = Object.entries({ group, time }).filter(
    ([flag, column]) => column !== undefined && shapesFit(flags, flag),
  );
  const columns = [...keys, group, time].filter((key) => key !== undefined);
  const own = { ...model, ...Object.fromEntries(shared) };
  const fit = await fitWithEstimator(file, formula, own, columns);
  if ("warnings" in fit) fit.warnings.forEach(warn);
  return fit;
}
