// The functions that a formula may call, with R's names for them and for their arguments.

import { numberIn } from "../data/number-text";
import { constant, lookup, step } from "../engine/graph";
import type { Op } from "../engine/core";
import { nearestName } from "../suggest";
import { polynomial, standardise } from "./bases";
import type { Compiler } from "./compiler";
import { difference, lag } from "./lags";
import { isAmong, isEmpty } from "./operators";
import { round } from "./round";
import { naturalSpline } from "./splines";
import type { Call, Expression } from "./syntax";
import {
  type Factor,
  labelOf,
  logical,
  numeric,
  onSharedLabels,
  type Simple,
  type Text,
  type Value,
} from "./values";

/** The arguments in the order of the parameters. Only those after the required ones can be absent. */
export type Arguments = readonly [Expression, ...(Expression | undefined)[]];

interface Definition {
  readonly parameters: readonly string[];
  readonly required: number;
  compile(compiler: Compiler, args: Arguments, call: Call): Value;
}

function define(parameters: string, required: number, compile: Definition["compile"]): Definition {
  return { parameters: parameters.split(" "), required, compile };
}

function unary(op: Op): Definition {
  return define("x", 1, (compiler, [x], call) =>
    numeric(step(op, compiler.number(x, `${call.name}()`))),
  );
}

function binary(parameters: string, op: Op): Definition {
  return define(parameters, 2, (compiler, args, call) => {
    const [a, b] = args.map((argument) =>
      compiler.number(argument as Expression, `${call.name}()`),
    );
    return numeric(step(op, a, b));
  });
}

function logarithm(compiler: Compiler, [x, base]: Arguments): Value {
  const operand = compiler.number(x, "log()");
  if (base === undefined) return numeric(step("Log", operand));
  const by = compiler.number(base, "log()");
  if (by.kind === "constant" && (by.value === 2 || by.value === 10))
    return numeric(step(`Log${by.value}`, operand));
  return numeric(step("Divide", step("Log", operand), step("Log", by)));
}

function sign(compiler: Compiler, [x]: Arguments): Value {
  const operand = compiler.number(x, "sign()");
  return numeric(
    step("Subtract", step("Less", constant(0), operand), step("Less", operand, constant(0))),
  );
}

function ifElse(compiler: Compiler, [test, ...branches]: Arguments, call: Call): Value {
  const condition = compiler.number(test, "The test of ifelse()");
  let [yes, no] = branches.map((branch) => compiler.simple(branch as Expression));
  if (yes.kind !== "text" && no.kind !== "text") {
    const node = step("IfElse", condition, yes.node, no.node);
    return yes.kind === "boolean" && no.kind === "boolean" ? logical(node) : numeric(node);
  }
  const asText = (value: Simple): Text => {
    if (value.kind === "text") return value;
    const { node } = value;
    if (node.kind === "constant" ? Number.isNaN(node.value) : isEmpty(compiler, value))
      return { node, kind: "text", labels: [] };
    throw compiler.error(call, "The two results of ifelse() must both be text or both be numbers.");
  };
  [yes, no] = onSharedLabels(asText(yes), asText(no));
  return { ...yes, node: step("IfElse", condition, yes.node, no.node) };
}

function toNumbers(compiler: Compiler, [x]: Arguments): Value {
  const value = compiler.simple(x, true);
  if (value.kind !== "text") return numeric(value.node);
  // A word is a fault, not a gap.
  return numeric(
    lookup(
      value.node,
      value.labels.map((label) => numberIn(label) ?? Infinity),
    ),
  );
}

function factor(compiler: Compiler, [x, levels, baseline, ref]: Arguments): Factor {
  const value = compiler.value(x, true);
  let made: Factor =
    value.kind === "factor"
      ? value
      : { kind: "factor", of: value.kind === "matrix" ? compiler.simple(x) : value };
  if (levels !== undefined) {
    const order = [...new Set(compiler.literals(levels).map(labelOf))];
    if (order.length < 2) {
      throw compiler.error(
        levels,
        "A factor needs two levels or more. To choose its baseline, write baseline = before this.",
      );
    }
    const node = step("IfElse", isAmong(made.of, order), made.of.node, constant(NaN));
    made = { kind: "factor", of: { ...made.of, node }, order };
  }
  const first = baseline ?? ref;
  return first === undefined ? made : { ...made, baseline: labelOf(compiler.literal(first)) };
}

const NUMERIC = define("x", 1, toNumbers);

