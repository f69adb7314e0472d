# These run a real ceteris. `go test ./cmd/ceteris -run Clients` installs the package and puts one on the path.
library(testthat)
greeting <- capture.output(library(ceteris), type = "message")

scores <- data.frame(n = 1e5, replicate = sleep$ID, strategy = c("rna", "early")[sleep$group], r2 = sleep$extra / 10)
holding <- function(...) {
  w <- warehouse(tempfile("a study; $HOME"))
  suppressMessages(ingest(w, ...))
  w
}
quietly <- suppressMessages
labels_of <- function(frame) unname(vapply(frame, as.character, character(nrow(frame))))

test_that("a contrast on a data frame from an .rds file is t.test", {
  saveRDS(scores, path <- tempfile(fileext = ".rds"))
  w <- warehouse(tempfile())
  expect_message(ingest(w, readRDS(path), condition = "n"), "20 new scores")
  expect_message(row <- contrast(w, baseline = "rna", where = c(n = 1e5), seed = NULL), "--where n=100000")
  reference <- t.test(scores$r2[11:20], scores$r2[1:10], paired = TRUE)
  expect_equal(c(row$conf_low, row$conf_high, row$p_value), c(reference$conf.int, reference$p.value))
  expect_identical(labels_of(row[c("n", "strategy", "verdict")]), c("100000", "early", "better"))
  expect_identical(attr(row, "about")$metrics$r2$better, "higher")
  expect_identical(runs(w)$files, "stdin")
})

test_that("labels stay text, in any locale", {
  labels <- c("007", "7", "NA", "Inf", "1e3", "TRUE", "=a", "'=a", "a,\"b\";c", "two\nlines", "\u00e9\u6a21", "--help")
  locale <- Sys.getlocale("LC_CTYPE")
  on.exit(Sys.setlocale("LC_CTYPE", locale))
  for (each in c(locale, "C")) {
    Sys.setlocale("LC_CTYPE", each)
    w <- holding(data.frame(family = factor(labels), mse = 1.5, site = "007"), condition = "site")
    expect_setequal(levels(cells(w)$family), labels)
    expect_identical(levels(cells(w)$site), "007")
    for (label in labels) {
      expect_identical(levels(quietly(cells(w, family = label))$family), label)
      expect_identical(sql(w, "SELECT family FROM scores WHERE family = :f", list(f = label))$family, label)
    }
    unmarked <- rawToChar(as.raw(c(0xc3, 0xa9)))
    expect_identical(levels(cells(holding(data.frame(family = unmarked, mse = 1)))$family), "\u00e9")
  }
  latin1 <- iconv("\u00e9", "UTF-8", "latin1")
  expect_identical(levels(cells(holding(data.frame(family = latin1, mse = 1)))$family), "\u00e9")
})

test_that("numbers keep every bit, and labels their short form", {
  set.seed(1)
  gain <- c(rnorm(5000) * 10^sample(-200:200, 5000, TRUE), 0.1 + 0.2, 2^-1074, 1e20, 2^62, NA)
  w <- holding(data.frame(replicate = seq_along(gain), gain, snr = 0.1), higher_is_better = "gain", condition = "snr")
  expect_identical(sql(w, "SELECT value FROM scores ORDER BY replicate + 0")$value, gain)
  expect_identical(as.list(cells(w)[c("snr", "failed")]), list(snr = factor("0.1"), failed = 1L))
})

test_that("sql keeps types", {
  w <- holding(scores, condition = "n")
  params <- list(a = "007", b = 7L, c = 0.1 + 0.2, d = -Inf, e = TRUE, f = NA)
  row <- sql(w, "-- all kinds\nSELECT :a a, :b b, :c c, :d d, :e e, :f f", params)
  expect_identical(c(row), modifyList(params, list(e = 1L, f = NA_real_)))
  expect_identical(sql(w, "SELECT 'a' x UNION ALL SELECT 0.1 + 0.2")$x, c("a", "0.30000000000000004"))
  expect_named(sql(w, "SELECT 1 condition, 2 b WHERE 0"), c("condition", "b"))
})

test_that("several frames go in, also as a flag, and a factor may have a field's name", {
  frame <- setNames(scores, c("df", "replicate", "model", "r2"))
  names <- data.frame(model = c("rna", "early"), strategy = c("one", "both"))
  w <- holding(split(frame, frame$model), lookup = names, condition = "df")
  row <- contrast(w, baseline = "one")
  expect_identical(list(row$strategy, row$condition_df, row$df), list(factor("both"), factor("100000"), 9))
})

test_that("columns of other classes are the labels that R prints", {
  frame <- data.frame(day = as.Date("2024-03-01"), deep = TRUE, n = I(200), seed = NA_character_, mse = 1.5)
  frame$at <- as.POSIXct("2024-03-01 12:30:00", tz = "Asia/Tokyo")
  factors <- c("day", "deep", "n", "at")
  rows <- cells(holding(frame, condition = factors))
  expect_identical(labels_of(rows[factors]), c("2024-03-01", "true", "200", "2024-03-01 12:30:00"))
  named <- data.frame(mse = c(1.5, 2), row.names = c("a", "b"))
  expect_identical(levels(cells(holding(named, map = "strategy=column_1"))$strategy), c("a", "b"))
})

test_that("labels are factors in the printed order", {
  w <- holding(lapply(c(100, 50, 200), function(size) transform(scores, n = size)), condition = "n")
  expect_identical(levels(contrast(w, baseline = "rna")$n), c("50", "100", "200"))
})

