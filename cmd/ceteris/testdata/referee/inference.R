# From parts to a row's numbers, and from a family of rows to its verdicts.

alpha_of <- function(q) 1 - q$confidence %or% 0.95
method_of <- function(q) if (is.null(q$cluster)) q$method %or% "t" else "jackknife"
difference <- function(part) part$own - part$reference
skewness <- function(x) length(x) / (length(x) - 1) / (length(x) - 2) * sum(((x - mean(x)) / sd(x))^3)
weighted_sum <- function(parts, value) Reduce(`+`, lapply(parts, function(part) part$weight * value(part)))
equal_labels <- function(parts) length(unique(lapply(parts, function(part) names(part$own)))) == 1

# The sampling distribution of the mean of value(part), summed over parts. With equal labels it goes by the
# textbook formulas, so that the general one is checked against them.
sample_of <- function(parts, q, value = difference) {
  s <- list(estimate = weighted_sum(parts, function(part) average(value(part))))
  if (equal_labels(parts)) {
    x <- weighted_sum(parts, value)
    if (!is.null(q$cluster)) {
      site <- parts[[1]]$grid$site[names(x)]
      x <- -(length(unique(site)) - 1) * vapply(unique(site), function(left_out) mean(x[site != left_out]), 0)
    }
    s$n <- length(x)
    s$se <- sd(x) * sqrt(1 / s$n + if (is.null(q$folds)) 0 else 1 / (q$folds - 1))
    s$k <- skewness(x) / sqrt(s$n)
  } else {
    terms <- flat(lapply(parts, function(part) {
      x <- value(part)
      part$weight * (x - mean(x)) / sqrt(length(x) * (length(x) - 1))
    }))
    u <- tapply(terms, names(terms), sum)
    s$n <- min(lengths(lapply(parts, value)))
    s$se <- sqrt(sum(u^2))
    s$k <- sum(u^3) / s$se^3 * sqrt(s$n * (s$n - 1)) / (s$n - 2)
  }
  if (s$n < 3 || method_of(q) == "corrected-t" || identical(q$adjust, "none")) s$k <- 0
  s$constant <- s$n == 1 || isTRUE(exact(s$se) == 0)
  s$lent <- q$lent / sqrt(s$n)
  s
}

# The one-sided p-value for the claim that the truth lies on `side` (-1 or 1) of theta.
one_sided <- function(s, side, theta = 0, guarded = TRUE) {
  if (s$constant) return(if (side * exact(s$estimate - theta) > 0) 0.5^s$n else 1)
  t <- side * (s$estimate - theta) / s$se
  if (guarded && t > 0) {
    c <- max(-side * c(s$k, s$lent), 0) / 6
    x <- max(t - c, 0)
    t <- 2 * x / (1 + sqrt(1 + 8 * c * x))
  }
  pt(t, s$n - 1, lower.tail = FALSE)
}

# With several candidates, less harm must be shown against all, and more harm against any one, at the price of J.
less_harm <- function(samples, harm, bound = 0, ...) max(sapply(samples, one_sided, -harm, harm * bound, ...))
more_harm <- function(samples, harm, bound = 0, ...) {
  min(1, length(samples) * sapply(samples, one_sided, harm, harm * bound, ...))
}

interval <- function(samples, harm, tail) {
  end <- function(s, side, tail) harm * s$estimate + side * qt(1 - tail, s$n - 1) * s$se
  sort(harm * c(max(sapply(samples, end, -1, tail / length(samples))), max(sapply(samples, end, 1, tail))))
}

signed_rank <- function(d) {
  d <- d[exact(d) != 0]
  walsh <- outer(d, d, "+") / 2
  d <- exact(d)
  zeros <- 0 * d
  p <- 1
  if (length(d) != 1) {
    p <- as.numeric(coin::pvalue(coin::wilcoxsign_test(d ~ zeros, zero.method = "Wilcoxon", distribution = "exact")))
  }
  list(statistic = sum(rank(abs(d))[d > 0]), p_value = p, pseudomedian = median(walsh[upper.tri(walsh, TRUE)]),
       .p = p, .side = sum(sign(d) * rank(abs(d))), .least = 2 * 0.5^length(d))
}

