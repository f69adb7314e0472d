# What each command should print for a long table of scores, worked out from the definitions alone, with base R,
# coin and car. A question is a list of flags; an answer is a data frame, or NULL for a refusal.
source("grids.R")
source("inference.R")

one <- function(name) setNames(1, name)
members_of <- function(label, q) {
  members <- after_equals(q$group[before_equals(q$group) == label])
  if (length(members)) members else label
}
axis_of <- function(q) if (identical(q$across, "family") && q$command == "contrast") "family" else "strategy"
noisy_strategies <- function(scores) unique(scores$strategy[scores$noise_block != "none"])
each_row <- function(frame, f) lapply(seq_len(nrow(frame)), function(i) f(as.list(frame[i, ])))

labels_of <- function(scores, q, role) {
  q[[role]] %or% sort(unique(c(scores[[role]], if (role == axis_of(q)) before_equals(q$group))))
}

# The weights of a model, or of a group. One that never has a noise block is used clean.
side_of <- function(labels, scores, q) {
  cells <- do.call(crossed, lapply(labels, members_of, q))
  cells$noise_block[!cells$strategy %in% noisy_strategies(scores)] <- "none"
  setNames(rep(1 / nrow(cells), nrow(cells)), do.call(cell, cells))
}

# A pairing is a row's labels, its own side, and the side of each candidate for its reference.
contrasted <- function(scores, q) {
  axis <- axis_of(q)
  candidates <- q$baseline %or% unique(unlist(lapply(q$`best-of`, members_of, q)))
  own <- crossed(family = labels_of(scores, q, "family"), strategy = labels_of(scores, q, "strategy"),
                 noise_block = q$`noise-block` %or% "none")
  function(condition) {
    each_row(own[!own[[axis]] %in% c(candidates, q$`best-of`), ], function(labels) {
      reference <- function(candidate) side_of(replace(labels, axis, candidate), scores, q)
      list(labels = labels, own = side_of(labels, scores, q), against = lapply(setNames(nm = candidates), reference))
    })
  }
}

penalised <- function(scores, q) {
  function(condition) {
    levels <- setdiff(selected(condition, list(where = grep("^noise", q$where, value = TRUE)))$noise_block, "none")
    own <- crossed(family = labels_of(scores, q, "family"),
                   strategy = intersect(labels_of(scores, q, "strategy"), noisy_strategies(scores)),
                   noise_block = intersect(levels, q$`noise-block` %or% levels))
    each_row(own, function(labels) {
      list(labels = labels, own = side_of(labels, scores, q),
           against = list(side_of(replace(labels, "noise_block", "none"), scores, q)))
    })
  }
}

cells_in <- function(pairings) unique(unlist(lapply(pairings, function(p) names(c(p$own, flat(p$against))))))

each_pairing <- function(scores, q, rows_of) {
  pairings_of <- if (q$command == "penalty" || isTRUE(q$penalty)) penalised(scores, q) else contrasted(scores, q)
  each_grid(scores, q, function(condition) {
    pairings <- pairings_of(condition)
    list(cells = cells_in(pairings), rows = function(g) rows_of(g, pairings))
  })
}

compared <- function(g, pairing, q, together = cells_in(list(pairing)), between = FALSE) {
  against <- lapply(pairing$against, function(reference) list(part_of(g, pairing$own, reference, q, together)))
  list(labels = pairing$labels, against = against, between = between)
}

each_comparison <- function(scores, q) {
  each_pairing(scores, q, function(g, pairings) lapply(pairings, compared, g = g, q))
}
label <- function(items, name) field(lapply(items, `[[`, "labels"), name)

# Sets of the indices of items that differ only in the labels `names`.
sets_along <- function(items, names) {
  split(seq_along(items), sapply(items, function(x) paste(x$labels[setdiff(names(x$labels), names)], collapse = " ")))
}

# Each of these comparisons with its weight, as one.
joined <- function(set, weights, labels, between) {
  against <- lapply(seq_along(set[[1]]$against), function(j) {
    flat(Map(function(level, weight) lapply(level$against[[j]], replace, "weight", weight), set, weights))
  })
  list(labels = labels, against = setNames(against, names(set[[1]]$against)), between = between)
}

slope_weights <- function(levels, q) {
  x <- if (identical(q$`trend-scale`, "log2")) log2(as.numeric(levels)) else as.numeric(levels)
  solve(crossprod(cbind(1, x)), t(cbind(1, x)))[2, ]
}

