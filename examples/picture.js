// Draws the README's picture from simulated rows: node examples/picture.js > docs/fit.svg
import { ols, simulate } from "fastols";
import { plotFit } from "fastols/plot";

const dose = Array.from({ length: 60 }, (_, i) => (i + 1) / 6);
const model = {
  intercept: 10,
  coefficients: { dose: 6, squared: -0.4 },
  regressors: { dose, squared: dose.map((value) => value ** 2) },
  errors: { sd: 2 },
};
const response = simulate(model, { replications: 1, seed: 1 }).data(0).y;

const fit = ols("response ~ poly(dose, 2)", { dose, response });
console.log(String(plotFit(fit, { height: 320, labelCount: 0 })));
