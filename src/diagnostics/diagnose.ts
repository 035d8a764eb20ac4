import { perColumn } from "../engine/factorisation";
import { type Fit, rowsOf } from "../fit/fit";
import { type ColumnOption, extraColumn } from "../formula/extra";
import { plainLabel } from "../inference/keys";
import { checkKeys } from "../options";
import { diagnosisText } from "./diagnose-text";
import {
  attempt,
  type Check,
  type Finding,
  type FindingKind,
  isFinding,
  isPresent,
  type Outcome,
  type Subject,
  skipped,
} from "./findings";
import { checkGroupMeans, type Named } from "./findings-dependence";
import { checkAliasing, checkCollinearity } from "./findings-design";
import { checkForm } from "./findings-form";
import { withRemedy } from "./findings-remedies";
import { checkInfluence, checkLeverage, checkOutliers, DOMINANT_SHARE } from "./findings-rows";
import { checkRowOrder, checkSerial } from "./findings-serial";
import { checkGroupSpread, checkNormality, checkVariance } from "./findings-spread";
import { influenceOf } from "./influence";
import { residualsOf } from "./residuals";
import { spreadByGroupOf } from "./variance-groups";

/** The options of `diagnose`. */
export interface DiagnoseOptions {
  /** A column that sorts the rows into groups, such as countries. */
  readonly group?: ColumnOption | undefined;
  /** A column that orders the rows in time, within each group if there are groups. */
  readonly time?: ColumnOption | undefined;
}

/** Plain data, which `String()` and `console.log` show as a report. */
export interface Diagnosis {
  formula: string;
  nObs: number;
  /** The most severe first. */
  findings: Finding[];
  passed: Check[];
  skipped: Check[];
}

/** Residuals below this share of the response's size are the rounding of its values. */
const ROUNDING = 1e-15;

const SEVERITIES = ["serious", "warning", "note"];

/** What a badly wrong form, or unequal variance, produces by itself. */
const SYMPTOMS = {
  curvature: ["outlier", "influence", "unequal-variance", "non-normality", "row-order"],
  "unequal variance": ["outlier", "non-normality"],
};

function run(kind: FindingKind, check: () => Outcome): Outcome {
  const outcome = attempt(check);
  return typeof outcome === "string" ? skipped(kind, outcome) : outcome;
}

/** The same for a check that also says how much of the residual sum of squares is at fault. */
function weigh(kind: FindingKind, check: () => { outcome: Outcome; share: number }) {
  const result = attempt(check);
  return typeof result === "string" ? { outcome: skipped(kind, result), share: 0 } : result;
}

function perfectFit({ fit, state }: Subject): Finding | undefined {
  const { factorisation, figures } = state.solution;
  const norm = perColumn(factorisation, "Norm")[figures.size - 1];
  if (fit.dfResidual > 0 && Math.sqrt(figures.residualSquares) > ROUNDING * norm) return undefined;
  const isSaturated = fit.dfResidual === 0;
  return {
    kind: "perfect-fit",
    severity: isSaturated ? "serious" : "warning",
    message: isSaturated
      ? "There are as many coefficients as rows, so the model would fit any response exactly."
      : "The model fits every row to within rounding, so its standard errors and tests mean nothing.",
    advice: isSaturated
      ? "Use fewer terms or more rows."
      : "Check that the response varies, and that no predictor was computed from it.",
    call: "fit.tidy()",
  };
}

function asSymptom(outcome: Outcome, cause: keyof typeof SYMPTOMS): Outcome {
  if (!isFinding(outcome) || !SYMPTOMS[cause].includes(outcome.kind)) return outcome;
  const message = `${outcome.message} The ${cause} may be the cause.`;
  return { ...outcome, severity: outcome.severity === "serious" ? "warning" : "note", message };
}

/** A fit has one covariance, so findings must not recommend calls that undo each other. */
function reconcile(outcomes: readonly Outcome[]): Outcome[] {
  const find = (kind: FindingKind) => outcomes.filter(isFinding).find((each) => each.kind === kind);
  const shared = find("group-correlation");
  const widest = [shared, find("autocorrelation")].find((each) => each?.call.startsWith("fit."));
  return outcomes.map((outcome) => {
    if (!isFinding(outcome)) return outcome;
    if (shared && outcome.kind === "row-order")
      return skipped(
        outcome.kind,
        "Neighbours in one group are alike. Pass time to test a series.",
      );
    if (!widest || !["unequal-variance", "group-spread"].includes(outcome.kind)) return outcome;
    const advice = `The standard errors that deal with the ${widest.kind} allow for this too.`;
    return { ...outcome, advice, call: widest.call };
  });
}

