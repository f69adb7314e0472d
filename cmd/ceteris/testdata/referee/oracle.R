# What each command should print for a long table of scores, worked out from the definitions in
# docs/methods.md with base R, coin and car. A question is a list of flags; an answer is a data
# frame, or NULL for a refusal. A cell is "family/strategy/noise_block".

factors <- c("n", "snr")
harm_of <- c(mse = 1, accuracy = -1)

`%or%` <- function(a, b) if (is.null(a)) b else a
cell <- function(...) paste(..., sep = "/")
bind <- function(parts) do.call(rbind, parts)
average <- function(x) if (length(x)) mean(x) else NA
# Scores have three decimals, so ten are enough to tell a tie from a difference.
exact <- function(x) round(x, 10)
crossed <- function(...) expand.grid(..., stringsAsFactors = FALSE)
roles <- function(cells) setNames(data.frame(bind(strsplit(cells, "/"))), c("family", "strategy", "noise_block"))

selected <- function(scores, q) {
  if (!is.null(q$metric)) scores <- scores[scores$metric %in% q$metric, ]
  clauses <- strsplit(q$where %or% character(), "!?=")
  negated <- grepl("!=", q$where)
  for (name in unique(sapply(clauses, `[`, 1))) {
    values <- function(which) unlist(lapply(clauses[which], function(clause) clause[2][clause[1] == name]))
    wanted <- !length(values(!negated)) | scores[[name]] %in% values(!negated)
    scores <- scores[wanted & !scores[[name]] %in% values(negated), ]
  }
  scores
}

# A grid has a column for each cell, and a row for each split that any of them has.
grid_of <- function(scores, cells) {
  scores <- scores[scores$cell %in% cells, ]
  splits <- unique(scores[c("replicate", "split")])
  at <- cbind(match(paste(scores$replicate, scores$split), paste(splits$replicate, splits$split)),
              match(scores$cell, cells))
  values <- matrix(NA_real_, nrow(splits), length(cells), dimnames = list(NULL, cells))
  stored <- !is.na(values)
  values[at] <- scores$value
  stored[at] <- TRUE
  list(values = values, stored = stored, replicate = splits$replicate, harm = harm_of[[scores$metric[1]]],
       sites = length(unique(scores$site)))
}

refuses <- function(g, q) {
  hidden <- is.null(q$pool) && g$sites > 1 && g$sites <= length(unique(g$replicate)) / 2
  hidden || is.null(q$`drop-incomplete`) && anyNA(g$values)
}

# cells_of(scores) names the cells needed in a condition, and rows_of(grid) answers from them.
each_grid <- function(scores, q, cells_of, rows_of, audit = TRUE) {
  keys <- c("metric", factors, q$by)
  chosen <- selected(scores, q)
  parts <- list()
  for (group in split(chosen, do.call(paste, chosen[keys]))) {
    cells <- cells_of(scores[scores$n == group$n[1] & scores$snr == group$snr[1], ])
    if (!length(cells)) next
    g <- grid_of(group, cells)
    if (audit && refuses(g, q)) return(NULL)
    labels <- group[1, keys]
    parts <- c(parts, list(data.frame(labels, rows_of(g), row.names = NULL)))
  }
  bind(parts)
}

kept_splits <- function(g, cells, q) {
  gap <- rowSums(is.na(g$values[, cells, drop = FALSE])) > 0
  if (identical(q$`drop-incomplete`, "replicates")) !g$replicate %in% g$replicate[gap] else !gap
}

count_dropped <- function(g, keep, q) {
  if (q$`drop-incomplete` == "splits") sum(!keep) else length(unique(g$replicate[!keep]))
}

by_replicate <- function(x, g, keep) as.numeric(tapply(x[keep], g$replicate[keep], mean))
weighted <- function(values, weights) drop(values[, names(weights), drop = FALSE] %*% weights)

bounds <- function(g, weights) {
  seen <- range(g$values[, names(weights)], na.rm = TRUE)
  sapply(c(-1, 1), function(direction) {
    filled <- g$values
    for (name in names(weights)) filled[is.na(filled[, name]), name] <- seen[1 + (weights[[name]] == direction)]
    mean(by_replicate(weighted(filled, weights), g, TRUE))
  })
}

