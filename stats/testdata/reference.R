# Writes reference.json: seeded inputs, and what R makes of them.
# In this folder: Rscript reference.R
suppressPackageStartupMessages({
  library(car)
  library(coin)
  library(jsonlite)
})
set.seed(1)

samples <- list(
  two = c(-0.03, -0.05),
  centered = c(-1, 1, -2, 2.0001),
  small = round(rnorm(7, 0.4), 4),
  skewed = round(rexp(20) - 0.6, 4),
  coarse = sample(-3:5, 30, replace = TRUE),
  far_out = round(rnorm(60, 250), 3),
  last_exact_untied = sample(100) * sample(c(-1, 1), 100, replace = TRUE, prob = c(0.3, 0.7)),
  last_exact_tied = sample(c(-9:-1, 1:12), 100, replace = TRUE),
  first_approximate = sample(c(-9:-1, 1:12), 101, replace = TRUE),
  large = round(rnorm(250, 2, 9))
)

describe <- function(name, x) {
  bound <- signif(mean(x) + sd(x) / 4, 3)
  t <- t.test(x)
  kept <- x[x != 0]
  signed <- wilcoxsign_test(kept ~ I(0 * kept), zero.method = "Wilcoxon",
                            distribution = if (length(kept) <= 100) "exact" else "asymptotic")
  walsh <- outer(kept, kept, "+") / 2
  corrected <- mean(x) / sqrt(var(x) * (1 / length(x) + 1 / 9))
  list(
    Name = name, X = x, Mean = mean(x), SD = sd(x), Median = median(x),
    Quantiles = unname(quantile(x, c(0, 0.1, 0.75, 1))), Ranks = if (length(x) <= 30) rank(x),
    Statistic = unname(t$statistic), PValue = t$p.value, Interval95 = c(t$conf.int),
    Interval999 = c(t.test(x, conf.level = 0.999)$conf.int), Bound = bound,
    PBelow = t.test(x, mu = bound, alternative = "less")$p.value,
    PAbove = t.test(x, mu = bound, alternative = "greater")$p.value,
    CorrectedP = 2 * pt(-abs(corrected), length(x) - 1),
    V = sum(rank(abs(kept))[kept > 0]), SignedRankP = as.numeric(pvalue(signed)),
    Pseudomedian = median(walsh[upper.tri(walsh, diag = TRUE)])
  )
}

layout <- function(n, k, effect, digits) {
  x <- matrix(rnorm(n * k), n) %*% diag(seq_len(k)) + rnorm(n) + rep(effect * seq_len(k), each = n)
  x <- round(x, digits)
  friedman <- friedman.test(x)
  levels <- data.frame(level = factor(seq_len(k)))
  anova <- suppressWarnings(summary(Anova(lm(x ~ 1), idata = levels, idesign = ~level, type = 3)))
  list(
    X = x, Friedman = unname(friedman$statistic), FriedmanP = friedman$p.value,
    F = anova$univariate.tests["level", "F value"],
    Epsilon = anova$pval.adjustments["level", "GG eps"], FP = anova$pval.adjustments["level", "Pr(>F[GG])"]
  )
}

holm <- function(p) list(P = p, Adjusted = p.adjust(p, "holm"))

tails <- expand.grid(T = c(1e-6, 0.3, 2, 9, 30), DF = c(1, 2, 9, 249, 1e5))
tails <- rbind(tails, data.frame(T = c(1e200, 1e100, 1e22), DF = c(1, 2, 9)))
tails$P <- pt(tails$T, tails$DF, lower.tail = FALSE)

critical <- expand.grid(P = c(0.4, 0.025, 1e-4, 1e-12), DF = c(1, 2, 9, 249, 1e6))
critical$T <- qt(critical$P, critical$DF, lower.tail = FALSE)

power <- expand.grid(Room = c(0.003, 0.02, 0.3, 1.1, 3, 60), Alpha = c(0.05, 0.001), Power = c(0.8, 0.95))
power$N <- mapply(function(room, alpha, wanted) {
  design <- function(...) power.t.test(delta = room, sig.level = alpha, type = "paired", alternative = "one.sided", ...)
  if (design(n = 2)$power >= wanted) 2 else ceiling(design(power = wanted, tol = 1e-9)$n)
}, power$Room, power$Alpha, power$Power)

reference <- list(
  Source = paste0(R.version.string, ", coin ", packageVersion("coin"), ", car ", packageVersion("car")),
  Samples = unname(Map(describe, names(samples), samples)),
  Layouts = list(layout(4, 3, 1, 2), layout(12, 4, 0.5, 0), layout(9, 6, 0, 1), layout(30, 3, 200, 1)),
  Holm = list(holm(c(0.01, 0.04, 0.03, 0.005)), holm(c(0.02, 0.02, 0.9, 1e-200, 0.6)), holm(round(runif(12)^3, 4))),
  Tails = tails, Critical = critical, Power = power
)
json <- toJSON(reference, auto_unbox = TRUE, digits = I(15), null = "null")
writeLines(gsub("([[,])\\{", "\\1\n{", json), "reference.json")
