# Writes two random studies (scores.csv), each with what oracle.R says of it (answers.txt), under a folder.
# From this folder, the stored ones are: Rscript generate.R 1 .
source("oracle.R")
arguments <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(arguments[1]))

# One row for each fit. Errors are skewed either way, so that the guard has work to do.
fits <- function(n, snr, models, replicates, splits, sites) {
  models$effect <- rnorm(nrow(models), sd = 0.04)
  rows <- merge(data.frame(n, snr, replicate = rep(replicates, splits), split = sequence(splits)), models)
  at <- match(rows$replicate, replicates)
  rows$site <- sites[1 + rows$replicate %% length(sites)]
  loss <- 0.3 + rows$effect + rnorm(length(replicates), sd = 0.05)[at]
  noise <- function() sign(rows$effect) * (rgamma(nrow(rows), 4) - 4) * 0.015
  rows$mse <- round(loss + noise(), 3)
  rows$accuracy <- pmin(1, round(20 * (1 - loss + noise())) / 20)
  rows[names(rows) != "effect"]
}

with_failures <- function(rows) {
  for (metric in names(harm_of)) rows[[metric]][runif(nrow(rows)) < 0.025] <- NA
  rows
}
with_gaps <- function(rows) with_failures(rows)[runif(nrow(rows)) > 0.015, ]

# One strategy copies the baseline, and another is a constant away from it.
with_constants <- function(rows) {
  of <- function(strategy) rows$family == "tree" & rows$strategy == strategy & rows$noise_block == "none"
  rows$accuracy[of("early")] <- rows$accuracy[of("single")]
  rows$accuracy[of("late")] <- rows$accuracy[of("single")] - 0.1
  rows
}

# Stores the fits, and returns the function that asks a question of them and stores its answer.
study <- function(name, rows, always = list()) {
  folder <- file.path(arguments[2], name)
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  write.csv(rows[sample(nrow(rows)), ], file.path(folder, "scores.csv"), row.names = FALSE, quote = FALSE)
  scores <- do.call(rbind, lapply(names(harm_of), function(metric) data.frame(rows, metric, value = rows[[metric]])))
  out <- file.path(folder, "answers.txt")
  file.create(out)
  function(command, ..., drop = NULL, noise = NULL) {
    given <- c(list(...), `drop-incomplete` = drop, list(`noise-block` = noise))
    q <- Filter(Negate(is.null), c(given, always[setdiff(names(always), names(given))]))
    flag <- function(name, values) paste0("--", name, if (!isTRUE(values)) paste0(" ", values))
    table <- answer(scores, command, q)
    # The oracle knows no doubts, and a coarse accuracy can recur by chance.
    if (command != "cells") q$accept <- "repeated_value"
    lines <- if (is.null(table)) "refused" else capture.output(write.csv(table, row.names = FALSE, quote = FALSE))
    write(c(paste(c("$", command, unlist(Map(flag, names(q), q))), collapse = " "), lines), out, append = TRUE)
  }
}

# A ragged design: conditions have noise blocks of their own, and one has no snr.
ragged <- function(n, snr, levels, replicates) {
  models <- crossed(family = c("boost", "linear", "tree"), strategy = c("early", "late", "single"),
                    noise_block = c("none", levels))
  fits(n, snr, models[models$strategy != "single" | models$noise_block == "none", ], seq_len(replicates),
       c(3, sample(2, replicates - 1, replace = TRUE)), c("east", "west"))
}
ask <- study("ragged", always = list(pool = "site"),
             rbind(with_gaps(ragged("50", "low", c("20", "Z"), sample(7:10, 1))),
                   with_constants(ragged("200", "high", "Z", sample(10:12, 1))),
                   ragged("200", "", NULL, sample(2:6, 1))))

whole <- "n=200"
ask("cells", family = c("tree", "boost"))
ask("cells", family = "linear", metric = "mse", by = "site", where = "split!=2", pool = NULL)