signed_rank <- function(d) {
  d <- d[exact(d) != 0]
  walsh <- outer(d, d, "+") / 2
  d <- exact(d)
  zeros <- 0 * d
  p <- 1
  if (length(d) != 1) {
    p <- coin::pvalue(coin::wilcoxsign_test(d ~ zeros, zero.method = "Wilcoxon", distribution = "exact"))
  }
  list(statistic = sum(rank(abs(d))[d > 0]), p_value = as.numeric(p),
       pseudomedian = median(walsh[upper.tri(walsh, TRUE)]),
       side = sum(sign(d) * rank(abs(d))))
}

with_margin <- function(row, harm, delta, alpha, between, countable) {
  ends <- row$estimate + c(-1, 1) * qt(1 - alpha, row$df) * row$std_error
  p_below <- function(sign) pt((sign * row$estimate - delta) / row$std_error, row$df)
  row$margin_low <- ends[1]
  row$margin_high <- ends[2]
  row$p_equivalent <- max(p_below(1), p_below(-1))
  row$margin_verdict <- if (all(abs(ends) < delta)) "equivalent" else if (between) "inconclusive" else
    if (all(harm * ends < delta)) "non_inferior" else if (all(harm * ends > delta)) "exceeds_margin" else "inconclusive"
  if (between) return(row)
  row$p_non_inferior <- p_below(harm)
  room <- exact(delta - harm * row$estimate)
  if (countable && room > 0) {
    power <- function(...) {
      power.t.test(delta = room, sd = row$sd_diff, sig.level = alpha, type = "paired", alternative = "one.sided", ...)
    }
    row$replicates_needed <- if (power(n = 2)$power >= 0.8) 2 else ceiling(power(power = 0.8, tol = 1e-9)$n)
  }
  row
}

# left and right are weights on cells. Gaps in the cells `together` drop a split or replicate.
estimate <- function(g, left, right, q, between = FALSE, together = names(c(left, right))) { # nolint: cyclocomp_linter.
  method <- q$method %or% "t"
  alpha <- 1 - q$confidence %or% 0.95
  keep <- kept_splits(g, together, q)
  units <- function(weights) {
    x <- weighted(g$values, weights)
    if (method == "corrected-t") x[keep] else by_replicate(x, g, keep)
  }
  d <- units(c(left, -right))
  n <- length(d)
  harms <- g$harm * exact(d)
  row <- list(replicates = length(unique(g$replicate[keep])),
              mean = average(units(left)), mean_reference = average(units(right)),
              estimate = exact(average(d)), sd_diff = sd(d), std_error = sd(d) / sqrt(n), conf_low = NA, conf_high = NA,
              statistic = NA, df = NA, p_value = NA,
              wins = sum(harms < 0), ties = sum(harms == 0), losses = sum(harms > 0),
              verdict = if (n && all(harms == 0)) "identical" else "not_tested")
  if (method == "wilcoxon") row$pseudomedian <- NA
  if (!is.null(q$margin)) {
    row[c("margin_low", "margin_high", "p_non_inferior", "p_equivalent", "replicates_needed")] <- NA
    row$margin_verdict <- "not_tested"
  }
  if (!is.null(q$`drop-incomplete`)) {
    row$dropped <- count_dropped(g, keep, q)
    row[c("estimate_min", "estimate_max")] <- bounds(g, c(left, -right))
  }
  if (length(unique(harms)) > 1) {
    row$estimate <- mean(d)
    if (method == "wilcoxon") {
      test <- signed_rank(d)
      row[c("statistic", "p_value", "pseudomedian")] <- test[1:3]
      side <- test$side
    } else {
      if (method == "corrected-t") row$std_error <- sqrt(var(d) * (1 / n + 1 / (q$folds - 1)))
      row$df <- n - 1
      side <- row$statistic <- row$estimate / row$std_error
      row$p_value <- 2 * pt(-abs(side), row$df)
      row[c("conf_low", "conf_high")] <- row$estimate + c(-1, 1) * qt(1 - alpha / 2, row$df) * row$std_error
      if (!is.null(q$margin)) row <- with_margin(row, g$harm, q$margin, alpha, between, method == "t")
    }
    shown <- if (between) "differs" else if (side * g$harm > 0) "worse" else "better"
    row$verdict <- if (row$p_value >= alpha) "inconclusive" else shown
  }
  if (method == "bootstrap") row[c("conf_low", "conf_high", "statistic", "df", "p_value", "verdict")] <- NULL
  data.frame(row)
}

