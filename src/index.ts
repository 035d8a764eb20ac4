export { type AnovaOptions, type AnovaRow, anova } from "./analysis/anova";
export { type ChowOptions, chowTest } from "./analysis/chow";
export {
  type ConditionalMean,
  conditionalMeans,
  type MeansOptions,
} from "./analysis/conditional-means";
export {
  type ColumnMatrix,
  correlationMatrix,
  covarianceMatrix,
  type MatrixOptions,
  type PartialCorrelation,
  type PartialOptions,
  partialCorrelation,
} from "./analysis/correlation";
export {
  type CoefficientFunction,
  deltaMethod,
  type LinearCombination,
  linearCombination,
} from "./analysis/delta";
export type { Effect } from "./analysis/effects";
export {
  type ElasticityOptions,
  elasticities,
  type MarginalOptions,
  marginalEffects,
} from "./analysis/margins";
export { nestedTest } from "./analysis/nested";
export { standardizedCoefficients } from "./analysis/standardized";
export type { TableOptions } from "./analysis/table-rows";
export { type Hypothesis, waldTest } from "./analysis/wald";
export { type BootstrapOptions, bootstrap, bootstrapAsync } from "./bulk/bootstrap";
export type { BootstrapInterval, BootstrapTable, IntervalOptions } from "./bulk/bootstrap-table";
export { type OlsByOptions, olsBy } from "./bulk/by";
export type { FitStatus, FitTable, FitTableRow } from "./bulk/fit-table";
export type { GroupKey } from "./bulk/grouping";
export type { ProgressOptions } from "./bulk/jobs";
export type { AbortOptions, ReplicationOptions } from "./bulk/replications";
export type { ResampledTable } from "./bulk/resampling";
export { type OlsRollingOptions, olsRolling, type RollingTable } from "./bulk/rolling";
export {
  type SamplingOptions,
  samplingDistribution,
  samplingDistributionAsync,
} from "./bulk/sampling";
export type { BootstrapMethod, ClusterOptions, Multipliers } from "./bulk/schemes";
export {
  type SimulateOptions,
  type SimulationTable,
  simulate,
  simulateAsync,
} from "./bulk/simulate";
export type { DrawnRegressor, SimulatedErrors, SimulationModel } from "./bulk/simulate-model";
export type { Histogram } from "./bulk/spread";
export type {
  HistogramOptions,
  ReplicationTable,
  SummarizeOptions,
  TermSummary,
} from "./bulk/summaries";
export { type OlsManyOptions, type OlsScanOptions, olsMany, olsScan } from "./bulk/varying";
export {
  type WildClusterOptions,
  type WildClusterResult,
  wildClusterTest,
  wildClusterTestAsync,
} from "./bulk/wild-test";
export type { Cell, ColumnData, Table } from "./data/table";
export type { Alternative } from "./diagnostics/alternative";
export { conditionNumber, type Inflation, vif } from "./diagnostics/collinearity";
export { type DiagnoseOptions, type Diagnosis, diagnose } from "./diagnostics/diagnose";
export {
  type DurbinWatsonOptions,
  type DurbinWatsonResult,
  durbinWatson,
} from "./diagnostics/durbin-watson";
export type { Check, Finding, FindingKind, Remedy, Severity } from "./diagnostics/findings";
export {
  type Influence,
  type InfluenceOptions,
  influence,
  leaveOneOut,
  press,
} from "./diagnostics/influence";
export {
  type JarqueBeraResult,
  jarqueBera,
  type KolmogorovSmirnovResult,
  kolmogorovSmirnov,
  shapiroWilk,
} from "./diagnostics/normality";
export {
  type OutlierOptions,
  type Outliers,
  type OutlierTest,
  outliers,
} from "./diagnostics/outliers";
export { type ResetOptions, type ResetResult, resetTest } from "./diagnostics/reset";
export {
  type Autocorrelations,
  autocorrelations,
  type BreuschGodfreyResult,
  breuschGodfrey,
  type LagOptions,
  ljungBox,
  type SerialResult,
} from "./diagnostics/serial";
export type { SeriesOptions } from "./diagnostics/serial-order";
export {
  type BreuschPaganOptions,
  breuschPagan,
  type VarianceResult,
  type WhiteOptions,
  whiteTest,
} from "./diagnostics/variance";
export {
  type GoldfeldQuandtOptions,
  type GoldfeldQuandtResult,
  type GroupSpread,
  goldfeldQuandt,
  type SpreadResult,
  spreadByGroup,
} from "./diagnostics/variance-groups";
export { type ErrorCode, FastolsError } from "./errors";
export { type LowessData, type LowessOptions, lowess, restoreLowess } from "./estimators/lowess";
export type { SavedLowess } from "./estimators/lowess-saved";
export type { Lowess, LowessPrediction } from "./estimators/lowess-fit";
export { type Efficiency, type EfficiencyOptions, efficiency } from "./estimators/efficiency";
export { type IvOptions, iv } from "./estimators/iv";
export type { FirstStageTest, IvFit } from "./estimators/iv-fit";
export { type QuantileOptions, quantileRegression } from "./estimators/quantile";
export type { QuantileFit } from "./estimators/quantile-fit";
export { restoreFit } from "./estimators/restore";
export type { AbsorbOption } from "./fit/absorbed";
export type { AbsorbedEffect, AbsorbedFit } from "./fit/absorbed-fit";
export type { Fit, LevelOptions, SummaryOptions } from "./fit/fit";
export { type OlsData, type OlsOptions, ols } from "./fit/ols";
export type { RowOptions } from "./fit/request";
export type { SavedFit } from "./fit/saved";
export { type CompareOptions, compareFits } from "./fit/tables";
export type { ColumnOption } from "./formula/extra";
export type { Literal } from "./formula/values";
export type { TestResult } from "./inference/linear";
export type { Prediction, PredictOptions } from "./inference/predict";
export type { Vcov } from "./inference/robust";
export type { TermEstimate } from "./report/record";
export type { Format } from "./report/render";
export type { MethodChoice } from "./solve/solution";
export {
  type Accumulator,
  type AccumulatorOptions,
  createAccumulator,
  type GroupedAccumulatorOptions,
} from "./stream/accumulator";
export { olsStream, type StreamOptions } from "./stream/ols-stream";
export { restoreAccumulator } from "./stream/restore";
export type { SavedAccumulator } from "./stream/saved";
export type { RowSource } from "./stream/source";
export { type RobustOptions, robustRegression } from "./estimators/robust";
export type { RobustFit } from "./estimators/robust-fit";
export { type FeasibleOptions, feasibleWls } from "./estimators/feasible";
export type { FeasibleFit } from "./estimators/feasible-fit";
export type { GroupVariance } from "./estimators/variance-models";
export { type PraisWinstenOptions, praisWinsten } from "./estimators/prais";
export type { ForecastOptions, PraisWinstenFit } from "./estimators/prais-fit";
export { type RidgeOptions, ridge } from "./estimators/ridge";
export type { RidgeFit, RidgeStep } from "./estimators/ridge-fit";