ask("contrast", baseline = "single")
ask("contrast", baseline = "single", where = whole, pool = NULL)
ask("contrast", baseline = "single", where = whole)
ask("contrast", baseline = "single", where = whole, method = "wilcoxon", metric = "accuracy", confidence = 0.9)
ask("contrast", baseline = "single", where = "snr=high", method = "bootstrap", metric = "mse")
ask("contrast", baseline = "single", drop = "replicates", metric = "mse", margin = 0.03)
ask("contrast", baseline = "single", drop = "splits", metric = "accuracy", margin = 0.0437, confidence = 0.9)
ask("contrast", baseline = "single", drop = "splits", metric = "mse", strategy = "late", by = "site", pool = NULL)
ask("contrast", baseline = "linear", across = "family", drop = "splits", strategy = "early",
    where = c("replicate!=2", "split=1", "split=3"))
ask("contrast", baseline = "late", strategy = "early", noise = "Z", where = c("snr=high", "site=west"))
ask("contrast", baseline = "single", method = "corrected-t", folds = 3, by = "replicate",
    where = c("replicate=1", "replicate=2"),
    family = "linear", metric = "mse", margin = 0.05, drop = "splits")

ask("interaction", baseline = "single", where = whole, metric = "accuracy", margin = 0.0613)
ask("interaction", baseline = "single", family = c("tree", "boost"), drop = "replicates", method = "wilcoxon")
ask("interaction", baseline = "single", overall = TRUE, drop = "splits")

ask("penalty")
ask("penalty", drop = "replicates", metric = "accuracy", margin = 0.0437)
ask("penalty", drop = "splits", noise = "20", family = "tree", method = "wilcoxon")
ask("interaction", penalty = TRUE, drop = "splits", metric = "mse", strategy = "late")
ask("interaction", penalty = TRUE, across = "strategy", drop = "replicates", metric = "accuracy")
ask("interaction", penalty = TRUE, overall = TRUE, drop = "splits")

ask("decompose", family = "tree", strategy = "late", versus = "linear", baseline = "single", drop = "replicates")
ask("decompose", family = "boost", strategy = "early", versus = "tree", baseline = "late", noise = "Z",
    where = "snr=high", metric = "mse", margin = 0.05)

ask("rank")
ask("rank", where = whole)
ask("rank", of = "family", drop = "splits", metric = "accuracy")
ask("rank", of = "strategy", drop = "replicates", metric = "mse")
ask("rank", pairs = TRUE, where = "snr=high", family = c("linear", "tree"), metric = "accuracy")
ask("rank", pairs = TRUE, of = "family", drop = "splits", method = "t", metric = "mse", where = "n=50")
ask("rank", pairs = TRUE, of = "strategy", drop = "replicates", family = "boost")

for (adjust in c("bonferroni", "bh", "none")) {
  ask("contrast", baseline = "single", where = whole, family = "tree", metric = "accuracy", margin = 0.0613,
      adjust = adjust)
}
ask("contrast", baseline = "single", where = whole, metric = "mse", family = "boost", method = "wilcoxon",
    adjust = "bh")
ask("contrast", baseline = "single", family = "linear", drop = "splits", average = "n")

# A crossed design. Replicate labels are equal along n where snr is high. Where it is low, those of the two smaller n
# overlap, and the largest has its own. The first has gaps, and the others only failed fits.
models <- crossed(family = c("linear", "tree"), strategy = c("clinical", "early", "late", "single"),
                  noise_block = c("none", "5", "10", "40"))
full <- function(n, snr, replicates) {
  fits(n, snr, models[models$strategy == "early" | models$noise_block == "none", ], replicates,
       sample(2, length(replicates), replace = TRUE, prob = c(3, 1)), letters[1:10])
}
equal <- seq_len(sample(12:15, 1))
ask <- study("crossed", always = list(family = "linear", metric = "mse"),
             rbind(full("20", "high", equal), with_constants(full("50", "high", equal)), full("100", "high", equal),
                   with_gaps(full("20", "low", 1:8)), with_failures(full("50", "low", 4:sample(9:12, 1))),
                   with_failures(full("100", "low", 21:sample(25:28, 1)))))
