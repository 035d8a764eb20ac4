import * as Plot from "@observablehq/plot";
import type { Fit, LevelOptions } from "../fit/fit";
import { levelOf } from "../options";
import { formatNumber, formatPercent } from "../report/numbers";
import { rangeOf } from "./draw/axis";
import { checkOptions, draw } from "./draw/figure";
import { zeroLine } from "./draw/marks";
import type { Area, Panel } from "./draw/panel";
import { BLUE, FONT_SIZE } from "./draw/style";
import { fitOf } from "./subject";
import { chooseTerms, type TermOptions } from "./terms";

/** The options of `plotCoefficients`. */
export interface CoefficientOptions extends TermOptions, LevelOptions {}

const MOST_TERMS = 60;
/** In pixels. A shorter interval is lost behind its dot. */
const SHORTEST = 12;

/** Beside terms of a larger scale, a clear effect would look like none, so its interval is written out. */
function hiddenInterval(row: { place: number; lower: number; upper: number }, area: Area) {
  const { place, lower, upper } = row;
  if (!(area.x(upper) - area.x(lower) < SHORTEST && lower < upper)) return null;
  const digits = Math.ceil(Math.log10(Math.max(-lower, upper) / (upper - lower))) + 1;
  const ends = [lower, upper].map((end) => formatNumber(end, Math.min(Math.max(digits, 2), 6)));
  const isLeft = area.x(lower) < area.left + area.width / 2;
  return Plot.text([ends.join(" to ")], {
    x: () => (isLeft ? upper : lower),
    y: () => place,
    dx: isLeft ? 8 : -8,
    textAnchor: isLeft ? "start" : "end",
    fontSize: FONT_SIZE - 2,
  });
}

/**
 * Each coefficient with its confidence interval, under the fit's covariance. It needs no rows, so a
 * restored or streamed fit serves. Terms compare best on one scale: see `scale()` in formulas.
 *
 * @example
 * plotCoefficients(ols("log(box) ~ sequel + action + comedy", films), { level: 0.9 });
 */
export function plotCoefficients(fit: Fit, options: CoefficientOptions = {}): SVGSVGElement {
  checkOptions(options, ["terms", "level"]);
  const level = levelOf(options.level);
  const estimates = fitOf(fit, "plotCoefficients").tidy({ level });
  const { chosen, note } = chooseTerms(fit.terms, options, MOST_TERMS);
  const rows = chosen.map((j, place) => ({ ...estimates[j], place }));
  const levels = rows.map(({ term, estimate }) =>
    Number.isNaN(estimate) ? `${term} (aliased)` : term,
  );
  const values = rows.flatMap(({ estimate, lower, upper }) => [estimate, lower, upper]);
  const panel: Panel = {
    x: { label: "Coefficient", range: rangeOf(values, [0]) },
    y: { label: "", range: [0, 0], levels },
    marks: (area) => [
      zeroLine("x"),
      Plot.ruleY(rows, { y: "place", x1: "lower", x2: "upper", stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(rows, { y: "place", x: "estimate", fill: BLUE, r: 3.5 }),
      rows.map((row) => hiddenInterval(row, area)),
    ],
  };
  const hasIntervals = rows.some(({ lower }) => Number.isFinite(lower));
  const figure = {
    title: hasIntervals ? `Coefficients with ${formatPercent(level)} intervals` : "Coefficients",
    panels: [panel],
    height: 70 + rows.length * (rows.length > 12 ? 18 : 28),
    notes: [hasIntervals && fit.vcov !== "classical" && `Covariance: ${fit.vcov}.`, note],
  };
  return draw(figure, options);
}
