# Writes survival.json: seeded survival data with ties, and the survival package's concordance.
# In this folder: Rscript survival_reference.R
library(jsonlite)
library(survival)
set.seed(1)

case <- function(n, digits, event_rate) {
  risk <- round(rnorm(n), digits)
  time <- round(3 * rexp(n, exp(risk)), digits)
  event <- rbinom(n, 1, event_rate)
  toJSON(auto_unbox = TRUE, digits = I(15), list(
    Name = sprintf("%d cases, %d decimals", n, digits),
    Source = paste("survival", packageVersion("survival")),
    Columns = list(time = time, event = event, prediction = risk),
    Scores = list(cindex = concordance(Surv(time, event) ~ risk, reverse = TRUE)$concordance)
  ))
}

cases <- c(case(8, 0, 0.6), case(60, 0, 0.7), case(80, 1, 0.3), case(30, 3, 1))
writeLines(c("[", paste(cases, collapse = ",\n"), "]"), "survival.json")
