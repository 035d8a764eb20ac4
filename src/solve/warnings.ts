// What a solution's user must be told, in words.

import { type Factorisation, perColumn, relationOf } from "../engine/factorisation";
import { DEPENDENCY_ROUNDING, PROMISED_CONDITION } from "../thresholds";
import type { Solution } from "./solution";

/** Residuals below this share of the response may be lost in the rounding of its sums. */
const NEARLY_PERFECT = 1e-7;

const MOST_TERMS_SHOWN = 8;
const MOST_ALIASES_EXPLAINED = 20;

function brief(value: number): string {
  return String(Number(value.toPrecision(6)));
}

/** The earlier columns that make up aliased column j of the factorisation, with their multiples. */
export function dependencyOf(
  factorisation: Factorisation,
  j: number,
): { column: number; multiple: number }[] {
  const relation = relationOf(factorisation, j);
  const norms = perColumn(factorisation, "Norm");
  const scales = perColumn(factorisation, "Scale");
  const variances = perColumn(factorisation, "Variance");
  const noise =
    DEPENDENCY_ROUNDING * relation.reduce((sum, u, i) => sum + Math.abs(u) * norms[i], 0);
  const parts = [];
  for (let i = 0; i < j; i++) {
    // A multiple that noise of that size could have made is no part of the dependency.
    if (Math.abs(relation[i]) <= noise * Math.sqrt(variances[i])) continue;
    parts.push({ column: i, multiple: (-relation[i] * (i === 0 ? 1 : scales[i])) / scales[j] });
  }
  return parts;
}

function explainAlias(solution: Solution, j: number): string {
  const nameOf = (column: number) => solution.names[column - solution.first];
  const name = nameOf(j);
  const outcome = "so its coefficient cannot be estimated";
  const { rows } = solution.tally;
  if (perColumn(solution.factorisation, "Norm", j, j + 1)[0] === 0)
    return `${name} is zero on every row fitted, ${outcome}.`;
  const earlier = perColumn(solution.factorisation, "Remainder", 0, j).filter(
    (remainder) => remainder > 0,
  ).length;
  if (earlier >= rows)
    return `${name} is one term too many for ${rows} ${rows === 1 ? "row" : "rows"}, ${outcome}.`;
  const parts = dependencyOf(solution.factorisation, j);
  const others = parts.filter(({ column }) => column > 0).map(({ column }) => nameOf(column));
  if (parts.length === 0)
    return `${name} differs from a combination of the earlier terms only by rounding, ${outcome}.`;
  if (others.length === 0) {
    const value = brief(parts[0].multiple);
    return perColumn(solution.factorisation, "ShiftedNorm", j, j + 1)[0] === 0
      ? `${name} is ${value} on every row fitted, as constant as the intercept, ${outcome}.`
      : `${name} varies by less than 1e-14 of its size, ${value}, ${outcome}. If that is more than rounding, subtract a typical value from it, or look for an extreme weight.`;
  }
  if (others.length > MOST_TERMS_SHOWN) {
    const shown = others.slice(0, MOST_TERMS_SHOWN).join(", ");
    return `${name} is a linear combination of ${shown} and ${others.length - MOST_TERMS_SHOWN} more terms, ${outcome}.`;
  }
  const sum = parts.map(({ column, multiple }, i) => {
    const size = brief(Math.abs(multiple));
    const sign = multiple < 0 ? (i === 0 ? "-" : " - ") : i === 0 ? "" : " + ";
    return (
      sign + (column === 0 ? size : size === "1" ? nameOf(column) : `${size} ${nameOf(column)}`)
    );
  });
  return `${name} is a linear combination of earlier terms to 14 digits (${name} = ${sum.join("")}), ${outcome}.`;
}

/** The columns of the factorisation that belong to the design and are aliased. */
export function aliasedColumns({ factorisation, figures, first }: Solution): number[] {
  const remainders = perColumn(factorisation, "Remainder");
  const columns = [];
  for (let j = first; j < figures.size - 1; j++) if (remainders[j] === 0) columns.push(j);
  return columns;
}

/** Only a fit made in one pass, which cannot be refined, loses digits by being nearly perfect. */
function remedyFor({ factorisation, figures }: Solution): string {
  const norm = perColumn(factorisation, "Norm")[figures.size - 1];
  return figures.residualSquares < (NEARLY_PERFECT * norm) ** 2
    ? "The fit is nearly perfect, and one pass over the rows cannot measure such small residuals well. If the standard errors matter, give ols the rows as one table."
    : "Centre the variables.";
}

export function warningsOf(solution: Solution): string[] {
  const aliased = aliasedColumns(solution);
  const warnings = aliased.slice(0, MOST_ALIASES_EXPLAINED).map((j) => explainAlias(solution, j));
  if (aliased.length > MOST_ALIASES_EXPLAINED) {
    warnings.push(
      `${aliased.length - MOST_ALIASES_EXPLAINED} more terms are aliased, and their coefficients cannot be estimated.`,
    );
  }
  return [...warnings, ...accuracyWarnings(solution)];
}

export function accuracyWarnings(solution: Solution): string[] {
  const { figures, tally } = solution;
  const warnings = [];
  if (tally.rows === figures.rank) {
    warnings.push(
      "There are as many coefficients as rows, so the fit is exact and has no standard errors.",
    );
  }
  if (figures.condition > PROMISED_CONDITION) {
    warnings.push(
      `The predictors are nearly collinear (condition number about ${figures.condition.toPrecision(2)}), so the ` +
        "last digits of the data move the estimates, and fewer digits are assured. Centre the variables, use poly() for powers, or drop a term.",
    );
  } else if (!figures.assured) {
    warnings.push(
      `Rounding may have cost the estimates more digits than usual. ${remedyFor(solution)}`,
    );
  }
  return warnings;
}
