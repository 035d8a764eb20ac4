export { type AddedVariableOptions, plotAddedVariables } from "./added-variables";
export { type AutocorrelationOptions, plotAutocorrelations } from "./autocorrelations";
export { type GroupOptions, plotResidualsByGroup } from "./by-group";
export { type CoefficientOptions, plotCoefficients } from "./coefficients";
export type { FitPlotOptions } from "./curves";
export { plotDiagnostics, plotLeverage, plotQQ, plotScaleLocation } from "./diagnostics";
export type { FigureOptions } from "./draw/figure";
export { plotFit } from "./fit";
export {
  plotResidualHistogram,
  plotSampling,
  type ResidualHistogramOptions,
  type SamplingPlotOptions,
} from "./histograms";
export { type MeansPlotOptions, plotConditionalMeans } from "./means";
export { htmlReport, type ReportOptions } from "./report";
export {
  plotResidualSeries,
  plotResiduals,
  type ResidualOptions,
  type ResidualSeriesOptions,
} from "./residuals";
export { plotRolling, type RollingPlotOptions } from "./rolling";
export type { PointOptions } from "./subject";
