// What the estimators that iterate share.

import { isCount } from "../fit/saved-shape";
import { badOption } from "../options";
import type { Field } from "../report/document";
import { formatCounted } from "../report/numbers";

export interface Progress {
  /** How many times the fit was reweighted. */
  readonly iterations: number;
  readonly converged: boolean;
}

export interface IterationOptions {
  /** Repeat the two steps until they agree. False unless set. */
  readonly iterate?: boolean | undefined;
  /** With `iterate`, the most repeats; 500 unless set. */
  readonly maxIterations?: number | undefined;
}

export function limitOf(maxIterations: unknown = 500): number {
  if (Number.isSafeInteger(maxIterations) && Number(maxIterations) > 0)
    return maxIterations as number;
  throw badOption("maxIterations", "a whole number of 1 or more", maxIterations);
}

export function readIteration({ iterate = false, maxIterations }: IterationOptions) {
  if (typeof iterate !== "boolean") throw badOption("iterate", "true or false", iterate);
  if (!iterate && maxIterations !== undefined)
    throw badOption("maxIterations", "left out unless iterate is true", maxIterations);
  return { iterate, limit: limitOf(maxIterations) };
}

export function progressWarnings({ iterations, converged }: Progress): string[] {
  if (converged) return [];
  return [
    `The fit did not converge in ${formatCounted(iterations, "iteration")}, so these are not the final estimates. Raise maxIterations, or simplify the model.`,
  ];
}

export function progressFact({ iterations, converged }: Progress): Field {
  return { label: "Iterations", text: `${iterations}, ${converged ? "" : "not "}converged` };
}

export function progressShape() {
  return { iterations: isCount, converged: (value: unknown) => typeof value === "boolean" };
}