fieller <- function(parts, alpha) {
  d <- weighted_sum(parts, difference)
  b <- weighted_sum(parts, function(part) part$reference)
  h <- qt(1 - alpha / 2, length(d) - 1)^2 / length(d)
  quadratic <- c(mean(d)^2 - h * var(d), -2 * (mean(d) * mean(b) - h * cov(d, b)), mean(b)^2 - h * var(b))
  ends <- if (quadratic[3] > 0) 100 * sort(Re(polyroot(quadratic))) else c(NA, NA)
  list(relative_low = ends[1], relative_high = ends[2])
}

# The interval that a relative margin tests, in the metric's units.
relative_bounds <- function(parts, q) {
  if (method_of(q) != "t") return("?")
  unlist(fieller(parts, 2 * alpha_of(q))) / 100 * mean(weighted_sum(parts, function(part) part$reference))
}

# The replicates for 80% power, given a pilot's differences, in a table of so many tests.
replicates_for <- function(room, d, alternative, tests, q) {
  level <- alpha_of(q) / if (identical(q$adjust, "none")) 1 else tests
  limit <- sqrt(sum((d - mean(d))^2) / qchisq(0.2, length(d) - 1))
  power <- function(...) {
    power.t.test(delta = room, sd = limit, sig.level = level, type = "paired", alternative = alternative, ...)
  }
  if (room <= 0) NA else if (power(n = 2)$power >= 0.8) 2 else ceiling(power(power = 0.8, tol = 1e-9)$n)
}

size_of <- function(sizes, metric) {
  given <- after_equals(c(sizes[before_equals(sizes) == metric], sizes[!grepl("=", sizes)]))
  if (length(given)) list(size = as.numeric(sub("%", "e-2", given[1])), relative = endsWith(given[1], "%"))
}

margin_claims <- function(comparison, samples, margin, harm, q, guarded) {
  # The test of harm against sign * margin. A relative margin moves into the differences.
  test <- function(claim, sign) {
    if (!margin$relative) return(claim(samples, harm, sign * margin$size, guarded))
    shifted <- function(part) difference(part) - harm * sign * margin$size * part$reference
    s <- sample_of(comparison$against[[1]], q, shifted)
    s$constant <- s$constant || samples[[1]]$constant
    claim(list(s), harm, 0, guarded)
  }
  non_inferior <- test(less_harm, 1)
  above <- test(more_harm, 1)
  c(equivalent = max(non_inferior, test(more_harm, -1)), non_inferior = if (comparison$between) NA else non_inferior,
    exceeds_margin = if (comparison$between) min(1, 2 * min(above, test(less_harm, -1))) else above)
}

margin_tests <- function(comparison, samples, margin, harm, q) {
  s <- samples[[1]]
  row <- list(.claims = margin_claims(comparison, samples, margin, harm, q, TRUE), .margin_least = 0)
  if (all(field(samples, "constant"))) return(replace(row, ".margin_least", 0.5^s$n))
  row[c("p_equivalent", "p_non_inferior")] <- margin_claims(comparison, samples, margin, harm, q, FALSE)[1:2]
  parts <- flat(comparison$against)
  row[c("margin_low", "margin_high")] <-
    if (margin$relative) relative_bounds(parts, q) else interval(samples, harm, alpha_of(q))
  if (comparison$between || method_of(q) != "t") return(row)
  if (margin$relative || length(parts) > 1) return(c(row, replicates_needed = "?"))
  c(row, list(.room = exact(margin$size - harm * s$estimate)))
}

