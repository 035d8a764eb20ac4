/** What a fit of any estimator says without its rows, as lists of numbers with null for NaN. */
export function answersOf(fit, rows) {
  const { fit: predicted, meanError, forecastError } = fit.predict(rows);
  const lists = {
    coefficients: fit.coefficients,
    standardErrors: fit.standardErrors,
    pValues: fit.pValues,
    figures: [fit.nObs, fit.dfResidual, fit.sigma, fit.rSquared, fit.logLikelihood],
    own: [fit.sargan?.statistic, fit.withinRSquared, fit.tuning, fit.tau, fit.rho, fit.lambda],
    predicted,
    meanError,
    forecastError,
    effects: fit.effects?.().flatMap(({ values }) => [...values]) ?? [],
    ahead: fit.forecast?.(rows.map((row) => ({ ...row, t: 13 }))).upper ?? [],
  };
  return Object.fromEntries(
    Object.entries(lists).map(([name, list]) => [
      name,
      Array.from(list, (value) => (Number.isFinite(value) ? value : null)),
    ]),
  );
}
