import { expect, it } from "vitest";
import { fastols } from "./run.js";

const rows = Array.from({ length: 24 }, (_, i) => [i % 3, i >> 2, i % 7, (i * i) % 11, i % 5]);
const PANEL = `firm,year,x,y,z\n${rows.join("\n")}\n`;

it.each([
  ["fit", "y~x", "--estimator prais-winsten --time year", /option --time .* pass --group as well/],
  ["fit", "y~x", "--estimator fwls", /: --estimator fwls needs either --group, .* --variance,/],
  ["fit", "y~x", "--estimator lowess --span 5", /The option --span must/],
  ["fit", "y~x+z", "--estimator lowess", /: --estimator lowess takes .* with --estimator ols/],
  ["fit", "y~x", "--estimator quantile --tau 5", /The option --tau must/],
  ["fit", "y~x", "--estimator iv", /: --estimator iv needs one \|/],
  ["fit", "y~x|z", "--json", /Use --estimator iv for instruments, --absorb for/],
  ["diagnose", "y~x|z", "--json", /Use fastols fit --estimator iv for .* fastols fit --absorb/],
  ["bootstrap", "y~x", "--method cluster", /set the option --cluster /],
  ["bootstrap", "y~x", "--method wild --interval bca", /use --interval t\./],
  ["sample", "y~x", "--size 99 --no-replace", /Lower --size, or leave out --no-replace/],
  ["efficiency", "y~x", "--absorb firm --by year", /The option --by must/],
  ["efficiency", "y~x+factor(firm)", "--by firm", /: fastols efficiency finds .* option --absorb/],
  ["plot", "y~1", "--kind fit", /: This plot needs/],
])("%s %s %s advises in flags", (command, formula, flags, advice) => {
  expect(fastols([command, "-", formula, ...flags.split(" ")], PANEL).stderr).toMatch(advice);
});

it("leaves the user's own text as it is", () => {
  const { stderr } = fastols(["fit", "-", "y ~ `option time`"], PANEL);
  expect(stderr).toContain('"option time"');
  expect(stderr).not.toContain("--time");
});
