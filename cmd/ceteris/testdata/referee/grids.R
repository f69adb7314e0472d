# From a long table of scores to the paired values that a comparison rests on.
# A cell is "family/strategy/noise_block", and a side of a comparison is a vector of weights named by cells.

factors <- c("n", "snr")
harm_of <- c(mse = 1, accuracy = -1)

`%or%` <- function(a, b) if (is.null(a)) b else a
cell <- function(...) paste(..., sep = "/")
roles <- function(name) setNames(as.list(strsplit(name, "/")[[1]]), c("family", "strategy", "noise_block"))
flat <- function(lists) do.call(c, unname(lists))
field <- function(items, name) unname(sapply(items, `[[`, name))
average <- function(x) if (length(x)) mean(x) else NA
# Scores have three decimals, so ten are enough to tell a tie from a difference.
exact <- function(x) round(x, 10)
crossed <- function(...) expand.grid(..., stringsAsFactors = FALSE)
before_equals <- function(text) sub("=.*", "", text)
after_equals <- function(text) sub(".*=", "", text)

# Clauses with = on one name are alternatives. Every other clause must hold.
selected <- function(scores, q) {
  if (!is.null(q$metric)) scores <- scores[scores$metric %in% q$metric, ]
  clauses <- regmatches(q$where, regexec("^(\\w+)([!<>]?=?)(.*)$", q$where))
  for (clause in clauses) {
    labels <- scores[[clause[2]]]
    alternatives <- after_equals(q$where[startsWith(q$where, paste0(clause[2], "="))])
    holds <- switch(clause[3], "=" = labels %in% alternatives, "!=" = labels != clause[4],
                    match.fun(clause[3])(suppressWarnings(as.numeric(labels)), as.numeric(clause[4])))
    scores <- scores[holds | clause[2] == "noise_block" & labels == "none", ]
  }
  scores
}

with_fallbacks <- function(scores, q) {
  scores$substituted <- FALSE
  if (is.null(q$`on-failure`)) return(scores)
  role <- before_equals(q$`on-failure`)
  fallback <- scores
  fallback[[role]] <- after_equals(q$`on-failure`)
  fallback$noise_block[!fallback$strategy %in% scores$strategy[scores$noise_block != "none"]] <- "none"
  key <- function(x) do.call(paste, x[c("metric", factors, "replicate", "split", "family", "strategy", "noise_block")])
  value <- if (role == "value") as.numeric(fallback$value) else scores$value[match(key(fallback), key(scores))]
  scores$substituted <- is.na(scores$value) & !is.na(value)
  scores$value[scores$substituted] <- value[scores$substituted]
  scores
}

# A grid has a column for each cell, and a row for each split that any of them has.
grid_of <- function(scores, cells) {
  scores <- scores[scores$cell %in% cells, ]
  splits <- unique(scores[c("replicate", "split")])
  at <- cbind(match(paste(scores$replicate, scores$split), paste(splits$replicate, splits$split)),
              match(scores$cell, cells))
  values <- matrix(NA_real_, nrow(splits), length(cells), dimnames = list(NULL, cells))
  substituted <- stored <- !is.na(values)
  values[at] <- scores$value
  stored[at] <- TRUE
  substituted[at] <- scores$substituted
  list(values = values, stored = stored, substituted = substituted, replicate = splits$replicate,
       harm = harm_of[[scores$metric[1]]], site = setNames(scores$site, scores$replicate))
}

refuse <- function() stop(errorCondition("refused", class = "refusal"))

audit <- function(g, q) {
  sites <- length(unique(g$site))
  hidden <- is.null(q$pool) && is.null(q$cluster) && sites > 1 && sites <= length(unique(g$replicate)) / 2
  if (hidden || is.null(q$`drop-incomplete`) && anyNA(g$values)) refuse()
}

# ask(scores) gives the cells needed in a condition, and a function from their grid to a list of rows.
each_grid <- function(scores, q, ask, audited = TRUE) {
  keys <- c("metric", factors, q$by)
  chosen <- selected(scores, q)
  flat(lapply(split(chosen, do.call(paste, chosen[keys])), function(group) {
    asked <- ask(scores[scores$n == group$n[1] & scores$snr == group$snr[1], ])
    if (!length(asked$cells)) return(list())
    g <- grid_of(group, unique(asked$cells))
    if (audited) audit(g, q)
    lapply(unname(asked$rows(g)), function(row) replace(row, "labels", list(c(group[1, keys], row$labels))))
  }))
}

kept_splits <- function(g, cells, q) {
  gap <- rowSums(is.na(g$values[, cells, drop = FALSE])) > 0
  if (identical(q$`drop-incomplete`, "replicates")) !g$replicate %in% g$replicate[gap] else !gap
}

by_replicate <- function(x, g, keep) vapply(split(x[keep], g$replicate[keep]), mean, 0)
weighted <- function(values, weights) drop(values[, names(weights), drop = FALSE] %*% weights)

bounds <- function(g, weights) {
  net <- tapply(weights, names(weights), sum)
  seen <- range(g$values[, names(net)], na.rm = TRUE)
  sapply(c(-1, 1), function(direction) {
    filled <- g$values
    for (name in names(net)) filled[is.na(filled[, name]), name] <- seen[1 + (net[[name]] * direction > 0)]
    mean(by_replicate(weighted(filled, weights), g, TRUE))
  })
}

# Parts of one condition share their gaps, so their weights are joined first.
bounds_over <- function(parts) {
  grids <- lapply(parts, `[[`, "grid")
  rowSums(sapply(unique(grids), function(g) {
    bounds(g, flat(lapply(parts[sapply(grids, identical, g)], function(part) part$weight * part$cells)))
  }))
}

# A part is both sides' values on each unit of one condition. Gaps in the cells `together` drop a split or replicate.
part_of <- function(g, left, right, q, together = names(c(left, right))) {
  keep <- kept_splits(g, together, q)
  units <- function(weights) {
    x <- weighted(g$values, weights)
    if (identical(q$method, "corrected-t")) setNames(x[keep], which(keep)) else by_replicate(x, g, keep)
  }
  list(weight = 1, own = units(left), reference = units(right), replicates = length(unique(g$replicate[keep])),
       dropped = if (identical(q$`drop-incomplete`, "splits")) sum(!keep) else length(unique(g$replicate[!keep])),
       substituted = sum(g$substituted[keep, unique(together)]), grid = g, cells = c(left, -right))
}
