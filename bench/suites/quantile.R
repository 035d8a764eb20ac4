# The R peers of quantile.js. `rq` gives coefficients alone; the standard errors cost two more fits.

median_by <- function(method) {
  function(columns, settings) {
    rq <- quantreg::rq
    data <- as.data.frame(columns)
    function() list(coefficients = coef(suppressWarnings(rq(y ~ ., data = data, method = method))))
  }
}

br <- median_by("br")
fn <- median_by("fn")
pfn <- median_by("pfn")
