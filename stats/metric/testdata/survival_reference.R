# Writes survival.json: seeded survival data with ties, the survival package's concordances, and the trapezoid
# mean of riskRegression's Brier scores.
# In this folder: Rscript survival_reference.R
library(jsonlite)
library(survival)
set.seed(1)

integrated_brier <- function(cases, curves, grid) {
  brier <- riskRegression::Score(
    list(1 - curves), Surv(time, event) ~ 1, cases,
    times = grid, metrics = "brier", cens.model = "km", null.model = FALSE, se.fit = FALSE
  )$Brier$score$Brier
  sum(diff(grid) * (head(brier, -1) + tail(brier, -1)) / 2) / diff(range(grid))
}

case <- function(n, digits, event_rate, grid) {
  risk <- round(rnorm(n), digits)
  cases <- data.frame(time = round(3 * rexp(n, exp(risk)), digits), event = rbinom(n, 1, event_rate), prediction = risk)
  curves <- round(exp(-outer(exp(risk), grid) / 3), 2)
  colnames(curves) <- paste0("survival_", grid)
  concordant <- function(...) {
    survival::concordance(Surv(time, event) ~ prediction, cases, reverse = TRUE, ...)$concordance
  }
  scores <- list(cindex = concordant(), ibrier = integrated_brier(cases, curves, grid))
  for (horizon in c(grid[-1], 1000)) {
    scores[[paste0("uno_c@", horizon)]] <- concordant(timewt = "n/G2", ymax = horizon)
  }
  jsonlite::toJSON(auto_unbox = TRUE, digits = I(15), na = "null", list(
    Name = sprintf("%d cases, %d decimals", n, digits),
    Source = sprintf("survival %s, riskRegression %s", packageVersion("survival"), packageVersion("riskRegression")),
    Columns = as.list(cbind(cases, curves)),
    Scores = scores
  ))
}

cases <- c(
  case(8, 0, 0.6, c(1, 2)), case(60, 0, 0.7, c(1, 2, 3, 6)), case(80, 1, 0.3, c(0.5, 1, 4.25)), case(30, 3, 1, c(1, 5))
)
writeLines(c("[", paste(cases, collapse = ",\n"), "]"), "survival.json")
