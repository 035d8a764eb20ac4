// A column far from zero, such as a timestamp, loses digits in any sum that is rounded to a double.
// So an estimator that transforms columns first takes an origin from them, and later puts it back.

import { type Factorisation, figuresOf, perColumn } from "./factorisation";
import { withErrorVariance } from "./restate";
import { copyIn, copyOut, withWorkspace } from "./runtime";

/** A column is far from zero when its size is this many times its spread. */
const FAR = 100;

/** A value near the middle of each column after the constant, or 0 if it is not far from zero. */
export function originsOf(packed: Factorisation): Float64Array {
  const [shifts, scales, norms, spreads] = (["Shift", "Scale", "Norm", "ShiftedNorm"] as const).map(
    (which) => perColumn(packed, which, 1),
  );
  return shifts.map((shift, j) => (norms[j] > FAR * spreads[j] ? shift / scales[j] : 0));
}

/** The factorisation of some columns, from that of the columns less their origins. */
export function withOrigins(packed: Factorisation, origins: Float64Array): Factorisation {
  if (origins.every((origin) => origin === 0)) return packed;
  return withWorkspace((wasm) => {
    const solution = copyIn(packed);
    wasm.restoreOrigins(solution, copyIn(origins));
    return withErrorVariance(copyOut(solution, packed.length), figuresOf(packed));
  });
}
