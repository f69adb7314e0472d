# A call as a command line, and its outcome as a value or a condition.

exit <- c(usage = 2, refused = 3, unmet = 4)

run <- function(w, command, given, wanted = "parquet") {
  if (!inherits(w, "ceteris_warehouse")) {
    fail(paste0("the first argument of ", command, "() must be a warehouse()"), "ceteris_usage")
  }
  folder <- tempfile("ceteris-")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  file <- function(name) file.path(folder, name)
  findings <- file("findings.parquet")
  chart <- file(paste0("chart.", chart_format()))
  if (!is.null(given[["chart"]]) && is.null(unlist(given[c("figure", "format", "output")]))) given$figure <- chart

  line <- command_line(given, folder)
  settings <- c(CETERIS_DB = w[["path"]], CETERIS_FORMAT = wanted, CETERIS_FINDINGS = findings)
  status <- processx::run(
    w[["binary"]], for_system(c(command, line$words)),
    env = c("current", settings), error_on_status = FALSE,
    stdin = line$stdin, stdout = file("printed"), stderr = file("said")
  )$status
  said <- strsplit(read_text(file("said")), "\n", fixed = TRUE)[[1]]
  said <- paste(said[!startsWith(said, paste("drew", chart))], collapse = "\n")

  if (file.exists(findings)) {
    fail(said, "ceteris_refused", findings = read_frame(findings))
  }
  # Exit 3 with no findings set aside is check's, whose result they are.
  if (!status %in% c(0, exit[c("refused", "unmet")])) {
    said <- if (nzchar(said)) sub("^error: ", "", said) else paste("exit status", status)
    fail(said, if (identical(status == exit[["usage"]], TRUE)) "ceteris_usage")
  }
  result <- read_result(file("printed"), read_chart(chart))
  if (status == exit[["unmet"]]) {
    fail(said, "ceteris_unmet", result = result)
  }
  if (nzchar(said)) message(said)
  if (is.null(result)) invisible(NULL) else result
}

fail <- function(message, class = NULL, ...) {
  stop(errorCondition(message, ..., class = c(class, "ceteris_error")))
}

# Leaving out one of these flags selects everything, which is the opposite of what an empty vector asks for.
selections <- c("family", "strategy", "noise_block", "metric", "best_of")

demand_some <- function(empty) {
  if (length(empty) > 0) {
    fail(paste(empty[1], "is empty, so nothing is selected; give at least one value, or leave it out"), "ceteris_usage")
  }
}

# Named values are flags, and the others arguments. Data frames are written into the folder.
command_line <- function(given, folder) {
  flags <- if (is.null(names(given))) character(length(given)) else names(given)
  is_flag <- nzchar(flags)
  words <- Map(words_of, given, file.path(folder, sprintf("table-%d", seq_along(given))), is_flag)
  is_empty <- lengths(words) == 0 & !vapply(given, is.null, logical(1))
  demand_some(ifelse(is_flag, flags, "an argument")[is_empty & (!is_flag | chartr(".", "_", flags) %in% selections)])
  options <- Map(sprintf, list("--%s=%s"), chartr("_.", "--", flags[is_flag]), words[is_flag])
  arguments <- as.character(unlist(words[!is_flag]))
  dashes <- if (any(startsWith(arguments, "-"))) "--"

  # A lone data frame is piped, so that the run records no name of a temporary file.
  is_piped <- sum(!is_flag) == 1 && is.data.frame(given[!is_flag][[1]])
  list(
    words = c(unlist(options, use.names = FALSE), dashes, if (is_piped) "-" else arguments),
    stdin = if (is_piped) arguments
  )
}

words_of <- function(value, table_path, is_flag) {
  if (is.data.frame(value)) {
    return(write_frame(value, paste0(table_path, ".parquet")))
  }
  if (inherits(value, "ceteris_warehouse")) {
    return(value[["path"]])
  }
  words <- if (is.list(value)) {
    Map(words_of, value, sprintf("%s-%d", table_path, seq_along(value)), FALSE)
  } else {
    as.list(spell(value))
  }
  if (anyNA(words, recursive = TRUE)) {
    fail("an argument is NA; for the label, write \"NA\", and to leave a flag out, NULL", "ceteris_usage")
  }
  if (is_flag) demand_some(names(value)[lengths(words) == 0])
  keys <- if (is_flag && !is.null(names(value))) sub("(.)$", "\\1=", utf8(names(value))) else character(length(words))
  sprintf("%s%s", rep(keys, lengths(words)), as.character(unlist(words)))
}

# Commands that have no --format print plain text, whatever is wanted.
read_result <- function(path, chart) {
  if (identical(readBin(path, "raw", 4), charToRaw("PAR1"))) {
    return(read_frame(path, chart))
  }
  printed <- read_text(path)
  if (nzchar(printed)) {
    structure(printed, class = if (startsWith(printed, "<!DOCTYPE html>")) "ceteris_report" else "ceteris_text")
  }
}

read_text <- function(path) utf8(rawToChar(readBin(path, "raw", file.size(path))))

# Unmarked, UTF-8 reaches the program as it is. Marked, a C locale would spell it <U+00E9>.
for_system <- function(words) {
  if (.Platform$OS.type == "unix") Encoding(words) <- "unknown"
  words
}