holm <- function(rows, family = rows$metric) {
  if (!is.null(rows$p_value)) {
    rows$p_holm <- ave(as.numeric(rows$p_value), family, FUN = function(p) p.adjust(p, "holm"))
  }
  rows
}

one <- function(name) setNames(1, name)
minus <- function(a, b) setNames(c(1, -1), c(a, b))
labels_of <- function(scores, q, role) q[[role]] %or% sort(unique(scores[[role]]))

# The pairs of cells that contrast or penalty subtracts in a condition.
contrasted <- function(scores, q) {
  function(condition) {
    axis <- q$across %or% "strategy"
    own <- crossed(family = labels_of(scores, q, "family"), strategy = labels_of(scores, q, "strategy"),
                   noise_block = q$`noise-block` %or% "none")
    reference <- own <- own[own[[axis]] != q$baseline, ]
    reference[[axis]] <- q$baseline
    data.frame(own, own = do.call(cell, own), reference = do.call(cell, reference))
  }
}

penalised <- function(scores, q) {
  function(condition) {
    levels <- setdiff(condition$noise_block, "none")
    own <- crossed(family = labels_of(scores, q, "family"),
                   strategy = intersect(labels_of(scores, q, "strategy"),
                                        scores$strategy[scores$noise_block != "none"]),
                   noise_block = intersect(levels, q$`noise-block` %or% levels))
    if (nrow(own)) data.frame(own, own = do.call(cell, own), reference = cell(own$family, own$strategy, "none"))
  }
}

each_pairing <- function(scores, q, pairs_of, rows_of) {
  pairs <- NULL
  each_grid(scores, q, function(condition) {
    pairs <<- pairs_of(condition)
    unique(c(pairs$own, pairs$reference))
  }, function(g) rows_of(g, pairs))
}

simple <- function(scores, q, pairs_of) {
  holm(each_pairing(scores, q, pairs_of, function(g, pairs) {
    data.frame(pairs[1:3], bind(Map(function(a, b) estimate(g, one(a), one(b), q), pairs$own, pairs$reference)))
  }))
}

overall_f <- function(g, set, q) {
  keep <- kept_splits(g, c(set$own, set$reference), q)
  differences <- function(a, b) by_replicate(weighted(g$values, minus(a, b)), g, keep)
  y <- do.call(cbind, Map(differences, set$own, set$reference))
  row <- data.frame(replicates = nrow(y), statistic = "?", df1 = "?", df2 = "?", epsilon = "?", p_value = "?")
  if (nrow(y) <= ncol(y)) return(row) # too few for car
  level <- data.frame(level = factor(seq_len(ncol(y))))
  fit <- suppressWarnings(summary(car::Anova(lm(y ~ 1), idata = level, idesign = ~level, type = 3),
                                  multivariate = FALSE))
  if (!length(fit$pval.adjustments)) return(row) # a singular covariance
  test <- fit$univariate.tests["level", ]
  epsilon <- fit$pval.adjustments["level", "GG eps"]
  row[-1] <- sprintf("%.10g", c(test[["F value"]], epsilon * test[c("num Df", "den Df")], epsilon,
                                fit$pval.adjustments["level", "Pr(>F[GG])"]))
  row
}