test_that("a result shows as printed until it is changed", {
  w <- holding(scores, condition = "n")
  rows <- contrast(w, baseline = "rna")
  text <- contrast(w, baseline = "rna", format = "text")
  expect_identical(capture.output(rows), capture.output(text))
  expect_identical(repr::repr_text(rows), unclass(text))
  expect_null(repr::repr_html(rows))
  expect_identical(class(rows[1, ]), "data.frame")
  rows$mean <- 123.25
  expect_identical(capture.output(rows), capture.output(as.data.frame(rows)))
  expect_match(repr::repr_html(rows), "123.25")
})

test_that("a chart without a file shows inline", {
  w <- holding(scores, condition = "n")
  quietly(contrast(w, baseline = "rna", chart = "forest", figure = path <- tempfile(fileext = ".svg")))
  said <- capture_messages(rows <- contrast(w, baseline = "rna", chart = "forest"))
  expect_false(any(grepl("drew", said)))
  expect_identical(charToRaw(repr::repr_svg(rows)), readBin(path, "raw", file.size(path)))
})

test_that("blocks runs, with a display table", {
  frame <- transform(scores, blocks = ifelse(strategy == "rna", "rna", "rna+cnv"))
  w <- holding(transform(frame, n = 50), transform(frame, n = 100), condition = "n")
  rows <- quietly(blocks(w, display = data.frame(name = "n", label = 100, show = "Large")))
  expect_identical(c(levels(rows$block), levels(rows$n)), c("cnv", "100", "50"))
  expect_equal(rows$estimate, c(0.158, 0.158))
  expect_output(print(rows), "Large")
})

test_that("an empty selection is an error", {
  w <- holding(scores[-1], condition = character())
  expect_error(cells(w, where = list(replicate = integer())), "replicate is empty", class = "ceteris_usage")
  expect_error(cells(w, where = list(replicate = NULL)), "replicate is empty", class = "ceteris_usage")
  expect_error(cells(w, strategy = character()), "strategy is empty", class = "ceteris_usage")
  expect_error(report(w, list()), "is empty", class = "ceteris_usage")
  expect_identical(nrow(cells(w, where = list(), strategy = NULL)), 2L)
})

test_that("library() names only the functions that it does mask", {
  expect_identical(greeting, character())
  detach("package:ceteris")
  attach(list(sql = identity), name = "other")
  expect_message(library(ceteris), "other both define sql;")
})

test_that("a missing program is explained", {
  expect_error(warehouse(binary = "absent"), "go -C ceteris install", class = "ceteris_error")
})

test_that("a refusal carries its findings", {
  w <- holding(scores[-20, ], condition = "n")
  refusal <- expect_error(contrast(w, baseline = "rna"), "refused", class = "ceteris_refused")
  expect_identical(labels_of(refusal$findings[c("strategy", "replicate")]), c("early", "10"))
  expect_identical(c(check(w)), c(refusal$findings))
  expect_named(quietly(check(w, strategy = "rna")), names(refusal$findings))
})

test_that("errors say what to do", {
  expect_error(holding(setNames(scores, c("n", "seed", "strategy", "r2"))), "replicate=seed", class = "ceteris_error")
  expect_error(holding(data.frame(mse = 1:2, errors = I(list(NULL, "oops")))), "lists or matrices: errors")
  expect_error(holding(scores[0, ]), "no rows", class = "ceteris_error")
  w <- holding(scores, condition = "n")
  expect_error(contrast(w, basline = "rna"), "did you mean --baseline", class = "ceteris_usage")
  expect_error(contrast(w, baseline = NA), "is NA", class = "ceteris_usage")
  unmet <- expect_error(contrast(w, baseline = "early", expect = "better"), class = "ceteris_unmet")
  expect_identical(unmet$result$verdict, "worse")
})

test_that("a report of a frame stores nothing, and shows in knitr", {
  w <- warehouse(tempfile())
  page <- quietly(report(w, scores, condition = "n", baseline = "rna"))
  expect_false(file.exists(w$path))
  expect_match(knitr::knit_print(page), "srcdoc=\"<!DOCTYPE html>[^\"\n]*early[^\"\n]*\"></iframe>")
})

test_that("every command runs, and R's own functions keep working", {
  w <- warehouse(tempfile())
  writeLines("baseline = 'rna'", path <- tempfile(fileext = ".toml"))
  quietly(plan(w, "add", path))
  expect_identical(plan(w, "show")$version, 1L)
  quietly(merge(w, holding(scores, condition = "n")))
  expect_output(print(quietly(w$contrast(format = "latex"))), "toprule")
  expect_match(w$help("contrast"), "--baseline")
  expect_identical(nrow(quietly(rank(w))), 2L)
  expect_identical(rank(c(3, 1, 1), ties.method = "min"), c(3L, 1L, 1L))
  expect_identical(interaction(1:2, c("a", "b")), base::interaction(1:2, c("a", "b")))
})

test_that("the fingerprint is that of sha256sum", {
  expect_identical(fingerprint(c(2, 1e5, 10)), "fbc1bf72cb3885ff")
  expect_identical(fingerprint(factor(c("\uff21", "\U1F600", "_x", "\u00e9", "b", "Z", "a b"))), "d323871bfd2b2842")
  expect_identical(fingerprint(c(2, 10, 1), c(0.1 + 0.2, 1e5, -1e-5)), "73440a10e9823f22")
  expect_identical(fingerprint(1:2, c(TRUE, FALSE)), fingerprint(2:1, factor(0:1)))
  expect_error(fingerprint(1:2, 1), "2 ids and 1 outcomes")
  expect_error(fingerprint(1:2, c(1, NA)), "missing")
})
