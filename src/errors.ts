/** What went wrong, as a stable string that programs can test. */
export type ErrorCode =
  | "BAD_FORMULA"
  | "BAD_OPTION"
  | "BAD_DATA"
  | "BAD_FILE"
  | "BAD_WEIGHTS"
  | "BAD_LEVELS"
  | "UNKNOWN_COLUMN"
  | "UNKNOWN_TERM"
  | "AMBIGUOUS_COLUMN"
  | "NOT_FINITE"
  | "NO_ROWS"
  | "TOO_LARGE"
  | "BAD_CLUSTERS"
  | "UNDER_IDENTIFIED"
  | "BAD_HYPOTHESIS"
  | "BAD_SAVED_FIT"
  | "DIFFERENT_MODELS"
  | "NO_DATA"
  | "NOT_APPLICABLE"
  | "DATA_CHANGED"
  | "WORKER_FAILED"
  | "POOL_CLOSED"
  | "UNSUPPORTED_RUNTIME";

/**
 * The only error that fastols throws. The message names the cause and what to do about it.
 *
 * @example
 * try { ols("y ~ hieght", data); } catch (error) { error.code; } // "UNKNOWN_COLUMN"
 */
export class FastolsError extends Error {
  override readonly name = "FastolsError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}
