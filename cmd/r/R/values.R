# R's values as the command line spells them.

# Text as it is, and numbers with every bit: 1e5 is the label 100000. What is missing stays NA.
spell <- function(x) {
  if (is.logical(x)) {
    tolower(x)
  } else if (is_plain_double(x)) {
    exact_digits(as.vector(unclass(x)))
  } else {
    utf8(as.character(x))
  }
}

is_plain_double <- function(x) is.double(x) && is.numeric(x) && !inherits(x, "integer64")

# The fewest digits, from 15 up, that read back as x. jsonlite reads them, since as.numeric() can be a bit off.
exact_digits <- function(x) {
  text <- sprintf("%.15g", x)
  text[is.na(x)] <- NA
  inexact <- which(is.finite(x))
  for (longer in c("%.16g", "%.17g")) {
    read <- unlist(jsonlite::parse_json(paste0("[", paste(text[inexact], collapse = ","), "]")))
    inexact <- inexact[read != x[inexact]]
    text[inexact] <- sprintf(longer, x[inexact])
  }
  text
}

# In a C locale, as batch jobs often have, enc2utf8() alone would spell unmarked UTF-8 as <c3><a9>.
utf8 <- function(text) {
  unmarked <- Encoding(text) == "unknown" & validUTF8(text)
  if (any(unmarked)) Encoding(text[unmarked]) <- "UTF-8"
  enc2utf8(text)
}

# An SQL parameter with its type, so that the text 007 stays text.
parameter <- function(name, value) {
  if (length(value) > 1) {
    fail(paste("the parameter", name, "must be one text or number"), "ceteris_usage")
  }
  if (length(value) == 0 || is.na(value)) {
    return(paste0(name, ":null="))
  }
  if (is.logical(value)) value <- as.integer(value)
  paste0(name, if (is.numeric(value)) ":number=" else ":text=", spell(value))
}
