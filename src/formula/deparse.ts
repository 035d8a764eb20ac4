import { lazyPattern } from "../unicode";
import type { Argument, BinaryOperator, Expression } from "./syntax";
import { LETTER_ESCAPES } from "./tokenize";

const ASCII_NAME = /^[A-Za-z][\w.]*$/;
const SYNTACTIC_NAME = lazyPattern(
  "^(?:[\\p{L}\\p{Nl}]|\\.(?!\\d))[\\p{L}\\p{Nl}\\p{M}\\p{Nd}._]*$",
);
const ESCAPED = lazyPattern('[\\\\"`\\p{Cc}\\p{Zl}\\p{Zp}]', "g");

/** R's reserved words, then three that R leaves bare but that would not parse back as names. */
const RESERVED = new Set(
  `if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA
  NA_integer_ NA_real_ NA_character_ NA_complex_ true false .`.split(/\s+/),
);

const UNSPACED: ReadonlySet<BinaryOperator> = new Set(["/", "^", ":", "%%", "%/%"] as const);

const ESCAPE_LETTERS = new Map(Array.from(LETTER_ESCAPES, ([letter, text]) => [text, letter]));

function enquote(text: string, quote: string): string {
  const escaped = text.replace(ESCAPED(), (character) => {
    if (character === quote || character === "\\") return `\\${character}`;
    if (character === '"' || character === "`") return character;
    const code = character.charCodeAt(0);
    if (code >= 0x80) return `\\u${code.toString(16).padStart(4, "0")}`;
    return `\\${ESCAPE_LETTERS.get(character) ?? code.toString(8).padStart(3, "0")}`;
  });
  return quote + escaped + quote;
}

/** A column's name as it is written in a formula: in backticks, unless R would accept it bare. */
export function quoteName(name: string): string {
  const isSyntactic = ASCII_NAME.test(name) || SYNTACTIC_NAME().test(name);
  return isSyntactic && !RESERVED.has(name) ? name : enquote(name, "`");
}

/**
 * R writes the narrower of the fixed and the scientific form, and the fixed one in a tie. It stops
 * at 15 digits; this goes on until the number is identified, since labels tell variables apart.
 */
function formatNumber(value: number): string {
  if (value === Infinity) return "Inf";
  const [mantissa, power] = value.toExponential().split("e");
  const scientific = `${mantissa}e${power[0]}${power.slice(1).padStart(2, "0")}`;
  let fixed = Number.isInteger(value) ? BigInt(value).toString() : String(value);
  // JavaScript has no fixed form of its own below 1e-6.
  if (fixed.includes("e"))
    fixed = `0.${"0".repeat(-Number(power) - 1)}${mantissa.replace(".", "")}`;
  return fixed.length <= scientific.length ? fixed : scientific;
}

function deparseArgument({ name, value }: Argument): string {
  return name === undefined ? deparse(value) : `${quoteName(name)} = ${deparse(value)}`;
}

/**
 * An expression as R writes it in the name of a term. The text parses back to the same tree.
 *
 * @example
 * deparse(parseExpression("log(price*1e6)")); // "log(price * 1e+06)"
 */
export function deparse(expression: Expression): string {
  switch (expression.kind) {
    case "number":
      return formatNumber(expression.value);
    case "string":
      return enquote(expression.value, '"');
    case "boolean":
      return expression.value ? "TRUE" : "FALSE";
    case "missing":
      return "NA";
    case "dot":
      return ".";
    case "name":
      return quoteName(expression.name);
    case "group":
      return `(${deparse(expression.inner)})`;
    case "unary":
      return expression.operator + deparse(expression.operand);
    case "binary": {
      const { left, operator, right } = expression;
      return deparse(left) + (UNSPACED.has(operator) ? operator : ` ${operator} `) + deparse(right);
    }
    case "call":
      return `${quoteName(expression.name)}(${expression.args.map(deparseArgument).join(", ")})`;
  }
}
