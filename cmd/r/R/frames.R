# Data frames to and from Parquet. The program alone decides which label a typed value is.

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
  columns <- stats::setNames(lapply(columns, plain_column), utf8(as.character(names(columns))))
  options <- nanoparquet::parquet_options(write_arrow_metadata = FALSE, write_minmax_values = FALSE)
  # Without row_groups, nanoparquet fails on a table that has no rows.
  nanoparquet::write_parquet(list2DF(columns), path, compression = "uncompressed", row_groups = 1L, options = options)
  path
}

# A column as numbers, truth values, or text in UTF-8. Any other class, such as a date, is the text that R prints.
plain_column <- function(column) {
  if (is.logical(column) || is.numeric(column) && !inherits(column, "integer64")) {
    return(as.vector(unclass(column)))
  }
  if (!is.factor(column)) {
    column <- as.character(column)
    column <- factor(column, levels = unique(column))
  }
  factor_of(as.integer(column), utf8(levels(column)))
}

factor_of <- function(codes, levels) structure(codes, levels = levels, class = "factor")

# The rows of a result, with labels as factors. The rest of the result is the attribute "about".
read_frame <- function(path, chart = NULL) {
  frame <- nanoparquet::read_parquet(path, options = nanoparquet::parquet_options(class = character()))
  file <- nanoparquet::read_parquet_metadata(path)
  for (i in which(file$schema$type[-1] == "INT64")) { # they come as doubles
    if (all(abs(frame[[i]]) <= .Machine$integer.max, na.rm = TRUE)) frame[[i]] <- as.integer(frame[[i]])
  }
  names(frame) <- utf8(names(frame))
  pairs <- file$file_meta_data$key_value_metadata[[1]]
  metadata <- as.list(stats::setNames(utf8(pairs$value), pairs$key))
  if (is.null(metadata$ceteris.text)) {
    return(frame)
  }

  # The JSON is not simplified, which would take the label "NA" for a missing value.
  levels <- jsonlite::parse_json(metadata$ceteris.levels)
  for (name in names(levels)) frame[[name]] <- factor(frame[[name]], as.character(levels[[name]]))
  about <- lapply(jsonlite::parse_json(metadata$ceteris.about), function(x) if (is_texts(x)) as.character(x) else x)
  showing(structure(frame, about = about), metadata$ceteris.text, chart)
}

is_texts <- function(x) is.list(x) && is.null(names(x)) && all(vapply(x, is.character, logical(1)))
