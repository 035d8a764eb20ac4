// Thresholds that the TypeScript and the kernels share. AssemblyScript compiles this file too.

/** The accuracy promise holds up to this condition number. */
export const PROMISED_CONDITION = 1e9;

/** Below this a double has fewer than 12 digits. */
export const SMALLEST = 1e-311;

/** The share of a dependency's size that the rounding of the data can account for. */
export const DEPENDENCY_ROUNDING = 1e-15;

/** A robust variance below this share of the classical one is rounding. */
export const SCORE_ROUNDING = 1e-22;
