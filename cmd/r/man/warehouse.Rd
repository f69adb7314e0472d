\name{warehouse}
\alias{ceteris}
\alias{warehouse}
\alias{ingest}
\alias{plan}
\alias{runs}
\alias{retract}
\alias{rescore}
\alias{amend}
\alias{merge.ceteris_warehouse}
\alias{export}
\alias{verify}
\alias{report}
\alias{contrast}
\alias{interaction}
\alias{penalty}
\alias{decompose}
\alias{blocks}
\alias{rank}
\alias{cells}
\alias{check}
\alias{sql}
\title{Run ceteris commands on a warehouse}
\description{
Each function runs the command of its name, and so does \code{w$name(...)}. \code{w$help("contrast")} lists a
command's flags. On anything but a warehouse, \code{rank}, \code{interaction}, \code{decompose} and
\code{contrast} are the functions of base, stats and emmeans.
}
\usage{
warehouse(path = Sys.getenv("CETERIS_DB", "ceteris.db"), binary = "ceteris")
ingest(w, ...)
report(w, ...)
sql(w, query = NULL, params = list(), ...)
}
\arguments{
\item{path}{The warehouse file. The first ingest creates it.}
\item{binary}{The program: a name on the path, or a file.}
\item{w}{A warehouse.}
\item{...}{Unnamed values are the command's arguments: data frames, paths or words. Named ones are its flags,
with \code{_} for \code{-}. A vector repeats a flag, a named vector or list gives \code{NAME=VALUE} pairs, and
\code{NULL} leaves it out.}
\item{query}{One read-only SQL statement.}
\item{params}{A named list, with a value for each \code{:NAME} in the query.}
}
\value{
A command that prints a table gives a data frame. Its labels are factors, in the order that ceteris prints, and the
rest of the result is in the attribute \code{about}. Until you change it, it shows as the program prints it or, if you
gave \code{chart}, as that chart. \code{as.data.frame} shows every column.

A report shows in the viewer or a notebook. Any other command, or a call with \code{format}, gives the printed text.
Notes are messages.

Errors have the class \code{ceteris_error}. A refusal is also a \code{ceteris_refused}, with the data frame
\code{findings}; an unmet \code{expect} a \code{ceteris_unmet}, with \code{result}; and a wrong call a
\code{ceteris_usage}.
}
\examples{
\dontrun{
w <- warehouse("study.db")
ingest(w, readRDS("scores.rds"), condition = "n")
tryCatch(contrast(w, baseline = "rna", where = list(n = 200)), ceteris_refused = function(e) e$findings)
}
}
