# The R peer of robust.js.

huber <- function(columns, settings) {
  rlm <- MASS::rlm
  data <- as.data.frame(columns)
  function() list(coefficients = coef(rlm(y ~ ., data)))
}
