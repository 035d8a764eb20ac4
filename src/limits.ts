/** The most columns that a design may have, the intercept included. */
export const MAX_COLUMNS = 4096;

/** Above what one call's results are ever for, and within what a process can usually hold. */
export const MAX_RESULT_BYTES = 4 * 2 ** 30;
