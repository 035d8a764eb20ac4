import * as fc from "fast-check";
import { expect, it } from "vitest";
import { quantileOf } from "../../src/data/quantiles.ts";
import { ranksOf } from "../../src/plot/ranks.ts";

it("agrees with a sort, whatever the signs, sizes, ties and gaps", () => {
  const value = fc.oneof(fc.double(), fc.integer({ min: -3, max: 3 }), fc.constantFrom(NaN, -0));
  const property = fc.property(fc.array(value, { maxLength: 300, size: "max" }), (values) => {
    const sorted = values.filter((each) => !Number.isNaN(each)).sort((a, b) => a - b || 0);
    const { count, at, below } = ranksOf(Float64Array.from(values));
    expect([count, at(-1), at(count)]).toEqual([sorted.length, NaN, NaN]);
    expect(sorted.map((_, rank) => at(rank) + 0)).toEqual(sorted.map((each) => each + 0));
    expect(sorted.map(below)).toEqual(sorted.map((each) => sorted.indexOf(each)));
  });
  fc.assert(property, { seed: 1 });
});

it("interpolates quartiles as R does", () => {
  const order = ranksOf(Float64Array.of(8, -1, NaN, 2, 4));
  expect([0.25, 0.5, 0.75].map((share) => quantileOf(order, share))).toEqual([1.25, 3, 5]);
});
