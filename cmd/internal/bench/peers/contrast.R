library(data.table)
setDTthreads(0) # all cores
scores <- fread(commandArgs(TRUE), showProgress = FALSE)
early <- scores[metric == "mse" & strategy == "early"]
single <- scores[metric == "mse" & strategy == "block_a"]
early[single, difference := value - i.value, on = .(n, snr, family, replicate, split)]
stopifnot(nrow(early) == nrow(single), !anyNA(early$difference))
replicates <- early[, .(difference = mean(difference)), by = .(n, snr, family, replicate)]
result <- replicates[
  ,
  .(replicates = .N, estimate = mean(difference), sd_diff = sd(difference)),
  keyby = .(n, snr, family)
]
fwrite(result)
