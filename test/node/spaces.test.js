import { expect, it } from "vitest";
import { fitFile, readTable } from "../../src/node/index.js";
import { settleLevels } from "../../src/node/values/levels.js";
import { read, readColumn, streamOf } from "./read.js";

const [PLAIN, FIXED] = ["New York", "New\u00A0York"];
const cities = (...names) => streamOf(`y,g\n${names.map((g, i) => `${i ** 2},${g}\n`).join("")}`);

it("keeps the no-break space of a label or a name that always has it", async () => {
  expect(await read(`home\u00A0town,x\n${FIXED},1\n`)).toEqual({
    "home\u00A0town": [FIXED],
    x: [1],
  });
});

it("finds a column by either kind of space", async () => {
  for (const name of ["home town", "home\u00A0town"])
    expect((await read("home\u00A0town,x\na,1\n", { columns: [name] }))[name]).toEqual(["a"]);
});

it.each([[{ subset: `g != "${FIXED}"` }], [{ missing: [FIXED] }], [{ missing: [PLAIN] }]])(
  "leaves out a label with a no-break space, given %j",
  async (options) => {
    const fit = await fitFile("y ~ g", cities(FIXED, "a", "b", FIXED, "a", "b"), options);
    expect([fit.nObs, fit.terms]).toEqual([4, ["(Intercept)", "gb"]]);
  },
);

it("reads a no-break space as the space that an earlier row or file has", async () => {
  expect(await readColumn([PLAIN, FIXED])).toEqual([PLAIN, PLAIN]);
  expect((await readTable([cities(PLAIN), cities(FIXED)])).g).toEqual([PLAIN, PLAIN]);
  expect((await fitFile("y ~ 1", cities(PLAIN, FIXED), { by: "g" })).keys).toEqual([PLAIN]);
});

it("refuses a plain spelling that comes second, unless the column is given as text", async () => {
  await expect(readColumn([FIXED, PLAIN])).rejects.toThrow(/line 3: .*no-break.*text: \["x"\]/);
  expect(await readColumn([FIXED, PLAIN], { text: ["x"] })).toEqual([FIXED, PLAIN]);
});

it("matches new rows to a fit's levels by their own spelling first", () => {
  const settle = (levels) => settleLevels([PLAIN, FIXED], levels, [2, 3], { settings: {} }, {});
  expect(settle([PLAIN, FIXED])).toEqual([PLAIN, FIXED]);
  expect(settle([PLAIN])).toEqual([PLAIN, PLAIN]);
  expect(settle([FIXED])).toEqual([FIXED, FIXED]);
});
