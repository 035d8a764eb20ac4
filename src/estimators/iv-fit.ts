import { detailsOf, EFFECTS, type EstimatorKind, NORMALITY, TESTS } from "../fit/estimator";
import { anyStateOf, Fit } from "../fit/fit";
import { having, isFigure, isText, listOf } from "../fit/saved-shape";
import type { TestResult } from "../inference/linear";

/** The F test that the excluded instruments do not predict one endogenous regressor. */
export interface FirstStageTest extends TestResult {
  /** The endogenous regressor. */
  term: string;
}

export interface IvTests {
  readonly firstStage: FirstStageTest[];
  readonly wuHausman: TestResult;
  readonly sargan: TestResult;
}

export interface IvDetails {
  readonly endogenous: string[];
  readonly instruments: string[];
  readonly tests: IvTests;
}

/**
 * A fit by two-stage least squares. Its tests use the fit's covariance, apart from Sargan's.
 *
 * @example
 * iv("log(wage) ~ educ | fatheduc + motheduc", women).sargan.pValue; // small if they disagree
 */
export class IvFit extends Fit {
  /** The regressors that are not among the instruments. */
  get endogenous(): string[] {
    return this.#details.endogenous.slice();
  }

  /** The instruments that are not among the regressors. */
  get instruments(): string[] {
    return this.#details.instruments.slice();
  }

  /** For each endogenous regressor, the F test that the excluded instruments do not predict it. */
  get firstStage(): FirstStageTest[] {
    return structuredClone(this.#details.tests.firstStage);
  }

  /** The F test that the regressors are exogenous after all, so that least squares would do. */
  get wuHausman(): TestResult {
    return structuredClone(this.#details.tests.wuHausman);
  }

  /** The test that the instruments agree with each other. NaN if there are none to spare. */
  get sargan(): TestResult {
    return structuredClone(this.#details.tests.sargan);
  }

  get #details(): IvDetails {
    return detailsOf(anyStateOf(this, "iv"));
  }
}

export const IV: EstimatorKind = {
  kind: "iv",
  callers: [TESTS, EFFECTS, NORMALITY],
  wrap: (state) => new IvFit(state),
};

export function isIvDetails(details: unknown): boolean {
  const test = { name: isText, statistic: isFigure, df: listOf(isFigure), pValue: isFigure };
  return having({
    endogenous: listOf(isText),
    instruments: listOf(isText),
    tests: having({
      firstStage: listOf(having({ ...test, term: isText })),
      wuHausman: having(test),
      sargan: having(test),
    }),
  })(details);
}
