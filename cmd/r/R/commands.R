# The warehouse and its commands. Nothing here checks data, so it cannot disagree with the program.

warehouse <- function(path = Sys.getenv("CETERIS_DB", "ceteris.db"), binary = "ceteris") {
  found <- unname(Sys.which(path.expand(binary)))
  if (!nzchar(found)) {
    fail(paste0("there is no program ", binary, ". ", how_to_get_the_program()))
  }
  # The folder is resolved now, so that setwd() does not change which file is meant.
  path <- file.path(normalizePath(dirname(path), mustWork = FALSE), basename(path))
  structure(list(path = path, binary = normalizePath(found)), class = "ceteris_warehouse")
}

how_to_get_the_program <- function() {
  url <- utils::packageDescription("ceteris")$RemoteUrl # remotes records where it found the package
  paste0(
    "This package needs the ceteris program, which Go 1.26 or later builds:\n",
    "  git clone ", if (is.null(url)) "URL" else url, " ceteris\n",
    "  go -C ceteris install ./cmd/ceteris\n",
    "Then put Go's bin folder on the path, or call warehouse(binary = \"~/go/bin/ceteris\")."
  )
}

print.ceteris_warehouse <- function(x, ...) {
  cat("<ceteris warehouse ", x[["path"]], ">\n", sep = "")
  invisible(x)
}

# w$name(...) runs any command, also one that has no function below.
`$.ceteris_warehouse` <- function(x, name) {
  switch(name,
    path = ,
    binary = x[[name]],
    sql = function(...) sql(x, ...),
    report = function(...) report(x, ...),
    function(...) run(x, name, list(...))
  )
}

command <- function(name) {
  function(w, ...) run(w, name, list(...))
}

# A command whose name R already uses leaves that function working on everything but a warehouse.
sharing_a_name <- function(name, package) {
  function(...) {
    if (...length() > 0 && inherits(..1, "ceteris_warehouse")) {
      return(run(..1, name, list(...)[-1]))
    }
    getExportedValue(package, name)(...)
  }
}

ingest <- command("ingest")
plan <- command("plan")
runs <- command("runs")
retract <- command("retract")
rescore <- command("rescore")
amend <- command("amend")
export <- command("export")
verify <- command("verify")
penalty <- command("penalty")
blocks <- command("blocks")
cells <- command("cells")
check <- command("check")
contrast <- sharing_a_name("contrast", "emmeans")
interaction <- sharing_a_name("interaction", "base")
decompose <- sharing_a_name("decompose", "stats")
rank <- sharing_a_name("rank", "base")

# For when emmeans is attached later, and its generic masks ours.
contrast.ceteris_warehouse <- function(object, ...) run(object, "contrast", list(...)) # nolint: object_name_linter.

merge.ceteris_warehouse <- function(x, y, ...) run(x, "merge", list(y, ...))

report <- function(w, ...) run(w, "report", list(...), wanted = "html")

sql <- function(w, query = NULL, params = list(), ...) {
  if (length(params) > 0 && is.null(names(params))) {
    fail("name each of params, as in list(family = \"linear\")", "ceteris_usage")
  }
  typed <- unlist(Map(parameter, names(params), params), use.names = FALSE)
  run(w, "sql", list(query, param = typed, ...))
}
