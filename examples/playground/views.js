// The parts of the page. A model is `{ table, label, fit, without }`, the last a set of rows.
import { compareFits, diagnose, FastolsError, ols, samplingDistribution } from "fastols";
import { plotDiagnostics, plotFit, plotSampling } from "fastols/plot";

const REPLICATIONS = 500;

export const byId = (id) => document.getElementById(id);

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

/** The library's tables escape every name in them. */
function tables(html) {
  return Object.assign(document.createElement("div"), { innerHTML: html });
}

/** Fills one part. If that has no meaning for the fit, the library's message says why. */
function fill(id, make) {
  const part = byId(id);
  try {
    part.replaceChildren(...[make({ width: Math.max(part.clientWidth, 280) })].flat());
  } catch (error) {
    if (!(error instanceof FastolsError)) throw error;
    part.replaceChildren(element("p", error.message));
  }
}

export function showFit({ table, label, fit, without }) {
  const rows = [...without];
  fill("fit", (size) => plotFit(fit, { ...size, label, without: rows }));
  fill("without", () => {
    if (rows.length === 0) return [];
    const weights = fit.residuals().map((_, row) => (without.has(row) ? 0 : 1));
    const name =
      rows.length > 1 ? `${rows.length} rows` : (table[label]?.[rows[0]] ?? `row ${rows[0] + 1}`);
    const fits = [fit, ols(fit.formula, table, { weights })];
    return tables(compareFits(fits, { names: ["All rows", `Without ${name}`], format: "html" }));
  });
}

function findingOf({ severity, kind, message, advice, call }) {
  const finding = element("div", "", `finding ${severity}`);
  finding.append(
    element("h3", `${kind} (${severity})`),
    element("p", `${message} ${advice}`),
    element("code", call),
  );
  return finding;
}

export function showDetails({ label, fit }) {
  fill("table", () => tables(fit.summary({ format: "html" })));
  fill("residuals", (size) => plotDiagnostics(fit, { ...size, label }));
  fill("findings", () => {
    const { findings } = diagnose(fit);
    return findings.length > 0 ? findings.map(findingOf) : element("p", "Nothing was found.");
  });
}

/** The smallest size stays beside the chosen one, so that the narrowing shows on a fixed axis. */
export function showSamples({ table, fit }) {
  const { min, value } = byId("size");
  byId("size-text").value = value;
  fill("sampling", (options) => {
    const draw = (size) =>
      samplingDistribution(fit.formula, table, {
        size: Number(size),
        replications: REPLICATIONS,
        seed: 1,
      });
    return plotSampling([min, value].map(draw), options);
  });
}
