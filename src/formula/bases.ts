// poly() and scale(), which learn constants from the data. As in R, they learn from every value
// of their own argument, before any row is dropped.

import { constant, type Node, step, times } from "../engine/graph";
import { countDistinct, totals, totalsOfEach } from "../engine/survey";
import type { Compiler } from "./compiler";
import { deparse } from "./deparse";
import type { Arguments } from "./functions";
import { power } from "./operators";
import { excerpt } from "./source-error";
import type { Call, Expression } from "./syntax";
import { numeric, type Value } from "./values";

/** Past this the three-term recurrence no longer gives orthogonal columns. */
const MAX_DEGREE = 30;

function minus(node: Node, value: number): Node {
  return step("Subtract", node, constant(value));
}

function over(node: Node, value: number): Node {
  return step("Divide", node, constant(value));
}

/** What a call may ask about the finite values of its argument. */
export interface Sample {
  mean(): number;
  normAbout(centre: number): { norm: number; count: number };
  distinct(limit: number): number;
  /** The mean, p[0], and a[j] and b[j+1] for each degree, as in `nextPolynomial`. */
  polynomials(degree: number): number[];
}

/** What a call has yet to learn from rows that come in parts. */
export interface Lesson {
  /** Absent while the argument itself holds a call that has not been learned. */
  readonly node: Node | undefined;
  /** The highest degree that `conclude` asks about. */
  readonly degree: number;
  conclude(sample: Sample): number[];
}

export function sampleOf(x: Node, rows: number): Sample {
  return {
    mean: () => meanOf(x, rows),
    normAbout: (centre) => normOf(minus(x, centre), rows),
    distinct: (limit) => countDistinct(rows, x, limit),
    polynomials: (degree) => learnPolynomials(x, rows, degree),
  };
}

/** The constants of a call: those of the fit, or else what `learn` finds on the unlagged rows. */
function constantsOf(
  compiler: Compiler,
  call: Call,
  x: Expression,
  degree: number,
  learn: (sample: Sample) => number[],
): readonly number[] {
  const { scope } = compiler;
  const key = deparse(call);
  const known = scope.learned.constants.get(key);
  if (known !== undefined) {
    const count = call.name === "scale" ? 2 : 2 * degree + 2;
    if (known.length === count && known.every(Number.isFinite)) return known;
    throw compiler.error(call, "The saved constants of this term are damaged.", "BAD_SAVED_FIT");
  }
  if (!scope.isLearning) throw compiler.error(call, "The fit did not learn this term.");
  const { lessons } = scope;
  if (scope.isPartial && lessons === undefined) {
    throw compiler.error(
      call,
      `${call.name}() must see all the rows before it can use any, and here they come in parts. Use ols or fitFile, or write the transform out, as in poly(x, 2, raw = TRUE) or scale(x, 40, 10).`,
    );
  }
  const conclude = (sample: Sample) => {
    const constants = learn(sample);
    if (constants.every(Number.isFinite)) return constants;
    throw compiler.error(
      call,
      "These values are too large to be summed. Rescale them.",
      "NOT_FINITE",
    );
  };
  const earlier = lessons?.length;
  const node = compiler.earlier(-compiler.lag).number(x);
  if (lessons !== undefined) {
    lessons.push([key, { node: lessons.length === earlier ? node : undefined, degree, conclude }]);
    // Stand-ins, for a recipe that is never run.
    return new Array(2 * degree + 2).fill(1);
  }
  const constants = conclude(sampleOf(node, scope.rowCount));
  scope.learned.constants.set(key, constants);
  return constants;
}

/** The mean, corrected by a second pass so that a constant column has exactly its own value. */
function meanOf(x: Node, rows: number): number {
  const { sum, count } = totals(rows, x);
  if (count === 0) return 0;
  const rough = Number.isFinite(sum) ? sum / count : totals(rows, over(x, count)).sum;
  return rough + totals(rows, over(minus(x, rough), count)).sum;
}

/** The root of the sum of squares, found without squaring anything huge or tiny. */
function normOf(x: Node, rows: number): { norm: number; count: number } {
  const { peak, count } = totals(rows, x);
  const unit = over(x, peak);
  return { norm: peak * Math.sqrt(totals(rows, step("Multiply", unit, unit)).sum), count };
}

