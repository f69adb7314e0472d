# On anything but a warehouse these do what the functions that they mask do, so R's warning about them is noise.
shared_names <- c("contrast", "decompose", "interaction", "rank")

# library() can keep quiet only about all masked names, so this names those that do matter, such as dplyr's sql.
.onAttach <- function(libname, pkgname) {
  own <- paste0("package:", pkgname)
  assign(".conflicts.OK", TRUE, envir = as.environment(own)) # nolint: object_name_linter. R chose the name.
  for (other in setdiff(search(), own)) {
    is_served <- other %in% c("package:base", "package:stats", "package:emmeans")
    masked <- setdiff(intersect(ls(own), ls(other)), if (is_served) shared_names)
    masked <- Filter(function(name) is.function(get(name, other)), masked)
    if (length(masked) > 0) {
      packageStartupMessage("ceteris and ", other, " both define ", toString(masked), "; w$", masked[1],
                            "(...) always runs the ceteris command.")
    }
  }
}
