# The R peers of features.js. As there, a job that needs a fit makes it inside the timing.

model <- y ~ x1 + x2 + x3 + x4 + x5
slopes <- paste0("x", 1:5)

of_data <- function(job) {
  function(columns, settings) {
    data <- as.data.frame(columns)
    function() {
      job(data)
      list(done = 1)
    }
  }
}
of_fit <- function(job) of_data(function(data) job(lm(model, data)))

anova <- of_fit(function(fit) car::Anova(fit))
autocorrelations <- of_fit(function(fit) acf(resid(fit), 10, plot = FALSE))
breuschGodfrey <- of_fit(function(fit) lmtest::bgtest(fit, 4))
breuschPagan <- of_data(function(data) lmtest::bptest(model, data = data))
conditionalMeans <- of_data(function(data) {
  bins <- findInterval(data$x1, quantile(data$x1, 1:9 / 10))
  list(tapply(data$y, bins, mean), tapply(data$y, bins, sd))
})
correlationMatrix <- of_data(function(data) cor(data[slopes]))
covarianceMatrix <- of_data(function(data) cov(data[slopes]))
deltaMethod <- of_fit(function(fit) car::deltaMethod(fit, "x1 / x2"))
durbinWatson <- of_data(function(data) lmtest::dwtest(model, data = data))
goldfeldQuandt <- of_data(function(data) lmtest::gqtest(model, order.by = data$x1, data = data))
influence <- of_fit(function(fit) {
  parts <- lm.influence(fit, do.coef = FALSE)
  list(rstandard(fit, parts), rstudent(fit, parts), cooks.distance(fit, parts), dffits(fit, parts))
})
kolmogorovSmirnov <- of_fit(function(fit) ks.test(resid(fit), "pnorm", sd = sd(resid(fit))))
ljungBox <- of_fit(function(fit) Box.test(resid(fit), 10, "Ljung-Box"))
nestedTest <- of_data(function(data) stats::anova(lm(y ~ x1, data), lm(model, data)))
outliers <- of_fit(function(fit) car::outlierTest(fit))
press <- of_fit(function(fit) sum(rstandard(fit, type = "predictive")^2))
resetTest <- of_data(function(data) lmtest::resettest(model, data = data))
vif <- of_fit(function(fit) car::vif(fit))
waldTest <- of_fit(function(fit) car::linearHypothesis(fit, c("x1 = 0", "x2 = x3")))
whiteTest <- of_data(function(data) {
  squares <- ~ (x1 + x2 + x3 + x4 + x5)^2 + I(x1^2) + I(x2^2) + I(x3^2) + I(x4^2) + I(x5^2)
  lmtest::bptest(model, squares, data = data)
})