consistency <- function(verdicts) {
  if (all(c("better", "worse") %in% verdicts)) return("sign_changes")
  if (all(verdicts == "better") || all(verdicts == "worse")) "same_sign" else "unresolved"
}

simple <- function(scores, q) {
  comparisons <- each_comparison(scores, q)
  rows <- judged(comparisons, q)
  along <- c(q$average, q[["trend"]])
  if (is.null(along)) return(rows)
  sets <- unname(sets_along(comparisons, along))
  if (any(lengths(sets) < prod(sapply(along, function(name) length(unique(label(comparisons, name))))))) refuse()
  trend <- is.null(q$average)
  summaries <- lapply(sets, function(at) {
    set <- comparisons[at]
    labels <- c(replace(set[[1]]$labels, along, ""), summary = if (trend) "trend" else "average")
    if (trend) return(joined(set, slope_weights(label(set, along), q), labels, TRUE))
    joined(set, 1 / length(set), c(labels, consistency = consistency(field(rows[at], "verdict"))), FALSE)
  })
  c(rows, judged(summaries, q))
}

overall_f <- function(g, set, q) {
  keep <- kept_splits(g, cells_in(set), q)
  y <- do.call(cbind, lapply(set, function(p) by_replicate(weighted(g$values, c(p$own, -p$against[[1]])), g, keep)))
  row <- list(replicates = nrow(y), statistic = "?", df1 = "?", df2 = "?", epsilon = "?", p_value = "?")
  if (nrow(y) <= ncol(y)) return(row) # too few for car
  level <- data.frame(level = factor(seq_len(ncol(y))))
  fit <- suppressWarnings(summary(car::Anova(lm(y ~ 1), idata = level, idesign = ~level, type = 3),
                                  multivariate = FALSE))
  if (!length(fit$pval.adjustments) || anyNA(fit$pval.adjustments[, 1:2])) return(row) # a singular covariance
  test <- fit$univariate.tests["level", ]
  epsilon <- fit$pval.adjustments["level", "GG eps"]
  row[-1] <- c(test[["F value"]], epsilon * test[c("num Df", "den Df")], epsilon,
               fit$pval.adjustments["level", "Pr(>F[GG])"])
  row
}

across_levels <- function(scores, q) {
  comparisons <- each_comparison(scores, q)
  flat(lapply(sets_along(comparisons, q$across), function(at) {
    levels <- label(comparisons[at], q$across)
    in_order <- order(suppressWarnings(as.numeric(levels)), levels)
    combn(comparisons[at][in_order], 2, simplify = FALSE, function(two) {
      sides <- sapply(two, function(level) average(difference(level$against[[1]][[1]])))
      c(joined(two, c(1, -1), c(two[[1]]$labels, versus = two[[2]]$labels[[q$across]]), TRUE), sides = list(sides))
    })
  }))
}

interaction <- function(scores, q) {
  axis <- q$across %or% "family"
  if (axis %in% c(factors, "noise_block")) return(judged(across_levels(scores, q), q))
  rows <- each_pairing(scores, q, function(g, pairings) {
    flat(lapply(sets_along(pairings, axis), function(at) {
      set <- pairings[at]
      if (isTRUE(q$overall)) return(list(c(list(labels = replace(set[[1]]$labels, axis, "")), overall_f(g, set, q))))
      combn(set, 2, simplify = FALSE, function(two) {
        sides <- lapply(two, function(p) c(p$own, -p$against[[1]]))
        labels <- c(two[[1]]$labels, versus = two[[2]]$labels[[axis]])
        compared(g, list(labels = labels, own = sides[[1]], against = sides[2]), q, between = TRUE)
      })
    }))
  })
  if (isTRUE(q$overall)) rows else judged(rows, q)
}

decompose <- function(scores, q) {
  cells <- cell(c(q$family, q$family, q$versus), c(q$strategy, q$baseline, q$baseline), q$`noise-block` %or% "none")
  rows <- function(g) {
    Map(function(part, i, j) {
      compared(g, list(labels = list(part = part), own = one(cells[i]), against = list(one(cells[j]))), q, cells)
    }, c("total", "strategy", "family"), c(1, 1, 2), c(3, 2, 3))
  }
  judged(each_grid(scores, q, function(condition) list(cells = cells, rows = rows)), q)
}