high <- "snr=high"
two <- c("single", "clinical")
both <- c("mse", "accuracy")
early <- function(command, ...) ask(command, baseline = "single", strategy = "early", ...)

early("contrast", average = "n", drop = "splits", margin = 0.03)
early("contrast", average = c("n", "snr"), drop = "replicates", metric = "accuracy")
early("contrast", average = "n", where = c("n<100", "snr=low"), drop = "splits", adjust = "bh", metric = both)
early("contrast", average = "family", family = NULL, where = "n<=20", drop = "splits")
early("contrast", average = "n", where = high, method = "wilcoxon")
early("contrast", trend = "n", drop = "splits", metric = "accuracy")
early("contrast", trend = "n", `trend-scale` = "log2", where = high, margin = 0.03)
ask("penalty", average = "noise_block", where = c("n>50", "noise_block>5"), drop = "splits")
ask("penalty", trend = "noise_block", `trend-scale` = "log2", where = "n=20", drop = "splits")
ask("penalty", average = c("n", "noise_block"), where = c(high, "n>=50"), relative = TRUE, metric = "accuracy")
early("interaction", across = "n", drop = "splits", margin = 0.05)
ask("interaction", penalty = TRUE, across = "snr", noise = "10", drop = "replicates", metric = "accuracy")
ask("interaction", penalty = TRUE, across = "noise_block", where = "n=20", drop = "splits")

early("contrast", relative = TRUE, where = high, average = "n", margin = "12.3%", metric = both, confidence = 0.9)
early("contrast", relative = TRUE, where = "n=20", drop = "splits", margin = c("mse=0.03", "accuracy=7.1%"),
      metric = both)
ask("contrast", baseline = "single", family = "tree", where = c(high, "n=50"), relative = TRUE, margin = "7.1%",
    metric = "accuracy")

ask("contrast", baseline = "g", group = paste0("g=", two), where = c("n=20", "snr=low"), drop = "splits",
    relative = TRUE)
ask("contrast", baseline = "single", group = c("g=early", "g=late"), strategy = "g", where = high, average = "n")
ask("contrast", `best-of` = two, where = "n=20", drop = "splits", margin = c("mse=0.0437", "accuracy=0.0613"),
    metric = both)
ask("contrast", `best-of` = c("g", "late"), group = paste0("g=", two), average = "n", drop = "splits", margin = 0.0437)
ask("contrast", `best-of` = two, strategy = "late", where = high, average = "n", metric = "accuracy", adjust = "none")
ask("contrast", `best-of` = two, strategy = "early", noise = "40", where = high)
ask("contrast", `best-of` = c("late", "clinical"), family = "tree", where = c(high, "n=50"), metric = "accuracy")
early("contrast", noise = "10", where = high)

for (fallback in c("value=0.5", "strategy=clinical", "family=tree")) {
  ask("penalty", `on-failure` = fallback, noise = "5", where = "snr=low", drop = "splits")
}
early("contrast", `on-failure` = "value=0.5", where = c("n>20", "snr=low"), average = "n")
early("contrast", `on-failure` = "value=0.5", where = c("n=20", "snr=low"))

early("contrast", cluster = "site", where = high, average = "n", margin = c("mse=0.0437", "accuracy=9%"),
      metric = both)
early("contrast", cluster = "site", where = "n=20", drop = "splits")
ask("rank", where = "n=50", drop = "splits", family = "tree", metric = both, confidence = 0.8)

ask("contrast", baseline = "single", where = "n=20", drop = "splits", family = NULL, detect = 0.01)
early("contrast", where = high, average = "n", detect = c("mse=3%", "accuracy=0.02"), metric = both, adjust = "none")
early("interaction", where = high, family = NULL, detect = 0.02, margin = 0.001, confidence = 0.9)