export function standardise(compiler: Compiler, [x, center, scale]: Arguments, call: Call): Value {
  const operand = compiler.number(x, "scale()");
  const [byMean, bySpread] = [center, scale].map((argument) => {
    const setting = argument === undefined || compiler.literal(argument);
    if (typeof setting !== "string") return setting;
    throw compiler.error(call, "The center and scale of scale() must be TRUE, FALSE or numbers.");
  });
  if (bySpread === 0) throw compiler.error(call, "The scale of scale() cannot be 0.");
  if (byMean !== true && bySpread !== true)
    return numeric(over(minus(operand, Number(byMean)), bySpread === false ? 1 : bySpread));
  const [origin, unit] = constantsOf(compiler, call, x, 1, (sample) => {
    const mean = byMean === true ? sample.mean() : Number(byMean);
    if (bySpread !== true) return [mean, bySpread === false ? 1 : bySpread];
    const { norm, count } = sample.normAbout(mean);
    if (count === 0) return [mean, 1];
    if (norm > 0 && count > 1) return [mean, norm / Math.sqrt(count - 1)];
    throw compiler.error(
      call,
      `${excerpt(compiler.source, x)} never varies, so it cannot be scaled.`,
      "BAD_DATA",
    );
  });
  return numeric(over(minus(operand, origin), unit));
}

/**
 * The next polynomial before its division by its norm, by the recurrence
 * b[j+1] p[j+1] = (x - a[j]) p[j] - b[j] p[j-1].
 */
function nextPolynomial(x: Node, earlier: readonly Node[], a: number, b: number): Node {
  const raised = step("Multiply", minus(x, a), earlier[earlier.length - 1]);
  return earlier.length === 1
    ? raised
    : step("Subtract", raised, times(earlier[earlier.length - 2], b));
}

/** Stieltjes' procedure, with one pass for each degree. */
function learnPolynomials(x: Node, rows: number, degree: number): number[] {
  const { sum, count, peak } = totals(rows, x);
  // The first a makes up for any rounding in the mean.
  const mean = Number.isFinite(sum) ? sum / count : meanOf(x, rows);
  const centred = minus(x, mean);
  const constants = [mean, 1 / Math.sqrt(count)];
  const basis = [constant(constants[1])];
  // In this unit no square is huge or tiny.
  const unit = Math.max(peak, 1e-300);
  let a = totals(rows, times(centred, 1 / count)).sum;
  for (let j = 0, b = 0; j < degree; j++) {
    const next = nextPolynomial(centred, basis, a, b);
    const scaled = times(next, 1 / unit);
    const square = step("Multiply", scaled, scaled);
    const [squares, moment] = totalsOfEach(
      rows,
      j + 1 < degree ? [square, step("Multiply", centred, square)] : [square],
    );
    b = unit * Math.sqrt(squares.sum);
    basis.push(over(next, b));
    constants.push(a, b);
    if (moment) a = moment.sum / squares.sum;
  }
  return constants;
}

function orthogonalPolynomials(
  compiler: Compiler,
  call: Call,
  x: Expression,
  operand: Node,
  degree: number,
): Node[] {
  const [mean, first, ...recurrence] = constantsOf(compiler, call, x, degree, (sample) => {
    const distinct = sample.distinct(degree + 1);
    if (distinct > degree) return sample.polynomials(degree);
    const name = excerpt(compiler.source, x);
    throw compiler.error(
      call,
      `A polynomial of degree ${degree} needs ${degree + 1} distinct values, but ${name} has ${distinct}.`,
      "BAD_DATA",
    );
  });
  const centred = minus(operand, mean);
  const basis = [constant(first)];
  for (let j = 0; j < degree; j++) {
    basis.push(
      over(
        nextPolynomial(centred, basis, recurrence[2 * j], recurrence[2 * j - 1]),
        recurrence[2 * j + 1],
      ),
    );
  }
  return basis.slice(1);
}

export function polynomial(
  compiler: Compiler,
  [x, degreeArgument, raw]: Arguments,
  call: Call,
): Value {
  const operand = compiler.number(x, "poly()");
  if (degreeArgument?.kind === "name") {
    const advice = "It takes one column and a written degree, as in poly(x, 2) * poly(z, 2).";
    throw compiler.error(degreeArgument, `poly() needs a number here. ${advice}`);
  }
  const degree = degreeArgument ? compiler.whole(degreeArgument, "The degree", 1) : 1;
  if (degree > MAX_DEGREE)
    throw compiler.error(call, `The degree of poly() may be at most ${MAX_DEGREE}.`, "TOO_LARGE");
  const isRaw = raw !== undefined && compiler.literal(raw);
  if (typeof isRaw !== "boolean")
    throw compiler.error(raw ?? call, "The argument raw must be TRUE or FALSE.");
  compiler.scope.spend(8 * degree);
  const nodes = isRaw
    ? Array.from({ length: degree }, (_, j) => power(operand, constant(j + 1)))
    : orthogonalPolynomials(compiler, call, x, operand, degree);
  return degree === 1 ? numeric(nodes[0]) : { kind: "matrix", nodes };
}
