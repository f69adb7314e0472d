# Data frames to the CSV that ceteris reads, and from the JSON that it writes.

# Writes every column, and row names that say more than the row's number. Returns the path.
write_frame <- function(frame, path) {
  columns <- as.list(frame)
  nested <- vapply(columns, function(x) is.list(x) && !inherits(x, "POSIXlt") || NCOL(x) > 1, logical(1))
  if (any(nested)) {
    # Leaving them out unasked could lose the only sign of a failed fit, such as mlr3's errors.
    fail(paste0(
      "these columns hold lists or matrices: ", toString(names(columns)[nested]),
      ". Remove them, or make each a plain column, as lengths() does."
    ))
  }
  row_names <- attr(frame, "row.names")
  if (is.character(row_names)) columns <- c(list(row_names), columns)

  rows <- do.call(paste, c(unname(lapply(columns, csv_fields)), sep = ","))
  connection <- file(path, "wb")
  on.exit(close(connection))
  writeLines(c(paste(csv_fields(names(columns)), collapse = ","), rows), connection, useBytes = TRUE)
  path
}

# Each distinct value is spelled once, since labels repeat. Quotes keep a label from looking like a separator.
csv_fields <- function(column) {
  distinct <- column[!duplicated(column)]
  text <- spell(distinct)
  text[is.na(text)] <- ""
  if (!is.numeric(column)) {
    text <- sub("^('+[-=+@])", "'\\1", text) # ceteris takes one apostrophe for a spreadsheet's guard, and removes it
    text <- sprintf("\"%s\"", gsub("\"", "\"\"", text, fixed = TRUE))
  }
  text[match(column, distinct)]
}

# The rows of a JSON result, with a column for each factor. The rest of the result is the attribute "about".
read_frame <- function(text) {
  result <- jsonlite::parse_json(text) # not simplified, which would take the label "NA" for a missing value
  rows <- result[["rows"]]
  for (cell in result[["infinite"]]) rows[[cell$row + 1]][[cell$field]] <- cell$sign * Inf

  fields <- unlist(result[["columns"]])
  columns <- list()
  for (i in seq_along(fields)) {
    values <- lapply(rows, `[[`, i)
    if (fields[i] == "condition" && !is.null(result[["factors"]])) {
      columns <- c(columns, factor_columns(values, unlist(result[["factors"]]), fields[-i]))
    } else {
      columns <- c(columns, stats::setNames(list(as_column(values)), fields[i]))
    }
  }
  about <- result[setdiff(names(result), c("rows", "columns", "infinite"))]
  about <- lapply(about, function(x) if (is_texts(x)) as.character(x) else x)
  structure(list2DF(columns), about = about)
}

is_texts <- function(x) is.list(x) && is.null(names(x)) && all(vapply(x, is.character, logical(1)))

factor_columns <- function(conditions, factors, taken) {
  columns <- list()
  for (factor in factors) {
    head <- factor
    while (head %in% c(taken, names(columns))) head <- paste0("condition_", head)
    columns[[head]] <- vapply(conditions, function(x) c(x[[factor]], "")[1], character(1))
  }
  columns
}

as_column <- function(values) {
  is_null <- lengths(values) == 0
  if (all(is_null)) {
    return(rep(NA_real_, length(values)))
  }
  is_text <- vapply(values, is.character, logical(1))
  if (any(is_text)) {
    # SQL may put numbers among text, which unlist() would round.
    values[!is_text & !is_null] <- lapply(values[!is_text & !is_null], spell)
  }
  values[is_null] <- list(NA)
  unlist(values)
}
