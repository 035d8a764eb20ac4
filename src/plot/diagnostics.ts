// The four panels of R's plot(lm).

import * as Plot from "@observablehq/plot";
import { quantileOf } from "../data/quantiles";
import type { Influence } from "../diagnostics/influence";
import { step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import type { Lowess } from "../estimators/lowess-fit";
import { type Fit, rowsOf } from "../fit/fit";
import { normalQuantile } from "../inference/distributions";
import { formatCounted } from "../report/numbers";
import { domainOf, evenly, rangeOf } from "./draw/axis";
import { checkOptions, DASHES, draw, type Figure } from "./draw/figure";
import { crowdNote, line, scatter, smoothKeys, smoothLine, zeroLine } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { BLUE, FONT_SIZE, GREY } from "./draw/style";
import { FEW_POINTS } from "./draw/thinning";
import { type Ranks, ranksOf } from "./ranks";
import { fittedAxis, residualPanel, smoothedPanel } from "./residuals";
import { POINT_OPTIONS, type PointOptions, Subject } from "./subject";

const COOK_CONTOURS = [0.5, 1];
const QUANTILE_BINS = 400;
const TAIL_ROWS = 100;

type Part = Omit<Figure, "panels"> & { readonly panel: Panel };

function standardLabel(subject: Subject): string {
  return subject.plain ? "Standardised residual" : "Scaled residual";
}

function leverageOneNote({ influence }: Subject): string | false {
  const leverage = influence?.leverage ?? new Float64Array(0);
  let count = 0;
  for (let row = leverage.indexOf(1); row >= 0; row = leverage.indexOf(1, row + 1)) count++;
  return (
    count > 0 &&
    `Not standardised, and so not shown: ${formatCounted(count, "row")} of leverage one.`
  );
}

/** R's `ppoints`. */
function normalScore(rank: number, n: number): number {
  const offset = n <= 10 ? 3 / 8 : 1 / 2;
  return normalQuantile((rank + 1 - offset) / (n + 1 - 2 * offset));
}

/** Each row's normal score. Of many rows, only the tails, `wanted` and one in each small step have one. */
function normalScores(z: Float64Array, order: Ranks, wanted: readonly number[]) {
  const n = order.count;
  const scores = new Float64Array(z.length).fill(NaN);
  const ties = new Map<number, number>();
  const place = (row: number) => {
    if (!Number.isNaN(scores[row]) || Number.isNaN(z[row])) return;
    const rank = order.below(z[row]);
    const earlier = ties.get(rank) ?? 0;
    ties.set(rank, earlier + 1);
    scores[row] = normalScore(rank + earlier, n);
  };
  wanted.forEach(place);
  const low = order.at(TAIL_ROWS);
  const high = order.at(n - 1 - TAIL_ROWS);
  const isTaken = new Uint8Array(QUANTILE_BINS + 1);
  for (let row = 0; row < z.length; row++) {
    if (n > FEW_POINTS && !(z[row] < low || z[row] > high)) {
      const bin = Math.floor(((z[row] - low) / (high - low || 1)) * QUANTILE_BINS);
      if (isTaken[bin] !== 0) continue;
      isTaken[bin] = 1;
    }
    place(row);
  }
  return scores;
}

function quantilePart(subject: Subject, options: PointOptions): Part {
  subject.requireResiduals();
  const z = subject.standardized();
  const order = ranksOf(z);
  const n = order.count;
  const highlights = subject.highlights(options, z);
  const x = normalScores(z, order, [...highlights.labelled, ...highlights.unusual]);
  const ends = [normalScore(0, n), normalScore(n - 1, n)] as const;
  const [lower, upper] = [0.25, 0.75].map((share) => quantileOf(order, share));
  const guide = ends.map(
    (at) => (lower + upper) / 2 + (at * (upper - lower)) / 2 / normalQuantile(0.75),
  );
  // Tied rows share one dot, so a line stands for those between the dots.
  const shares =
    n > FEW_POINTS
      ? evenly([-1, 1], QUANTILE_BINS).map((u) => (1 + Math.sin((u * Math.PI) / 2)) / 2)
      : [];
  const ranks = Array.from(shares, (share) => Math.round(share * (n - 1))).filter(
    (rank) => rank >= TAIL_ROWS && rank < n - TAIL_ROWS,
  );
  const panel: Panel = {
    x: { label: "Normal quantile", range: ends },
    y: { label: standardLabel(subject), range: rangeOf([order.at(0), order.at(n - 1)], guide) },
    marks(area) {
      const { points, labels } = scatter({ x, y: z }, area, highlights);
      return [
        line(
          ranks.map((rank) => normalScore(rank, n)),
          ranks.map(order.at),
          { stroke: BLUE, strokeWidth: 3 },
        ),
        points,
        line(ends, guide, { strokeWidth: 1, strokeDasharray: DASHES.dashes }),
        labels,
      ];
    },
  };
  return { title: "Normal Q-Q", panel, notes: [leverageOneNote(subject)] };
}

function scalePart(subject: Subject, options: PointOptions): Part {
  subject.requireResiduals();
  const z = subject.standardized();
  const y = valuesOf(z.length, step("Sqrt", step("Abs", arrayNode(z))));
  const { axis, values } = fittedAxis(subject);
  const label = `√|${standardLabel(subject).toLowerCase()}|`;
  const yAxis = { label, range: rangeOf(y, [0]) };
  return {
    title: "Scale-location",
    panel: smoothedPanel({ x: values, y }, axis, yAxis, subject.highlights(options, y)),
    keys: smoothKeys(subject.fit.nObs),
    notes: [leverageOneNote(subject), crowdNote(subject.fit.nObs)],
  };
}

function leveragePart(subject: Subject, options: PointOptions): Part {
  const { rank } = rowsOf(subject.fit, subject.caller).solution.figures;
  subject.requireResiduals();
  const { leverage, standardized, cooksDistance } = subject.influence as Influence;
  const points = { x: leverage, y: standardized };
  const shown = leverage.includes(1) ? leverage.filter((each) => each < 1) : leverage;
  const x = {
    label: "Leverage",
    range: rangeOf(shown, [0]),
  };
  const y = { label: standardLabel(subject), range: rangeOf(standardized, [0]) };
  const widest = Math.min(domainOf(x)[1], 1);
  // Cook's distance is z² h / (rank (1 - h)). Each contour starts where it enters the panel.
  const contours = COOK_CONTOURS.flatMap((distance) =>
    domainOf(y).flatMap((edge): Plot.Markish[] => {
      const start = (distance * rank) / (distance * rank + edge * edge);
      if (!(start < widest && start > 0)) return [];
      const h = evenly([0, 1], 40).map((share) => start * (widest / start) ** share);
      const z = h.map(
        (at) => Math.sign(edge) * Math.sqrt((distance * rank * Math.max(1 - at, 0)) / at),
      );
      return [
        line(h, z, { stroke: GREY, strokeWidth: 1.2, strokeDasharray: DASHES.dashes }),
        Plot.text([String(distance)], {
          x: () => h[39],
          y: () => z[39],
          dx: 1,
          textAnchor: "start",
          fontSize: FONT_SIZE - 3,
        }),
      ];
    }),
  );
  const highlights = subject.highlights(options, cooksDistance);
  const panel: Panel = {
    x,
    y,
    marks(area) {
      const drawn = scatter(points, area, highlights);
      return [zeroLine(), contours, drawn.points, smoothLine(points, domainOf(y)), drawn.labels];
    },
  };
  const contourKey = { text: "Cook's distance", colour: GREY, shape: "dashes" } as const;
  return {
    title: "Residuals against leverage",
    panel,
    keys: [...smoothKeys(subject.fit.nObs), ...(contours.length > 0 ? [contourKey] : [])],
    notes: [leverageOneNote(subject), crowdNote(subject.fit.nObs)],
  };
}

function drawPart(
  caller: string,
  fit: Fit | Lowess,
  options: PointOptions,
  make: typeof scalePart,
) {
  checkOptions(options, POINT_OPTIONS);
  const { panel, ...rest } = make(new Subject(fit, caller), options);
  return draw({ ...rest, panels: [panel] }, options);
}

/**
 * The sorted standardised residuals against the quantiles of a normal distribution. Normal errors
 * follow the line, which joins the quartiles; heavy tails bend away from it at both ends.
 *
 * Wilk and Gnanadesikan (1968), Biometrika 55.
 *
 * @example
 * plotQQ(ols("log(price) ~ log(height * width)", paintings));
 */
export function plotQQ(fit: Fit | Lowess, options: PointOptions = {}): SVGSVGElement {
  return drawPart("plotQQ", fit, options, quantilePart);
}

/**
 * The size of the residuals against the fitted values. With equal variance the smooth is level.
 *
 * @example
 * plotScaleLocation(ols("price ~ height", paintings));
 */
export function plotScaleLocation(fit: Fit | Lowess, options: PointOptions = {}): SVGSVGElement {
  return drawPart("plotScaleLocation", fit, options, scalePart);
}

/**
 * Standardised residuals against leverage. A row beyond a contour of Cook's distance moves the fit
 * much, and the rows of greatest distance are labelled.
 *
 * Cook (1977), Technometrics 19.
 *
 * @example
 * plotLeverage(ols("box ~ budget", films), { label: "title" });
 */
export function plotLeverage(fit: Fit, options: PointOptions = {}): SVGSVGElement {
  return drawPart("plotLeverage", fit, options, leveragePart);
}

/**
 * The four panels of R's `plot(lm)`: residuals against fitted values, normal Q-Q, scale-location
 * and leverage. The last is left out for an estimator that has no leverage.
 *
 * @example
 * writeFileSync("checks.svg", String(plotDiagnostics(ols("box ~ budget", films))));
 */
export function plotDiagnostics(fit: Fit | Lowess, options: PointOptions = {}): SVGSVGElement {
  checkOptions(options, POINT_OPTIONS);
  const subject = new Subject(fit, "plotDiagnostics");
  const parts: Part[] = [
    {
      title: "Residuals against fitted",
      panel: residualPanel(subject, fittedAxis(subject), options),
    },
    quantilePart(subject, options),
    scalePart(subject, options),
    ...(subject.plain ? [leveragePart(subject, options)] : []),
  ];
  const panels = parts.map(({ title, panel }) => ({ ...panel, title }));
  return draw({ ...parts[parts.length - 1], title: fit.formula, panels }, options);
}
