# The paired DeLong test of early against block_a on AUC. Times pROC's part on stderr.
library(data.table)
suppressMessages(library(pROC))
rows <- fread(commandArgs(TRUE), showProgress = FALSE)
early <- rows[strategy == "early"]
single <- rows[strategy == "block_a"]
stopifnot(identical(early$case, single$case))

start <- proc.time()[["elapsed"]]
curve <- function(model) roc(model$truth, model$prediction, levels = 0:1, direction = "<")
test <- roc.test(curve(early), curve(single), method = "delong", paired = TRUE)
message(sprintf("%.6f", proc.time()[["elapsed"]] - start))

estimate <- test$estimate[[1]] - test$estimate[[2]]
fwrite(list(estimate = estimate, std_error = estimate / test$statistic[[1]]))
