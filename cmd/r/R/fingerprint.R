# The Python module and docs/recording.md compute the same text. Fifteen digits are what survives write.csv().

fingerprint <- function(ids, outcomes = NULL) {
  if (anyNA(ids) || anyNA(outcomes)) {
    fail("an id or an outcome is missing; fingerprint the cases that were scored")
  }
  text <- function(x) if (is_plain_double(x) || is.logical(x)) sprintf("%.15g", as.double(x)) else spell(x)
  lines <- text(ids)
  if (!is.null(outcomes)) {
    outcomes <- text(outcomes)
    if (length(outcomes) != length(lines)) {
      fail(sprintf("there are %d ids and %d outcomes", length(lines), length(outcomes)))
    }
    lines <- paste(lines, outcomes, sep = "\t")
  }
  joined <- paste(sort(lines, method = "radix"), collapse = "\n") # radix ignores the locale
  substr(digest::digest(joined, "sha256", serialize = FALSE), 1, 16)
}
