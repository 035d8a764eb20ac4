import { get, set } from "./memory";
import { exactly, Extended, minus, rounded, times } from "./precision";
import { PerColumn, Solution } from "./solution";

/**
 * Turns the solution of some columns into that of the columns plus `origins`, which has an entry in
 * the user's units for each after the constant. The model must have an intercept, and only that
 * changes. Its standard error is left for the caller.
 */
export function restoreOrigins(solution: Solution, origins: usize): void {
  const response = solution.size - 1;
  let variance = 1 / solution.at(PerColumn.Remainder, 0);
  for (let j = 1; j <= response; j++) {
    const relation = solution.relation(j);
    let constant = load<Extended>(relation);
    for (let i = 1; i <= j; i++) {
      const origin = exactly<Extended>(get<f64>(origins, i - 1) * solution.at(PerColumn.Scale, i));
      constant = minus<Extended>(constant, times<Extended>(get<Extended>(relation, i), origin));
    }
    store<Extended>(relation, constant);
    const value = rounded<Extended>(constant),
      remainder = solution.at(PerColumn.Remainder, j),
      scale = solution.at(PerColumn.Scale, j);
    if (remainder > 0) variance += (value * value) / remainder;
    if (j == response) store<f64>(solution.vector(PerColumn.Coefficient), (0 - value) / scale);
    const moved = get<f64>(origins, j - 1) * scale;
    const norm = solution.at(PerColumn.Norm, j) + abs(moved) * solution.at(PerColumn.Norm, 0);
    set<f64>(solution.vector(PerColumn.Shift), j, solution.at(PerColumn.Shift, j) + moved);
    set<f64>(solution.vector(PerColumn.Norm), j, norm);
  }
  store<f64>(solution.vector(PerColumn.Variance), variance);
}