described <- function(parts, against, harm, q) {
  side <- function(name) weighted_sum(parts, function(part) average(part[[name]]))
  row <- list(replicates = min(field(parts, "replicates")), mean = side("own"), mean_reference = side("reference"))
  row$estimate <- exact(row$mean - row$mean_reference)
  if (equal_labels(parts)) {
    d <- weighted_sum(parts, difference)
    row[c("sd_diff", "wins", "ties", "losses")] <- c(exact(sd(d)), table(factor(sign(harm * exact(d)), -1:1)))
  }
  if (isTRUE(q$relative)) row$relative <- 100 * row$estimate / row$mean_reference
  if (!is.null(q$`on-failure`)) row$substituted <- sum(field(parts, "substituted"))
  if (!is.null(q$`drop-incomplete`)) {
    row$dropped <- sum(field(parts, "dropped"))
    # With its gaps filled, another candidate may be the best.
    row[c("estimate_min", "estimate_max")] <- harm * apply(harm * sapply(against, bounds_over), 1, max)
  }
  row
}

test_of_zero <- function(samples, winner, parts, harm, q) {
  s <- samples[[winner]]
  if (s$constant && exact(s$estimate) == 0) return(list(verdict = "identical"))
  if (s$n == 1) return(list())
  claim <- if (harm * s$estimate < 0) less_harm else more_harm
  p <- function(guarded) min(1, 2 * claim(samples, harm, 0, guarded))
  if (s$constant) return(list(.p = p(TRUE), .side = s$estimate, .least = 2 * 0.5^s$n))
  if (method_of(q) == "wilcoxon") return(signed_rank(weighted_sum(parts, difference)))
  ends <- interval(samples, harm, alpha_of(q) / 2)
  c(list(conf_low = ends[1], conf_high = ends[2], statistic = s$estimate / s$se, df = s$n - 1, p_value = p(FALSE),
         .p = p(TRUE), .side = s$estimate, .least = 0),
    if (isTRUE(q$relative)) fieller(parts, alpha_of(q)))
}

best_of <- function(samples, harm) order(-exact(harm * field(samples, "estimate")))[1]

# For each comparison, the skewness that the others of its model family lend it.
lent_skewness <- function(comparisons, q) {
  if (method_of(q) != "t" || identical(q$adjust, "none") || q$command == "rank") return(rep(0, length(comparisons)))
  samples <- lapply(comparisons, function(comparison) {
    samples <- lapply(comparison$against, sample_of, q)
    samples[[best_of(samples, harm_of[[comparison$labels$metric]])]]
  })
  n <- field(samples, "n")
  g <- field(samples, "k") * sqrt(n)
  lends <- n >= 3 & !field(samples, "constant")
  of_families <- q$command == "interaction" && (q$across %or% "family") == "family"
  kin <- sapply(comparisons, function(x) paste(c(x$labels$family, if (of_families) x$labels$versus), collapse = " "))
  sapply(seq_along(comparisons), function(i) {
    if (!lends[i]) return(0)
    size <- n[lends & kin == kin[i]]
    v <- mean(6 * size * (size - 1) / ((size - 2) * (size + 1) * (size + 3)))
    usual <- mean(g[lends & kin == kin[i]])
    (1.5 + 8 / n[i]) * sign(usual) * max(abs(usual) - sqrt(v / length(size)), 0)
  })
}

# A comparison has labels, and `against` each candidate a list of parts. Fields that start with a dot are for judged().
tested <- function(comparison, lent, q) {
  q$lent <- lent
  harm <- harm_of[[comparison$labels$metric]]
  samples <- lapply(comparison$against, sample_of, q)
  winner <- best_of(samples, harm)
  parts <- comparison$against[[winner]]
  s <- samples[[winner]]
  row <- c(comparison$labels, described(parts, comparison$against, harm, q), verdict = "not_tested",
           .harm = harm * !comparison$between)
  if (!is.null(comparison$sides)) row[c("mean", "mean_reference")] <- comparison$sides
  row$baseline <- names(samples)[winner]
  margin <- if (!identical(row$summary, "trend")) size_of(q$margin, row$metric)
  if (!is.null(margin)) row$margin_verdict <- "not_tested"
  if (s$n < (if (is.null(q$cluster)) 1 else 10)) return(row)
  row$std_error <- exact(s$se)
  if (equal_labels(parts) && !s$constant) row$.pilot <- weighted_sum(parts, difference)
  if (!is.null(margin) && s$n > 1) row <- c(row, margin_tests(comparison, samples, margin, harm, q))
  modifyList(row, test_of_zero(samples, winner, parts, harm, q))
}

