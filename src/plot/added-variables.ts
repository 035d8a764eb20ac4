import { remaindersOf } from "../engine/added-variables";
import { constant, step } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import { FastolsError } from "../errors";
import { type Fit, rowsOf } from "../fit/fit";
import { formatNumber } from "../report/numbers";
import { fittedRows } from "../solve/rows";
import { rangeOf } from "./draw/axis";
import { checkOptions, draw } from "./draw/figure";
import { crowdNote, line, scatter, zeroLine } from "./draw/marks";
import type { Panel } from "./draw/panel";
import { VERMILION } from "./draw/style";
import { POINT_OPTIONS, type PointOptions, Subject } from "./subject";
import { chooseTerms, type TermOptions } from "./terms";

/** The options of `plotAddedVariables`. */
export interface AddedVariableOptions extends TermOptions, PointOptions {}

const MOST_TERMS = 9;

/**
 * For each term, what the other terms leave of the response against what they leave of that term.
 * The slope is the term's coefficient, so the plot shows which rows that coefficient rests on.
 *
 * Frisch and Waugh (1933), Econometrica 1.
 *
 * @example
 * plotAddedVariables(ols("log(box) ~ log(budget) + starpowr + sequel", films));
 */
export function plotAddedVariables(fit: Fit, options: AddedVariableOptions = {}): SVGSVGElement {
  checkOptions(options, ["terms", ...POINT_OPTIONS]);
  const state = rowsOf(fit, "plotAddedVariables");
  const subject = new Subject(fit, "plotAddedVariables");
  const { terms, coefficients } = fit;
  const isUsable = (j: number) => !Number.isNaN(coefficients[j]);
  const { chosen, note } = chooseTerms(terms, options, MOST_TERMS, isUsable);
  const highlights = subject.highlights(options, subject.influence?.cooksDistance);
  const aliased = chosen.find((j) => !isUsable(j));
  if (aliased !== undefined)
    throw new FastolsError("NOT_APPLICABLE", `${terms[aliased]} is aliased, and so adds nothing.`);
  const columns = chosen.map((j) => j + state.solution.first);
  const panels = remaindersOf(fittedRows(state), columns).map((x, i): Panel => {
    const j = chosen[i];
    const slope = coefficients[j];
    const explained = step("Multiply", arrayNode(x), constant(slope));
    const y = valuesOf(x.length, step("Add", explained, arrayNode(subject.residuals)));
    const ends = rangeOf(x);
    const heights = ends.map((end) => slope * end);
    return {
      title: `Slope ${formatNumber(slope, 3)}`,
      x: { label: `${terms[j]} | others`, range: ends },
      y: { label: `${subject.response} | others`, range: rangeOf(y, heights, [0]) },
      marks(area) {
        const { points, labels } = scatter({ x, y }, area, highlights);
        return [points, zeroLine(), line(ends, heights, { stroke: VERMILION }), labels];
      },
    };
  });
  const notes = [note, crowdNote(fit.nObs)];
  return draw({ title: "Added-variable plots", panels, columns: 3, notes }, options);
}