may_be_best <- function(means, harm, q) {
  beats <- function(other, entry) {
    s <- sample_of(list(list(weight = 1, own = means[, other], reference = means[, entry])), q)
    s$n > 1 && one_sided(s, -harm) < alpha_of(q) / (ncol(means) - 1)
  }
  entries <- seq_len(ncol(means))
  tolower(sapply(entries, function(entry) !any(sapply(entries[-entry], beats, entry))))
}

ranking <- function(cells, g, q) {
  keep <- kept_splits(g, cells, q)
  means <- do.call(cbind, lapply(cells, function(name) by_replicate(g$values[, name], g, keep)))
  harms <- g$harm * exact(means)
  mean_rank <- if (nrow(harms)) rowMeans(apply(harms, 1, rank)) else rep(NA, length(cells))
  if (!isTRUE(q$pairs)) {
    test <- if (nrow(harms) > 1) friedman.test(harms) else list(statistic = NA, p.value = NA)
    return(Map(list, labels = lapply(cells, roles), replicates = nrow(means), mean = colMeans(means),
               mean_rank = mean_rank, statistic = test$statistic, p_value = test$p.value,
               may_be_best = may_be_best(means, g$harm, q)))
  }
  combn(cells[order(mean_rank)], 2, simplify = FALSE, function(ab) {
    versus <- if (is.null(q$of)) sub("/none", "", ab[2]) else roles(ab[2])[[q$of]]
    compared(g, list(labels = c(roles(ab[1]), versus = versus), own = one(ab[1]), against = list(one(ab[2]))), q, cells)
  })
}

ranks <- function(scores, q) {
  all <- crossed(family = labels_of(scores, q, "family"), strategy = labels_of(scores, q, "strategy"),
                 noise_block = q$`noise-block` %or% "none")
  all <- all[order(all$family, all$strategy), ]
  cells <- do.call(cell, all)
  fixed <- if (!is.null(q$of)) setdiff(c("family", "strategy"), q$of)
  rankings <- if (is.null(fixed)) list(cells) else split(cells, all[[fixed]])
  rows <- each_grid(scores, q, function(condition) {
    list(cells = cells, rows = function(g) flat(lapply(rankings, ranking, g, q)))
  })
  if (!isTRUE(q$pairs)) return(rows)
  q$method <- q$method %or% "wilcoxon"
  family <- sapply(rows, function(row) paste(row$labels[c("metric", factors, fixed)], collapse = " "))
  lapply(judged(rows, q, family), replace, c("estimate_min", "estimate_max"), list("?"))
}

cells <- function(scores, q) {
  describe <- function(name, g) {
    has <- g$stored[, name]
    means <- na.omit(by_replicate(g$values[, name], g, TRUE))
    list(labels = roles(name), replicates = length(unique(g$replicate[has])), complete = length(means),
         scores = sum(has), failed = sum(has & is.na(g$values[, name])), missing = sum(!has),
         mean = average(means), sd = sd(means), mc_se = sd(means) / sqrt(length(means)))
  }
  each_grid(scores, q, audited = FALSE, function(condition) {
    list(cells = condition$cell[condition$family %in% labels_of(scores, q, "family")],
         rows = function(g) lapply(colnames(g$values), describe, g))
  })
}

# A field that only some rows have is empty in the rest.
as_table <- function(rows, q) {
  rows <- lapply(rows, function(row) c(row$labels, row[names(row) != "labels"]))
  fields <- grep("^[.]", unique(unlist(lapply(rows, names))), value = TRUE, invert = TRUE)
  random <- c("conf_low", "conf_high", "statistic", "df", "p_value", "p_holm", "p_adjusted", "verdict")
  if (identical(q$method, "bootstrap")) fields <- setdiff(fields, random)
  text <- function(x) if (is.null(x) || is.na(x)) "" else if (is.numeric(x)) sprintf("%.8g", x) else x
  data.frame(lapply(setNames(nm = fields), function(name) sapply(rows, function(row) text(row[[name]]))))
}

answer <- function(scores, command, q) {
  scores$cell <- cell(scores$family, scores$strategy, scores$noise_block)
  rows_of <- switch(command, contrast = , penalty = simple, rank = ranks, get(command))
  tryCatch(as_table(rows_of(with_fallbacks(scores, q), c(q, command = command)), q), refusal = function(e) NULL)
}
