# Write bmr$score(), with a learner that sometimes fails and has a fallback.
library(mlr3)
library(data.table)
lgr::get_logger("mlr3")$set_threshold("error")
set.seed(1)

# score() has list columns, which no CSV writer takes.
atomic <- function(scores) scores[, !vapply(scores, is.list, TRUE), with = FALSE]

flaky <- lrn("classif.debug", error_train = 0.5)
flaky$encapsulate("evaluate", lrn("classif.featureless"))
learners <- list(lrn("classif.rpart"), lrn("classif.featureless"), flaky)
bmr <- benchmark(benchmark_grid(tsks(c("iris", "sonar", "wine")), learners, rsmp("cv", folds = 3)))
measures <- msrs(c("classif.ce", "classif.acc"))
fwrite(atomic(bmr$score(measures)), "mlr3-score.csv")

scores <- bmr$score(measures, conditions = TRUE)
print(vapply(scores, function(column) class(column)[1], ""))
print(try(fwrite(scores, tempfile())))
plain <- scores[, !c("task", "learner", "resampling")][, .SD, .SDcols = !patterns("^prediction")]
fwrite(plain[, `:=`(warnings = lengths(warnings), errors = lengths(errors))], "mlr3-errors.csv")

bmr <- benchmark(benchmark_grid(tsk("mtcars"), lrns(c("regr.rpart", "regr.featureless")),
                                rsmp("repeated_cv", folds = 3, repeats = 2)))
write.csv(atomic(bmr$score(msrs(c("regr.mse", "regr.rsq", "time_train")))), "mlr3-repeated.csv")
minimizes <- function(key) tryCatch(as.character(msr(key)$minimize), error = function(e) "?")
writeLines(paste(mlr_measures$keys(), vapply(mlr_measures$keys(), minimizes, "")), "mlr3-minimize.txt")