interaction <- function(scores, q) {
  axis <- q$across %or% "family"
  pairs_of <- if (isTRUE(q$penalty)) penalised(scores, q) else contrasted(scores, q)
  rows <- each_pairing(scores, q, pairs_of, function(g, pairs) {
    bind(lapply(split(pairs, do.call(paste, pairs[setdiff(names(pairs)[1:3], axis)])), function(set) {
      if (isTRUE(q$overall)) return(data.frame(replace(set[1, 1:3], axis, ""), overall_f(g, set, q)))
      terms <- Map(minus, set$own, set$reference)
      bind(combn(nrow(set), 2, simplify = FALSE, function(ij) {
        data.frame(set[ij[1], 1:3], versus = set[[axis]][ij[2]],
                   estimate(g, terms[[ij[1]]], terms[[ij[2]]], q, between = TRUE))
      }))
    }))
  })
  if (isTRUE(q$overall)) rows else holm(rows)
}

decompose <- function(scores, q) {
  cells <- cell(c(q$family, q$family, q$versus), c(q$strategy, q$baseline, q$baseline), q$`noise-block` %or% "none")
  holm(each_grid(scores, q, function(condition) cells, function(g) {
    part <- function(name, i, j) data.frame(part = name, estimate(g, one(cells[i]), one(cells[j]), q, together = cells))
    rbind(part("total", 1, 3), part("strategy", 1, 2), part("family", 2, 3))
  }))
}

ranking <- function(g, cells, q) {
  keep <- kept_splits(g, cells, q)
  means <- do.call(cbind, lapply(cells, function(name) by_replicate(g$values[, name], g, keep)))
  harms <- g$harm * exact(means)
  mean_rank <- if (nrow(harms)) rowMeans(apply(harms, 1, rank)) else rep(NA, length(cells))
  if (!isTRUE(q$pairs)) {
    test <- if (nrow(harms) > 1) friedman.test(harms) else list(statistic = NA, p.value = NA)
    return(data.frame(roles(cells), replicates = nrow(means), mean = colMeans(means), mean_rank,
                      statistic = unname(test$statistic), p_value = test$p.value))
  }
  q$method <- q$method %or% "wilcoxon"
  rows <- bind(combn(cells[order(mean_rank)], 2, simplify = FALSE, function(ab) {
    versus <- if (is.null(q$of)) sub("/none", "", ab[2]) else roles(ab[2])[[q$of]]
    data.frame(roles(ab[1]), versus, estimate(g, one(ab[1]), one(ab[2]), q, together = cells))
  }))
  holm(rows[setdiff(names(rows), c("estimate_min", "estimate_max"))], rep(1, nrow(rows)))
}

ranks <- function(scores, q) {
  all <- crossed(family = labels_of(scores, q, "family"), strategy = labels_of(scores, q, "strategy"),
                 noise_block = q$`noise-block` %or% "none")
  all <- all[order(all$family, all$strategy), ]
  cells <- do.call(cell, all)
  within <- if (is.null(q$of)) 1 else all[[setdiff(c("family", "strategy"), q$of)]]
  each_grid(scores, q, function(condition) cells, function(g) bind(lapply(split(cells, within), ranking, g = g, q = q)))
}

cells <- function(scores, q) {
  stored <- function(condition) unique(condition$cell[condition$family %in% labels_of(scores, q, "family")])
  describe <- function(name, g) {
    has <- g$stored[, name]
    means <- na.omit(by_replicate(g$values[, name], g, TRUE))
    data.frame(roles(name), replicates = length(unique(g$replicate[has])), complete = length(means), scores = sum(has),
               failed = sum(has & is.na(g$values[, name])), missing = sum(!has),
               mean = average(means), sd = sd(means), mc_se = sd(means) / sqrt(length(means)))
  }
  each_grid(scores, q, stored, audit = FALSE, function(g) bind(lapply(colnames(g$values), describe, g)))
}

answer <- function(scores, command, q) {
  scores$cell <- cell(scores$family, scores$strategy, scores$noise_block)
  switch(command,
    contrast = simple(scores, q, contrasted(scores, q)),
    penalty = simple(scores, q, penalised(scores, q)),
    interaction = interaction(scores, q),
    decompose = decompose(scores, q),
    rank = ranks(scores, q),
    cells = cells(scores, q))
}
