// An effect on one row is A(η) B(s): η is the row's linear predictor, and s = Σ b[j] d[j] is its
// slope or jump, d being that of the design's columns. So its gradient is A B' d + A' B x.

import { describe } from "../describe";
import { constant, type Node, step } from "../engine/graph";
import { evaluateFit } from "../engine/per-row";
import { arrayNode } from "../engine/series";
import { totals } from "../engine/survey";
import { FastolsError } from "../errors";
import { coefficientsOf } from "../fit/report";
import type { StateWithRows } from "../fit/state";
import { valuesFor } from "../formula/values";
import { combinations } from "../inference/linear";
import type { TermEstimate } from "../report/record";
import { badOption } from "../options";
import { fittedRows } from "../solve/rows";
import { didYouMean } from "../suggest";
import { type Absorption, absorptionOf, needsLevels } from "./absorbed-effects";
import {
  derivatives,
  folded,
  isZero,
  minus,
  ONE,
  over,
  plus,
  substitute,
  times,
  withSlope,
  ZERO,
} from "./calculus";
import { estimateAlong } from "./estimate";
import { boundVariables, codeOf, hasFittedLevels, type Input, inputsOf } from "./inputs";
import { fittedSample, type Sample, unitNear } from "./sample";

/** The effect of one variable, or of one of its levels. */
export interface Effect extends Omit<TermEstimate, "term"> {
  variable: string;
  /** "slope", or the change of level, such as "b vs a". */
  contrast: string;
}

/** The two factors of one row's effect. */
export interface Measure {
  ofPredictor(predictor: Node): Node;
  /** From the change in the linear predictor and, for a slope, the variable. */
  ofChange(change: Node, variable: Node | undefined): Node;
}

type Values = ReadonlyMap<Node, Node>;

/** Where effects are measured from: the design's columns there, and A and A'. */
interface Origin {
  readonly columns: readonly Node[];
  readonly level: Node;
  readonly slope: Node;
  /** Both are in this unit, lest their products with the columns leave the range of a double. */
  readonly unit: number;
  /** The means of A' x, which serve every effect whose B is the same on all rows. */
  shared?: number[];
}

function notFinite(what: string): FastolsError {
  return new FastolsError(
    "NOT_FINITE",
    `${what} has no finite value on some of the rows averaged. Choose other values with the option at.`,
  );
}

function fix(values: Values, { nodes }: Input, code: number): Values {
  return new Map([...values, ...nodes.map((node) => [node, constant(code)] as const)]);
}

/** A fit's rows, with some of its inputs held at chosen values. */
export class Scenario {
  private readonly sample: Sample;
  private readonly inputs: Input[];
  /** The design's columns and then its offset, and the multiplier of each. */
  private readonly columns: Node[];
  private readonly multipliers: number[];
  private readonly fitted: Node;
  private readonly held: Values;
  private readonly absorption: Absorption | undefined;

  constructor(
    private readonly state: StateWithRows,
    at: unknown,
  ) {
    const { design, solution } = state;
    const offset = design.offset ?? ZERO;
    this.sample = fittedSample(state);
    this.absorption = absorptionOf(state, this.sample);
    const { predictors } = this.absorption ?? design;
    this.columns = [...(solution.intercept ? [ONE] : []), ...predictors, offset];
    this.multipliers = [...coefficientsOf(solution).map((value) => value || 0), 1];
    this.fitted = plus(arrayNode(evaluateFit(fittedRows(state), "fitted")), offset);
    const variables = boundVariables(design);
    this.inputs = inputsOf(design, this.columns, variables, this.sample);
    this.held = this.read(at);
    for (const variable of variables.filter(({ levels }) => levels)) {
      const [node] = substitute([variable.value.node], this.held);
      if (node === variable.value.node || hasFittedLevels(this.sample, variable, node)) continue;
      throw new FastolsError(
        "BAD_LEVELS",
        `The option at gives ${variable.label} a level that the fit never saw.`,
      );
    }
    substitute(this.columns, this.held).forEach((node, j) => {
      if (node !== this.columns[j]) this.average(node, solution.names[j] ?? "The offset");
    });
  }

  /** Whether a node is above zero on all the rows, or on none. */
  keepsSign(node: Node): boolean {
    if (this.absorption) throw needsLevels();
    const isPositive = step("Less", ZERO, node);
    return [isPositive, minus(ONE, isPositive)].some((side) => this.sample.mean(side) === 0);
  }

