// The fitted line or curve over the data.

import type { Lowess } from "../estimators/lowess-fit";
import type { Fit } from "../fit/fit";
import { badOption, levelOf } from "../options";
import { formatCounted, formatPercent } from "../report/numbers";
import { colouringOf } from "./columns";
import { type Curve, type FitPlotOptions, type Interval, layOut, sigmasOf } from "./curves";
import { domainOf, rangeOf } from "./draw/axis";
import { checkOptions, DASHES, draw, type Figure, type Key } from "./draw/figure";
import { band, crowdNote, line, scatter, smoothKeys, smoothLine } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { GREY, VERMILION } from "./draw/style";
import { FEW_POINTS } from "./draw/thinning";
import { POINT_OPTIONS, Subject } from "./subject";

const MOST_LEFT_LABELLED = 20;

const OPACITY = { prediction: 0.13, confidence: 0.3 };

/** Along a factor there is nothing between the levels, so each has a step of its own. */
function stepped(curve: Curve, half: number): Curve {
  const twice = (values: Float64Array, reach = 0) =>
    Float64Array.from([...values].flatMap((value) => [value - reach, value + reach, NaN]));
  const bands = curve.bands.map((each) => ({
    ...each,
    lower: twice(each.lower),
    upper: twice(each.upper),
  }));
  return {
    ...curve,
    x: twice(curve.x, half),
    y: twice(curve.y),
    without: curve.without && twice(curve.without),
    bands,
  };
}

function predictionEdges({ x, bands }: Curve) {
  return bands
    .filter(({ kind }) => kind === "prediction")
    .flatMap(({ lower, upper }) => [lower, upper].map((y) => line(x, y, { strokeWidth: 0.6 })));
}

function fitFigure(subject: Subject, options: FitPlotOptions): Figure {
  const { fit, response } = subject;
  const { smooth = false } = options;
  if (typeof smooth !== "boolean") throw badOption("smooth", "true or false", smooth);
  const sigmas = sigmasOf(subject, options);
  const { axis, x, y, isAdjusted, ...layout } = layOut(subject, options);
  const curves = layout.curves.map((curve, _, { length }) =>
    axis.levels ? stepped(curve, 0.3 / length) : curve,
  );
  const groups = layout.groups && colouringOf(layout.groups, fit.nObs);
  const dashesOf = (i: number) => (i === 0 ? "dashes" : "dots");
  const limits = curves.flatMap((curve) =>
    sigmas.flatMap((count, i) =>
      [-count, count].map((side) => ({
        ...curve,
        y: curve.y.map((mean) => mean + side * (fit as Fit).sigma),
        strokeDasharray: DASHES[dashesOf(i)],
      })),
    ),
  );
  const edges = curves.flatMap(({ bands }) => bands.flatMap(({ lower, upper }) => [lower, upper]));
  const range = rangeOf(
    y,
    ...[...curves, ...limits].map((each) => each.y),
    ...edges,
    ...curves.flatMap(({ without }) => without ?? []),
  );
  const yAxis = { label: isAdjusted ? `${response}, adjusted` : response, range };
  const left = [...new Set(options.without)];
  const marked = subject.highlights(options);
  const labelled = [...new Set([...left.slice(0, MOST_LEFT_LABELLED), ...marked.labelled])];
  const highlights = { ...marked, labelled };
  const panel: Panel = {
    x: axis,
    y: yAxis,
    marks(area) {
      const { points, labels } = scatter({ x, y, groups }, area, highlights);
      const bandsOf = (wanted: Interval) =>
        curves.map(({ x, colour, bands }) =>
          bands
            .filter(({ kind }) => kind === wanted)
            .map(({ lower, upper }) =>
              band(x, lower, upper, curves.length > 1 ? colour : GREY, OPACITY[wanted]),
            ),
        );
      // Over a crowd of its own colour, a group's curve needs an edge.
      const isEdged = curves.length > 1 && fit.nObs > FEW_POINTS;
      return [
        bandsOf("prediction"),
        points,
        bandsOf("confidence"),
        // A crowd hides the band, so its edges go on top.
        fit.nObs > FEW_POINTS ? curves.map(predictionEdges) : null,
        limits.map(({ x, y, colour, strokeDasharray }) =>
          line(x, y, { stroke: colour, strokeWidth: 1, strokeDasharray }),
        ),
        curves.map(({ x, y, colour }) => [
          isEdged ? line(x, y, { strokeWidth: 4 }) : null,
          line(x, y, { stroke: colour }),
        ]),
        curves.map(
          ({ x, without }) =>
            without && line(x, without, { stroke: VERMILION, strokeDasharray: DASHES.dashes }),
        ),
        smooth && !axis.levels ? smoothLine({ x, y }, domainOf(yAxis)) : null,
        labels,
      ];
    },
  };
  const percent = formatPercent(levelOf(options.level));
  const keys: Key[] = [
    ...(groups?.keys ?? []),
    ...curves[0].bands
      .filter(({ lower }) => lower.some(Number.isFinite))
      .map(({ kind }): Key => ({
        text: `${percent} ${kind}`,
        colour: GREY,
        shape: "band",
        opacity: 1.4 * OPACITY[kind],
      }))
      .reverse(),
    ...sigmas.map((count, i): Key => ({
      text: `±${count} s`,
      colour: "currentColor",
      shape: dashesOf(i),
    })),
    ...(smooth && !axis.levels ? smoothKeys(fit.nObs) : []),
  ];
  if (left.length > 0) {
    const name = left.length > 1 ? formatCounted(left.length, "row") : marked.nameOf(left[0]);
    keys.push({ text: `Without ${name}`, colour: VERMILION, shape: "dashes" });
  }
  const notes = [
    isAdjusted && "Other terms are held at their means. Each point is the curve plus its residual.",
    crowdNote(fit.nObs),
  ];
  return { title: fit.formula, panels: [panel], keys, notes };
}

/**
 * The fitted line or curve over the data, with its confidence and prediction bands, and with the
 * furthest rows labelled. Other terms are held at their means, and the points are adjusted to match.
 *
 * @example
 * plotFit(ols("log(price) ~ log(height * width) + signed", paintings), { group: "signed" });
 */
export function plotFit(fit: Fit | Lowess, options: FitPlotOptions = {}): SVGSVGElement {
  checkOptions(options, [
    "x",
    "group",
    "bands",
    "level",
    "sigmas",
    "smooth",
    "without",
    ...POINT_OPTIONS,
  ]);
  return draw(fitFigure(new Subject(fit, "plotFit"), options), options);
}
