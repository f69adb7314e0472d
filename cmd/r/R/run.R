# A call as a command line, and its outcome as a value or a condition.

exit <- c(usage = 2, refused = 3, unmet = 4)

run <- function(w, command, given, wanted = "json") {
  if (!inherits(w, "ceteris_warehouse")) {
    fail(paste0("the first argument of ", command, "() must be a warehouse()"), "ceteris_usage")
  }
  folder <- tempfile("ceteris-")
  dir.create(folder)
  on.exit(unlink(folder, recursive = TRUE))
  file <- function(name) file.path(folder, name)

  line <- command_line(given, folder)
  settings <- c(CETERIS_DB = w[["path"]], CETERIS_FORMAT = wanted, CETERIS_FINDINGS = file("findings"))
  status <- processx::run(
    w[["binary"]], for_system(c(command, line$words)),
    env = c("current", settings), error_on_status = FALSE,
    stdin = line$stdin, stdout = file("printed"), stderr = file("said")
  )$status
  said <- sub("\n$", "", read_text(file("said")))

  if (file.exists(file("findings"))) {
    fail(said, "ceteris_refused", findings = read_frame(read_text(file("findings"))))
  }
  # Exit 3 with no findings set aside is check's, whose result they are.
  if (!status %in% c(0, exit[c("refused", "unmet")])) {
    said <- if (nzchar(said)) sub("^error: ", "", said) else paste("exit status", status)
    fail(said, if (identical(status == exit[["usage"]], TRUE)) "ceteris_usage")
  }
  result <- read_result(read_text(file("printed")), is_text = !is.null(given[["format"]]))
  for (remark in attr(result, "about")$remarks) message(remark)
  if (status == exit[["unmet"]]) {
    fail(said, "ceteris_unmet", result = result)
  }
  if (nzchar(said)) message(said)
  if (is.null(result)) invisible(NULL) else result
}

fail <- function(message, class = NULL, ...) {
  stop(errorCondition(message, ..., class = c(class, "ceteris_error")))
}

# Named values are flags, and the others arguments. Data frames are written into the folder.
command_line <- function(given, folder) {
  flags <- if (is.null(names(given))) character(length(given)) else names(given)
  is_flag <- nzchar(flags)
  words <- Map(words_of, given, file.path(folder, sprintf("table-%d", seq_along(given))), is_flag)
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
    return(write_frame(value, paste0(table_path, ".csv")))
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
  keys <- if (is_flag && !is.null(names(value))) sub("(.)$", "\\1=", utf8(names(value))) else character(length(words))
  sprintf("%s%s", rep(keys, lengths(words)), as.character(unlist(words)))
}

# Commands that have no --format print plain text, whatever is wanted.
read_result <- function(printed, is_text) {
  if (startsWith(printed, "<!DOCTYPE html>")) {
    structure(printed, class = "ceteris_report")
  } else if (startsWith(printed, "{\n") && !is_text) {
    read_frame(printed)
  } else if (nzchar(printed)) {
    structure(printed, class = "ceteris_text")
  }
}

read_text <- function(path) utf8(rawToChar(readBin(path, "raw", file.size(path))))

# Unmarked, UTF-8 reaches the program as it is. Marked, a C locale would spell it <U+00E9>.
for_system <- function(words) {
  if (.Platform$OS.type == "unix") Encoding(words) <- "unknown"
  words
}
