import { test } from "vitest";
import { elasticities, marginalEffects, ols } from "../../src/index.ts";
import { expectClose } from "../support/expect.js";
import { seeded } from "../support/random.js";

const random = seeded(1);
const x = random.normals(40).map((value) => 5 + value);
const z = random.normals(40).map((value) => 3 + value);
const y = random.normals(40).map((noise, i) => 20 + x[i] + z[i] + noise);

function figures(effects, unit = 1) {
  return effects.flatMap(({ estimate, standardError }) => [estimate / unit, standardError / unit]);
}

test.each([1e-200, 1e200])("effects do not depend on units of %d", (unit) => {
  const scaled = { x: x.map((value) => value * unit), z, y: y.map((value) => value * unit) };
  const [plain, extreme] = [{ x, z, y }, scaled].map((data) => ols("y ~ x + z", data));
  expectClose(figures(elasticities(extreme)), figures(elasticities(plain)), 1e-10);
  const [[byX, byZ], wanted] = [scaled, { x, z, y }].map((data) =>
    marginalEffects(ols("log(y) ~ x + z", data)),
  );
  expectClose([...figures([byX]), ...figures([byZ], unit)], figures(wanted), 1e-9);
});
