// The arithmetic of formulas, on whole columns of a block.
//
// NaN marks a missing value and an infinity marks a faulty one. Both pass through every operation,
// missing taking precedence, and a NaN or infinity made from finite values becomes faulty. So
// log(-1) is never mistaken for a gap, yet ifelse() and subsets can steer round it.

import { add, addProduct, both, first, mul, productError, sub, total } from "./lanes";
import { get, set } from "./memory";
import { isComplete } from "./screening";

export enum Op {
  Add,
  Subtract,
  Multiply,
  Divide,
  Minimum,
  Maximum,
  Equal,
  Less,
  LessOrEqual,
  Abs,
  Sqrt,
  Floor,
  Ceiling,
  Truncate,
  Round,
  /** To a small, positive whole power, which is the same on every row. */
  WholePower,
  Log,
  /** From here on, one row at a time. */
  Power,
  Modulo,
  Log2,
  Log10,
  Log1p,
  Exp,
  Expm1,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Atan2,
  Sinh,
  Cosh,
  Tanh,
  /** From here on, with their own rules for missing values. */
  And,
  Or,
  IfElse,
  IsMissing,
  IsFinite,
  /** Element a of the table at b. */
  Lookup,
}

/** The product is kept in double-double, so that it is rounded once. */
@inline
function wholePower(a: v128, exponent: f64): v128 {
  let high = a,
    low = both(0);
  for (; exponent > 1; exponent--) {
    const product = mul(high, a);
    low = addProduct(productError(high, a, product), low, a);
    high = product;
  }
  return add(high, low);
}


@inline
function onPair(op: Op, a: v128, b: v128): v128 {
  if (op == Op.Add) return add(a, b);
  if (op == Op.Subtract) return sub(a, b);
  if (op == Op.Multiply) return mul(a, b);
  if (op == Op.Equal) return v128.and(f64x2.eq(a, b), both(1));
  switch (op) {
    case Op.Divide:
      return f64x2.div(a, b);
    case Op.Minimum:
      return f64x2.pmin(a, b);
    case Op.Maximum:
      return f64x2.pmax(a, b);
    case Op.Less:
      return v128.and(f64x2.lt(a, b), both(1));
    case Op.LessOrEqual:
      return v128.and(f64x2.le(a, b), both(1));
    case Op.Abs:
      return f64x2.abs(a);
    case Op.Sqrt:
      return f64x2.sqrt(a);
    case Op.Floor:
      return f64x2.floor(a);
    case Op.Ceiling:
      return f64x2.ceil(a);
    case Op.Truncate:
      return f64x2.trunc(a);
    case Op.WholePower:
      return wholePower(a, first(b));
    default:
      return f64x2.nearest(a);
  }
}

/** The remainder with the sign of the divisor, as R's %% has it. */
function modulo(a: f64, b: f64): f64 {
  const remainder = a % b;
  return remainder != 0 && remainder < 0 != b < 0 ? remainder + b : remainder;
}

function onRow(op: Op, a: f64, b: f64): f64 {
  switch (op) {
    case Op.Power:
      return Math.pow(a, b);
    case Op.Modulo:
      return modulo(a, b);
    case Op.Log2:
      return Math.log2(a);
    case Op.Log10:
      return Math.log10(a);
    case Op.Log1p:
      return Math.log1p(a);
    case Op.Exp:
      return Math.exp(a);
    case Op.Expm1:
      return Math.expm1(a);
    case Op.Sin:
      return Math.sin(a);
    case Op.Cos:
      return Math.cos(a);
    case Op.Tan:
      return Math.tan(a);
    case Op.Asin:
      return Math.asin(a);
    case Op.Acos:
      return Math.acos(a);
    case Op.Atan:
      return Math.atan(a);
    case Op.Atan2:
      return Math.atan2(a, b);
    case Op.Sinh:
      return Math.sinh(a);
    case Op.Cosh:
      return Math.cosh(a);
    default:
      return Math.tanh(a);
  }
}


@inline
function marked(result: f64, a: f64, b: f64): f64 {
  if (result - result + (a - a) + (b - b) == 0) return result;
  return isNaN(a) || isNaN(b) ? NaN : Infinity;
}

/** Adding 2^52 leaves a whole number in the low bits, with none of the checks of a conversion. */
@inline
function lookUp(table: usize, index: f64): f64 {
  const bits = reinterpret<u64>(index + 4503599627370496.0);
  return bits >> 32 == 0x43300000 ? get<f64>(table, <i32>bits) : index;
}

/** As in R, one false operand decides `&` and one true one `|`, whatever the other is. */
@inline
function logic(op: Op, a: f64, b: usize, c: usize, i: i32): f64 {
  if (op == Op.Lookup) return lookUp(b, a);
  if (op == Op.IfElse) return isFinite(a) ? get<f64>(a != 0 ? b : c, i) : a;
  if (op == Op.IsMissing) return isNaN(a) ? 1 : 0;
  if (op == Op.IsFinite) return isFinite(a) ? 1 : 0;
  const other = get<f64>(b, i);
  if (op == Op.And) return a == 0 || other == 0 ? 0 : marked(1, a, other);
  return (a != 0 && isFinite(a)) || (other != 0 && isFinite(other)) ? 1 : marked(0, a, other);
}


@inline
function applyPairs(op: Op, out: usize, a: usize, b: usize, n: i32): f64 {
  let poison = both(0);
  let at: usize = 0;
  do {
    const x = v128.load(a + at),
      y = v128.load(b + at);
    const result = onPair(op, x, y);
    v128.store(out + at, result);
    // A sum, difference or product of a value that is not finite is itself not finite.
    const telling = op <= Op.Multiply ? result : add(result, add(x, y));
    // Zero or NaN. Gathering these by their bits spares each turn a wait for the last.
    poison = v128.or(poison, sub(telling, telling));
    at += 16;
  } while (at < (<usize>n) << 3);
  return total(poison);
}

/**
 * out = op(a, b, c) on n rows, where `out` is none of the operands and an unused operand repeats
 * the first. Returns whether every result is finite.
 */
export function apply(op: Op, out: usize, a: usize, b: usize, c: usize, n: i32): bool {
  if (op < Op.Power) {
    // The operations that build design columns get loops of their own.
    let poison: f64 = 0;
    if (op == Op.Multiply) poison = applyPairs(Op.Multiply, out, a, b, n);
    else if (op == Op.Subtract) poison = applyPairs(Op.Subtract, out, a, b, n);
    else if (op == Op.Equal) poison = applyPairs(Op.Equal, out, a, b, n);
    else if (op != Op.Log) poison = applyPairs(op, out, a, b, n);
    else {
      for (let i = 0; i < n; i++) {
        const result = Math.log(get<f64>(a, i));
        set<f64>(out, i, result);
        poison += result;
      }
    }
    if (isFinite(poison)) return true;
  }
  if (op == Op.Lookup) {
    for (let i = 0; i < n; i++) set<f64>(out, i, lookUp(b, get<f64>(a, i)));
    if (isComplete(out, n)) return true;
  }
  let isClean = true;
  for (let i = 0; i < n; i++) {
    const x = get<f64>(a, i);
    let result: f64;
    if (op >= Op.And) result = logic(op, x, b, c, i);
    else {
      const y = get<f64>(b, i);
      result = marked(op < Op.Power ? get<f64>(out, i) : onRow(op, x, y), x, y);
    }
    set<f64>(out, i, result);
    if (!isFinite(result)) isClean = false;
  }
  return isClean;
}