having <- function(rows, name) which(vapply(rows, function(row) !is.null(row[[name]]), NA))
adjusted <- function(p, q) p.adjust(p, sub("bh", "BH", q$adjust %or% "holm"))
cannot_reject <- function(least, q) {
  least > alpha_of(q) / if (isTRUE(q$adjust %in% c("bh", "none"))) 1 else length(least)
}
set_field <- function(rows, at, name, values) {
  rows[at] <- Map(function(row, value) replace(row, name, value), rows[at], values)
  rows
}

with_verdicts <- function(rows, q) {
  at <- having(rows, ".p")
  if (!length(at)) return(rows)
  p <- adjusted(field(rows[at], ".p"), q)
  shown <- c("better", "differs", "worse")[2 + sign(field(rows[at], ".side") * field(rows[at], ".harm"))]
  verdict <- ifelse(p < alpha_of(q), shown, "inconclusive")
  verdict[cannot_reject(field(rows[at], ".least"), q)] <- "not_tested"
  set_field(set_field(rows, at, "p_adjusted", p), at, "verdict", verdict)
}

with_margin_verdicts <- function(rows, q) {
  at <- having(rows, ".claims")
  if (!length(at)) return(rows)
  p <- do.call(rbind, lapply(rows[at], `[[`, ".claims"))
  p[] <- apply(p, 2, adjusted, q)
  held <- apply(p < alpha_of(q), 1, match, x = TRUE)
  read <- ifelse(is.na(held), ifelse(is.na(p[, "non_inferior"]), 1, 2), held)
  rows <- set_field(rows, at, "p_margin_adjusted", p[cbind(seq_along(at), read)])
  verdict <- ifelse(is.na(held), "inconclusive", colnames(p)[held])
  verdict[cannot_reject(field(rows[at], ".margin_least"), q)] <- "not_tested"
  set_field(rows, at, "margin_verdict", verdict)
}

with_replicates <- function(rows, q) {
  tests <- length(having(rows, ".p"))
  margin_tests <- length(having(rows, ".claims"))
  lapply(rows, function(row) {
    detect <- if (!identical(row$summary, "trend") && !is.null(row$.pilot)) size_of(q$detect, row$metric)
    if (!is.null(detect)) {
      delta <- detect$size * if (detect$relative) row$mean_reference else 1
      row$replicates_to_detect <- replicates_for(delta, row$.pilot, "two.sided", tests, q)
    }
    if (!is.null(row$.room)) {
      row$replicates_needed <- max(replicates_for(row$.room, row$.pilot, "one.sided", margin_tests, q),
                                   if (row$margin_verdict == "inconclusive") row$replicates + 1)
    }
    row
  })
}

# The rows of comparisons, in their order. Those with equal `family` are adjusted together.
judged <- function(comparisons, q, family = field(lapply(comparisons, `[[`, "labels"), "metric")) {
  rows <- vector("list", length(comparisons))
  for (members in split(seq_along(rows), family)) {
    rows[members] <- Map(tested, comparisons[members], lent_skewness(comparisons[members], q), list(q))
    at <- members[having(rows[members], "p_value")]
    if (length(at)) rows <- set_field(rows, at, "p_holm", p.adjust(field(rows[at], "p_value"), "holm"))
    rows[members] <- with_replicates(with_margin_verdicts(with_verdicts(rows[members], q), q), q)
  }
  rows
}
