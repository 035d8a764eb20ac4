// What each part of the page shows, as text or plain data that a worker can post. A model is
// `{ table, label, fit }`. The library escapes every name in its tables and plots.
import { compareFits, diagnose, ols, samplingDistribution } from "fastols";
import { plotDiagnostics, plotFit, plotSampling } from "fastols/plot";

const REPLICATIONS = 500;
const LARGEST_SAMPLE = 1000;

function comparison({ table, label, fit }, { without: rows }) {
  if (rows.length === 0) return "";
  const weights = fit.residuals().fill(1);
  for (const row of rows) weights[row] = 0;
  const name =
    rows.length > 1 ? `${rows.length} rows` : (table[label]?.[rows[0]] ?? `row ${rows[0] + 1}`);
  const fits = [fit, ols(fit.formula, table, { weights })];
  const html = compareFits(fits, { names: ["All rows", `Without ${name}`], format: "html" });
  // Weights of zero leave rows out and keep lags as they were. A remark on them would only puzzle.
  return html.replace(/<p[^>]*>[^<]*The weights are as given\.<\/p>/, "");
}

/** The smallest size stays beside the chosen one, so that the narrowing shows on a fixed axis. */
function sampling({ table, fit }, { size, width }) {
  const min = Math.max(10, 3 * fit.rank);
  const max = Math.max(Math.min(fit.nObs, LARGEST_SAMPLE), 4 * min);
  const samples = [min, Math.min(Math.max(size, min), max)].map((each) =>
    samplingDistribution(fit.formula, table, { size: each, replications: REPLICATIONS, seed: 1 }),
  );
  return { html: String(plotSampling(samples, { width })), range: { min, max } };
}

/** In the order in which they are made, the quickest first. */
export const PARTS = {
  table: ({ fit }) => ({ html: fit.summary({ format: "html" }) }),
  fit: ({ fit, label }, { width, without }) => ({
    html: String(plotFit(fit, { width, label, without })),
  }),
  without: (model, request) => ({ html: comparison(model, request) }),
  residuals: ({ fit, label }, { width }) => ({
    html: String(plotDiagnostics(fit, { width, label })),
  }),
  findings: ({ fit }) => ({ findings: diagnose(fit).findings }),
  sampling,
};
