// The calls that findings recommend, spelled for one fit.

import type { FitState } from "../fit/state";
import { plainLabel } from "../inference/keys";
import type { Vcov } from "../inference/robust";
import {
  about,
  areGroupEffects,
  attempt,
  dummyCounts,
  type Severity,
  type Subject,
} from "./findings";

/** Standard errors that are out by this factor mislead. */
const MISLEADING = 1.5;

/** Single quotes save escapes where they can, since printing doubles a backslash. */
export function quoted(text: string): string {
  const json = JSON.stringify(text.replace(/\s*\n\s*/g, " ").trim());
  return text.includes('"') && !text.includes("'")
    ? `'${json.slice(1, -1).replaceAll('\\"', '"')}'`
    : json;
}

export function spellColumn(label: string): string {
  return plainLabel(label) === label ? quoted(label) : plainLabel(label);
}

export function spellVcov(state: FitState): string | undefined {
  const { choice, clusters: keys = [] } = state.covariance;
  if (choice === undefined || choice.kind === "classical") return undefined;
  if (choice.kind === "neweyWest") return `{ neweyWest: ${JSON.stringify(choice.lag)} }`;
  if (choice.kind !== "cluster") return quoted(choice.kind);
  const clusters = keys.map(({ label }) => spellColumn(label));
  return `{ cluster: ${clusters.length > 1 ? `[${clusters.join(", ")}]` : clusters[0]} }`;
}

function spellCall(name: string, state: FitState, ending: string, data: string, more: string[]) {
  const { formula, weights, subset } = state.request;
  const options = [
    weights && (weights === "as given" ? "weights" : `weights: ${quoted(weights)}`),
    subset && `subset: ${quoted(subset)}`,
    ...more,
  ].filter(Boolean);
  const last = options.length > 0 ? `, { ${options.join(", ")} }` : "";
  return `${name}(${quoted(formula.trimEnd() + ending)}, ${data}${last})`;
}

/** The call of `ols` that made the fit, with more at the end of its formula or with other parts. */
export function refitCall(
  state: FitState,
  ending: string,
  data = "data",
  vcov = spellVcov(state),
): string {
  return spellCall("ols", state, ending, data, vcov ? [`vcov: ${vcov}`] : []);
}

/** The same model and rows for the function `name`, with some options as code. */
export function estimatorCall(name: string, state: FitState, options: string[]): string {
  return spellCall(name, state, "", "data", options);
}

/**
 * Each slope's standard error under another covariance, over that reported. Group effects are left
 * out, since a group's own residuals say little or nothing of its effect's error.
 */
export function errorRatios({ fit, state }: Subject, vcov: Vcov) {
  const robust = attempt(() => fit.withVcov(vcov).standardErrors);
  if (typeof robust === "string") return [];
  const dummies = dummyCounts(state);
  return fit.terms.flatMap((term, j) => {
    const predictor = j + state.solution.first - 1;
    if (predictor < 0 ? fit.rank > 1 : areGroupEffects(dummies[predictor])) return [];
    const ratio = robust[j] / fit.standardErrors[j];
    const size = Math.max(ratio, 1 / ratio);
    return Number.isFinite(size) ? { term, ratio, size } : [];
  });
}

/** How far the standard errors move under the covariance that a finding recommends. */
export function effectOnErrors(
  ratios: ReturnType<typeof errorRatios>,
  name: string,
): { severity: Severity; sentence: string } {
  const none = { term: "", ratio: 1, size: 0 };
  const worst = ratios.reduce((a, b) => (b.size > a.size ? b : a), none);
  return {
    severity: worst.size >= MISLEADING ? "serious" : "warning",
    sentence:
      worst.size === 0
        ? "The standard errors do not allow for that."
        : worst.size < 1.1
          ? `Even so, ${name} standard errors are within 10% of those reported.`
          : `The ${name} standard error of ${worst.term} is ${about(worst.ratio)} times that reported.`,
  };
}
