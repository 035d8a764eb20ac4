import * as Plot from "@observablehq/plot";
import { autocorrelations, type LagOptions } from "../diagnostics/serial";
import type { Fit } from "../fit/fit";
import { formatCounted } from "../report/numbers";
import { domainOf, rangeOf } from "./draw/axis";
import { checkOptions, draw, type FigureOptions } from "./draw/figure";
import { band, zeroLine } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { BLUE, GREY } from "./draw/style";

/** The options of `plotAutocorrelations`. */
export interface AutocorrelationOptions extends FigureOptions, LagOptions {}

/**
 * The residuals' correlation with their own earlier values, lag by lag. Without autocorrelation,
 * about 95% of the bars end within the band.
 *
 * @example
 * plotAutocorrelations(ols("log(gas) ~ log(price) + log(income)", gasoline), { time: "year" });
 */
export function plotAutocorrelations(
  fit: Fit,
  options: AutocorrelationOptions = {},
): SVGSVGElement {
  checkOptions(options, ["lags", "time", "group"]);
  const { time, group } = options;
  const { lags, correlations, bound, gaps } = autocorrelations(fit, {
    lags: options.lags,
    time,
    group,
  });
  const x = { label: "Lag", range: [0.5, lags.length + 0.5], isWhole: true } as const;
  const at = { x: (lag: number) => lag, y: (lag: number) => correlations[lag - 1] };
  const panel: Panel = {
    x,
    y: { label: "Autocorrelation", range: rangeOf(correlations, [-1.2 * bound, 1.2 * bound]) },
    marks: () => [
      band(domainOf(x), [-bound, -bound], [bound, bound], GREY, 0.22),
      zeroLine(),
      Plot.ruleX(lags, { ...at, stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(lags, { ...at, fill: BLUE }),
    ],
  };
  const figure = {
    title: "Autocorrelation of the residuals",
    panels: [panel],
    keys: [{ text: "95% band if there is none", colour: GREY, shape: "band", opacity: 0.3 }],
    notes: [gaps > 0 && `Closed up: ${formatCounted(gaps, "gap")} in the series.`],
  } as const;
  return draw(figure, options);
}
