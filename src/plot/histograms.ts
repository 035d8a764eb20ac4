// Histograms of residuals, and of a coefficient over replications.

import * as Plot from "@observablehq/plot";
import { BootstrapTable } from "../bulk/bootstrap-table";
import { FitTable } from "../bulk/fit-table";
import { histogramOf, meanOf, spreadOf } from "../bulk/spread";
import { type HistogramOptions, ReplicationTable } from "../bulk/summaries";
import { describe, otherCopyAdvice } from "../describe";
import { present } from "../engine/series";
import { FastolsError } from "../errors";
import type { Lowess } from "../estimators/lowess-fit";
import type { Fit } from "../fit/fit";
import { termIndex } from "../fit/term-index";
import { INTERCEPT } from "../formula/design";
import { formatCount, formatCounted, formatNumber } from "../report/numbers";
import { domainOf, evenly, rangeOf } from "./draw/axis";
import { checkOptions, DASHES, draw, type FigureOptions, type Key } from "./draw/figure";
import { indices, line } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { BLUE, VERMILION } from "./draw/style";
import { Subject } from "./subject";

/** The options of `plotResidualHistogram`. */
export interface ResidualHistogramOptions extends FigureOptions, HistogramOptions {}

/** The options of `plotSampling`. */
export interface SamplingPlotOptions extends FigureOptions, HistogramOptions {
  /** The first term after the intercept, unless set. */
  readonly term?: string | undefined;
}

const NORMAL_KEY: Key = { text: "Normal curve", colour: VERMILION, shape: "line" };

/** So that a bin with one value among a million can be seen. */
const LEAST_BAR = 2;

const MOST_BINS = 150;

/** Scott's rule, under which a far outlier does not squeeze the rest into a few bins. */
function binsFor(values: Float64Array): number {
  const [least, most] = rangeOf(values);
  const bins = ((most - least) * Math.cbrt(values.length)) / (3.5 * spreadOf(values));
  return Math.min(Math.max(Math.ceil(bins) || 1, 5), MOST_BINS);
}

/** One panel for each sample, on common axes. Heights are densities, so that samples compare. */
function histogramPanels(
  samples: readonly { values: Float64Array; title?: string; truth?: number }[],
  label: string,
  bins: unknown,
): Panel[] {
  const truths = samples.map(({ truth = NaN }) => truth);
  const x = { label, range: rangeOf(...samples.map(({ values }) => values), truths) };
  const [left, right] = domainOf(x);
  const shapes = samples.map(({ values }) => {
    const { edges, counts } = histogramOf(label, values, bins);
    // Equal values make one bar with no width of its own.
    if (edges[0] === edges[1] && counts.length === 1)
      edges.set([edges[0] - (right - left) / 50, edges[0] + (right - left) / 50]);
    const width = (edges[counts.length] - edges[0]) / counts.length;
    const [mean, spread] = [meanOf(values), spreadOf(values)];
    const at = evenly([Math.max(left, mean - 5 * spread), Math.min(right, mean + 5 * spread)], 120);
    const normal = at.map(
      (value) =>
        Math.exp(-(((value - mean) / spread) ** 2) / 2) / (spread * Math.sqrt(2 * Math.PI)),
    );
    return { edges, at, normal, heights: counts.map((count) => count / values.length / width) };
  });
  const range = rangeOf([0], ...shapes.flatMap(({ heights, normal }) => [heights, normal]));
  return shapes.map(({ edges, heights, at, normal }, i) => ({
    title: samples[i].title,
    x,
    y: { label: "Density", range, isGrounded: true },
    marks: (area) => [
      Plot.rect(
        indices(heights.length).filter((b) => heights[b] > 0),
        {
          x1: (b) => edges[b],
          x2: (b) => edges[b + 1],
          y1: 0,
          y2: (b) => Math.max(heights[b], (LEAST_BAR * range[1]) / area.height),
          fill: BLUE,
          fillOpacity: 0.6,
          stroke: BLUE,
          strokeWidth: 0.6,
        },
      ),
      line(at, normal, { stroke: VERMILION }),
      Plot.ruleX([truths[i]], { strokeWidth: 1.5, strokeDasharray: DASHES.dashes }),
    ],
  }));
}

/**
 * A histogram of the residuals, under the normal curve of the same mean and spread.
 *
 * @example
 * plotResidualHistogram(ols("income ~ hsat", health), { bins: 60 });
 */
export function plotResidualHistogram(
  fit: Fit | Lowess,
  options: ResidualHistogramOptions = {},
): SVGSVGElement {
  checkOptions(options, ["bins"]);
  const subject = new Subject(fit, "plotResidualHistogram");
  subject.requireResiduals();
  const values = present(subject.comparable);
  const { bins = binsFor(values) } = options;
  const panels = histogramPanels([{ values }], subject.residualLabel, bins);
  return draw({ title: "Distribution of the residuals", panels, keys: [NORMAL_KEY] }, options);
}

/**
 * How a coefficient varies over the replications of `samplingDistribution`, `simulate` or
 * `bootstrap`, with the population's value and a normal curve. Several tables stand side by side on
 * common axes, which shows the spread shrink as samples grow.
 *
 * @example
 * const tables = [52, 208].map((size) => samplingDistribution("income ~ hsat", health, { size }));
 * plotSampling(tables, { term: "hsat" });
 */
export function plotSampling(
  replications: ReplicationTable | readonly ReplicationTable[],
  options: SamplingPlotOptions = {},
): SVGSVGElement {
  checkOptions(options, ["term", "bins"]);
  const tables = [replications].flat();
  if (tables.length === 0 || !tables.every((table) => table instanceof ReplicationTable)) {
    throw new FastolsError(
      "BAD_OPTION",
      `plotSampling() takes results of samplingDistribution, simulate or bootstrap, not ${describe(replications)}.${otherCopyAdvice(tables[0], FitTable)}`,
    );
  }
  const { term = tables[0].terms.find((name) => name !== INTERCEPT) ?? INTERCEPT } = options;
  const notes: string[] = [];
  const samples = tables.map((table) => {
    const values = present(table.column(term));
    if (values.length === 0)
      throw new FastolsError("NO_ROWS", `No replication has an estimate of ${describe(term)}.`);
    const size = `n = ${[...new Set(rangeOf(table.nObs))].map(formatCount).join(" to ")}`;
    const lost = table.length - values.length;
    if (lost > 0) notes.push(`With ${size}, ${formatCounted(lost, "sample")} gave no estimate.`);
    const spread = values.length > 1 ? `, SD ${formatNumber(spreadOf(values), 3)}` : "";
    return { values, title: size + spread, truth: table.population[termIndex(table.terms, term)] };
  });
  const isBootstrap = tables.every((table) => table instanceof BootstrapTable);
  const text = isBootstrap ? "Estimate" : "Population value";
  const hasTruth = samples.some(({ truth }) => Number.isFinite(truth));
  const figure = {
    title: `${isBootstrap ? "Bootstrap" : "Sampling"} distribution of ${term}`,
    panels: histogramPanels(samples, `Coefficient of ${term}`, options.bins),
    keys: [
      NORMAL_KEY,
      ...(hasTruth ? [{ text, colour: "currentColor", shape: "dashes" } as const] : []),
    ],
    columns: 3,
    notes,
  };
  return draw(figure, options);
}
