// The tables and fits that the examples in doc comments take as given.
import { createAccumulator, ols, praisWinsten, quantileRegression } from "fastols";
import { hasData, readRows } from "../support/data.js";

let seed = 1;
function uniform() {
  seed = (seed * 16807) % 2147483647;
  return seed / 2147483647;
}

const column = (valueAt, length = 50) => Array.from({ length }, (_, i) => valueAt(i));
const noise = (names, length) =>
  Object.fromEntries(names.split(" ").map((name) => [name, column(() => 1 + uniform(), length)]));

const data = {
  ...noise("x y z wage educ exper fatheduc motheduc cost output area price height width"),
  ...noise("capital income gas attainment spending"),
  g: column((i) => "ab"[i % 2]),
  sex: column((i) => "fm"[i % 2]),
  country: column((i) => "abc"[i % 3]),
  region: column((i) => "nsw"[i % 3]),
  firm: column((i) => i % 5),
  year: column((i) => 1950 + i),
  age: column(() => 20 + 40 * uniform()),
  signed: column((i) => i % 2),
};

const read = (name) => (hasData ? readRows(`${name}.csv`) : []);

const tables = {
  data,
  panel: data,
  homes: data,
  people: data,
  chunks: [data],
  cursor: [data],
  states: [JSON.stringify(createAccumulator("y ~ x").add(data))],
  markers: ["x", "z"],
  days: noise("stock market", 300),
  returns: noise("market acme globex"),
  cars: read("mtcars"),
  firms: read("grunfeld"),
  engel: read("engel"),
  plant: read("stackloss"),
  plants: read("electricity-158"),
  health: read("health"),
  films: read("movies").map((row, i) => ({ ...row, title: `Film ${i}` })),
  paintings: read("monet"),
  gasoline: read("gasoline-1960"),
  years: read("gasoline-1960"),
  women: read("mroz"),
};

/** What `fit` is in each file where it is not `y ~ x`. */
const FITS = {
  "analysis/chow.ts": () => ols("log(gas) ~ log(price) + log(income)", tables.gasoline),
  "analysis/delta.ts": () => ols("wage ~ educ + exper + age + I(age^2) + signed", data),
  "analysis/wald.ts": () => ols("log(wage) ~ educ + exper + I(exper^2)", tables.women),
  "bulk/wild-test.ts": () => ols("inv ~ value + capital", tables.firms),
  "estimators/prais-fit.ts": () =>
    praisWinsten("log(gas) ~ log(price)", tables.gasoline, { time: "year" }),
  "estimators/quantile-fit.ts": () => quantileRegression("foodexp ~ income", tables.engel),
  "fit/fit.ts": () => ols("price ~ height + width", tables.paintings),
};

/** The variables in scope for the examples of a file under `src/`. */
export function contextOf(path) {
  const own = path === "plot/by-group.ts" ? { gasoline: read("gasoline-oecd") } : {};
  return { ...tables, ...own, fit: FITS[path]?.() ?? ols("y ~ x", data) };
}
