import { FastolsError } from "../../src/index.ts";

/** FASTOLS_ROUNDS=50 makes a long search of this folder. */
export const ROUNDS = Number(process.env.FASTOLS_ROUNDS ?? 1);

/** What an action gives, or undefined if the library refuses it. Any other error is a fault. */
export function unlessRefused(action, input) {
  try {
    return action();
  } catch (error) {
    if (error instanceof FastolsError) return undefined;
    throw new Error(`${error} from ${input}`, { cause: error });
  }
}