function checkAll(subject: Subject, group: Named | undefined, time: Named | undefined): Outcome[] {
  const measures = influenceOf(subject.state);
  const design = [checkAliasing(subject), checkCollinearity(subject)];
  if (subject.fit.dfResidual > 0) design.push(checkLeverage(subject, measures));
  const byGroup: FindingKind[] = group ? ["group-spread", "group-correlation"] : [];
  const serial = time ? "autocorrelation" : "row-order";
  const patterns: FindingKind[] = [
    "curvature",
    "unequal-variance",
    ...byGroup,
    serial,
    "non-normality",
  ];

  const perfect = perfectFit(subject);
  const residuals = perfect
    ? "The fit is perfect."
    : attempt(() => residualsOf(subject.fit, "diagnose"));
  if (typeof residuals === "string") {
    const kinds: FindingKind[] = ["outlier", "influence", ...patterns];
    return [
      ...(perfect ? [perfect] : []),
      ...design,
      ...kinds.map((kind) => skipped(kind, residuals)),
    ];
  }

  const outlier = weigh("outlier", () => checkOutliers(subject, residuals, measures));
  const outliers = (isFinding(outlier.outcome) && outlier.outcome.rows) || [];
  const rows = [outlier.outcome, checkInfluence(subject, measures, outliers)];
  const variance = run("unequal-variance", () => checkVariance(subject, residuals, measures));
  const form = weigh("curvature", () => checkForm(residuals, isPresent(variance)));
  if (outlier.share >= Math.max(DOMINANT_SHARE, form.share))
    return [
      ...design,
      ...rows,
      ...patterns.map((kind) => skipped(kind, "Outliers swamp the other residuals.")),
    ];

  const errors = [variance];
  if (group) {
    const spread = attempt(() => spreadByGroupOf(residuals, group.option));
    if (typeof spread === "string") errors.push(...byGroup.map((kind) => skipped(kind, spread)));
    else
      errors.push(
        checkGroupSpread(subject, spread, plainLabel(group.label)),
        checkGroupMeans(subject, residuals, spread, group),
      );
  }
  errors.push(
    run(serial, () =>
      time ? checkSerial(subject, residuals, time, group) : checkRowOrder(subject, residuals),
    ),
    run("non-normality", () => checkNormality(subject, residuals, outliers)),
  );
  const isMisshapen = isFinding(form.outcome) && form.outcome.severity === "serious";
  const cause = isMisshapen ? "curvature" : isPresent(variance) && "unequal variance";
  const rest = [...rows, ...errors].map((each) => (cause ? asSymptom(each, cause) : each));
  return [...design, form.outcome, ...rest];
}

/**
 * Runs the checks that apply to a fit, and says what looks wrong, how badly, and which call deals
 * with it. A finding needs both a p-value below 0.01 and an effect large enough to matter, and what
 * the fit's covariance allows for is no finding. Nothing is changed or removed.
 *
 * Fox (2020), Regression Diagnostics, surveys the checks.
 *
 * @example
 * const diagnosis = diagnose(ols("log(cost) ~ log(output)", plants));
 * diagnosis.findings[0].call; // 'ols("log(cost) ~ log(output) + I(log(output)^2)", data)'
 * console.log(diagnosis);
 */
export function diagnose(fit: Fit, options: DiagnoseOptions = {}): Diagnosis {
  const state = rowsOf(fit, "diagnose");
  checkKeys(options, ["group", "time"]);
  const [group, time] = (["group", "time"] as const).map((name) => {
    const option = options[name];
    return option === undefined
      ? undefined
      : { option, label: extraColumn(state.design, name, option).label };
  });
  const diagnosis: Diagnosis = {
    formula: fit.formula,
    nObs: fit.nObs,
    findings: [],
    passed: [],
    skipped: [],
  };
  for (const outcome of reconcile(checkAll({ fit, state }, group, time))) {
    if (isFinding(outcome)) diagnosis.findings.push(withRemedy(outcome, { state, group, time }));
    else {
      const { status, ...check } = outcome;
      diagnosis[status === "skipped" ? status : "passed"].push(check);
    }
  }
  diagnosis.findings.sort(
    (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
  );
  const text = { value: () => diagnosisText(diagnosis) };
  return Object.defineProperties(diagnosis, {
    toString: text,
    [Symbol.for("nodejs.util.inspect.custom")]: text,
  });
}
