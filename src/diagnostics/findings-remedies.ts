// The estimator that cures each kind of finding, spelled as a call for one fit.

import type { FitState } from "../fit/state";
import { childrenOf } from "../formula/walk";
import type { Expression } from "../formula/syntax";
import type { Finding, Remedy } from "./findings";
import { estimatorCall, quoted, spellColumn, spellVcov } from "./findings-calls";
import type { Named } from "./findings-dependence";

interface Setting {
  readonly state: FitState;
  readonly group: Named | undefined;
  readonly time: Named | undefined;
}

const TAKE_VCOV = ["ols", "feasibleWls", "praisWinsten"];
const ASSUME_INDEPENDENCE = ["robustRegression", "quantileRegression"];

function option(name: string, column: Named | undefined): string[] {
  return column ? [`${name}: ${spellColumn(column.label)}`] : [];
}

function looksBack(node: Expression): boolean {
  const isLag = node.kind === "call" && ["lag", "diff"].includes(node.name);
  return isLag || childrenOf(node).some(looksBack);
}

function remedyFor({ kind, severity }: Finding, { state, group, time }: Setting): Remedy | false {
  const { model, weights } = state.request;
  const vcov = spellVcov(state);
  const dependence = state.covariance.choice?.kind;
  const isDependent = dependence === "cluster" || dependence === "neweyWest";
  const remedy = (reason: string, name: string, options: string[] = []) => {
    // Modelling the serial correlation takes the place of Newey-West errors, but not of clusters.
    const keeps =
      TAKE_VCOV.includes(name) && !(name === "praisWinsten" && dependence === "neweyWest");
    const caveat = isDependent && ASSUME_INDEPENDENCE.includes(name);
    return {
      reason: caveat ? `${reason} Its errors assume independent rows, unlike this fit's.` : reason,
      call: estimatorCall(name, state, keeps && vcov ? [...options, `vcov: ${vcov}`] : options),
    };
  };
  switch (kind) {
    case "outlier":
    case "influence":
      return remedy("If the rows are real, limit their pull on the fit.", "robustRegression");
    case "non-normality":
      return remedy("The median is not swayed by long tails.", "quantileRegression");
    case "unequal-variance": {
      const terms = model.variables.map(({ label }) => label).join(" + ");
      const reason = "Weights from a model of the variance give sharper estimates.";
      return terms !== "" && remedy(reason, "feasibleWls", [`variance: ${quoted(`~ ${terms}`)}`]);
    }
    case "group-spread":
      return remedy(
        "A weight for each group gives sharper estimates.",
        "feasibleWls",
        option("by", group),
      );
    case "group-correlation":
      return remedy(
        "Fixed effects remove what a group's rows share.",
        "ols",
        option("absorb", group),
      );
    case "autocorrelation":
      // Its first step is biased if the model has a lagged response, and it takes no weights.
      return (
        weights === undefined &&
        !model.variables.some(({ expression }) => looksBack(expression)) &&
        remedy("Modelling the correlation gives sharper estimates and forecasts.", "praisWinsten", [
          ...option("time", time),
          ...option("by", group),
        ])
      );
    case "collinearity":
      return (
        severity !== "note" && remedy("For prediction, a penalty steadies the estimates.", "ridge")
      );
    case "curvature":
      return {
        reason:
          "If the form is unknown, look at the residuals' smooth, and fit ns() of the predictor.",
        call: "lowess({ x: fit.fitted(), y: fit.residuals() })",
      };
    default:
      return false;
  }
}

export function withRemedy(finding: Finding, setting: Setting): Finding {
  const remedy = remedyFor(finding, setting);
  return remedy ? { ...finding, remedy } : finding;
}
