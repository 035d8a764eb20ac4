export { createBlock, setReach, setRows } from "./block";
export { hashBlock, takeChecksum } from "./checksum";
export { allocate, allocateZeros, mark, release } from "./memory";
export { evaluateFit } from "./residuals";
export {
  gather,
  countLogWeights,
  createTally,
  flagRows,
  isComplete,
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
export { addColumnTotals, collectDistinct } from "./survey";
export { apply, Op } from "./transforms";
export { createForecaster, dependencySlack, forecast, Forecast, isBlind } from "./forecast";
export { centreOnMeans } from "./means";
export { Changes, farthestRow, Measure, measureInfluence } from "./influence";
export { createKeyIndex, indexKeys, keyCount, keysOf } from "./keys";
export { addScores, blindCount, blindRows, createSandwich, takeMeat } from "./sandwich";
export { applyRelations, createWhitener } from "./whitening";
export { lagProducts } from "./series";
export { interpolate, localLine, robustnessWeights } from "./lowess";
export { loadingsOn } from "./loadings";
export { addDifferences, orthonormalRows } from "./differences";
export { measureSpread, Spread } from "./spread";
export { addToGroupMeans, GroupMean } from "./group-means";
export { fitGroups } from "./bulk/groups";
export { createRandom, nextBits, splitMix } from "./bulk/random";
export { fitBlock } from "./bulk/refit";
export { createResults, Errors, Outcome, Status } from "./bulk/results";
export { createRoller, roll } from "./bulk/rolling";
export {
  createSampler,
  draw,
  drawnBy,
  resample,
  Scheme,
  setClusters,
  setNoise,
} from "./bulk/sampler";
export { createVarying, fitVarying } from "./bulk/varying";
export { robustErrors, settleVariance } from "./standard-errors";
export { findRuns, pairIds } from "./keys";
export { Distribution } from "./bulk/distributions";
export {
  addRegressor,
  createSimulator,
  drawSample,
  sampleColumn,
  setErrors,
  simulate,
} from "./bulk/simulation";
export {
  addPart,
  createPart,
  exportSums,
  momentsOf,
  prepareMerge,
  restartSums,
  solveMerged,
  sumsBytes,
} from "./bulk/merge";
export { record, recordNone } from "./bulk/results";
export { createMoments, improveShifts } from "./moments";
export { addCells, cellsBytes, cellsOf, setShifts, shiftsOf } from "./split-sums";
