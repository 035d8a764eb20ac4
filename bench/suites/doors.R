# The R peer of doors.js.

health <- function(columns, settings) {
  feols <- fixest::feols
  data <- as.data.frame(columns)
  for (name in c("id", "year")) data[[name]] <- as.integer(data[[name]])
  formula <- log(income + 0.01) ~ poly(age, 2) + educ * female + factor(year)
  lapply(c(full = FALSE, lean = TRUE), function(lean) {
    function() {
      fit <- feols(formula, data, cluster = ~id, nthreads = 1, lean = lean)
      list(coefficients = coef(fit), standardErrors = fixest::se(fit))
    }
  })
}
