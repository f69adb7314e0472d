\name{fingerprint}
\alias{fingerprint}
\title{The fingerprint of a set of cases}
\description{
Text that is equal exactly when the sets of cases are, whatever their order, for the column \code{cases}. The
Python module gives the same text.
}
\usage{fingerprint(ids, outcomes = NULL)}
\arguments{
\item{ids}{The cases' ids: text, or integers of up to 15 digits.}
\item{outcomes}{Their outcomes, in the same order. Give them where the ids are row numbers, so that fresh draws
of a simulation differ.}
}
\value{Sixteen hexadecimal digits.}
\examples{fingerprint(c(100000, 2, 10))}
