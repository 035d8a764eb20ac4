// Seeded text for the parsers: well formed with a known value, well formed but senseless, or broken.

const list = (text) => text.split(/\s+/);

const FUNCTIONS = list(`log log2 log10 log1p exp expm1 sqrt abs sign floor ceiling trunc round sin
  cos tan asin acos atan atan2 sinh cosh tanh pmin pmax ifelse ifelse is.na is.finite numeric factor
  factor as.factor relevel poly poly ns ns scale scale lag lag diff diff I I I offset c constructor`);
const ARGUMENTS = list(`x base digits levels baseline ref degree raw df knots intercept
  Boundary.knots center scale k lag differences __proto__`);
const VALUES = list(`0 1 1 2 2 3 -1 0.5 30 1e9 1e308 1e-320 1e999 TRUE FALSE NA pi T "a" "no" ""
  "2020-01-31" c(1,2) c("no","yes") c() 1:3 1:1e9 3:1 .`);
const OPERATORS = list("+ + - * * / ^ : %in% %% %/% == != < >= & | && **");
const SCRAPS = [
  ...list(`( ) ( ) , = ~ | ! . \` ' " \\ \\u{ \\x # $ [ ; % e 0x 1e 1L é 身 \ud800 \0 __proto__`),
  ...[" ", "\n", "\u00a0", "exp(", "base ="],
  ...OPERATORS,
  ...VALUES,
];

/** An expression that parses, with no regard to the types or the number of arguments. */
export function senseless(random, names, depth = 3) {
  const { pick, below, uniform } = random;
  if (depth === 0 || uniform() < 0.3) return pick(uniform() < 0.85 ? names : VALUES);
  const inner = () => senseless(random, names, depth - 1);
  const setting = () =>
    (uniform() < 0.2 ? `${pick(ARGUMENTS)} = ` : "") + (uniform() < 0.75 ? pick(VALUES) : inner());
  const call = () =>
    `${pick(FUNCTIONS)}(${[inner(), ...Array.from({ length: pick([0, 0, 0, 1, 1, 2]) }, setting)]})`;
  return pick([
    call,
    call,
    call,
    () => `${inner()} ${pick(OPERATORS)} ${inner()}`,
    () => `I(${inner()} ${pick(OPERATORS)} ${below(2) ? inner() : pick(VALUES)})`,
    () => `${pick(["", "-", "!"])}(${inner()})`,
  ])();
}

/** The text with a few scraps put in, and perhaps a few characters taken out. */
export function broken({ pick, below }, text) {
  let result = text;
  for (let edits = 1 + below(3); edits > 0; edits--) {
    const at = below(result.length + 1);
    result = result.slice(0, at) + pick(SCRAPS) + result.slice(at + pick([0, 0, 1, 5]));
  }
  return result;
}

const SMOOTH = {
  sin: [Math.sin, Math.cos],
  atan: [Math.atan, (a) => 1 / (1 + a * a)],
  tanh: [Math.tanh, (a) => 1 / Math.cosh(a) ** 2],
  exp: [Math.exp, Math.exp],
  log: [Math.log, (a) => 1 / a],
  sqrt: [Math.sqrt, (a) => 0.5 / Math.sqrt(a)],
};
/** Precedence, value, and the derivatives by the left and the right operand. */
const BINARY = {
  "+": [1, (a, b) => [a + b, 1, 1]],
  "-": [1, (a, b) => [a - b, 1, -1]],
  "*": [2, (a, b) => [a * b, b, a]],
  "/": [2, (a, b) => [a / b, 1 / b, -a / b / b]],
};

/**
 * Arithmetic with only the parentheses that precedence needs. `at(values)` gives its value and then
 * its derivative by each name, with NaN for the value if any step is not finite or nearly singular.
 */
export function arithmetic(random, names, depth = 4) {
  const { pick, below, uniform } = random;
  const wrapped = ({ text, rank }, least) => (rank < least ? `(${text})` : text);
  const made = (text, rank, operands, rule) => ({
    text,
    rank,
    at(values) {
      const inner = operands.map(({ at }) => at(values));
      const [value, ...slopes] = rule(...inner.map(([each]) => each));
      const isTame = [value, ...slopes].every((each) => Math.abs(each) < 1e3);
      const total = (j) => inner.reduce((sum, each, i) => sum + slopes[i] * each[j + 1], 0);
      return [isTame ? value : NaN, ...names.map((_, j) => total(j))];
    },
  });
  if (depth === 0 || uniform() < 0.15) {
    const [j, value] = [below(names.length), pick([2, 3, 0.5, 1.25])];
    if (uniform() < 0.25) return made(`${value}`, 5, [], () => [value]);
    const unit = names.map((_, i) => Number(i === j));
    return { text: names[j], rank: 5, at: (values) => [values[j], ...unit] };
  }
  const left = arithmetic(random, names, depth - 1);
  const kind = below(8);
  if (kind === 0) return made(`-${wrapped(left, 3)}`, 3, [left], (a) => [-a, -1]);
  if (kind === 1) {
    const k = pick([2, 3, -1]);
    return made(`${wrapped(left, 5)}^${k}`, 4, [left], (a) => [a ** k, k * a ** (k - 1)]);
  }
  if (kind === 2) {
    const [name, rules] = pick(Object.entries(SMOOTH));
    return made(`${name}(${left.text})`, 5, [left], (a) => rules.map((rule) => rule(a)));
  }
  const right = arithmetic(random, names, depth - 1);
  const [sign, [rank, rule]] = pick(Object.entries(BINARY));
  const text = [wrapped(left, rank), sign, wrapped(right, rank + 1)].join(pick(["", " "]));
  return made(text, rank, [left, right], rule);
}
