# The R peers of estimators.js.

with_fixest <- function(formula, columns) {
  feols <- fixest::feols
  data <- transform(as.data.frame(columns), a = as.integer(a), b = as.integer(b))
  lapply(c(full = FALSE, lean = TRUE), function(lean) {
    function() {
      fit <- feols(formula, data, vcov = "iid", fixef.rm = "none", nthreads = 1, lean = lean)
      list(coefficients = coef(fit), standardErrors = fixest::se(fit))
    }
  })
}

two_stage <- function(columns, settings) with_fixest(y ~ x2 + x3 + x4 + x5 | x1 ~ z1 + z2, columns)

absorbed <- function(columns, settings) with_fixest(y ~ x1 + x2 + x3 + x4 + x5 | a + b, columns)
