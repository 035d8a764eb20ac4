// Seeded models on messy tables, in the part of the formula language that R's lm() shares.

import { seeded } from "../support/random.js";

const WORDS = ["a", "B", "c c", "d:e", "_f", "Z", "g-1", "é"];

/** x, u and p have no gaps, since R's poly() allows none. */
function tableOf({ normal, uniform, below, pick }, rows, many) {
  const column = (make) => Array.from({ length: rows }, (_, i) => make(i));
  const rounded = (value) => Math.round(value * 1000) / 1000;
  const holed = (values) => {
    const share = pick([0, 0, 0.03, 0.15]);
    return values.map((value) => (uniform() < share ? null : value));
  };
  // Squaring makes some levels rare, and so leaves cells empty.
  const skewed = (count) => Math.floor(uniform() ** 2 * count);
  const [first, words] = [below(4), 2 + below(3)];
  const x = column(() => rounded(normal()));
  const g = column(() => WORDS[first + skewed(words)]);
  const [k, m] = [column(() => below(4) * 4 - 2), column(() => skewed(many))];
  return {
    y: holed(x.map((value, i) => rounded(30 + 2 * value + k[i] / 3 + 3 * normal()))),
    x,
    u: column(() => rounded(uniform() * 2 - 1)),
    p: column(() => rounded(0.5 + 8 * uniform())),
    z: holed(column(() => rounded(5 + 2 * normal()))),
    "a b": holed(column(() => below(9))),
    k: holed(k),
    twice: k.map((value) => 2 * value + 1),
    d: holed(column(() => below(2))),
    b: holed(column(() => uniform() < 0.4)),
    g: holed(g),
    h: holed(column(() => pick(["no", "yes", "Maybe"]))),
    within: holed(g.map((level) => level + below(2))),
    m: holed(m.map((level) => `L${level}`)),
    id: holed(column(() => 7 * below(many) - 20)),
    block: m.map((level) => `B${level % 3}`),
    w: holed(column(() => (uniform() < 0.12 ? 0 : rounded(0.2 + 3 * uniform())))),
  };
}

const list = (text) => text.split(/\s*;\s*/);
const NUMBERS = list(`x; x; z; z; p; u; k; twice; d; \`a b\`; log(p); sqrt(p); I(x^2); I(x * z);
  I(x + u); I(1/p); abs(z - 5); exp(u); scale(z); scale(p, scale = FALSE); scale(x, FALSE);
  pmax(x, 0); ifelse(b, x, u); I(k %% 3); round(z); I(-x); as.numeric(b); I(d * 0 + 2)`);
const BASES = list(`poly(x, 2); poly(p, 3); poly(u, 1); poly(z, 2, raw = TRUE); ns(p, 3);
  ns(z, df = 2); ns(x, knots = c(-0.2, 0.3)); ns(u, df = 3, intercept = TRUE); ns(p, 1);
  ns(p, knots = 4, Boundary.knots = c(2, 7))`);
const FACTORS = list(`g; g; h; h; b; b; within; block; factor(k); factor(d); as.factor(g); I(x > 0);
  I(z > 5 & b); I(g == "c c" | d == 1); I(k %in% c(2, 6)); is.na(z); relevel(factor(h), "no");
  factor(h, levels = c("yes", "no")); ifelse(z > 5, "hi", "lo"); factor(b)`);
const MANY = list("m; m; factor(id)");
const RESPONSES = list("y; y; y; log(y); I(y - z); I(y > 30); scale(y); I(y/p)");
const OFFSETS = list("offset(z); offset(log(p)); offset(2 * d)");
const SUBSETS = list(
  `p > 2; h != "no"; !b | x > 0; k %in% c(2, 6, 10); !is.na(z); z < 7 & u > -0.8`,
);

function formulaOf({ uniform, below, pick }, hasMany) {
  const variable = () => pick(pick([NUMBERS, NUMBERS, FACTORS, FACTORS, BASES]));
  const sum = () => `(${variable()} + ${variable()})`;
  const part = () => (uniform() < 0.25 ? sum() : variable());
  const term = () =>
    pick([
      variable,
      variable,
      variable,
      () => `${part()}${pick([":", " * ", " * ", "/", " %in% "])}${part()}`,
      () => `${part()}${pick([":", " * ", "/"])}${variable()}`,
      () => `${variable()}${pick([":", " * ", "/"])}${variable()}${pick([":", "/"])}${variable()}`,
      () => `(${pick(["x", "g"])} + ${pick(["b", "z"])} + ${variable()})^${2 + below(2)}`,
    ])();
  const terms = Array.from({ length: 1 + below(3) }, term);
  const insert = (text) => terms.splice(below(terms.length + 1), 0, text);
  if (hasMany) insert(pick(MANY) + pick(["", "", "", " + factor(id)", ":x", " * d", " + block"]));
  if (uniform() < 0.15) insert(pick(OFFSETS));
  if (uniform() < 0.12) insert("0");
  // The columns that are taken away have no gaps, for which R alone would drop rows.
  const end = uniform() < 0.2 ? pick([" - 1", " - x", " - x:u", " + 1", " - block"]) : "";
  return `${pick(RESPONSES)} ~ ${terms.join(" + ")}${end}`;
}

/** One model. Its new rows mix the values of the table's, so that some fall in empty cells. */
export function messyCase(seed) {
  const random = seeded(seed);
  const { uniform, below, pick } = random;
  const hasMany = uniform() < 0.25;
  const isLong = uniform() < 0.04;
  const rows = isLong ? 4000 + below(5000) : hasMany ? 150 + below(300) : 25 + below(120);
  const table = tableOf(random, rows, hasMany ? 14 + below(30) : 5);
  const picked = Array.from({ length: 6 }, () => below(rows));
  const newRows = Object.fromEntries(
    Object.entries(table).map(([name, values]) => [
      name,
      picked.map((row, i) => values[i < 3 ? row : below(rows)]),
    ]),
  );
  return {
    seed,
    table,
    newRows,
    formula: formulaOf(random, hasMany),
    weights: uniform() < 0.3 ? pick(["w", "w", "1/p", "d"]) : undefined,
    subset: uniform() < 0.25 ? pick(SUBSETS) : undefined,
  };
}

export function asRows(table) {
  const entries = Object.entries(table);
  return entries[0][1].map((_, i) =>
    Object.fromEntries(entries.map(([name, values]) => [name, values[i]])),
  );
}

export function asTyped(table) {
  return Object.fromEntries(
    Object.entries(table).map(([name, values]) => {
      if (values.every(Number.isInteger)) return [name, Int32Array.from(values)];
      const isNumbers = values.some(Number.isFinite);
      return [name, isNumbers ? Float64Array.from(values, (value) => value ?? NaN) : values];
    }),
  );
}