  effects(measure: Measure, level: number): Effect[] {
    let here: Origin | undefined;
    return this.inputs.flatMap((input) => {
      const { value, nodes, levels } = input;
      const summarise = (contrast: string, from: Origin, changes: Node[], variable?: Node) => {
        const { term, ...rest } = this.estimate(input, from, changes, level, (change) =>
          measure.ofChange(change, variable),
        );
        return { variable: term, contrast, ...rest };
      };
      if (levels === undefined) {
        const slopes = derivatives(this.columns, nodes);
        if (slopes.every(isZero)) return [];
        const [variable, ...changes] = substitute([value.node, ...slopes], this.held);
        here ??= this.origin(this.columns, measure);
        return summarise("slope", here, changes, variable);
      }
      // Holding the others last keeps the columns that this input is not in recognisable.
      const [baseline, ...others] = valuesFor(value, levels).map((code) =>
        substitute(this.columns, fix(new Map(), input, code)),
      );
      const from = this.origin(baseline, measure);
      return others.map((to, i) => {
        const jumps = to.map((node, j) => (node === baseline[j] ? ZERO : minus(node, baseline[j])));
        return summarise(`${levels[i + 1]} vs ${levels[0]}`, from, substitute(jumps, this.held));
      });
    });
  }

  private read(at: unknown): Values {
    const { inputs } = this;
    let held: Values = new Map();
    if (at === "means") {
      for (const input of inputs.filter(({ levels }) => !levels))
        held = fix(held, input, this.average(input.value.node, input.name));
      return held;
    }
    if (at === undefined) return held;
    if (typeof at !== "object" || at === null || Symbol.iterator in at)
      throw badOption("at", '"means" or values by name, such as { age: 40 }', at);
    for (const [name, given] of Object.entries(at)) {
      const input = inputs.find((each) => each.name === name);
      if (input === undefined) {
        const names = inputs.map((each) => each.name);
        const message = `The model has no variable ${describe(name)}.${didYouMean(name, names)}`;
        throw new FastolsError("UNKNOWN_COLUMN", message);
      }
      held = fix(held, input, codeOf(input, given));
    }
    return held;
  }

  private average(node: Node, what: string): number {
    return this.averages([node], ONE, what)[0];
  }

  private averages(nodes: readonly Node[], factor: Node, what: string): number[] {
    const means = this.sample.means(nodes, factor);
    if (means.every(Number.isFinite)) return means;
    throw notFinite(what);
  }

  private combine(nodes: readonly Node[]): Node {
    return nodes.reduce(
      (sum, node, j) => plus(sum, times(constant(this.multipliers[j]), node)),
      ZERO,
    );
  }

  /** Moving from the fitted values avoids the cancellation of a huge intercept. */
  private origin(free: readonly Node[], measure: Measure): Origin {
    const columns = substitute(free, this.held);
    const moves = columns.map((node, j) =>
      node === this.columns[j] ? ZERO : minus(node, this.columns[j]),
    );
    const predictor = plus(this.fitted, this.combine(moves));
    const [value, slope] = withSlope(predictor, measure.ofPredictor);
    if (this.absorption && !isZero(slope)) throw needsLevels();
    const { sample } = this;
    const level = sample.keep(value);
    const unit = level === ONE ? 1 : unitNear(totals(sample.rowCount, level).peak);
    const scaled = (node: Node) => (unit === 1 ? node : over(node, constant(unit)));
    return {
      columns: columns.slice(0, -1),
      level: scaled(level),
      slope: sample.keep(scaled(slope)),
      unit,
    };
  }

  /** The means of A' B x. */
  private indirect(from: Origin, size: Node, what: string): number[] {
    const value = size.kind === "constant" ? size.value : NaN;
    // An extreme B may be what keeps A' B x in range.
    if (!(Math.abs(Math.log10(Math.abs(value))) < 30))
      return this.averages(from.columns, times(from.slope, size), what);
    from.shared ??= this.averages(from.columns, from.slope, what);
    return from.shared.map((mean) => mean * value);
  }

  private estimate(
    { name, value }: Input,
    from: Origin,
    changes: readonly Node[],
    level: number,
    ofChange: (change: Node) => Node,
  ): TermEstimate {
    const { state } = this;
    const what = `The effect of ${name}`;
    const [size, growth] = withSlope(this.combine(changes), ofChange).map(folded);
    const effect = times(from.level, size);
    const direct = this.averages(changes.slice(0, -1), times(from.level, growth), what);
    const gradient = this.indirect(from, size, what).map((mean, j) => mean + direct[j]);
    const [whitened] = combinations(state.solution, [gradient]);
    const estimable = whitened.estimable && !this.absorption?.hides(value.node, gradient);
    const estimate = estimable ? this.average(effect, what) * from.unit : NaN;
    const length = estimable ? whitened.length * from.unit : NaN;
    if (Math.abs(estimate) === Infinity) throw notFinite(what);
    return estimateAlong(state, name, estimate, { ...whitened, length }, level);
  }
}