const FUNCTIONS = new Map<string, Definition>(
  Object.entries({
    // With R's name for the parameter, I(x = 1) would quietly be the constant 1.
    I: define("expression", 1, (compiler, [x]) => compiler.value(x)),
    log: define("x base", 1, logarithm),
    log2: unary("Log2"),
    log10: unary("Log10"),
    log1p: unary("Log1p"),
    exp: unary("Exp"),
    expm1: unary("Expm1"),
    sqrt: unary("Sqrt"),
    abs: unary("Abs"),
    floor: unary("Floor"),
    ceiling: unary("Ceiling"),
    trunc: unary("Truncate"),
    round: define("x digits", 1, round),
    sign: define("x", 1, sign),
    sin: unary("Sin"),
    cos: unary("Cos"),
    tan: unary("Tan"),
    asin: unary("Asin"),
    acos: unary("Acos"),
    atan: unary("Atan"),
    atan2: binary("y x", "Atan2"),
    sinh: unary("Sinh"),
    cosh: unary("Cosh"),
    tanh: unary("Tanh"),
    pmin: binary("x y", "Minimum"),
    pmax: binary("x y", "Maximum"),
    ifelse: define("test yes no", 3, ifElse),
    "is.na": define("x", 1, (compiler, [x]) => logical(step("IsMissing", compiler.simple(x).node))),
    "is.finite": define("x", 1, (compiler, [x]) =>
      logical(step("IsFinite", compiler.number(x, "is.finite()"))),
    ),
    numeric: NUMERIC,
    "as.numeric": NUMERIC,
    factor: define("x levels baseline ref", 1, factor),
    "as.factor": define("x", 1, factor),
    relevel: define("x ref", 2, (compiler, [x, ref]) => factor(compiler, [x, undefined, ref])),
    poly: define("x degree raw", 1, polynomial),
    ns: define("x df knots intercept Boundary.knots", 1, naturalSpline),
    scale: define("x center scale", 1, standardise),
    lag: define("x k", 1, lag),
    diff: define("x lag differences", 1, difference),
  }),
);

/** What to write for functions that users of R or JavaScript may expect. */
const INSTEAD = new Map([
  ["bs", "For a spline, use ns()."],
  ["C", "For a factor, use factor()."],
  ["c", "A list belongs after %in%, or as the levels of factor() or the knots of ns()."],
  ["cbind", "Fit one response at a time, and join terms with +."],
  ["ln", "The natural logarithm is log()."],
  ["max", "For the larger of two values in each row, use pmax()."],
  ["min", "For the smaller of two values in each row, use pmin()."],
  ["mean", "To centre a column, use scale(x, scale = FALSE)."],
  ["sd", "To standardise a column, use scale()."],
  ["pow", "For a power, write I(x^2)."],
]);

/** Gives named arguments their parameters, and the others those that are left, in order. */
export function matchArguments(
  compiler: Compiler,
  call: Call,
  parameters: readonly string[],
  required: number,
): Arguments {
  const usage = `It takes ${call.name}(${parameters.join(", ")}).`;
  const args: (Expression | undefined)[] = parameters.map(() => undefined);
  for (const { name, value } of call.args.toSorted((a, b) => Number(!a.name) - Number(!b.name))) {
    const place = name ? parameters.indexOf(name) : args.indexOf(undefined);
    if (place >= 0 && args[place] === undefined) args[place] = value;
    else if (!name) throw compiler.error(value, `${call.name}() has too many arguments. ${usage}`);
    else if (place >= 0) throw compiler.error(value, `${call.name}() is given ${name} twice.`);
    else {
      // In I(x = 1) or ifelse(x = 1, ...), the name stands where a condition does.
      const mayCompare = call.name === "I" || call.name === "ifelse";
      const advice = mayCompare ? 'To compare, use "==".' : usage;
      throw compiler.error(value, `${call.name}() has no argument ${name}. ${advice}`);
    }
  }
  const absent = args.indexOf(undefined);
  if (absent < 0 || absent >= required) return args as unknown as Arguments;
  throw compiler.error(call, `${call.name}() lacks its argument ${parameters[absent]}. ${usage}`);
}

export function compileCall(compiler: Compiler, call: Call): Value {
  const definition = FUNCTIONS.get(call.name);
  if (definition !== undefined) {
    return definition.compile(
      compiler,
      matchArguments(compiler, call, definition.parameters, definition.required),
      call,
    );
  }
  if (call.name === "offset")
    throw compiler.error(call, "offset() must be a term of its own, on the right of the formula.");
  const nearest = nearestName(call.name, FUNCTIONS.keys());
  const hint =
    INSTEAD.get(call.name) ??
    (nearest ? `Did you mean ${nearest}()?` : "Compute this as a column of the data.");
  throw compiler.error(call, `There is no function ${call.name}(). ${hint}`);
}
