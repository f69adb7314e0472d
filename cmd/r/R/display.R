# How text and reports show at a prompt, in knitr and in Jupyter.

print.ceteris_text <- function(x, ...) {
  cat(x)
  invisible(x)
}

view <- function(path) getOption("viewer", utils::browseURL)(path)

report_summary <- "<ceteris report: show it in a notebook, or save it with report(w, output = \"report.html\")>"

print.ceteris_report <- function(x, ...) {
  if (interactive()) {
    path <- tempfile("report-", fileext = ".html")
    writeBin(charToRaw(x), path)
    view(path)
  }
  cat(report_summary, "\n", sep = "")
  invisible(x)
}

# A frame keeps the page's styles out of the notebook. The base keeps its links inside the frame.
framed <- function(report) {
  page <- sub("<head>", "<head><base href=\"about:srcdoc\">", unclass(report), fixed = TRUE)
  page <- gsub("\"", "&quot;", gsub("&", "&amp;", page, fixed = TRUE), fixed = TRUE)
  page <- gsub("\n", "&#10;", page, fixed = TRUE) # on one line, Markdown leaves it alone
  paste0(
    "<div><iframe title=\"ceteris report\" style=\"width: 100%; height: 80vh; border: 0\" ",
    "sandbox=\"allow-scripts allow-downloads\" srcdoc=\"", page, "\"></iframe></div>"
  )
}

# nolint start: object_name_linter. These are methods of other packages' generics.
knit_print.ceteris_report <- function(x, ...) knitr::asis_output(paste0("\n\n```{=html}\n", framed(x), "\n```\n\n"))

repr_html.ceteris_report <- function(obj, ...) framed(obj)

repr_text.ceteris_report <- function(obj, ...) report_summary
# nolint end
