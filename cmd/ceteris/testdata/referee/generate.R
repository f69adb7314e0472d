# Writes a random study (scores.csv) and what oracle.R says of it (answers.txt) into a folder.
# From this folder, the stored pair is: Rscript generate.R 1 .
source("oracle.R")
arguments <- commandArgs(trailingOnly = TRUE)
set.seed(as.integer(arguments[1]))
folder <- arguments[2]

condition <- function(n, snr, levels, replicates, broken) {
  models <- crossed(family = c("boost", "linear", "tree"), strategy = c("early", "late", "single"),
                    noise_block = c("none", levels))
  models <- models[models$strategy != "single" | models$noise_block == "none", ]
  models$effect <- rnorm(nrow(models), sd = 0.04)
  splits <- c(3, sample(2, replicates - 1, replace = TRUE))
  rows <- merge(data.frame(n, snr, replicate = rep(seq_len(replicates), splits), split = sequence(splits)), models)
  rows$site <- c("east", "west")[1 + rows$replicate %% 2]
  loss <- 0.3 + rows$effect + rnorm(replicates, sd = 0.05)[rows$replicate]
  noise <- function() rnorm(nrow(rows), sd = 0.03)
  rows <- rbind(data.frame(rows, metric = "mse", value = round(loss + noise(), 3)),
                data.frame(rows, metric = "accuracy", value = round(20 * (1 - loss + noise())) / 20))
  # One strategy copies the baseline, and another is a constant away from it.
  of <- function(strategy) {
    rows$family == "tree" & rows$strategy == strategy & rows$noise_block == "none" & rows$metric == "accuracy"
  }
  if (snr == "high") rows$value[of("early")] <- rows$value[of("single")]
  if (snr == "high") rows$value[of("late")] <- rows$value[of("single")] - 0.1
  if (broken) {
    rows$value[runif(nrow(rows)) < 0.025] <- NA
    rows <- rows[runif(nrow(rows)) > 0.015, ]
  }
  rows[names(rows) != "effect"]
}

scores <- rbind(condition("50", "low", c("20", "Z"), sample(7:10, 1), broken = TRUE),
                condition("200", "high", "Z", sample(10:12, 1), broken = FALSE),
                condition("200", "", NULL, sample(2:6, 1), broken = FALSE))
dir.create(folder, showWarnings = FALSE, recursive = TRUE)
write.csv(scores[sample(nrow(scores)), ], file.path(folder, "scores.csv"), row.names = FALSE, quote = FALSE)

out <- file(file.path(folder, "answers.txt"), "w")
ask <- function(command, ..., drop = NULL, noise = NULL, pool = "site") {
  q <- Filter(Negate(is.null), list(..., `drop-incomplete` = drop, `noise-block` = noise, pool = pool))
  flags <- unlist(Map(function(name, values) paste0("--", name, if (!isTRUE(values)) paste0(" ", values)), names(q), q))
  writeLines(paste(c("$", command, flags), collapse = " "), out)
  rows <- answer(scores, command, q)
  if (is.null(rows)) return(writeLines("refused", out))
  rows[] <- lapply(rows, function(x) if (is.numeric(x)) ifelse(is.na(x), "", sprintf("%.10g", x)) else x)
  write.csv(rows, out, row.names = FALSE, quote = FALSE, na = "")
}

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
close(out)
