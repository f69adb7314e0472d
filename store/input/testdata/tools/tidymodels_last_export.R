# Write collect_metrics() of last_fit(), and of a workflow set whose model has an underscore in its name.
library(parsnip)
library(rsample)
library(tune)
library(workflowsets)
set.seed(1)
forest <- rand_forest(mode = "regression", trees = 20)

last <- last_fit(forest, mpg ~ disp + hp, initial_split(mtcars))
write.csv(collect_metrics(last, summarize = FALSE), "tidymodels-last-fit.csv", row.names = FALSE)

forests <- workflow_set(list(engine = mpg ~ disp + hp, all = mpg ~ .), list(forest))
fitted <- workflow_map(forests, "fit_resamples", resamples = vfold_cv(mtcars, v = 2), seed = 1)
write.csv(collect_metrics(fitted, summarize = FALSE), "tidymodels-forest.csv", row.names = FALSE)
