# Write collect_metrics(summarize = FALSE) of a workflow set under several resampling schemes.
suppressMessages(library(tidymodels))
set.seed(1)
blocks <- list(engine = mpg ~ disp + hp, all = mpg ~ disp + hp + wt + qsec)
tree <- decision_tree(mode = "regression", min_n = 5)
fixed <- workflow_set(blocks, list(linear = linear_reg(), tree = tree))

export <- function(results, path) write.csv(collect_metrics(results, summarize = FALSE), path, row.names = FALSE)
resample <- function(splits) workflow_map(fixed, "fit_resamples", resamples = splits, seed = 1)

folds <- vfold_cv(mtcars, v = 3)
export(resample(folds), "tidymodels-vfold.csv")
export(resample(vfold_cv(mtcars, v = 3, repeats = 2)), "tidymodels-repeated.csv")
export(resample(bootstraps(mtcars, times = 3, apparent = TRUE)), "tidymodels-bootstraps.csv")

tuned <- workflow_set(blocks, list(linear = linear_reg(), tree = set_args(tree, tree_depth = tune())))
export(workflow_map(tuned, "tune_grid", resamples = folds, grid = 3, seed = 1), "tidymodels-tuned.csv")
export(tune_grid(set_args(tree, tree_depth = tune()), blocks$all, folds, grid = 3), "tidymodels-tune-grid.csv")
write.csv(collect_metrics(resample(folds)), "tidymodels-summarized.csv", row.names = FALSE)
