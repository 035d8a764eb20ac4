// A module as text that gzips almost as well as its bytes do. Base64 would hide their repeats.
// A byte is one of 89 characters, after a space if it is in the second 89 or a "!" in the third.
import { exchangeTables } from "./tables.js";

const FIRST = 35;
const COUNT = 89;
const SPACE = 32;

export function pack(bytes, tables) {
  const copy = Uint8Array.from(bytes);
  exchangeTables(copy, tables, false);
  const letter = (byte) => String.fromCharCode(FIRST + (byte % COUNT));
  return Array.from(copy, (byte) => ["", " ", "!"][Math.floor(byte / COUNT)] + letter(byte)).join(
    "",
  );
}

export function unpack(text, tables) {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code < FIRST) bytes[length] = COUNT * (code - SPACE + 1);
    else bytes[length++] += code - FIRST;
  }
  exchangeTables(bytes, tables, true);
  return bytes.subarray(0, length);
}
