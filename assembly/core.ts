// The kernels that `ols` and the methods of `Fit` call. Every bundle pays for these.

export { createBlock, setReach, setRows } from "./block";
export { hashBlock, takeChecksum } from "./checksum";
export { addIndicators, codeRows } from "./factors";
export { allocate, allocateZeros, mark, release } from "./memory";
export { evaluateFit } from "./residuals";
export {
  gather,
  countLogWeights,
  createTally,
  flagRows,
  isComplete,
  isPositive,
  selectRows,
  Tally,
} from "./screening";
export { Figure, PerColumn, solutionBytes } from "./solution";
export {
  createSolver,
  endPass,
  feed,
  isIllConditioned,
  Method,
  solutionOf,
  takesUnsearched,
  tryFeed,
} from "./solver";
export { addColumnTotals } from "./survey";
export { apply, Op } from "./transforms";
export { createForecaster, dependencySlack, forecast, Forecast, isBlind } from "./forecast";
export { centreOnMeans } from "./means";
export { farthestRow } from "./influence";
export { addScores, blindCount, blindRows, createSandwich, takeMeat } from "./sandwich";
export { applyRelations, createWhitener } from "./whitening";
export { lagProducts } from "./series";
export { robustErrors, settleVariance } from "./standard-errors";
export { createKeyIndex, indexKeys, keyCount, keysOf } from "./keys";
export {
  addLevelSums,
  countComponents,
  createAbsorber,
  findLevels,
  levelWeights,
  solveEffects,
} from "./absorb";
