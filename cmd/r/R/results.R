# A result is a data frame that shows as the program prints it, or as its chart. Once changed, it shows as any other.

# chart is NULL, or the bytes of an image with its extension as the attribute "format".
showing <- function(frame, text, chart) {
  # An environment keeps str() short.
  shown <- list2env(list(text = text, chart = chart, columns = c(frame)), parent = emptyenv())
  structure(frame, shown = shown, class = c("ceteris_result", class(frame)))
}

is_unchanged <- function(x) identical(c(x), attr(x, "shown")$columns)

ordinary <- function(x) structure(x, shown = NULL, class = setdiff(class(x), "ceteris_result"))

`[.ceteris_result` <- function(x, ...) {
  part <- NextMethod()
  if (is.data.frame(part)) ordinary(part) else part
}

# SVG is sharp and keeps its size, but only a web page can hold it.
chart_format <- function() if (isTRUE(getOption("knitr.in.progress")) && !knitr::is_html_output()) "png" else "svg"

read_chart <- function(path) {
  if (file.exists(path)) structure(readBin(path, "raw", file.size(path)), format = sub(".*[.]", "", path))
}

save_chart <- function(chart, stem) {
  path <- paste0(stem, ".", attr(chart, "format"))
  dir.create(dirname(path), showWarnings = FALSE, recursive = TRUE)
  writeBin(as.vector(chart), path)
  path
}

print.ceteris_result <- function(x, ...) {
  if (!is_unchanged(x) || ...length() > 0) {
    print(ordinary(x), ...)
    return(invisible(x))
  }
  shown <- attr(x, "shown")
  if (!is.null(shown$chart) && interactive()) view(save_chart(shown$chart, tempfile("chart-")))
  cat(for_system(shown$text))
  invisible(x)
}

# nolint start: object_name_linter. These are methods of other packages' generics.
knit_print.ceteris_result <- function(x, ...) {
  shown <- attr(x, "shown")
  if (!is_unchanged(x)) {
    knitr::knit_print(ordinary(x), ...)
  } else if (is.null(shown$chart)) {
    cat(shown$text)
  } else {
    # The name has the picture's digest, since one chunk may show several.
    stem <- paste0(knitr::fig_path(), "-", digest::digest(shown$chart, "crc32"))
    knitr::knit_print(knitr::include_graphics(save_chart(shown$chart, stem)), ...)
  }
}

repr_text.ceteris_result <- function(obj, ...) if (is_unchanged(obj)) attr(obj, "shown")$text else NextMethod()

# Jupyter would prefer a table in HTML, LaTeX or Markdown to the text. NAMESPACE makes this the method of all three.
repr_if_changed <- function(obj, ...) if (!is_unchanged(obj)) NextMethod()

repr_svg.ceteris_result <- function(obj, ...) {
  chart <- attr(obj, "shown")$chart
  if (is_unchanged(obj) && !is.null(chart)) utf8(rawToChar(chart))
}
# nolint end
