// All kernels but those of core.ts. They are a module of their own, on the same memory.

export { partialOut } from "./added-variables";
export { Changes, Measure, measureInfluence } from "./influence";
export { interpolate, localLine, robustnessWeights, runMomentsBytes, sumRuns } from "./lowess";
export { loadingsOn } from "./loadings";
export { addDifferences, orthonormalRows } from "./differences";
export { measureSpread, Spread } from "./spread";
export { addToGroupMeans, GroupMean } from "./group-means";
export { fitGroups } from "./bulk/groups";
export { createRandom, nextBits, splitMix } from "./bulk/random";
export { fitBlock } from "./bulk/refit";
export { resample } from "./bulk/resample";
export { createResults, Errors, Outcome, Status } from "./bulk/results";
export { createRoller, roll } from "./bulk/rolling";
export { createSampler, draw, drawnBy, Scheme, setClusters, setNoise } from "./bulk/sampler";
export { addFixed, addPair, createVarying, fitVarying, recordSummed } from "./bulk/varying";
export { findChanges, findRuns, pairIds } from "./keys";
export { Distribution } from "./bulk/distributions";
export {
  addRegressor,
  createSimulator,
  drawSample,
  sampleColumn,
  setErrors,
  simulate,
} from "./bulk/simulation";
export { addExactSums, mayStayRough } from "./bulk/exact-sums";
export { addRoughSums, mergeParts, momentsOf, restartSums } from "./bulk/merge";
export { solveSums } from "./bulk/solve-sums";
export { createPart, exportSums, sumsBytes, valuesOf } from "./bulk/sums";
export { needsFinerFactor, openSandwich, record, recordNone, writeRecord } from "./bulk/results";
export { improveShifts } from "./moments";
export { addCells, cellsBytes, cellsOf, setShifts, shiftsOf } from "./split-sums";
export { restoreOrigins } from "./origins";
export { Density, densitySandwich } from "./quantile/density";
export {
  addToProblem,
  baselineLoss,
  createProblem,
  lossOf,
  rowsOfProblem,
  evaluateSettled,
  startFrom,
  subtractFit,
  closeProblem,
} from "./quantile/problem";
export { Finding, minimiseLoss } from "./quantile/search";
export { createReweighter, heldBytes, holdRows, moveResiduals, Psi } from "./held-rows";
export { reweightedStep, sumInfluence, writeWeights } from "./reweighting";
export { medianMagnitude } from "./selection";
export { orthogonalise, replaceSlopes } from "./ridge";
export { endSums, writeCorrelations } from "./correlations";
