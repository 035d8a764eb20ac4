// One battery of fits for every runtime. It imports nothing, so that any of them can load it.

const ROWS = 5000;

/** Made with exact arithmetic alone, so that every engine starts from the same doubles. */
function table() {
  let state = 1;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const column = (value) => Float64Array.from({ length: ROWS }, (_, i) => value(i));
  const x = column(() => 0.1 + 9 * uniform());
  const z = column(uniform);
  return {
    x,
    z,
    y: column((i) => (i % 97 === 0 ? NaN : 1 + 2 * x[i] - z[i] + uniform())),
    w: column(() => 0.5 + uniform()),
    time: column((i) => 1.7e12 + 1000 * i),
    group: Array.from(x, () => `g${Math.floor(20 * uniform())}`),
  };
}

/** As text, which JSON carries without losing a bit or a NaN. */
const written = (results) =>
  Object.fromEntries(Object.entries(results).map(([name, v]) => [name, Array.from(v, String)]));

/**
 * `exact` is what the kernels compute. `close` also went through the engine's own `Math.log` and
 * `Math.exp`, whose last digits the language leaves open.
 */
export function answers({ ols, olsBy, olsRolling, bootstrap, influence, restoreFit, simulate }) {
  const data = table();
  const estimates = (fit) => [...fit.coefficients, ...fit.standardErrors];
  const fit = ols("y ~ x + z + group", data, { weights: "w" });
  const forecast = fit.predict([{ x: 3, z: 0.5, group: "g7" }], { interval: "prediction" });
  const model = { coefficients: { x: 1 } };
  const exact = {
    weighted: [...estimates(fit), fit.sigma, fit.rSquared],
    functions: estimates(ols("log(y) ~ log2(x) + exp(z) + I(x^1.7) + sin(x)", data)),
    extended: estimates(ols("y ~ poly(x, 9, raw = TRUE) + time", data)),
    qr: estimates(ols("y ~ x * z", data, { method: "qr" })),
    hc3: fit.withVcov("HC3").standardErrors,
    clustered: fit.withVcov({ cluster: "group" }).standardErrors,
    residuals: fit.residuals(),
    forecast: [...forecast.fit, ...forecast.forecastError],
    restored: estimates(restoreFit(JSON.parse(JSON.stringify(fit)))),
    leverage: influence(fit).leverage,
    groups: estimates(olsBy("y ~ log(x)", data, { by: "group" })),
    rolling: olsRolling("y ~ x", data, { window: 50 }).column("x"),
    bootstrap: bootstrap(fit, { replications: 5, seed: 1 }).coefficients,
    simulation: simulate(model, { size: 30, replications: 20, seed: 1 }).coefficients,
    summary: [fit.summary()],
  };
  const close = {
    pValues: fit.pValues,
    interval: [...forecast.lower, ...forecast.upper],
    aic: [fit.aic],
  };
  return { exact: written(exact), close: written(close) };
}
