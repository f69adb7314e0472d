# Times one call that stores or fetches a data frame, without the start of R and its packages.
# Usage: clients.R CALL PROGRAM ARGUMENT...
# The seconds go to stderr, and a summary of the scores to stdout.
library(ceteris, lib.loc = ".")
for (package in c("nanoparquet", "processx", "RSQLite")) loadNamespace(package)

arguments <- commandArgs(TRUE)
call <- arguments[1]
if (call == "ingest") scores <- nanoparquet::read_parquet(arguments[3])
if (call != "sqlite") w <- warehouse(arguments[if (call == "ingest") 4 else 3], binary = arguments[2])

start <- Sys.time()
scores <- switch(call,
  ingest = ingest(w, scores, condition = c("n", "snr"), quiet = TRUE),
  sql = sql(w, arguments[4]),
  sqlite = DBI::dbGetQuery(connection <- DBI::dbConnect(RSQLite::SQLite(), arguments[3]), arguments[4])
)
message(sprintf("%.6f", difftime(Sys.time(), start, units = "secs")))

if (call == "sqlite") DBI::dbDisconnect(connection)
if (call != "ingest") {
  cells <- split(scores$value, paste(scores$family, scores$strategy, sep = ","))
  cat("family,strategy,scores,mean", sprintf("%s,%d,%.17g", names(cells), lengths(cells), sapply(cells, mean)),
      sep = "\n")
}
