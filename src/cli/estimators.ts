// `fit --estimator` and `--absorb`. These fits need the rows in memory.

import { type Command, InvalidArgumentError, Option } from "commander";
import type { Table } from "../data/table";
import { FastolsError } from "../errors";
import { feasibleWls } from "../estimators/feasible";
import { splitInstruments } from "../estimators/instruments";
import { iv } from "../estimators/iv";
import { lowess } from "../estimators/lowess";
import type { Lowess } from "../estimators/lowess-fit";
import { praisWinsten } from "../estimators/prais";
import { quantileRegression } from "../estimators/quantile";
import { ridge } from "../estimators/ridge";
import { robustRegression } from "../estimators/robust";
import type { Fit } from "../fit/fit";
import { ols } from "../fit/ols";
import { mergeSelections, selectForModel } from "../node/model-columns";
import { type Files, readInput } from "./input";
import { columnNames, type ModelFlags } from "./model";
import { inEstimatorFlags, OPTION_NAMES } from "./wording";

export interface EstimatorFlags extends ModelFlags {
  estimator?: string;
  absorb?: string[];
  tau?: number;
  lambda?: number;
  tuning?: number;
  span?: number;
  variance?: string;
  group?: string;
  time?: string;
  iterate?: boolean;
}

interface Entry {
  /** The flags that it takes, beside `--subset`. */
  readonly flags: readonly string[];
  /** Its own fields, for `--json`. */
  readonly fields: readonly string[];
  fit(formula: string, table: Table, options: object): Fit | Lowess;
}

const COVARIANCE = ["vcov", "cluster"];
const PROGRESS = ["iterations", "converged"];

function robust(psi: "huber" | "bisquare"): Entry {
  return {
    flags: ["weights", "tuning"],
    fields: ["psi", "tuning", ...PROGRESS],
    fit: (formula, table, options) => robustRegression(formula, table, { ...options, psi }),
  };
}

function serial(method: "prais-winsten" | "cochrane-orcutt"): Entry {
  return {
    flags: [...COVARIANCE, "time", "group", "iterate"],
    fields: ["rho", "durbinWatson", ...PROGRESS],
    fit: (formula, table, options) => praisWinsten(formula, table, { ...options, method }),
  };
}

const ESTIMATORS: Record<string, Entry> = {
  ols: {
    flags: ["weights", ...COVARIANCE, "method", "absorb"],
    fields: ["withinRSquared", "effects"],
    fit: ols,
  },
  iv: {
    flags: ["weights", ...COVARIANCE],
    fields: ["endogenous", "instruments", "firstStage", "wuHausman", "sargan"],
    fit: iv,
  },
  huber: robust("huber"),
  bisquare: robust("bisquare"),
  quantile: {
    flags: ["weights", "tau"],
    fields: ["tau", "objective", "pseudoRSquared", "unique", "converged"],
    fit: quantileRegression,
  },
  fwls: {
    flags: ["weights", ...COVARIANCE, "group", "variance", "iterate"],
    fields: ["groups", ...PROGRESS],
    fit: feasibleWls,
  },
  "prais-winsten": serial("prais-winsten"),
  "cochrane-orcutt": serial("cochrane-orcutt"),
  ridge: { flags: ["weights", "lambda"], fields: ["lambda", "effectiveDf", "gcv"], fit: ridge },
  lowess: { flags: ["span"], fields: [], fit: lowess },
};

const ALL_FLAGS = new Set(Object.values(ESTIMATORS).flatMap(({ flags }) => flags));

function number(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number, such as 0.5.");
}

export function addEstimatorOptions(command: Command): Command {
  const estimator = new Option("--estimator <name>", "how to fit (default: ols)");
  return command
    .addOption(estimator.choices(Object.keys(ESTIMATORS)))
    .option("--absorb <columns>", "ols: fixed effects of A, or of A,B and so on", columnNames)
    .option("--tuning <scales>", "huber, bisquare: the tuning constant", number)
    .option("--tau <share>", "quantile: which one (default: 0.5)", number)
    .option("--variance <formula>", 'fwls: the terms of the log variance, such as "~ x"')
    .option("--group <column>", "fwls: the groups of equal variance; serial errors: the series")
    .option("--time <column>", "prais-winsten, cochrane-orcutt: the period of each row")
    .option("--iterate", "fwls, prais-winsten, cochrane-orcutt: repeat until the steps agree")
    .option("--lambda <penalty>", "ridge: the penalty (default: by cross-validation)", number)
    .option("--span <share>", "lowess: the share of rows behind each point (default: 2/3)", number);
}

/** Separates an estimator's options from those for reading, and refuses another estimator's. */
function readFlags({ estimator = "ols", subset, ...flags }: EstimatorFlags) {
  const options: Record<string, unknown> = { subset };
  const input: Record<string, unknown> = {};
  for (const [flag, value] of Object.entries(flags)) {
    if (!ALL_FLAGS.has(flag)) input[flag] = value;
    else if (ESTIMATORS[estimator].flags.includes(flag)) {
      if (flag === "cluster") options.vcov = { cluster: value };
      else options[OPTION_NAMES[flag] ?? flag] = value;
    } else if (!(flag === "method" && value === "auto")) {
      const takers = Object.keys(ESTIMATORS).filter((name) =>
        ESTIMATORS[name].flags.includes(flag),
      );
      throw new FastolsError(
        "BAD_OPTION",
        `--${flag} does not apply to the estimator ${estimator}. It goes with --estimator ${takers.join(", ")}.`,
      );
    }
  }
  return { estimator, options, input };
}

export function takesFlag(estimator: string | undefined, flag: string): boolean {
  return ESTIMATORS[estimator ?? "ols"].flags.includes(flag);
}

/** Whether the flags ask for least squares with nothing absorbed. */
export function isPlain(flags: EstimatorFlags): boolean {
  return readFlags(flags).estimator === "ols" && flags.absorb === undefined;
}

/** Reads what the model needs of a file, with any further `keys`, and fits it. */
export async function fitWithEstimator(
  file: Files,
  formula: string,
  flags: EstimatorFlags,
  keys: readonly string[] = [],
): Promise<Fit | Lowess> {
  const { estimator, options, input } = readFlags(flags);
  const { weights, subset, cluster, absorb, group, time, variance } = flags;
  const formulas =
    estimator === "iv" ? inEstimatorFlags(() => splitInstruments(formula)) : [formula];
  if (variance?.includes("~")) formulas.push(variance);
  const allKeys = [cluster, absorb, group, time, keys].flatMap((each) => each ?? []);
  const table = await readInput(file, input, (header) =>
    mergeSelections(
      formulas.map((each) => selectForModel(each, { weights, subset, keys: allKeys }, header)),
    ),
  );
  return inEstimatorFlags(() => ESTIMATORS[estimator].fit(formula, table, options));
}

/** The values of the fields that a fit's estimator adds. */
export function ownFields(fit: Fit, estimator = "ols"): Record<string, unknown> {
  return Object.fromEntries(
    ESTIMATORS[estimator].fields.map((name) => {
      const value: unknown = Reflect.get(fit, name);
      return [name, typeof value === "function" ? value.call(fit) : value];
    }),
  );
}
