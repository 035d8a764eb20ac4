// Each plot of a million rows, from the fit to the text of its SVG; and lowess on as many.
import { lowess, ols, olsRolling } from "../../dist/index.js";
import { regressionData } from "../harness/data.js";
import { printComparison } from "../harness/print.js";
import { measure } from "../harness/timing.js";

const ROWS = 1_000_000;
const PLANTED = [7, 123_456, 500_000, 999_999];

/** Each plot's options, and whether it shows rows. None is labelled, so thinning alone must keep them. */
const CASES = {
  plotFit: [{ group: "group" }, true],
  plotDiagnostics: [{}, true],
  plotResiduals: [{ x: "x1" }, true],
  plotResidualSeries: [{}, true],
  plotResidualsByGroup: [{ group: "group" }, true],
  plotAddedVariables: [{}, true],
  plotResidualHistogram: [{}, false],
  plotAutocorrelations: [{}, false],
  plotConditionalMeans: [{ y: "y", x: "x1", bins: 20 }, false],
  plotRolling: [{}, false],
};

function timePlot(plot, subject, [options, showsRows]) {
  const { ms, values: svg } = measure(() =>
    String(plot(subject, showsRows ? { ...options, labelCount: 0 } : options)),
  );
  const kB = Buffer.byteLength(svg) / 1000;
  const targets = [
    { goal: "under a second", measured: `${ms.toFixed(0)} ms`, holds: ms < 1000 },
    { goal: "under 500 kB", measured: `${kB.toFixed(0)} kB`, holds: kB < 500 },
  ];
  if (showsRows) {
    const panels = svg.split('aria-label="frame"').slice(1);
    const kept = PLANTED.filter((row) =>
      panels.every((panel) => panel.includes(`data-row="${row}"`)),
    );
    const measured = `${kept.length} of ${PLANTED.length}`;
    targets.push({
      goal: "planted outliers kept",
      measured,
      holds: kept.length === PLANTED.length,
    });
  }
  return { ms, kB, targets };
}

export async function run(options) {
  const names = [...Object.keys(CASES), "lowess"].filter(options.wanted);
  if (names.length === 0) return [];
  console.log(`\nplots: ${ROWS} x 4, from the fit to the text of the SVG`);
  const plots = await import("../../dist/plot.js");
  const columns = regressionData({ rows: ROWS, predictors: 4 });
  const { sigma } = ols("y ~ .", columns);
  const y = columns.y.slice();
  for (const [i, row] of PLANTED.entries()) y[row] += (-1) ** i * (8 + i) * sigma;
  const data = { ...columns, y, group: y.map((_, row) => row % 3) };
  const subjectOf = (name) => {
    if (name === "plotRolling") return olsRolling("y ~ x1", data, { window: 1000 });
    return name === "plotConditionalMeans" ? data : ols("y ~ . - group", data);
  };
  return names.map((name) => {
    const measured =
      name === "lowess"
        ? { ms: measure(() => lowess("y ~ x1", data)).ms, targets: [] }
        : timePlot(plots[name], subjectOf(name), CASES[name]);
    const result = { name, peers: [], ...measured };
    printComparison(result);
    return result;
  });
}
