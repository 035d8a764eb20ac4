/** Words of Hebrew, Arabic and the other scripts that run right to left, with the spaces between. */
const BACKWARD = /(?:[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?: (?=[^ -~]))?)+/g;

/**
 * Such words draw the signs and numbers after them into their own direction, which puts a minus on
 * the wrong side and a coefficient by the wrong name. `fence` is a replacement that closes them off.
 */
export function fenced(text: string, fence = "$&\u200e"): string {
  return text.replace(BACKWARD, fence);
}
