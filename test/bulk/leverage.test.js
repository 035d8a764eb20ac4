import { test } from "vitest";
import { influence, ols, olsBy } from "../../src/index.ts";
import { exactErrors } from "../support/exact-sandwich.js";
import { expectClose } from "../support/expect.js";
import { seeded } from "../support/random.js";

test("HC3 in groups of four rows is as accurate as a single fit, at a leverage near one", () => {
  const random = seeded(2);
  for (let trial = 0; trial < 30; trial++) {
    // Three rows lie almost on a line, so the fourth has a leverage near one.
    const [a, noise, y] = [0, 1, 2].map(() => random.normals(4));
    const b = a.map((value, i) => (i < 3 ? 0.7 * value + 1e-3 * noise[i] : value + 0.3));
    const fit = ols("y ~ a + b", { y, a, b }, { vcov: "HC3" });
    const gap = 1 - Math.max(...influence(fit).leverage);
    const table = olsBy("y ~ a + b", { y, a, b }, { by: [1, 1, 1, 1], vcov: "HC3" });
    const exact = exactErrors([[1, 1, 1, 1], a, b], y);
    const wanted = [0, 1, 2].map((j) =>
      exact(
        "HC3",
        [0, 1, 2].map((l) => Number(l === j)),
      ),
    );
    expectClose(table.standardErrors, wanted, 1e-14 / gap);
    expectClose(table.standardErrors, fit.standardErrors, 1e-14);
  }
});
