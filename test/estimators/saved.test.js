import { expect, test } from "vitest";
import { restoreFit, restoreLowess } from "../../src/index.ts";
import frozen from "../fixtures/estimators.saved-v2.json";
import { expectClose } from "../support/expect.js";
import { answersOf } from "../support/saved-answers.js";

const numbers = (list) => list.map((value) => value ?? NaN);

test.each(frozen.cases)("a kept fit by $title opens and says what it did", (kept) => {
  const fit = restoreFit(kept.saved);
  expect(fit.estimator).toBe(kept.title);
  expect(fit.summary()).toContain(kept.title);
  for (const [name, list] of Object.entries(answersOf(fit, frozen.rows)))
    expectClose(numbers(list), numbers(kept.answers[name]), 1e-12, name);
});

test("a kept lowess curve opens and predicts what it did", () => {
  const { saved, fit } = frozen.lowess;
  expectClose(restoreLowess(saved).predict(frozen.rows).fit, fit, 1e-12);
});
